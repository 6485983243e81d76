"""A blind debate through the library, and what its scores tell of the judge's two readings."""

import asyncio

from hustings import run_debate
from tests.support.provider import ballot
from tests.support.rest import SPEECH
from tests.support.stage import TOPIC


async def test_two_functions_are_called_at_once_and_told_of_only_when_both_are_in():
    both, answered, seen, told = asyncio.Barrier(2), [], [], []

    async def speaks(turn):
        await both.wait()
        await asyncio.sleep(0.1 if turn.role == "pro" else 0)
        seen.append(len(turn.speeches))
        answered.append(turn.role)
        return f"{turn.role} in round {turn.round}. {SPEECH}"

    async for event in run_debate(TOPIC, rounds=2, pro=speaks, con=speaks, judge="none", format="blind", seconds=20):
        if event.type.startswith("agent_"):
            told.append((event.type, event.role))
            assert answered.count("pro") > (len(told) - 1) // 6
    turns = [(f"agent_{part}", role) for role in ("pro", "con") for part in ("start", "text", "end")]
    assert (told, seen, event.result.config.format) == (turns * 2, [0, 0, 2, 2], "blind")
    assert [[speech.text[:14] for speech in each.speeches] for each in event.result.rounds] == [
        [f"pro in round {number}", f"con in round {number}"] for number in (1, 2)
    ]


async def test_a_round_has_its_quotes_and_says_when_it_is_too_close_to_call(models):
    models.will("pro", f"Aardvarks settle the matter. {SPEECH}")
    models.will("ballot", *(ballot(*marks, {"pro": "Aardvarks settle the matter."}) for marks in [(8, 6), (6, 7)]))
    *_, end = [event async for event in run_debate(TOPIC, rounds=2, format="blind")]
    assert [(each.too_close, each.scores["pro"].quote) for each in end.result.rounds] == [
        (True, "Aardvarks settle the matter."),
        (False, ""),
    ]
