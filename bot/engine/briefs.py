"""Builds each prompt from the state of a match. The words are in `bot/prompts`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from hustings.bot.core.languages import ENGLISH, language_name
from hustings.bot.core.outcomes import Miss, Speech
from hustings.bot.core.scoring import match_total, round_total, winner_on_points
from hustings.bot.core.seats import SIDES, Role, Seat, opponent
from hustings.bot.core.state import Match, Turn
from hustings.bot.core.text import cut_at_sentence
from hustings.bot.engine.ballots import ballot_schema, summary_schema
from hustings.bot.engine.ports import Prompt
from hustings.bot.prompts import render

TRANSCRIPT_CHARACTERS = 120_000
JUDGE_TOKENS = 1500
# A small model on a CPU reads about as slowly as a person, and loses the thread of a long prompt.
SMALL_SPEECH_CHARACTERS = 2000
SMALL_SPEECH_WORDS = 90
SMALL_SPEECH_TOKENS = 320
SMALL_JUDGE_TOKENS = 600

_AIM = 0.75  # of the limit, since models overshoot
_CHARACTERS_A_WORD = 6.3
_UNSPACED = ("zh", "ja")


def speech(state: Match, turn: Turn, *, small: bool) -> Prompt:
    seat, rival = state.seats[turn.role], opponent(turn.role)
    rival_turns = [entry for entry in _record(state) if entry.role is rival]
    latest = rival_turns[-1] if rival_turns else None
    context: dict[str, Any] = _context(state) | {
        "side": turn.role,
        "round": turn.step.round,
        "task": turn.step.task,
        "first_speech": state.last_speech(turn.role) is None,
        "to_answer": latest if isinstance(latest, Speech) else None,
        "opponent_missed": isinstance(latest, Miss),
        "seat": seat,
        **_length(state, seat, small),
    }
    if small:
        context |= {"own": _excerpt(state.last_speech(turn.role)), "theirs": _excerpt(context["to_answer"])}
        instructions = render("small_debater", **context)
        return Prompt(instructions, (), render("small_speech", **context), SMALL_SPEECH_TOKENS)
    # No language takes more than about two tokens a character.
    tokens = min(2 * seat.max_length + 200, 16_000)
    return Prompt(render(turn.role, **context), _transcript(state), render("speech", **context), tokens)


def longer(prompt: Prompt, seat: Seat) -> Prompt:
    return replace(prompt, task=f"{prompt.task}\n\n{render('longer', seat=seat)}")


def shorter(prompt: Prompt, state: Match, seat: Seat, draft: str) -> Prompt:
    return replace(prompt, task=render("shorter", draft=draft, seat=seat, **_length(state, seat, small=False)))


def ballot(state: Match, round_number: int, sides: Sequence[Role], *, small: bool) -> Prompt:
    context = _context(state) | {"round": round_number, "sides": sides}
    schema = ballot_schema(sides, bounded=small)
    if small:
        judged = _excerpt(state.last_speech(sides[0]))
        task = render("small_ballot", **context, speech=judged)
        return Prompt(render("small_judge", **context), (), task, SMALL_JUDGE_TOKENS, schema)
    return Prompt(render("judge", **context), _transcript(state), render("ballot", **context), JUDGE_TOKENS, schema)


def summary(state: Match, *, small: bool) -> Prompt:
    context = _context(state) | {
        "scorecards": state.scorecards,
        "round_total": round_total,
        "totals": {side: match_total(state.scorecards, side) for side in SIDES},
        "winner": winner_on_points(state.scorecards),
        "sides": SIDES,
    }
    schema = summary_schema(bounded=small)
    if small:
        closing = [_excerpt(state.last_speech(side)) for side in SIDES]
        task = render("small_summary", **context, speeches=list(filter(None, closing)))
        return Prompt(render("small_judge", **context), (), task, SMALL_JUDGE_TOKENS, schema)
    return Prompt(render("judge", **context), _transcript(state), render("summary", **context), JUDGE_TOKENS, schema)


def again(prompt: Prompt) -> Prompt:
    return replace(prompt, task=f"{prompt.task}\n\n{render('again')}", max_tokens=prompt.max_tokens * 2)


def _context(state: Match) -> dict[str, Any]:
    terms = state.terms
    # A guess of English only means that nothing pointed elsewhere.
    certain = terms.language_chosen or terms.language != ENGLISH
    return {
        "topic": terms.topic,
        "rounds": terms.rounds,
        "language": (certain and language_name(terms.language)) or None,
    }


def _length(state: Match, seat: Seat, small: bool) -> dict[str, Any]:
    characters = max(seat.max_length * _AIM, (seat.min_length + seat.max_length) / 2)
    if state.terms.language in _UNSPACED:  # a character carries about three times as much
        aim = SMALL_SPEECH_WORDS * 2 if small else characters / 3
        return {"aim": round(min(characters, max(aim, seat.min_length * 1.3))), "unit": "characters"}
    words = max(1, round(characters / _CHARACTERS_A_WORD))
    return {"aim": min(words, SMALL_SPEECH_WORDS) if small else words, "unit": "words"}


def _record(state: Match) -> list[Speech | Miss]:
    entries: list[Speech | Miss] = [*state.speeches, *state.misses]
    return sorted(entries, key=lambda entry: entry.turn)


def _transcript(state: Match) -> tuple[str, ...]:
    """The motion, then speeches and misses. Never a score or a name."""
    blocks = [render("entry", entry=entry) for entry in _record(state)]
    dropped = 0
    while sum(map(len, blocks[dropped:])) > TRANSCRIPT_CHARACTERS:
        dropped += 1
    return (render("motion", topic=state.terms.topic, dropped=dropped), *blocks[dropped:])


def _excerpt(speech: Speech | None) -> Speech | None:
    if speech is None or len(speech.text) <= SMALL_SPEECH_CHARACTERS:
        return speech
    return replace(speech, text=cut_at_sentence(speech.text, 1, SMALL_SPEECH_CHARACTERS))
