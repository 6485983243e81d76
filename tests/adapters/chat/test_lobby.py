"""Teams seating themselves from one card."""

import asyncio
from functools import partial

import pytest

from hustings.adapters.chat.inbound.chinese_names import in_english
from hustings.adapters.chat.inbound.parser import read_options
from hustings.adapters.chat.outbound import lobby_edits
from hustings.adapters.chat.speaking.bot_relay import QUIET_SECONDS
from hustings.bot.engine.money.caps import Payer
from hustings.bot.engine.setup.seats.seating import listed_seats
from tests.support.clock import settle
from tests.support.provider import ballot_by_side
from tests.support.rest import SPEECH
from tests.support.rooms import TelegramRoom
from tests.support.stage import TOPIC

FILL = "Fill the rest with models"


def names(stage):
    return [seat.name.casefold() for seat in stage.only_match.state.seats.values()]


@pytest.mark.parametrize(
    ("typed", "topic", "seats"),
    [
        ("Ban cars pro=@ann, @ben con=open", "Ban cars", "@ann @ben"),
        ("Ban cars pro=@ann ,@ben , open rounds=1", "Ban cars", "@ann @ben open"),
        ("Ban cars pro=<@1> <@2><@3>", "Ban cars", "<@1> <@2> <@3>"),
        ("pro=me, sonnet ban cars", "ban cars", "me sonnet"),
        ("pro=me, open Ban cars", "Ban cars", "me open"),
        ("pro=me, open borders are good", "open borders are good", "me"),
        ("pro=me, Open AI is good", "Open AI is good", "me"),
        ("pro=me @ben should resign", "@ben should resign", "me"),
        ("Ban cars pro=me,con=open", "Ban cars", "me"),
        ("禁车 正方=我、＠ben，开放，反方=开放", "禁车", "me @ben open"),
        ("禁车 正方=我、 deepseek、反方=开放", "禁车", "me deepseek"),
        ("正方=我，开放式办公更好", "开放式办公更好", "me"),
    ],
)
def test_a_list_of_seats_is_read_as_people_type_it(typed, topic, seats):
    read, options = read_options(typed, ("pro", "con", "rounds"))
    assert (read, listed_seats(in_english("pro", options["pro"]))) == (topic, seats.split())


async def test_a_mixed_list_and_filling_the_rest(room, stage):
    await room.start("debate", TOPIC, format="world-schools", pro=f"我、 {room.mention(room.guest)} , open", con="open")
    lobby, _ = await room.offering(FILL)
    assert "You are Second Proposition." in await room.press(lobby, "Accept: Second Proposition", room.guest)
    assert "starter or an admin" in await room.press(lobby, FILL, room.guest)
    assert "Models have taken" in await room.press(lobby, FILL)
    assert [name[:6] for name in names(stage)[:6]] == ["starte", "guest", *["claude"] * 4]
    await room.card("First Proposition has the baton")


@pytest.mark.on_one_platform
async def test_one_person_takes_a_side_and_leaves_it_and_two_share_one(room, stage):
    await room.start("debate", TOPIC, format="cross", pro="open", con="open", judge="none")
    lobby, both = await room.offering("Take both seats: Pro")
    assert "from 1 min 15 s to 5 min for a turn" in room.text(lobby)
    assert "You are First Pro, Second Pro." in await room.press(lobby, both)
    await room.press(*await room.offering("Leave my seat"))
    assert names(stage) == [""] * 4
    await room.press(*await room.offering("Take this seat: First Con"))
    await room.press(*await room.offering("Take this seat: Second Con"), room.guest)
    await room.press(*await room.offering(both), room.admin)
    assert names(stage) == ["admin", "admin", "starter", "guest"]


@pytest.mark.on_one_platform
async def test_nobody_is_named_for_two_teams(room, stage):
    for pro in ("me", room.mention(room.guest)):
        assert "can't sit in two teams" in await room.start("debate", TOPIC, format="bp", pro=pro)
    assert "one for each team" in await room.start("debate", TOPIC, format="bp", pro="me,open,open")
    await room.start("debate", TOPIC, format="bp", pro="me,open", con="open")
    assert names(stage)[:3] == ["starter", "starter", ""]
    assert "already have a seat" in await room.press(*await room.offering("Take this seat: Government Whip"))


@pytest.mark.on_one_platform
async def test_filling_needs_money_and_holds_it_over_a_restart(room, stage):
    def held():
        return stage.host.budget.balances(Payer(stage.only_match.id))[0].held

    await stage.restart(HUSTINGS_MATCH_BUDGET_USD="0.001")
    await room.start("debate", TOPIC, format="cross", pro="me", con="open", judge="none")
    assert "budget" in await room.press(*await room.offering(FILL))
    assert (names(stage)[2:], held()) == (["", ""], 0)
    await stage.restart(HUSTINGS_MATCH_BUDGET_USD="2")
    await room.press(*await room.offering(FILL))
    assert held() > 0
    await stage.restart()
    assert (held() > 0, stage.only_match.state.seats["con2"].kind) == (True, "model")


@pytest.mark.on_one_platform
async def test_a_bot_in_the_chat_plays_a_whole_side(room, stage, clock):
    await room.start("debate", TOPIC, format="cross", pro=room.mention(room.bot), con="sonnet", judge="none")
    live = stage.only_match
    for turn in range(6):
        calls = await room.until(
            lambda turn=turn: [card for card in room.cards() if room.addresses(card, room.bot)][turn:]
        )
        await room.reply(calls[0], f"Turn {turn}. {SPEECH}", room.bot)
        await room.until(lambda: f"{live.id}/relay" in clock.alarms)
        await settle()
        clock.advance(QUIET_SECONDS)
        await room.until(lambda turn=turn: sum(each.role[:3] == "pro" for each in live.state.speeches) > turn)
    assert not live.state.misses


@pytest.mark.parametrize("room", ["discord", "telegram"], indirect=True)
async def test_sixteen_debaters_and_nine_judges_press_at_once(room, stage, tmp_path, monkeypatch):
    seats = [f"{team}_person{number}" for team in ("pro", "con") for number in range(8)]
    lines = [f'{seat} = {{ team = "{seat[:3]}", title = "Speaker {n}" }}' for n, seat in enumerate(seats)]
    steps = ", ".join(f'{{ by = "{seat}", task = "open" }}' for seat in seats)
    file = tmp_path / "big.toml"
    file.write_text("\n".join(['about = "Big."', "[seats]", *lines, "[[rounds]]", f"steps = [{steps}]"]))
    monkeypatch.setattr(lobby_edits, "PREVIEWS_APART", 1000)
    await stage.restart(HUSTINGS_FORMATS=str(tmp_path))
    await room.start("debate", TOPIC, format="big", pro="open", con="open", judge=",".join(["open"] * 9))
    lobby, _ = await room.offering("Join Pro")
    assert list(room.buttons(lobby)) == ["Join Pro", "Join Con", "Join the judges", FILL]
    crowd = [room.guest | {"id": type(room.guest["id"])(7000 + each), "username": f"user{each}"} for each in range(25)]
    labels = [*["Join Pro", "Join Con"] * 8, *["Join the judges"] * 9]
    presses = [partial(room.press, lobby, label, by) for label, by in zip(labels, crowd, strict=True)]
    answers = [await press() for press in presses[:8]] + await asyncio.gather(*(press() for press in presses[8:]))
    assert all("You are" in answer for answer in answers)
    assert len({seat.identity for seat in stage.only_match.state.seats.values()}) == 25
    await room.card("has the baton")
    assert not room.buttons(room.cards_in_chat()[0])
    if isinstance(room, TelegramRoom):
        assert 0 < sum(call.name == "editMessageText" for call in room.chat.calls) <= lobby_edits.PROMPT_EDITS + 1


@pytest.mark.parametrize("room", ["web"], indirect=True)
async def test_a_list_may_have_a_name_with_a_space(room, stage):
    await room.rename(room.guest, "Ann Lee")
    await room.start("debate", TOPIC, format="world-schools", pro="我，@Ann Lee, sonnet", con="open")
    assert stage.only_match.state.seats[stage.only_match.state.format.debaters[1]].reserved_for.name == "Ann Lee"


@pytest.mark.on_one_platform
async def test_a_bot_keeps_its_whole_side_in_a_rematch(room, stage):
    await room.start("debate", TOPIC, format="cross", pro="sonnet", con="bot", judge="none")
    await (await room.invited_bot(stage)).play()
    await room.command("rematch")
    assert stage.only_match.state.played_from("pro1") == ("pro1", "pro2")
    assert [key.role for key in stage.only_match.keys] == ["pro1"]


@pytest.mark.on_one_platform
async def test_models_fill_a_panel_too_and_give_the_verdict(room, stage, provider):
    provider.judge = lambda request: ballot_by_side(request, 8, 6)
    await room.start("debate", TOPIC, format="cross", pro="open", con="open", judge="open,open")
    await room.press(*await room.offering(FILL))
    assert "wins" in room.text(await room.card_in_chat("Verdict"))
