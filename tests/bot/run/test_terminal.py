"""`hustings debate` and `brainstorm` as someone at a terminal sees them."""

import asyncio
import re

import pytest
from rich.cells import cell_len

from tests.support.clock import until
from tests.support.provider import Say
from tests.support.rest import SPEECH
from tests.support.stage import QUESTION, TOPIC, provider_settings
from tests.support.terminal import in_terminal

ONE_ROUND = ("debate", TOPIC, "-r1")
CTRL_C = "\x03"


async def test_a_speech_taller_than_the_window_streams_in_colour_and_is_left_once(provider):
    points, gates = [f"Point {number} stands." for number in range(30)], [asyncio.Event() for _ in range(3)]
    halves = "\n".join(points[:20]), "\n" + "\n".join(points[20:])
    provider.will("pro", Say(gates[0], halves[0], gates[1], halves[1], gates[2]))
    async with in_terminal(*ONE_ROUND, rows=10, **provider_settings(provider)) as terminal:
        for gate, sign in zip(gates, ("Pro is thinking", "Point 19", "Point 29"), strict=True):
            await terminal.shows(sign)
            terminal.type("\r\r")
            gate.set()
        assert (await terminal.finish(), terminal.echoes) == (0, True)
    assert [line for line in terminal.lines if line.startswith("Point")] == points
    assert (terminal.text.count("Round 1/1 · Pro"), re.findall(r"is \w+ing", terminal.text)) == (1, [])
    assert (terminal.colour_of("Point 0"), terminal.colour_of("Speech 1 by con")) == ("cyan", "magenta")
    assert re.search(r"│ Logic +│ +8\.0 ■{8} +│ +6\.0 ■{6} +│", terminal.text)
    assert re.search(r"wins, 7\.5 to 6\.3.*\n5 model calls, 18,500 tokens, \$0\.0310 · ", terminal.text, re.DOTALL)


async def test_chinese_wraps_and_lines_up_in_a_narrow_window_without_colour(provider):
    speech = "根据 2015 年的研究，" + "居家员工的绩效提升了，离职率也下降了。" * 4
    provider.will("pro", f"**结论：**{speech}")
    settings = provider_settings(provider) | {"NO_COLOR": "1"}
    async with in_terminal("debate", "远程办公提高效率", "-r2", columns=40, **settings) as terminal:
        assert await terminal.finish() == 0
    first = next(number for number, line in enumerate(terminal.lines) if line.startswith("结论："))
    lines = terminal.lines[first : terminal.lines.index("", first)]
    assert "".join(lines) == f"结论：{speech}"
    assert all(cell_len(line) >= 36 and line[0] not in "，。" for line in lines[:-1])
    assert len({cell_len(line) for line in terminal.lines if line.startswith(tuple("╭│├╰"))}) == 1
    assert re.search(r"│ 累计 +│ 15\.0 │ 12\.6 │", terminal.text)
    assert {cell.fg for row in terminal.cells for cell in row} == {"default"}


async def test_a_dumb_terminal_gets_no_escape_codes_and_can_still_take_a_side(provider):
    async with in_terminal(*ONE_ROUND, "--pro", "me", **provider_settings(provider), TERM="dumb") as terminal:
        await terminal.shows("5 min left")
        terminal.type(f"{SPEECH}\n\n")
        assert await terminal.finish() == 0
    assert (b"\x1b" in terminal.raw, "wins, 7.5 to 6.3" in terminal.text) == (False, True)


@pytest.mark.parametrize("enter", ["\r", "\n"])
async def test_a_refused_speech_stays_to_be_edited_and_a_paste_keeps_its_lines(provider, enter):
    async with in_terminal(*ONE_ROUND, "--pro", "me", **provider_settings(provider)) as terminal:
        await terminal.shows(" s left")
        terminal.type("\rToo short\r")
        await terminal.shows("the minimum is 15")
        terminal.type(" no more.\x1b\r\x1b[200~One.\r\rTwo.\x1b[201~\r".replace("\r", enter))
        assert (await terminal.finish(), terminal.echoes) == (0, True)
    assert "Too short no more.\nOne.\n\nTwo." in provider.asked("con")[0].text
    assert terminal.text.count("Too short") == 1


async def test_what_was_typed_is_given_back_when_time_runs_out(provider):
    settings = provider_settings(provider) | {"HUSTINGS_HUMAN_TURN_SECONDS": "2"}
    async with in_terminal(*ONE_ROUND, "--pro", "me", **settings) as terminal:
        await terminal.shows("Your turn")
        terminal.type("Half a *thought*")
        await terminal.finish()
    assert "before you sent this:\nHalf a *thought*" in terminal.text
    assert "Missed: time ran out." in terminal.text


@pytest.mark.parametrize(("con", "sign"), [("sonnet", "So far, so"), ("me", "s left")])
async def test_ctrl_c_keeps_the_report_and_gives_the_terminal_back(provider, tmp_path, con, sign):
    provider.will("con", Say("So far, so", asyncio.Event()))
    async with in_terminal(*ONE_ROUND, "--con", con, "-o", "report.md", **provider_settings(provider)) as terminal:
        await terminal.shows(sign)
        terminal.type(CTRL_C * 2)
        assert (await terminal.finish(), terminal.echoes) == (130, True)
    await until(lambda: all(request.closed for request in provider.requests))
    assert "Speech 1 by pro" in (tmp_path / "report.md").read_text(encoding="utf-8")
    assert ("Stopped, with no verdict" in terminal.text, "Traceback" in terminal.text) == (True, False)


async def test_with_json_in_a_file_the_terminal_still_shows_the_plan_and_asks(provider, tmp_path):
    command = ("brainstorm", QUESTION, "--deliver", "--json", "-v")
    with (tmp_path / "events.jsonl").open("w") as file:
        async with in_terminal(*command, stdout=file, **provider_settings(provider)) as terminal:
            await terminal.shows(" left")
            assert "A trial plan" in terminal.text
            terminal.type("y\r")
            assert await terminal.finish() == 0
    lines = (tmp_path / "events.jsonl").read_text(encoding="utf-8").splitlines()
    assert (all(line.startswith("{") for line in lines), "The trial runs" in lines[-1]) == (True, True)
    assert [line[:11] for line in terminal.lines if " ended: " in line] == ["brainstorm-"]


async def test_in_a_blind_round_the_models_speech_waits_for_the_typists(provider):
    arguments = (*ONE_ROUND, "--format", "blind", "--con", "me")
    async with in_terminal(*arguments, **provider_settings(provider)) as terminal:
        await terminal.shows("Your turn · Con")
        await until(lambda: provider.requests and provider.requests[0].closed)
        terminal.type(SPEECH)
        await terminal.shows(f"{len(SPEECH)} typed")
        assert "Speech 1 by pro" not in terminal.text
        terminal.type("\r")
        assert await terminal.finish() == 0
    assert "Speech 1 by pro" in terminal.text
