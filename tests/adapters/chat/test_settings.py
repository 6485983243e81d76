"""`/settings`, and how a community's choices shape its matches."""

import re

import pytest

from hustings.adapters.chat.commands.settings import SETTINGS
from hustings.bot.formats.public_names import Role
from tests.support.stage import QUESTION, TOPIC


def shown(answer):
    return dict(re.findall(rf"\b({'|'.join(SETTINGS)})`?(?: \(.*?\))?: (.*)", answer))


async def test_only_an_admin_changes_them_and_they_last_until_they_are_undone(room, stage):
    before = shown(await room.command("settings"))
    assert list(before) == list(SETTINGS)
    assert (before["judge"], before["match_budget"]) == ("sonnet (default)", "$2.00 (default)")
    assert "Only an admin" in await room.command("settings", pro="haiku")
    changes = {"pro": "haiku", "judge": "None", "start": "admins", "any_bot": "anyone", "match_budget": "$0.5"}
    after = changes | {"judge": "none", "match_budget": "$0.50 (at most $2.00)"}
    assert shown(await room.command("settings", room.admin, **changes)) == after
    await stage.restart()
    assert shown(await room.command("settings")) == before | after
    await room.command("settings", room.admin, **dict.fromkeys(changes, "default"))
    assert shown(await room.command("settings")) == before


@pytest.mark.not_in_the_web_room("is one community")
async def test_another_community_keeps_its_own(room):
    before = await room.command("settings")
    await room.command("settings", room.admin, pro="haiku")
    assert (
        shown(await room.command("settings", elsewhere=True)) == shown(before) != shown(await room.command("settings"))
    )


async def test_one_bad_value_changes_nothing_and_is_named(room):
    before = await room.command("settings")
    for name, value, cure in (
        ("community_budget", "10.01", "at most $10.00"),
        ("member_budget", "none", "at most $3.00"),
        ("match_budget", "3", "HUSTINGS_MATCH_BUDGET_USD"),
        ("match_budget", "1,50", "an amount in US dollars"),
        ("match_budget", "-1", "an amount in US dollars"),
        ("judge", "me", "none, default"),
        ("chair", room.mention(room.guest), "me, open, bot"),
        ("pro", "claude-opus-4", "isn't offered here"),
        ("pro", "any-bot", "members couldn't start"),
        ("language", "Klingon", "isn't known"),
    ):
        answer = await room.command("settings", room.admin, con="haiku", **{name: value})
        assert cure in answer
    assert await room.command("settings") == before


async def test_default_seats_fill_what_a_command_leaves_out(room, stage):
    await room.command("settings", room.admin, pro="me", con="haiku", judge="none", chair="opus", executor="me")

    async def sitters(kind, topic, **options):
        await room.start(kind, topic, **options)
        seats = stage.only_match.state.seats
        await room.command("stop")
        return {role: seat.name for role, seat in seats.items() if role != Role.SPONSOR}

    assert await sitters("debate", TOPIC) == {"pro": "starter", "con": "claude-haiku-5-5"}
    assert (await sitters("debate", TOPIC, con="opus"))["con"].startswith("claude-opus")
    meeting = await sitters("brainstorm", QUESTION)
    assert (meeting["executor"], meeting["chair"].startswith("claude-opus")) == ("starter", True)
    assert await sitters("brainstorm", QUESTION, mode="manual") == {
        "strategist": "",
        "executor": "starter",
        "chair": "",
    }


async def test_a_default_that_the_operator_withdraws_is_refused_with_the_cures(room, stage):
    await room.command("settings", room.admin, con="opus")
    await stage.restart(HUSTINGS_ALLOWED_MODELS="sonnet,haiku")
    assert re.search(
        r"default for `?con`?, opus, is no longer.*/settings.*sonnet, haiku", await room.start("debate", TOPIC)
    )
    assert "no longer offered" in shown(await room.command("settings"))["con"]
    assert "is on" in await room.start("debate", TOPIC, con="me")


async def test_who_may_start_and_who_may_ask_for_any_bot(room):
    assert "only an admin" in await room.start("debate", TOPIC, con="any-bot")
    await room.command("settings", room.admin, any_bot="anyone")
    assert "is set up" in await room.start("debate", TOPIC, con="any-bot")
    await room.command("settings", room.admin, start="admins")
    for kind in ("debate", "brainstorm"):
        assert "Only admins may start" in await room.start(kind, TOPIC)
    assert "is set up" in await room.start("debate", TOPIC, room.admin, con="open")


async def test_the_language_holds_for_matches_and_for_our_own_answers(room, stage):
    answers = [await room.command("settings", room.admin, language="中文")]
    answers += [await room.command(name) for name in ("settings", "spend", "status")]
    answers += [await room.start("debate", TOPIC, pro="me")]
    assert stage.only_match.state.terms.language == "zh"
    answers += [await room.command(name) for name in ("spend", "forget")]
    typed = rf"{TOPIC}|/\w+|\w+=\S+|#\w+|{'|'.join(SETTINGS)}|listen|read|sonnet|standard|default|zh|UTC"
    assert re.findall("[A-Za-z]{2,}", re.sub(typed, "", " ".join(answers))) == []
    assert not re.search("If a command|hosts debates", await room.command("help"))
    assert "is on" in await room.start("debate", TOPIC, pro="me", language="en")


@pytest.mark.not_in_the_web_room("is always on, for those with a link")
async def test_a_community_that_is_not_switched_on_has_no_settings_and_learns_nothing_of_the_money(room, stage):
    await stage.restart(HUSTINGS_ALLOWED_CHATS="")
    assert "isn't switched on" in await room.command("spend")
    assert "isn't switched on" in await room.command("settings", room.admin, language="zh")


@pytest.mark.on_one_platform
async def test_a_community_has_its_own_format_and_length(room, stage):
    saved = await room.command("settings", room.admin, format="牛津", length="800")
    assert shown(saved.replace("`oxford`", "oxford")) == {"format": "oxford", "length": "800"}
    await room.start("debate", TOPIC, pro="me")
    await room.start("debate", TOPIC, pro="me", format="cross")
    await room.start("debate", TOPIC, pro="me", format="standard", length=300)
    lengths = {live.state.format.name: live.state.terms.seats[0].max_length for live in stage.host.live.values()}
    assert lengths == {"oxford": 800, "cross": 1000, "standard": 300}
