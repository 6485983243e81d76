"""People in the seats: buttons, forms, replies and clocks."""

import pytest

from tests.support.clock import settle, until
from tests.support.discord_people import ADMIN, BOT, CHANNEL, GUEST, OTHER_BOT, STARTER, body, buttons
from tests.support.discord_server import rate_limit
from tests.support.stage import TOPIC

WORDS = "Cars make cities worse."


async def baton_card(club, stage, **options):
    await club.command("debate", topic=TOPIC, **{"rounds": 1, "pro": "me", **options})
    card = await club.card(await club.thread(), "has the baton")
    await until(lambda: stage.only_match.state.baton[0].ticking)
    return card


async def test_a_member_takes_a_seat_and_speaks_by_form_and_by_reply(club, stage, clock):
    await club.command("debate", topic=TOPIC, rounds=2, con="open")
    opening, thread = await club.card(CHANNEL, "Debate"), await club.thread()
    stale = dict(opening)
    assert "You are Con" in (await club.press(opening, "Take this seat: Con", by=GUEST)).text
    assert "already taken" in (await club.press(stale, "Take this seat: Con", by=ADMIN)).text

    card = await club.card(thread, "Round 1/2 · Con has the baton")
    assert (card["content"], buttons(opening)) == (f"<@{GUEST['id']}>", {})
    assert f"Deadline: <t:{int(clock.now()) + 300}:R>." in body(card)
    assert "isn't your turn" in (await club.press(card, "Speak", by=STARTER)).text
    assert (await club.submit(await club.press(card, "Speak", by=GUEST), WORDS)).text == "Your speech is in."

    await club.speak(await club.card(thread, "Round 2/2 · Con has the baton"), f"Again: {WORDS}", by=GUEST)
    await club.card(CHANNEL, "Verdict")
    each_round = ["Pro · claude-sonnet-5-5", "Con has the baton", "Con · guest", "Scorecard"]
    assert club.headings(thread) == [f"Round {n}/2 · {what}" for n in (1, 2) for what in each_round] + ["Verdict"]
    assert (body(club.ours(thread)[2]), body(card), buttons(card)) == (WORDS, "This turn is over.", {})
    assert club.pings == [GUEST["id"]] * 2


async def test_a_named_member_must_accept(club):
    for seat in ("@guest", f"<@{BOT['id']}>", "<@999>"):
        assert "pick them from the list" in (await club.command("debate", topic=TOPIC, pro=seat)).text
    await club.command("debate", topic=TOPIC, pro=f" <@{GUEST['id']}> ")
    opening = await club.card(CHANNEL, "Debate", "waiting for guest to accept")
    assert "kept for guest" in (await club.press(opening, "Accept: Pro", by=ADMIN)).text
    await club.press(opening, "Accept: Pro", by=GUEST)
    await club.card(await club.thread(), "Pro has the baton", "two or three arguments")


async def test_buttons_and_open_forms_outlive_a_restart(club, stage):
    await club.command("debate", topic=TOPIC, rounds=1, pro="open")
    opening, thread = await club.card(CHANNEL, "Debate"), await club.thread()
    await stage.restart()
    await club.press(opening, "Take this seat: Pro")
    card = await club.card(thread, "has the baton")
    await stage.restart()
    form = await club.press(card, "Speak")
    await stage.restart()
    await club.submit(form, WORDS)
    await club.card(CHANNEL, "Verdict")
    assert (len(club.ours(thread)), len(club.pings)) == (5, 1)


async def test_a_reply_made_while_the_host_was_down_counts(club, stage):
    card = await baton_card(club, stage, seconds=10, judge="none")
    live_id = stage.only_match.id
    await stage.stop()
    await club.reply(card, "This is only a bystander's remark.", by=GUEST)
    await club.reply(card, WORDS)
    await stage.restart(down_for=3600)
    await club.press(await club.card(card["channel_id"], "Draft"), "Done")
    await club.card(CHANNEL, "Debate ended")
    state = (await stage.host.find(live_id)).state
    assert (state.speeches[0].text, state.misses) == (WORDS, ())


async def test_what_is_not_a_speech_keeps_the_turn(club, stage, provider):
    card = await baton_card(club, stage)
    thread = card["channel_id"]
    await club.reply(card, WORDS, ping=False)
    await club.card(thread, "didn't count", "ping left on")
    await club.reply(card, f"收到 {WORDS}", by=OTHER_BOT)
    await club.reply(card, WORDS, by=GUEST)
    await club.card(thread, "didn't count · guest", "Only the debater")
    await stage.restart()
    await until(lambda: stage.only_match.state.baton[0].ticking)
    await settle()
    assert (len(club.ours(thread)), stage.only_match.state.speeches, provider.requests) == (3, (), [])


@pytest.mark.parametrize("host_is_down", [False, True])
async def test_a_deleted_reply_leaves_the_draft(club, stage, host_is_down):
    card = await baton_card(club, stage)
    await club.reply(card, WORDS)
    regretted = await club.reply(card, "And you are a fool.")
    await club.card(card["channel_id"], "Draft", "44 characters")
    if host_is_down:
        await stage.stop()
    await club.delete(regretted)
    if host_is_down:
        await stage.start()
    live = stage.only_match
    await club.press(await club.card(card["channel_id"], "Draft", "23 characters"), "Done")
    assert live.state.speeches[0].text == WORDS


@pytest.mark.parametrize("by_form", [True, False])
async def test_a_late_speech_is_refused_and_not_lost(club, stage, clock, by_form):
    card = await baton_card(club, stage, rounds=2)
    thread, form = card["channel_id"], await club.press(card, "Speak")
    clock.advance(300)
    await club.card(thread, "Round 1/2 · Pro · starter", "Missed: time ran out")
    await club.card(thread, "Round 2/2 · Pro has the baton")
    if by_form:
        assert "That turn is over" in await (await club.submit(form, WORDS)).says(WORDS)
    else:
        await club.reply(card, WORDS)
        await club.card(thread, "didn't count", "That turn is over")
    assert stage.only_match.state.last_speech("pro") is None


async def test_the_clock_starts_when_the_card_is_delivered(club, stage, clock):
    limits = [rate_limit(40)]
    club.before = lambda call: limits.pop() if limits and call.name == "send" and call.body.get("content") else None
    await club.command("debate", topic=TOPIC, pro="me", seconds=30)
    await until(lambda: 40 in clock.sleeps)
    clock.advance(40)
    await club.card(await club.thread(), "has the baton", f"<t:{int(clock.now()) + 30}:R>")
    assert stage.only_match.state.baton[0].deadline == clock.now() + 30


async def test_the_card_shows_a_pause_and_the_time_restored(club, stage, clock):
    card = await baton_card(club, stage)
    thread = card["channel_id"]
    clock.advance(100)
    await club.command("pause", channel=thread)
    await club.card(thread, "has the baton", "Paused, with 3 min 20 s left")
    assert "paused" in (await club.press(card, "Speak")).text
    await stage.restart(down_for=5000)
    await club.command("resume", channel=thread)
    await club.card(thread, "has the baton", f"<t:{int(clock.now()) + 200}:R>")
    assert club.headings(thread)[1:] == ["Paused", "Resumed"]


async def test_a_reply_to_our_notice_counts(club, stage):
    card = await baton_card(club, stage)
    await club.reply(card, WORDS, ping=False)
    await club.speak(await club.card(card["channel_id"], "didn't count"), WORDS)
    await club.card(card["channel_id"], "Pro · starter", "as written above")


async def test_a_member_does_not_pay_for_an_outage_of_the_chat_alone(club, stage, clock):
    card = await baton_card(club, stage, seconds=10)
    await stage.supervisor.aclose()
    await club.reply(card, WORDS)
    clock.advance(100)
    await settle()
    assert stage.only_match.state.misses == ()
    await stage.restart()
    await club.card(card["channel_id"], "Draft", "23 characters")


@pytest.mark.parametrize(
    ("kind", "seat", "limit"),
    [("debate", "pro", "15 to 2,000 characters"), ("brainstorm", "strategist", "4 points and 120 words")],
)
async def test_the_form_states_the_real_limit(club, kind, seat, limit):
    await club.command(kind, topic=TOPIC, **{seat: "me"})
    pressed = await club.press(await club.card(await club.thread(), "has the baton"), "Speak")
    assert limit in pressed.form["components"][0]["description"]
