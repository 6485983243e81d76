"""How much a match's calls may take. They narrow as money runs short, giving up first what matters least."""

from dataclasses import dataclass

from hustings.bot.core.state import Match


@dataclass(frozen=True, slots=True)
class Width:
    measured_reasoning: bool = False  # only as much room for it as the model has been seen to use
    tight: bool = False  # the least effort, and no tokens to spare for the answer
    spare_turns: int | None = None  # how many a prompt keeps of those that it could do without
    one_reading: bool = False

    def readings_of(self, state: Match) -> int:
        return 1 if self.one_reading else state.terms.readings


FULL = Width()
MEASURED = Width(measured_reasoning=True)
NARROWEST = Width(tight=True, spare_turns=0, one_reading=True)
WIDTHS = (
    FULL,
    MEASURED,
    Width(tight=True),
    Width(tight=True, spare_turns=8),
    Width(tight=True, spare_turns=2),
    Width(tight=True, spare_turns=1, one_reading=True),
    NARROWEST,
)


def from_width(widest: Width) -> tuple[Width, ...]:
    return WIDTHS[WIDTHS.index(widest) :]
