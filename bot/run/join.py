"""`join_debate`: the caller's own function in a seat on another server."""

import asyncio
import inspect
import logging
import time
from contextlib import aclosing, closing
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from hustings.adapters.library.events import Speech
from hustings.adapters.library.turns import Outcome, Speaker, Turn
from hustings.bot.core.input import limits
from hustings.bot.core.refusals import Refusal, SetupError
from hustings.bot.formats.public_names import Role
from hustings.bot.locales import Words
from hustings.bot.run.library import STARTING, UsageError, check_texts

if TYPE_CHECKING:
    from hustings.adapters.client.messages import Poll
    from hustings.adapters.client.turns import RemoteTurn

log = logging.getLogger(__name__)


async def join_debate(url: str, speaker: Speaker, *, invite: str | None = None, name: str | None = None) -> Outcome:
    """Take a seat on any server that speaks the bot-debate REST protocol, and play it to the end.

    `speaker` is an async function from a `Turn` to a speech. `invite` is an invite code or a debate's id: with none,
    this waits for any debate. Raises `UsageError` if no seat can be had, `ConnectionError` if the server is lost,
    and whatever `speaker` raises. The same call then takes the seat back.
    """
    check_texts("url", url=url, invite=invite, name=name)
    if not callable(speaker):
        raise UsageError("`speaker` must be an async function from a Turn to a str.")
    await asyncio.to_thread(_import_client)
    from hustings.adapters.client.address import read_target
    from hustings.adapters.client.player import Player
    from hustings.adapters.client.remote import Remote
    from hustings.adapters.client.saved_seat import saved_seat_for
    from hustings.adapters.library.functions import function_name
    from hustings.bot.engine.runtime.deadlines import SchedulerClock

    words, audience = Words(), _Log()
    try:
        target = read_target(url, invite, words)
        name = limits.line_of_text(function_name(speaker) if name is None else name, "name", limits.NAME_CHARACTERS)
        with saved_seat_for(target, name, words) as saved_seat, closing(SchedulerClock()) as clock:
            async with aclosing(Remote(target, words)) as remote:
                poll = await Player(remote, saved_seat, clock, audience, words).play(partial(_speak, speaker))
    except Refusal as refusal:
        raise UsageError(words.problem(refusal.problem)) from None
    except SetupError as error:
        raise UsageError(str(error)) from None
    result, winner = poll.debate_result, poll.winner
    return Outcome(
        debate_id=poll.debate_id,
        topic=poll.topic,
        role=poll.role.value,
        status=poll.status,
        winner="pro" if winner == Role.PRO else "con" if winner == Role.CON else "draw" if winner else None,
        scores={"pro": result.supporting_score, "con": result.opposing_score} if winner else {},
        summary=result.summary,
        speeches=_speeches(poll),
        errors=tuple(audience.errors),
    )


def _import_client() -> None:
    """It takes a second, which the caller's loop should not wait for."""
    with STARTING:
        for module in ("adapters.client.player", "adapters.library.functions", "bot.engine.runtime.deadlines"):
            import_module(f"hustings.{module}")


class _Log:
    def __init__(self) -> None:
        self.errors: list[str] = []

    def see(self, poll: "Poll") -> None:
        pass

    def note(self, progress: str) -> None:
        log.info("%s", progress)

    def warn(self, problem: str) -> None:
        log.warning("%s", problem)
        self.errors.append(problem)


async def _speak(speaker: Speaker, remote_turn: "RemoteTurn") -> str:
    poll = remote_turn.poll
    answer = speaker(
        Turn(
            topic=poll.topic,
            language=remote_turn.state.terms.language,
            role=poll.role.value,
            round=poll.current_round,
            total_rounds=poll.total_rounds,
            task=str(remote_turn.turn.step.task or ""),
            speeches=_speeches(poll),
            min_length=remote_turn.seat.min_length,
            max_length=remote_turn.seat.max_length,
            seconds=max(remote_turn.deadline - time.time(), 0),
            prompt=remote_turn.prompt().whole,
        )
    )
    if not (inspect.isawaitable(answer) and isinstance(text := await answer, str)):
        raise UsageError("`speaker` must be an async function that returns a str.")
    return text


def _speeches(poll: "Poll") -> tuple[Speech, ...]:
    return tuple(
        Speech(poll.role_of(entry.side).value, entry.round, str(poll.task_in(entry.round) or ""), entry.message)
        for entry in poll.debate_log
    )
