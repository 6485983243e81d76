"""`hustings debate` as a process."""

import asyncio
import signal
import sqlite3
from contextlib import closing

import pytest

from tests.support.clock import settle
from tests.support.process import HUSTINGS, run, started
from tests.support.provider import Say
from tests.support.rest import SPEECH
from tests.support.stage import TOPIC, provider_settings


async def test_case_18_three_rounds_are_printed_as_they_go(provider, tmp_path):
    hold = asyncio.Event()
    provider.will("con", Say(hold, f"\x1b[2J猫 {SPEECH}"))
    command = (HUSTINGS, "debate", *TOPIC.split(), "-r", "3")
    async with started(*command, **provider_settings(provider), PYTHONIOENCODING="ascii") as debate:
        await debate.printed("Speech 1 by pro")
        hold.set()
        ended = await debate.finish()
    assert (ended.code, ended.err, ended.out.count("· claude-sonnet-5-5"), ended.out.count("Scorecard")) == (
        0,
        "",
        6,
        3,
    )
    assert "wins, 22.5 to 18.9" in ended.out
    assert ended.out.endswith("10 model calls, 37,000 tokens, $0.0620\n\n")
    assert ("猫" in ended.out, "\x1b" in ended.out, list(tmp_path.iterdir())) == (True, False, [])


@pytest.mark.parametrize(
    ("arguments", "settings", "named"),
    [
        *(
            ([TOPIC, "-r", rounds], {}, "`--rounds` must be a whole number from 1 to 20")
            for rounds in ("0", "-1", "999", "three")
        ),
        ([TOPIC, "-m", "opus"], {}, "Set `ANTHROPIC_API_KEY`"),
        ([TOPIC, "--con", "bot"], {}, "hustings serve"),
        ([TOPIC], {"OPENAI_BASE_URL": "http://127.0.0.1:9"}, "Set `HUSTINGS_MODEL=openai:MODEL`"),
        ([TOPIC], {"HUSTINGS_TURN_SECONDS": "soon"}, "HUSTINGS_TURN_SECONDS"),
        (["猫比狗好"], {"HUSTINGS_LOCAL_MODEL": "HuggingFaceTB/SmolLM2-135M-Instruct"}, "knows only English"),
    ],
)
async def test_wrong_usage_gets_one_line_with_the_cure(arguments, settings, named):
    ended = await run(HUSTINGS, "debate", *arguments, **settings)
    assert (ended.code, ended.out, ended.err.count("\n")) == (2, "", 1)
    assert named in ended.err


async def test_a_bad_key_fails_with_the_cure(provider):
    ended = await run(HUSTINGS, "debate", TOPIC, **provider_settings(provider) | {"ANTHROPIC_API_KEY": "wrong-key"})
    assert (ended.code, ended.err.count("\n"), "Check `ANTHROPIC_API_KEY`" in ended.err) == (1, 1, True)
    assert "wrong-key" not in ended.out + ended.err


async def test_ctrl_c_stops_the_match_that_it_keeps(provider, tmp_path):
    provider.will("con", Say(asyncio.Event()))
    async with started(HUSTINGS, "debate", TOPIC, "--db", "kept.db", **provider_settings(provider)) as debate:
        await debate.printed("Speech 1 by pro")
        ended = await debate.finish(signal.SIGINT)
    assert (ended.code, ended.err) == (130, "")
    with closing(sqlite3.connect(tmp_path / "kept.db")) as kept:
        assert kept.execute("SELECT topic, status FROM matches").fetchall() == [(TOPIC, "stopped")]


async def test_help_and_version():
    version, usage = await asyncio.gather(run(HUSTINGS, "--version"), run(HUSTINGS, "debate", "-h"))
    assert (version.out.startswith("hustings 0."), "--rounds" in usage.out, usage.code) == (True, True, 0)


async def test_a_debate_with_nothing_judged_fails_and_the_model_flag_sets_the_judge_too(provider):
    provider.will("ballot", "No scores.", "None again.")
    ended = await run(
        HUSTINGS, "debate", TOPIC, "-r1", "-m", "haiku", **provider_settings(provider), HUSTINGS_JUDGE="opus"
    )
    assert (ended.code, {request.body["model"] for request in provider.requests}) == (1, {"claude-haiku-5-5"})


@pytest.mark.timeout(600)
async def test_ctrl_c_while_the_local_model_writes_ends_cleanly(tiny_model):
    local = {"HUSTINGS_LOCAL_MODEL": str(tiny_model), "HUSTINGS_LOCAL_THREADS": "1"}
    async with started(HUSTINGS, "debate", TOPIC, **local) as debate:
        await debate.printed("Round 1/3 · Pro")
        await settle()
        ended = await debate.finish(signal.SIGINT)
    assert (ended.code, ended.err) == (130, "")
