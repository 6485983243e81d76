"""What a caller's own functions are given, and what they give back. Public: a field is only ever added."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from hustings.adapters.library.events import Assignment, Role, Speech, Winner


@dataclass(frozen=True, slots=True)
class Turn:
    topic: str
    language: str
    role: Role
    round: int
    total_rounds: int
    task: str  # as in `Speech`
    speeches: tuple[Speech, ...]  # everybody's so far, oldest first
    min_length: int  # in characters
    max_length: int
    seconds: float  # to answer in
    prompt: str  # the instructions and the transcript, ready to give to a model


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a debate on another server ended."""

    debate_id: str
    topic: str
    role: Role  # the caller's
    status: str  # the server's word: "completed", and from a Hustings host also "timeout" or "stopped"
    winner: Winner | None
    scores: Mapping[Role, float]  # by side, as the server gives them. Empty with no winner
    summary: str
    speeches: tuple[Speech, ...]
    errors: tuple[str, ...]  # why each turn that the caller missed was missed


Speaker: TypeAlias = Callable[[Turn], Awaitable[str]]
# True approves a plan, False cancels it, and a text asks for those changes.
Approver: TypeAlias = Callable[[tuple[Assignment, ...]], Awaitable[bool | str]]
