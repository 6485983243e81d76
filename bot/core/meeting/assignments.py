"""The tasks of a delivery, and how each moves from planned to accepted or left over."""

from dataclasses import dataclass, replace
from enum import StrEnum

from hustings.bot.core.seats import SeatId

MAX_ASSIGNMENTS = 8
MAX_HOURS = 30 * 24
MAX_RETURNS = 2
MAX_REASSIGNMENTS = 3
MAX_PLANS = 4  # the first, and three changes


class Progress(StrEnum):
    WAITING = "waiting"
    SUBMITTED = "submitted"
    SENT_BACK = "sent_back"
    ACCEPTED = "accepted"
    # The rest are left over.
    NEEDS_A_PERSON = "needs_a_person"
    MISSED = "missed"
    UNCHECKED = "unchecked"
    REJECTED = "rejected"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class Assignment:
    owner: SeatId
    deliverable: str
    test: str
    hours: float  # from when it is handed out to its due time
    needs_action: bool = False  # in the world, which no text can stand in for
    progress: Progress = Progress.WAITING
    approved: bool = False
    result: str = ""
    remark: str = ""  # from the last check
    returns: int = 0
    overruled: bool = False
    reassignments: int = 0

    def checked(self, *, accepted: bool, remark: str) -> "Assignment":
        if accepted:
            return replace(self, progress=Progress.ACCEPTED, remark=remark)
        if self.returns >= MAX_RETURNS:
            return replace(self, progress=Progress.REJECTED, remark=remark)
        return replace(self, progress=Progress.SENT_BACK, remark=remark, returns=self.returns + 1)

    def given_to(self, owner: SeatId | None) -> "Assignment":
        if owner is None:
            return replace(self, progress=Progress.SKIPPED)
        return replace(self, owner=owner, reassignments=self.reassignments + 1)

    def overrule(self) -> "Assignment":
        accepted = self.progress is Progress.ACCEPTED
        return replace(self, progress=Progress.SENT_BACK if accepted else Progress.ACCEPTED, remark="", overruled=True)

    @property
    def can_be_overruled(self) -> bool:
        return bool(self.result) and not self.overruled and self.progress not in (Progress.SUBMITTED, Progress.SKIPPED)
