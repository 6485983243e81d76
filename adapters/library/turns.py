"""What a caller's own functions are given, and what they give back. Public: a field is only ever added."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeAlias

from hustings.adapters.library.events import Assignment, Role, Speech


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


Speaker: TypeAlias = Callable[[Turn], Awaitable[str]]
# True approves a plan, False cancels it, and a text asks for those changes.
Approver: TypeAlias = Callable[[tuple[Assignment, ...]], Awaitable[bool | str]]
