"""Who debates whom on what, and how a tournament is known again."""

import hashlib
import itertools
import json
import re
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from hustings.bot.core.format import Job
from hustings.bot.core.input.limits import NAME_CHARACTERS
from hustings.bot.core.input.text import shorten
from hustings.bot.core.refusals import SetupError
from hustings.bot.core.seats import Member, SeatKind
from hustings.bot.core.terms import Terms
from hustings.bot.engine.players.agent_access import agent_name
from hustings.bot.engine.policy import Policy
from hustings.bot.engine.ports import Agents, Models
from hustings.bot.engine.setup.create_match import with_agents
from hustings.bot.engine.setup.requests import DebateRequest
from hustings.bot.engine.setup.seats.seating import Asker, keyword, tidy
from hustings.bot.engine.setup.terms import terms_for
from hustings.bot.formats.expansion import debate_format
from hustings.bot.formats.files import builtin
from hustings.bot.formats.pace import Pace
from hustings.bot.locales import MODEL_FORMS

MOST_DEBATES = 100_000

_OPERATOR = Asker(operator=Member("terminal:operator", "operator"), field_names={"rounds": "--rounds"})
_IDS = uuid.UUID("5d0f3c1e-7a52-4b8e-9c47-1f6e2b9a8d30")
_MAY_GROW = ("players", "motions")


@dataclass(frozen=True, slots=True)
class Entry:
    """What was asked for, as it was written."""

    motions: list[str]
    players: list[str]
    debate: DebateRequest  # all but its topic and sides


@dataclass(frozen=True, slots=True)
class Fixture:
    motion: str
    pro: str
    con: str

    def match_id(self, attempt: int) -> str:
        """Derived, so that the log alone says what has been played, whenever the process was killed."""
        return f"debate-{uuid.uuid5(_IDS, json.dumps([self.motion, self.pro, self.con, attempt]))}"


def listed(players: Sequence[str]) -> list[str]:
    return [name for written in players for name in map(tidy, re.split("[,，、]", written)) if name]


class Draw:
    def __init__(self, entry: Entry, asker: Asker, models: Models, policy: Policy) -> None:
        self.models, self._policy, self._asker, self._debate = models, policy, asker, entry.debate
        self.motions = entry.motions
        self._written: dict[str, str] = {}
        for written in entry.players:
            self._enter(written)
        self.players = list(self._written)
        if len(self.players) < 2:
            raise SetupError("A tournament needs two players or more, as in: hustings tournament FILE sonnet haiku")
        if (debates := len(self.motions) * len(self.players) * (len(self.players) - 1)) > MOST_DEBATES:
            raise SetupError(f"That is {debates:,} debates, and the limit is {MOST_DEBATES:,}. Use fewer with --limit.")
        # Motion by motion, with both legs together, so that a tournament cut short is still an even one.
        self.fixtures = [
            Fixture(motion, *sides)
            for motion in self.motions
            for pair in itertools.combinations(self.players, 2)
            for sides in (pair, pair[::-1])
        ]
        self.sample = self.terms(self.fixtures[0])
        form = self.sample.format
        self.judges = [
            seat.occupant for seat in self.sample.seats if form.job_of(seat.role) is Job.JUDGE and seat.occupant
        ]
        if not self.judges:
            raise SetupError("A tournament needs a judge. Name a model with --judge.")
        if any(seat.kind is SeatKind.PERSON for seat in self.sample.seats):
            raise SetupError("A tournament runs unattended, so a person can't judge it. Name a model with --judge.")
        self.panel = ",".join(judge.identity for judge in self.judges)

    @classmethod
    async def of(cls, entry: Entry, models: Models, agents: Agents, policy: Policy) -> "Draw":
        an_agent = next(filter(agent_name, entry.players), None)
        draw = cls(entry, await with_agents(_OPERATOR, replace(entry.debate, pro=an_agent), agents), models, policy)
        languages = {draw.terms(replace(draw.fixtures[0], motion=motion)).language for motion in draw.motions}
        for name, language in itertools.product([*draw.players, *(judge.identity for judge in draw.judges)], languages):
            if not agent_name(name):
                await models.get(name).check_language(language)
        return draw

    def terms(self, fixture: Fixture, attempt: int = 0) -> Terms:
        terms = self._terms(fixture.motion, self._written[fixture.pro], self._written[fixture.con])
        return replace(terms, id=fixture.match_id(attempt))

    @property
    def conditions(self) -> dict[str, Any]:
        """All that must stay the same for its debates to be compared. It is stored."""
        terms, seat = self.sample, self.sample.seats[0]
        has_own_lengths = all(step.max_length for step in terms.plan if step.task)
        return {
            "players": self.players,
            "motions": self.motions,
            "--judge": self.panel,
            "--rounds": terms.rounds,
            "--format": _format_as_stored(terms),
            "--language": terms.language if terms.language_chosen else "auto",
            "HUSTINGS_JUDGE_READINGS": terms.readings,
            "--pace": keyword(self._debate.pace) or Pace.CHAT,
            **({} if has_own_lengths else {"HUSTINGS_MAX_SPEECH_LENGTH": seat.max_length}),
        }

    def changes_from(self, before: dict[str, Any]) -> tuple[list[str], list[str]]:
        """What was added, which does no harm, and what else is different."""
        now, added, changed = self.conditions, [], []
        for name in _MAY_GROW:
            if new := set(now[name]) - set(before[name]):
                added.append(f"{name}: {len(new):,} more")
            if gone := sorted(set(before[name]) - set(now[name])):
                changed.append(f'{name}: {len(gone):,} left out, such as "{shorten(gone[0], 60)}"')
        fixed = (name for name in now if name not in _MAY_GROW and before.get(name, now[name]) != now[name])
        return added, [*changed, *(f"{name}: was {before[name]}, and is now {now[name]}" for name in fixed)]

    def _enter(self, written: str) -> None:
        if not (agent_name(written) or self.models.is_model(written)):
            raise SetupError(
                f'"{shorten(written, NAME_CHARACTERS)}" can\'t play. A player is {MODEL_FORMS}, '
                "a name from hustings.toml, or agent:NAME."
            )
        seat = self._terms(self.motions[0], written, written).seats[0]
        if seat.identity in self._written:
            raise SetupError(f"{seat.identity} is named twice. Name each player once.")
        self._written[seat.identity] = written

    def _terms(self, motion: str, pro: str, con: str) -> Terms:
        return terms_for(replace(self._debate, topic=motion, pro=pro, con=con), self._asker, self.models, self._policy)


def _format_as_stored(terms: Terms) -> str:
    """Its name, and for a user's file a digest too, so that an edit to it counts as a change."""
    form = terms.format
    if (file := builtin().get(form.name)) and debate_format(
        form.name, file.content, len(form.with_job(Job.JUDGE))
    ) == form:
        return form.name
    return f"{form.name} ({hashlib.sha256(repr((form, terms.plan)).encode()).hexdigest()[:8]})"
