"""A report or a page is made once, is never stale, holds up nobody else, and goes with its match."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from hustings.adapters.web import markup, parts
from hustings.bot.engine.viewing import renderings
from hustings.bot.report.documents import document
from hustings.bot.report.text import slices
from tests.support.clock import until
from tests.support.rest import SPEECH

PARTS = ["", "/report"]


def speech(word):
    return f"{SPEECH}\n\n| a | b |\n|---|---|\n| {word} | 2 |"


class Drawn(list):
    """Each speech that is rendered. One that says "slow" waits for `go`."""

    def __init__(self):
        self.go = threading.Event()

    def note(self, text):
        if SPEECH in text:
            self.append(text)
        if "| slow |" in text:
            assert self.go.wait(20)


@pytest.fixture
def drawn(monkeypatch):
    drawn, quoted, passage = Drawn(), document.quoted, parts.Parts._passage
    monkeypatch.setattr(document, "quoted", lambda text: drawn.note(text) or quoted(text))
    monkeypatch.setattr(parts.Parts, "_passage", lambda *given: drawn.note(given[1].body) or passage(*given))
    yield drawn
    drawn.go.set()


async def debate(stage, *words, rounds=1, **terms):
    bots = await stage.api.two_bots(total_rounds=rounds, **terms)
    for number, word in enumerate(words):
        assert (await bots[number % 2].speak(speech(word))).status == 200
    return bots


@pytest.mark.parametrize("part", PARTS)
async def test_it_is_made_once_however_many_ask_and_however_often(site, stage, drawn, part):
    bot, _ = await debate(stage, "one", "two")
    url = site.page_of(bot.debate_id, part)
    answers = [*await asyncio.gather(*(site.get(url) for _ in range(5))), await site.get(url)]
    assert (len(set(answers)), answers[0][0], len(drawn)) == (1, 200, 2)


@pytest.mark.parametrize("part", PARTS)
async def test_a_running_match_is_never_stale_nor_mistaken_for_another(site, stage, part):
    (english, second), (chinese, _) = await debate(stage, "first"), await debate(stage, "甲", topic="城市应该禁止汽车")
    url = site.page_of(english.debate_id, part)
    assert "zebra" not in (await site.get(url))[1]
    assert "正方" in (await site.get(site.page_of(chinese.debate_id, part)))[1]
    await second.speak(speech("zebra"))
    text = (await site.get(url, **{"Accept-Language": "zh"}))[1]
    assert (text.count("zebra"), "正方" in text) == (1, False)


async def test_a_page_draws_only_what_is_new(site, stage, drawn):
    first, second = await debate(stage, "one", rounds=2)
    await site.get(site.page_of(first.debate_id))
    await second.speak(speech("two"))
    await site.get(site.page_of(first.debate_id))
    assert drawn == [speech("one"), speech("two")]


@pytest.mark.parametrize("part", PARTS)
async def test_others_are_served_while_long_ones_are_being_made(site, stage, drawn, monkeypatch, part):
    """Whatever follows the first slice is long work, so the long matches are given the shortest of slices."""
    long, (short, _) = [(await debate(stage, "slow"))[0] for _ in range(3)], await debate(stage, "quick")
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
    monkeypatch.setattr(slices, "SLICE_SECONDS", 0)
    waiting = asyncio.gather(*(site.get(site.page_of(bot.debate_id, part)) for bot in long))
    await until(lambda: drawn and len(stage.host.renderings._kept) == len(long))
    await slices.in_one_go(list, "short")  # each has had its first slice
    monkeypatch.setattr(slices, "SLICE_SECONDS", 3600)
    for other in PARTS:
        assert "quick" in (await site.get(site.page_of(short.debate_id, other)))[1]
    assert await asyncio.to_thread(lambda: "free") == "free"
    assert not waiting.done()
    drawn.go.set()
    assert all("slow" in text for _, text in await waiting)


async def test_long_work_takes_turns(monkeypatch):
    monkeypatch.setattr(slices, "SLICE_SECONDS", 0)
    order = []
    await asyncio.gather(*(slices.in_slices(order.append(name) for name in names) for names in ("a" * 200, "bbb")))
    assert order[-1] == "a"


@pytest.mark.parametrize("part", PARTS)
async def test_an_erased_match_is_forgotten_even_while_it_is_being_made(site, stage, drawn, part):
    bot, _ = await debate(stage, "slow")
    live = stage.host.live[bot.debate_id]
    markup.to_html(speech("slow"))
    waiting = asyncio.create_task(site.get(site.page_of(live.id, part)))
    await until(lambda: drawn)
    await stage.host.forget(live)
    drawn.go.set()
    await waiting
    hits = markup.to_html.cache_info().hits
    markup.to_html(speech("slow"))
    assert (stage.host.renderings._kept, markup.to_html.cache_info().hits) == ({}, hits)
    assert [(await site.get(site.page_of(live.id, each)))[0] for each in PARTS] == [404, 404]


@pytest.mark.parametrize(("limit", "value"), [("MOST_KEPT", 2), ("MOST_CHARACTERS", 8)])
async def test_the_least_recently_used_goes_first_and_a_failure_is_not_kept(monkeypatch, limit, value):
    monkeypatch.setattr(renderings, limit, value)
    kept, made = renderings.Renderings(lambda _: True), []

    async def ask(name):
        async def make(_earlier):
            made.append(name)
            return [{"a": "text", "b": "text", "c": "text"}[name]]

        return await kept.of(name, "report", 1, make)

    for name in "abacab":
        await ask(name)
    for _ in range(2):
        with pytest.raises(KeyError):
            await ask("x")
    assert "".join(made) == "abcbxx"
