"""The one grammar of seats, for every route."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle

from hustings.bot.core.input import limits
from hustings.bot.core.input.text import normalised, one_line, shorten
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Admission, Member, Occupant, Seat, SeatId, SeatKind
from hustings.bot.core.terms import Followed, Origin
from hustings.bot.engine.players.agent_access import agent_as_occupant, agent_name, check_allowed
from hustings.bot.engine.players.credentials import member_as_occupant, new_identifier
from hustings.bot.engine.policy import Policy
from hustings.bot.engine.ports import Agent, Models
from hustings.bot.formats.public_names import Role, judge_ids

YES, NO = ("true", "yes", "on", "1", "y", "是", "要", "开"), ("false", "no", "off", "0", "n", "否", "不", "不要", "关")
NO_JUDGE = "none"
# The turn length is chosen for the debaters, and a short one must not starve the judge.
MIN_JUDGE_SECONDS = 120
MIN_BALLOT_SECONDS = 600  # a person may need to read the debate again

# Chat apps put a space after a mention, so people leave the comma out.
_BETWEEN_SEATS = re.compile(r"[,、]|\s(?=<?@)|(?<=\d>)")
_BOT_SEATS = {"bot": Admission.INVITE, "any-bot": Admission.ANY_BOT, "anybot": Admission.ANY_BOT}


@dataclass(frozen=True, slots=True)
class Asker:
    """Who asks, and so which seats they may name."""

    origin: Origin | None = None
    operator: Member | None = None  # at the terminal: any model, but no server for bots to reach
    may_go_public: bool = True
    mentioned: Mapping[str, Member] = field(default_factory=dict)  # by how the mention is written
    field_names: Mapping[str, str] = field(default_factory=dict)  # where this route has its own
    update: str | None = None  # the chat update that asks
    agents: Mapping[str, Agent] = field(default_factory=dict)  # those within their reach, once looked for
    agent_roles: Mapping[SeatId, str] = field(default_factory=dict)  # as they had them last time
    own_judge: str | None = None  # their community's, if it has set one
    own_length: int | None = None  # likewise
    chats_seen: frozenset[str] | None = None  # whose matches their chat may see, if not all of the community's
    followed: Followed | None = None
    sponsor: Member | None = None  # of a brainstorm that a program asks for. It may take no other seat

    @property
    def member(self) -> Member | None:
        return self.origin.starter if self.origin else self.operator


def tidy(written: object) -> str:
    return "" if written is None else one_line(normalised(str(written))).strip("\"'“”‘’`")


def keyword(written: object) -> str:
    return tidy(written).casefold().replace("_", "-").replace(" ", "-")


def listed_seats(written: object) -> list[str]:
    return [name for each in _BETWEEN_SEATS.split(tidy(written)) if (name := tidy(each))] or [tidy(written)]


def is_any_bot(written: object) -> bool:
    return any(_BOT_SEATS.get(keyword(name)) is Admission.ANY_BOT for name in listed_seats(written))


@dataclass(frozen=True, slots=True)
class Seating:
    models: Models
    policy: Policy
    asker: Asker
    seconds: int | None
    min_length: int
    max_length: int

    def side(self, option: str, teams: Sequence[Sequence[SeatId]], written: str) -> dict[SeatId, Seat]:
        """One name fills all the seats of these teams. A list has a name for each seat, or for each team."""
        names = [written] if written in self.asker.mentioned else listed_seats(written)
        roles = [role for team in teams for role in team]
        if len(names) not in (1, len(teams), len(roles)):
            code = Code.WRONG_TEAM_COUNT if teams[1:] else Code.WRONG_SEAT_COUNT
            raise Refusal(code, field=str(option), given=len(names), seats=len(roles))
        shares = [[role] for role in roles] if len(names) == len(roles) else teams
        seats = {}
        for (first, *rest), name in zip(shares, cycle(names)):
            seats[first] = replace(self.seat(option, name), role=first)
            follows = first if seats[first].kind is SeatKind.BOT else ""
            seats |= {role: replace(self.seat(option, name), role=role, follows=follows) for role in rest}
        return seats

    def seat(self, role: SeatId, written: str) -> Seat:
        role = str(role)  # it may be the name of an option
        word = keyword(written)
        if word in _BOT_SEATS:
            return self._bot(role, _BOT_SEATS[word])
        if self._names_a_member(written):
            return self._member(role, written)
        if name := agent_name(written):
            return self._agent(role, name)
        if not self.models.is_model(written):
            raise Refusal(Code.UNKNOWN_SEAT, field=role, seat=shorten(written, limits.NAME_CHARACTERS))
        return self._model(role, written, self.seconds or self.policy.turn_seconds)

    def judges(self, written: str, usually: int = 1) -> list[Seat]:
        """One name fills the usual number of seats, and a list makes a panel of its own size."""
        if keyword(written) == NO_JUDGE:
            return []
        names = listed_seats(written)
        if len(names) > limits.MAX_JUDGES:
            raise Refusal(Code.PANEL_TOO_LARGE, given=len(names), limit=limits.MAX_JUDGES)
        chair = self._judge(judge_ids(1)[0], names[0])
        is_one_member = chair.kind is SeatKind.PERSON and chair.admission is not Admission.OPEN
        roles = judge_ids(len(names) if names[1:] or is_one_member else usually)
        return [chair, *map(self._judge, roles[1:], names[1:] or cycle(names))]

    def _judge(self, role: SeatId, written: str) -> Seat:
        if self._names_a_member(written):
            if (seat := self._member(Role.JUDGE.value, written)).kind is SeatKind.PERSON:
                return replace(seat, role=role, turn_seconds=max(MIN_BALLOT_SECONDS, self.policy.human_turn_seconds))
        elif self.models.is_model(written):
            return self._model(role, written, max(MIN_JUDGE_SECONDS, self.policy.turn_seconds))
        raise Refusal(Code.JUDGE_NOT_MODEL, seat=shorten(written, limits.NAME_CHARACTERS))

    def _names_a_member(self, written: str) -> bool:
        return keyword(written) in ("me", "open") or written in self.asker.mentioned or written.startswith(("@", "<@"))

    def to_be_picked(self, role: SeatId) -> Seat:
        seconds = self.seconds or self.policy.turn_seconds
        return Seat(str(role), SeatKind.AGENT, Admission.PICKED, seconds, self.min_length, self.max_length)

    def _agent(self, role: SeatId, name: str) -> Seat:
        asker, agent = self.asker, self.asker.agents.get(name)
        if asker.member is None:
            raise Refusal(Code.AGENT_OVER_HTTP)
        if asker.origin:  # first, so that a chat learns nothing of the agents that it may not use
            check_allowed(agent or Agent(name), asker.origin)
        if agent is None:
            raise Refusal(Code.UNKNOWN_AGENT, name=name)
        return replace(self.to_be_picked(role), admission=Admission.FIXED, occupant=agent_as_occupant(agent.name))

    def _model(self, role: SeatId, written: str, seconds: int) -> Seat:
        model = self.models.get(written) if self.asker.operator else self.models.get_allowed(written)
        identifier = new_identifier(model.name, "model")
        occupant = Occupant(identifier, model.name, model.name, demo=model.small, model_id=model.model_id)
        return Seat(role, SeatKind.MODEL, Admission.FIXED, seconds, self.min_length, self.max_length, occupant)

    def _bot(self, role: SeatId, admission: Admission, member: Member | None = None) -> Seat:
        if self.asker.operator:
            raise Refusal(Code.NEEDS_SERVER)
        if admission is Admission.ANY_BOT and not self.asker.may_go_public:
            raise Refusal(Code.ANY_BOT_NEEDS_ADMIN)
        kind, occupant = (SeatKind.CHAT_BOT, member_as_occupant(member)) if member else (SeatKind.BOT, None)
        seconds = self.seconds or self.policy.turn_seconds
        return Seat(role, kind, admission, seconds, self.min_length, self.max_length, occupant)

    def _member(self, role: SeatId, written: str) -> Seat:
        asking, word = self.asker.member or (self.asker.sponsor if role == Role.SPONSOR else None), keyword(written)
        if asking is None or (self.asker.operator and word != "me"):
            raise Refusal(Code.NEEDS_CHAT, field=role)
        member = asking if word == "me" else self.asker.mentioned.get(written)
        if member is None and word != "open":
            raise Refusal(Code.UNKNOWN_MEMBER, field=role)
        if member and member.is_bot:
            return self._bot(role, Admission.FIXED, member)
        is_asker = member is not None and member.id == asking.id
        return Seat(
            role,
            SeatKind.PERSON,
            Admission.FIXED if is_asker else Admission.NAMED if member else Admission.OPEN,
            self.seconds or self.policy.human_turn_seconds,
            min(limits.PERSON_MIN_CHARACTERS, self.max_length),
            self.max_length,
            occupant=member_as_occupant(asking) if is_asker else None,
            reserved_for=None if is_asker else member,
        )
