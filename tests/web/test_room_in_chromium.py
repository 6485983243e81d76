"""The room as people use it, in a real browser."""

import asyncio
import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from hustings.adapters.web.room.messages import CHAT, Content
from hustings.bot.engine.ports import Progress
from tests.support.browser import PHONE
from tests.support.clock import until
from tests.support.provider import Fail, Say
from tests.support.rest import SPEECH
from tests.support.stage import QUESTION, TOPIC

HOSTILE = "<script>alert(1)</script> <img src=x onerror=alert(2)> [click](javascript:alert(3))"


@pytest.fixture
async def page(chromium, stage):
    return await entered(chromium, stage.room.admin_link)


async def entered(chromium, link, **options):
    page = await chromium.page(**options)
    await page.goto(link)
    await expect(page.locator("#welcome")).to_be_visible()
    return page


async def send(page, text):
    await page.locator("#input").fill(text)
    await page.keyboard.press("Enter")


def card(page, heading):
    return page.get_by_role("article", name=heading)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def invited(chromium, admin, name, **options):
    await button(admin, "Invite a friend").click()
    await button(admin, "Make a link").click()
    await expect(admin.locator("#link")).to_be_visible()
    friend = await entered(chromium, await admin.locator("#link").input_value(), **options)
    await admin.keyboard.press("Escape")
    await friend.locator("#name").fill(name)
    await friend.keyboard.press("Enter")
    await expect(friend.locator("#naming")).to_be_hidden()
    return friend


async def test_a_vote_and_a_blind_speech_typed_in_the_input(chromium, page, stage, clock):
    friend = await invited(chromium, page, "Ann", **PHONE)
    await send(page, f"/debate {TOPIC} pro=me format=blind --vote")
    await friend.get_by_role("link", name="Open the thread").click()
    await button(friend, "Against").click()
    await expect(friend.locator("#answer")).to_contain_text("Your vote: Against.")
    await expect(page.locator("#threads")).to_contain_text("Voting")
    clock.advance(120)
    await expect(page.locator("#replying")).to_contain_text("Pro has the baton")
    await send(page, SPEECH)
    await expect(page.locator("#speech-text")).to_have_value(SPEECH)
    await expect(friend.locator("body")).not_to_contain_text(SPEECH)
    await page.keyboard.press("Control+Enter")
    await expect(card(friend, "1/3 · Pro ·")).to_contain_text(SPEECH)


async def test_a_friend_debates_a_model_through_a_reload_and_a_restart_in_mid_speech(chromium, page, stage, provider):
    chromium.tolerate("net::ERR_")
    more = asyncio.Event()
    provider.will("pro", Say("Cars are ", more, "loud and", asyncio.Event()), f"Begun again. {SPEECH}")
    assert ("#" in page.url, await page.evaluate("document.cookie")) == (False, "")
    friend = await invited(chromium, page, "Ann Lee", **PHONE)
    await send(page, f"/debate {TOPIC} con=@ann lee rounds=1")
    await expect(page.locator("#title")).to_have_text(TOPIC)
    await friend.get_by_role("link", name="Open the thread").click()
    await button(friend, "Accept: Con").click()

    await expect(card(page, "· Pro ·")).to_contain_text("Cars are")
    more.set()
    await expect(card(friend, "· Pro ·")).to_contain_text("Cars are loud and")
    await page.locator("#input").fill("half a thou")
    await page.reload()
    await expect(card(page, "· Pro ·")).to_contain_text("Cars are loud and")
    await expect(friend.locator("#spoken")).not_to_contain_text("Cars are")
    await stage.stop()
    await expect(page.locator("#connection")).to_have_text("Reconnecting…")
    await page.locator("#input").press("Enter")
    await expect(page.locator("#answer")).to_contain_text("Your text is kept")
    await stage.start()
    await expect(card(page, "· Pro ·")).to_contain_text("Begun again.")
    await expect(page.locator("#input")).to_have_value("half a thou")
    await expect(friend.locator("#spoken")).to_contain_text("Begun again.")

    await expect(friend.get_by_role("timer")).to_have_text(re.compile(r"[45]:\d\d"))
    await button(friend, "Speak").click()
    await friend.get_by_label("Your speech").fill("Too short")
    await friend.keyboard.press("Control+Enter")
    await expect(friend.locator("#speech")).to_contain_text("the minimum is 15")
    await friend.reload()
    await expect(friend.get_by_label("Your speech")).to_have_value("Too short")
    await friend.get_by_label("Your speech").fill("People need cars to get to work.")
    await button(friend.locator("#speech"), "Send").click()
    turns = ("Pro · claude-sonnet-5-5", "Con has the baton", "Con · Ann Lee", "Scorecard")
    for each in (page, friend):
        headings = ["Debate · 1 round", *(f"Round 1/1 · {turn}" for turn in turns), "Verdict"]
        await expect(each.locator(".message h2")).to_have_text(headings)

    await button(page, "Report").click()
    await card(page, "Report").get_by_role("img").evaluate("image => image.decode()")
    await send(page, "/forget")
    await button(page, "Erase it").click()
    await expect(friend.locator(".message")).to_have_count(0)
    await button(page, "Invite a friend").click()
    await button(page, "Revoke: Ann Lee").click()
    await expect(friend.get_by_role("heading", name="This room opens with a link")).to_be_visible()


async def test_a_brainstorm_by_keyboard_through_a_reload_and_a_restart(chromium, page, stage, provider):
    chromium.tolerate("net::ERR_")
    provider.will("challenge", Say("Nobody here", asyncio.Event()), "Nobody here knows Rust.")
    await expect(page.locator("#input")).to_be_focused()
    for typed, keys in (
        ("/br", ["Enter"]),
        (f"{QUESTION} str", ["Tab", "ArrowDown", "Enter"]),
        ("rou", ["Tab", "Tab"]),
    ):
        await page.keyboard.type(typed)
        for key in keys:
            await page.keyboard.press(key)
    await expect(page.locator("#input")).to_have_value(f"/brainstorm {QUESTION} strategist=me rounds=1 ")
    await page.keyboard.press("Enter")
    await expect(page.locator("#replying")).to_contain_text("Strategist has the baton")
    await send(page, "Rewrite one service.")
    await expect(card(page, "Executor ·")).to_contain_text("Nobody here")
    await page.reload()
    await expect(card(page, "Executor ·")).to_contain_text("Nobody here")
    await stage.restart()
    await expect(card(page, "Executor ·")).to_contain_text("Nobody here knows Rust.")
    await expect(card(page, "Strategist · admin")).to_contain_text("Rewrite one service.")
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Download minutes").click()
    assert "Rewrite one service." in Path(await (await download.value).path()).read_text(encoding="utf-8")
    await button(page, "Confirm").click()
    await expect(card(page, "Confirmed")).to_be_visible()


async def test_markup_as_a_topic_a_name_and_a_speech_stays_text(chromium, page, provider):
    provider.will("pro", HOSTILE)
    for name in ("[a](javascript:alert(4))", "<script>alert(5)</script><img src=x onerror=alert(6)>"):
        friend = await invited(chromium, page, name)
        await send(friend, f"/debate {HOSTILE} con=me rounds=1")
        await expect(friend.locator("#title")).to_have_text(HOSTILE)
        await expect(friend.locator("#replying")).to_be_visible()
        await send(friend, HOSTILE)
        await expect(card(friend, f"Con · {name}")).to_contain_text(HOSTILE)
        await expect(card(page, "Verdict").last).to_be_visible()
        await send(friend, "/status")
        await expect(friend.locator("#answer")).to_contain_text(name)
        for each in (page, friend):
            await expect(each.locator("body script, [onerror], a[href^='javascript' i], main img")).to_have_count(0)
        await page.reload()
    await page.locator("#threads a").last.click()
    await expect(card(page, "· Pro ·")).to_contain_text(HOSTILE)


async def test_in_chinese_one_click_starts_a_debate_and_an_input_methods_enter_sends_nothing(chromium, stage):
    page = await entered(chromium, stage.room.admin_link, locale="zh-CN", **PHONE)
    await page.get_by_role("button", name="城市应该禁止私家车").click()
    await expect(card(page, "评分").first).to_be_visible()
    await page.locator("#input").fill("你好")
    for composing in ({"isComposing": True}, {"keyCode": 229}):
        await page.locator("#input").dispatch_event("keydown", {"key": "Enter", **composing})
    await send(page, "你好，世界")
    await expect(page.locator(".said .body")).to_have_text(["你好，世界"])


async def test_history_comes_a_page_at_a_time_and_progress_shows(chromium, stage):
    await asyncio.gather(*(stage.room.timeline.add(str(n), CHAT, None, Content(str(n)), author=1) for n in range(120)))
    page = await chromium.page()
    await page.goto(stage.room.admin_link)
    await expect(page.locator(".body").last).to_be_in_viewport()
    for oldest in (70, 20):
        await expect(page.locator(".body")).to_have_text(list(map(str, range(oldest, 120))))
        await button(page, "Show earlier messages").click()
    await expect(page.locator(".body")).to_have_count(120)
    await expect(page.locator("#older")).to_be_hidden()
    stage.host.models.progress = lambda: Progress("downloading", 250_000_000, 1_000_000_000)
    await expect(page.locator("#progress")).to_contain_text("250 of 1,000 MB")


async def test_with_no_model_the_room_says_what_to_do(chromium, stage):
    await stage.restart(ANTHROPIC_API_KEY="")
    page = await entered(chromium, stage.room.admin_link)
    await expect(page.locator("#welcome")).to_contain_text("Set HUSTINGS_MODEL=openai:MODEL")
    await page.get_by_role("button", name="Debate a friend").click()
    await expect(button(page, "Take this seat: Con")).to_be_visible()


async def test_a_speech_drafted_early_answers_the_baton(page, provider):
    provider.will("pro", Say(SPEECH, done := asyncio.Event()))
    await send(page, f"/debate {TOPIC} con=me rounds=1")
    await expect(card(page, "Round 1/1 · Pro")).to_be_visible()
    await page.locator("#input").fill("Cars let people reach work and family.")
    done.set()
    await expect(page.locator("#replying")).to_be_visible()
    await page.keyboard.press("Enter")
    await expect(card(page, "Verdict")).to_be_visible()


async def test_another_persons_link_asks_first_and_the_front_page_leads_back(chromium, page, stage):
    link = stage.room.link_with(await stage.room.people.add())
    await page.evaluate("hash => { location.hash = hash }", link.partition("#")[2])
    await until(lambda: chromium.faults)
    assert "A dialog opened: That link is another person's" in chromium.faults.pop()
    chromium.tolerate("net::ERR_")
    await page.reload()
    await expect(button(page, "Invite a friend")).to_be_visible()
    await stage.restart(HUSTINGS_API_TOKEN="public-mode")
    await page.goto(stage.http.local_url)
    await expect(page.locator('a[href="/room"]')).to_be_visible()


async def test_a_match_that_fails_at_once_shows_its_cure_to_a_starter_in_another_thread(page, stage, provider):
    await send(page, f"/debate {TOPIC} rounds=1")
    await expect(card(page, "Verdict")).to_be_visible()
    provider.will("pro", Fail(401))
    await send(page, "/debate Cats beat dogs")
    await expect(page.locator("#title")).to_have_text("Cats beat dogs")
    await expect(page.get_by_role("article").last).to_contain_text("ANTHROPIC_API_KEY")
