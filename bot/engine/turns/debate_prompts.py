"""Builds each prompt from the state of a match. The words are in `bot/prompts`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any, Literal

from hustings.bot.core.input.languages import ENGLISH, UNSPACED
from hustings.bot.core.judging.scoring import match_total, round_total, too_close_to_call, winner_on_points
from hustings.bot.core.outcomes import Miss, Omission, Speech
from hustings.bot.core.seats import SIDES, Role, Seat, opponent
from hustings.bot.core.state import Match, Turn
from hustings.bot.engine.judging.ballots import ballot_schema, summary_schema
from hustings.bot.engine.judging.readings import Reading, is_blind
from hustings.bot.engine.ports import Effort, Prompt, estimate_tokens
from hustings.bot.engine.setup.language_variants import name_for_models
from hustings.bot.prompts import render

BALLOT_VERSION = "2"  # stored with each ballot, so raise it when the judge's words change
JUDGE_TOKENS = 1500
MAX_SPEECH_TOKENS = 16_000

_AIM = 0.75  # of the limit, since models overshoot
_CHARACTERS_A_WORD = 6.3
_SHARE_IF_UNKNOWN = 0.9  # a refused call is free, so it is cut a little at a time


def speech(state: Match, turn: Turn) -> Prompt:
    seat = state.seats[turn.role]
    context = common_context(state) | _length(state, seat)
    context |= {
        "side": turn.role,
        "seat": seat,
        "round": turn.step.round,
        "task": turn.step.task,
        "first_speech": state.last_speech(turn.role) is None,
        "to_answer": state.speech_to_answer(turn.role),
        "opponent_missed": bool(state.misses_in_a_row(opponent(turn.role))),
    }
    entries, to_answer = _record(state, SIDES), context["to_answer"]
    spare = entries.index(to_answer) if to_answer in entries else len(entries)
    task = render("speech", **context)
    return Prompt(render(turn.role, **context), _transcript(state), task, speech_tokens(seat), spare=spare)


def speech_tokens(seat: Seat) -> int:
    """A budget must cover all of these. A language that takes more a character has the room for reasoning too."""
    return min(seat.max_length + 200, MAX_SPEECH_TOKENS)


def longer(prompt: Prompt, seat: Seat) -> Prompt:
    return replace(prompt, task=f"{prompt.task}\n\n{render('longer', seat=seat)}")


def shorter(prompt: Prompt, state: Match, seat: Seat, draft: str) -> Prompt:
    task = render("shorter", draft=draft, seat=seat, **_length(state, seat))
    return replace(prompt, task=task, max_tokens=max(prompt.max_tokens, seat.max_length // 3))


def ballot(state: Match, reading: Reading) -> Prompt:
    context, labels = common_context(state), list(reading.judged.values())
    task = render("ballot", **context, round=reading.round, labels=labels, blind=is_blind(state, reading.round))
    schema = ballot_schema(labels, bounded=False)
    spare = sum(entry.round < reading.round for entry in _record(state, SIDES))
    transcript = _transcript(state, reading.labels)
    return Prompt(render("judge", **context), transcript, task, JUDGE_TOKENS, schema, Effort.MEDIUM, spare=spare)


def summary(state: Match) -> Prompt:
    context, cards = common_context(state), state.scorecards
    totals = {side: match_total(cards, side) for side in SIDES}
    sums = {"round_total": round_total, "too_close": too_close_to_call}
    task = render("summary", scorecards=cards, **sums, totals=totals, winner=winner_on_points(cards))
    transcript, schema = _transcript(state), summary_schema(bounded=False)
    spare = len(transcript) - 1
    return Prompt(render("judge", **context), transcript, task, JUDGE_TOKENS, schema, Effort.MEDIUM, spare=spare)


def without_oldest(prompt: Prompt, turns: int, cause: Literal["context", "budget", "moderation"]) -> Prompt:
    """A note stands in for the turns that are left out. It comes straight after the motion."""
    if (turns := min(turns, prompt.spare)) <= 0:
        return prompt
    motion, *entries = prompt.transcript
    omission = Omission(turns + (prompt.omission.turns if prompt.omission else 0), cause)
    entries = entries[bool(prompt.omission) :]
    left_out = [place for place, entry in enumerate(entries) if entry not in prompt.facts][:turns]
    kept = (entry for place, entry in enumerate(entries) if place not in left_out)
    transcript = (motion, render("omitted", turns=omission.turns), *kept)
    return replace(prompt, transcript=transcript, spare=prompt.spare - turns, omission=omission)


def within_share(prompt: Prompt, share: float | None) -> Prompt:
    """With as few turns left out as bring it down to that share of its length, and at least one."""
    excess = prompt.likely_tokens * (1 - (_SHARE_IF_UNKNOWN if share is None else share))
    sizes = accumulate(map(estimate_tokens, prompt.transcript[1 + bool(prompt.omission) :]))
    return without_oldest(prompt, 1 + sum(size < excess for size in sizes), "context")


def again(prompt: Prompt) -> Prompt:
    return replace(prompt, task=f"{prompt.task}\n\n{render('again')}", max_tokens=prompt.max_tokens * 2)


def common_context(state: Match) -> dict[str, Any]:
    terms = state.terms
    certain = terms.language_chosen or terms.language != ENGLISH  # English is only the guess when nothing else fits
    language = name_for_models(terms.language_tag, terms.topic) if certain else None
    return {"topic": terms.topic, "rounds": terms.rounds, "language": language}


def _length(state: Match, seat: Seat) -> dict[str, Any]:
    characters = max(seat.max_length * _AIM, (seat.min_length + seat.max_length) / 2)
    if state.terms.language in UNSPACED:  # a character carries about three times as much
        return {"aim": round(min(characters, max(characters / 3, seat.min_length * 1.3))), "unit": "characters"}
    return {"aim": max(1, round(characters / _CHARACTERS_A_WORD)), "unit": "words"}


def _record(state: Match, order: Sequence[Role]) -> list[Speech | Miss]:
    """Steps keep their true order. Only what was written at the same time is put in this one."""
    entries: list[Speech | Miss] = [*state.speeches, *state.misses]
    under_way = {state.turn_steps[turn.id - 1] for turn in state.baton}  # a blind round, half handed in
    placed = {(state.turn_steps[each.turn - 1], order.index(each.role)): each for each in entries if each.role in order}
    return [placed[place] for place in sorted(placed) if place[0] not in under_way]


def _transcript(state: Match, labels: Mapping[Role, str] | None = None) -> tuple[str, ...]:
    """The motion, then speeches and misses. Never a score or a name."""
    blocks = (render("entry", entry=entry, labels=labels) for entry in _record(state, list(labels or SIDES)))
    return (render("motion", topic=state.terms.topic, labels=labels), *blocks)
