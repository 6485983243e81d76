"""Who is an admin is asked of Telegram only when it matters."""

from tests.support.telegram_people import ADMIN, text


async def test_starting_a_match_needs_no_look_up_unless_it_goes_public(team):
    assert "is set up" in text(await team.command("/debate Cats con=open"))
    assert team.called("getChatMember") == []
    assert "is set up" in text(await team.command("/debate Dogs con=Any_Bot", by=ADMIN))
    assert len(team.called("getChatMember")) == 1
