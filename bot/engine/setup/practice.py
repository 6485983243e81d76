"""What a request for a practice changes: who sits where, and the coach's steps in the plan."""

from dataclasses import dataclass, replace

from hustings.bot.core.format import Format
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import SeatKind
from hustings.bot.core.speaking.coaching import with_coaching
from hustings.bot.core.terms import Level, Terms
from hustings.bot.engine.ports import Models
from hustings.bot.engine.setup.seats.seating import keyword, listed_seats
from hustings.bot.formats.public_names import SIDES, Role, seats_of
from hustings.bot.locales import Words


@dataclass(frozen=True, slots=True)
class Practice:
    """As it was typed."""

    level: str | None = None
    side: str | None = None


def _one_of(written: str | None, field: str, choices: tuple[str, ...]) -> str:
    """The first is the default."""
    if (said := keyword(written) or choices[0]) not in choices:
        raise Refusal(Code.NOT_ONE_OF, field=field, choices=", ".join(choices))
    return said


def practice_seats(practice: Practice, form: Format, usual: dict[str, str | None], models: Models) -> dict[str, str]:
    """The member holds one team, and models all else. `usual` has the community's seats, which serve if models."""

    def only_models(written: str | None) -> list[str]:
        return [name for name in listed_seats(written) if name and models.is_model(name)]

    own = Role(_one_of(practice.side, "side", SIDES))
    other = Role.CON if own is Role.PRO else Role.PRO
    opponent = next(iter(only_models(usual[other])), None) or models.default_seat()
    teams = len(set(map(form.team_of, seats_of(form, own))))
    return {
        own.value: ",".join(["me", *[opponent] * (teams - 1)]),
        other.value: opponent,
        Role.JUDGE.value: ",".join(only_models(usual[Role.JUDGE])) or models.default_judge(),
    }


def as_practice(terms: Terms, practice: Practice) -> Terms:
    """The judge's model coaches or, with no judge, the opponent's. Neither is shown the notes in its own turns."""
    level, words = Level(_one_of(practice.level, "level", tuple(Level))), Words(terms.language)
    own = [seat.role for seat in terms.seats if seat.kind is SeatKind.PERSON]
    models = [seat.role for seat in terms.seats if seat.kind is SeatKind.MODEL]
    coach = min(models, key=lambda role: role in terms.format.debaters)
    label = words("practice.label", level=words(f"level.{level}"))
    return replace(terms, level=level, label=label, plan=tuple(with_coaching(terms.plan, own, coach)))
