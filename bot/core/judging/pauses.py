"""A debater's pause in a rated debate. A person who is opposite must agree to it, and it ends by itself."""

from hustings.bot.core import commands, events
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import SeatId, SeatKind
from hustings.bot.core.state import Match

PAUSE_SECONDS = 600
REQUESTS_A_SIDE = 3


def needs_consent(state: Match, asker: SeatId) -> bool:
    return any(state.seats[role].kind is SeatKind.PERSON for role in state.format.opponents(asker))


def is_open(state: Match, number: int) -> bool:
    return state.pause_unanswered and number == len(state.pauses_asked)


def asked(state: Match, command: commands.AskPause) -> list[events.Event]:
    at, side = command.at, command.side
    if state.pause_unanswered:
        if state.pauses_asked[-1] == side:
            raise Refusal(Code.PAUSE_ALREADY_ASKED)
        return [_paused(at)]
    if state.pauses_asked.count(side) >= REQUESTS_A_SIDE:
        raise Refusal(Code.NO_MORE_PAUSES, limit=REQUESTS_A_SIDE)
    request = events.PauseAsked(at, side)
    return [request] if needs_consent(state, side) else [request, _paused(at)]


def answered(state: Match, command: commands.AnswerPause) -> events.Event:
    """Whoever asked may take it back."""
    if not is_open(state, command.number):
        raise Refusal(Code.ALREADY_ANSWERED)
    if command.agreed and command.side == state.pauses_asked[-1]:
        raise Refusal(Code.PAUSE_ALREADY_ASKED)
    return _paused(command.at) if command.agreed else events.PauseDeclined(command.at)


def _paused(at: float) -> events.Event:
    return events.MatchPaused(at, until=at + PAUSE_SECONDS)
