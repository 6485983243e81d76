"""The terms that are particular to a debate: its format, plan, seats and votes."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from hustings.bot.core.format import Format, Rule
from hustings.bot.core.input import limits
from hustings.bot.core.judging.rating import debater_in
from hustings.bot.core.judging.two_legs import opposite_seats
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Seat, SeatId, SeatKind
from hustings.bot.core.terms import Unrated
from hustings.bot.engine.policy import Policy
from hustings.bot.engine.setup.practice import practice_seats
from hustings.bot.engine.setup.requests import DebateRequest, number_in, yes_or_no
from hustings.bot.engine.setup.seats.panels import with_panel
from hustings.bot.engine.setup.seats.seating import Asker, Seating, keyword, tidy
from hustings.bot.formats.expansion import debate_format, debate_plan
from hustings.bot.formats.files import DEFAULT_FORMAT, FormatFile, find, is_a_path, read_format
from hustings.bot.formats.pace import Pace, Pacing
from hustings.bot.formats.public_names import SIDES, role_of, seats_of

_PACES = {"chat": Pace.CHAT, "聊天": Pace.CHAT, "full": Pace.FULL, "完整": Pace.FULL}


def debate_terms(request: DebateRequest, seating: Seating, rounds: int | None, language: str) -> dict[str, Any]:
    if first := request.first_leg:  # its format is the stored one, whatever has become of the file
        form, rounds, plan, votes = first.format, first.terms.rounds, first.terms.plan, first.terms.vote_seconds > 0
        debaters, judges = _debaters(request, seating, form), seating.judges(tidy(request.judge), len(first.judges))
        debaters = [_with_limits_of(first.seats[opposite_seats(form)[seat.role]], seat) for seat in debaters]
    else:
        file = _format_file(request.format, seating)
        content, rounds = file.content, _rounds_in(file, rounds, seating.asker)
        if request.practice:
            usual: dict[str, str | None] = {"pro": request.pro, "con": request.con, "judge": request.judge}
            named = practice_seats(request.practice, debate_format(file.name, content), usual, seating.models)
            request = replace(request, pro=named["pro"], con=named["con"], judge=named["judge"], vote="off")
        pacing = _pacing(request, file, seating, language)
        timed = debate_plan(content, rounds, pacing=pacing) if content.is_timed else ()
        lengths = [step.max_length or 0 for step in timed]
        seating = _with_lengths(request, seating, max(lengths, default=None))
        debaters = _debaters(request, seating, debate_format(file.name, content))
        is_judged = Rule(content.decision) is not Rule.NONE
        judges = (
            seating.judges(tidy(request.judge) or seating.models.default_judge(), content.judges) if is_judged else []
        )
        form, votes = (
            debate_format(file.name, content, len(judges)),
            _wants_votes(request, seating.asker, content.votes),
        )
        plan = debate_plan(content, rounds, judges=len(judges), votes=votes, pacing=pacing)
    form, plan, judges = with_panel(form, plan, debaters, judges)
    for seat in debaters:
        if seat.kind is SeatKind.CHAT_BOT and any(step.secret and seat.role in step.roles for step in plan):
            raise Refusal(Code.CHAT_BOT_IN_BLIND, field=role_of(form, seat.role).value)
    return {
        "rounds": rounds,
        "format": form,
        "plan": plan,
        "vote_seconds": seating.policy.vote_seconds if votes else 0,
        "seats": (*debaters, *judges),
        "unrated": _unrated(request, seating, judges),
        "splits_draw": True,
    }


def _with_lengths(request: DebateRequest, seating: Seating, longest_step: int | None = None) -> Seating:
    """A format in minutes has its own lengths. Only a protocol's explicit limit can cut those short."""
    asker, most = seating.asker, limits.MAX_SPEECH_CHARACTERS
    usual = longest_step or number_in(request, asker, "length", most, limits.SHORTEST_LENGTH) or asker.own_length
    highest = number_in(request, asker, "max_length", most) or usual or seating.max_length
    lowest = number_in(request, asker, "min_length", most) or min(seating.min_length, usual or seating.min_length)
    if lowest > highest:
        raise Refusal(Code.LENGTHS_CROSSED, lowest=lowest, highest=highest)
    return replace(seating, min_length=lowest, max_length=highest)


def _pacing(request: DebateRequest, file: FormatFile, seating: Seating, language: str) -> Pacing:
    said = keyword(request.pace)
    if said and said not in _PACES:
        raise Refusal(Code.NOT_ONE_OF, field="pace", choices=", ".join(Pace))
    pace = _PACES.get(said, Pace.CHAT)
    if file.content.is_timed and request.length is not None:
        raise Refusal(Code.LENGTH_IN_MINUTES, format=file.name)
    if pace is Pace.FULL and not file.content.is_timed:
        raise Refusal(Code.PACE_WITHOUT_MINUTES, format=file.name)
    return Pacing(pace, language, sets_clocks=seating.seconds is None)


def _debaters(request: DebateRequest, seating: Seating, form: Format) -> list[Seat]:
    seats: dict[SeatId, Seat] = {}
    for side in SIDES:
        written = tidy(getattr(request, side)) or seating.models.default_seat()
        teams = dict.fromkeys(map(form.team_of, seats_of(form, side)))
        seats |= seating.side(side, [form.members(team) for team in teams], written)
    _check_one_team_each(seats, form, seating.asker)
    if first := request.first_leg:  # a bot that played a whole team does so again
        opposite = opposite_seats(form)
        for role, seat in seats.items():
            seats[role] = replace(seat, follows=opposite.get(first.seats[opposite[role]].follows, ""))
    return [seats[role] for role in form.debaters]


def _check_one_team_each(seats: dict[SeatId, Seat], form: Format, asker: Asker) -> None:
    """A starter may practise against themselves, and at a terminal `me` may be several people."""
    first_seats: dict[str, SeatId] = {}
    for role, seat in seats.items():
        is_bound = seat.reserved_for or (len(form.teams) > len(SIDES) and not asker.operator)
        if seat.kind is not SeatKind.PERSON or not (is_bound and debater_in(seat)):
            continue
        first = first_seats.setdefault(debater_in(seat), role)
        name = seat.reserved_for.name if seat.reserved_for else seat.name
        if form.stance_of(first) is not form.stance_of(role):
            raise Refusal(Code.OWN_OPPONENT, name=name)
        if form.team_of(first) != form.team_of(role):
            raise Refusal(Code.IN_TWO_TEAMS, name=name, field=role_of(form, role).value)


def _unrated(request: DebateRequest, seating: Seating, judges: list[Seat]) -> Unrated | None:
    if yes_or_no(request.rated, "rated", "on, off") is False:
        return Unrated.CASUAL
    if any(seat.kind is SeatKind.PERSON for seat in judges):  # or a friend could hand out wins
        return Unrated.OTHER_JUDGE
    if not judges or seating.asker.origin is None:
        return None
    with suppress(Refusal):  # the community has no judge of its own
        own = seating.judges(seating.asker.own_judge or seating.models.default_judge())
        if set(map(debater_in, own)) == set(map(debater_in, judges)):
            return None
    return Unrated.OTHER_JUDGE


def _format_file(written: object, seating: Seating) -> FormatFile:
    if seating.asker.operator and is_a_path(str(written or "")):  # nobody else may have us read a file
        return read_format(Path(str(written)).expanduser())
    return named_format(seating.policy, written)


def named_format(policy: Policy, written: object) -> FormatFile:
    if file := find(policy.formats, keyword(written) or DEFAULT_FORMAT):
        return file
    raise Refusal(Code.NOT_ONE_OF, field="format", choices=", ".join(policy.formats))


def _rounds_in(file: FormatFile, asked: int | None, asker: Asker) -> int:
    rounds, possible = asked or file.content.usual_rounds, file.content.round_range
    about = {"format": file.name, "field": asker.field_names.get("rounds", "rounds")}
    if rounds < possible[0]:
        raise Refusal(Code.TOO_FEW_ROUNDS, **about, lowest=possible[0])
    if rounds > possible[-1]:
        raise Refusal(Code.TOO_MANY_ROUNDS, **about, highest=possible[-1])
    return rounds


def _wants_votes(request: DebateRequest, asker: Asker, usually: bool) -> bool:
    said = yes_or_no(request.vote, "vote", "on, off")
    if said and asker.origin is None:
        raise Refusal(Code.VOTE_NEEDS_CHAT)
    return usually and asker.origin is not None if said is None else said


def _with_limits_of(earlier: Seat, seat: Seat) -> Seat:
    return replace(
        seat, turn_seconds=earlier.turn_seconds, min_length=earlier.min_length, max_length=earlier.max_length
    )
