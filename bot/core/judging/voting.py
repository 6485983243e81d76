"""The rules of a vote. Its clock is kept as a baton card's is."""

import hashlib

from hustings.bot.core import commands, events
from hustings.bot.core.clocks import vote_deadline
from hustings.bot.core.judging.audience import AFTER, Stance, Swing, Vote
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.state import Match


def opened(state: Match, at: float, step: int) -> events.Event:
    return events.VoteOpened(at, step, len(state.cast) + 1, vote_deadline(state, at))


def started(state: Match, command: commands.StartVote) -> list[events.Event]:
    if _open_vote(state, command.number).ticking:
        return []
    return [events.VoteClockSet(command.at, command.at + state.terms.vote_seconds, ticking=True)]


def cast(state: Match, command: commands.CastVote) -> list[events.Event]:
    _open_vote(state, command.number)
    member = command.member
    if member.is_bot or any(seat.identity == member.id for seat in state.seats.values()):
        raise Refusal(Code.DEBATERS_DONT_VOTE)
    # Enough to pair a member's two votes, and different in every match.
    voter = _voter(state, member.id)
    return [] if state.cast[-1].get(voter) is command.stance else [events.VoteCast(command.at, voter, command.stance)]


def closed(state: Match, vote: Vote, at: float) -> events.Event:
    return events.VoteClosed(at, vote.number, Swing.between(*state.cast) if vote.number == AFTER else None)


def _open_vote(state: Match, number: int) -> Vote:
    if state.vote is None or state.vote.number != number:
        raise Refusal(Code.VOTE_CLOSED)
    if state.paused:
        raise Refusal(Code.PAUSED)
    return state.vote


def own_stances(state: Match, member_id: str) -> list[Stance | None]:
    """In each vote so far. For that member's eyes alone."""
    return [stances.get(_voter(state, member_id)) for stances in state.cast]


def _voter(state: Match, member_id: str) -> str:
    return hashlib.sha256(f"{state.id}\n{member_id}".encode(errors="replace")).hexdigest()[:32]
