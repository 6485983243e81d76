"""The results in a database from before revision 7, read from its log by the rules of that time. They never change."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from sqlalchemy import JSON, Boolean, ColumnElement, Connection, case, cast, column, func, select, table

from hustings.bot.core.judging.rating import one_name_for

_MATCHES_A_READ = 200
_SIDES = ("pro", "con")
_KINDS = {"person": "member", "chat_bot": "bot"}
_MATCHES = table(
    "matches", column("public", Boolean), *map(column, ("id", "kind", "community", "status", "winner", "updated_at"))
)
_EVENTS = table("events", *map(column, ("match_id", "seq", "type", "payload")))

Seats = dict[str, dict[str, Any]]


def first_results(connection: Connection) -> Iterator[dict[str, Any]]:
    """As rows of `results`, in the order that they ended."""
    decided = select(_MATCHES).where(_MATCHES.c.kind == "debate", _MATCHES.c.winner.in_([*_SIDES, "draw"]))
    matches = sorted(connection.execute(decided), key=lambda match: (match.updated_at, match.id))
    models = _Models()
    for start in range(0, len(matches), _MATCHES_A_READ):
        some = matches[start : start + _MATCHES_A_READ]
        seats, unjudged = _read(connection, [match.id for match in some])
        for number, match in enumerate(some, start + 1):
            if not _was_rated(seats[match.id], forfeit=match.status == "timeout", unjudged=match.id in unjudged):
                continue
            row = {"id": number, "match_id": match.id, "community": match.community, "public": match.public}
            row |= {"ended_at": match.updated_at, "winner": match.winner}
            for side in _SIDES:
                kind, occupant = seats[match.id][side]["kind"], seats[match.id][side]["occupant"]
                row[f"{side}_kind"], row[f"{side}_name"] = _KINDS.get(kind, kind), occupant["name"]
                row[f"{side}_identity"] = models.identity_of(occupant) if kind == "model" else occupant["identity"]
            yield row


class _Models:
    """Two names for one model were two debaters, and stay so. The first is the one whose record goes on."""

    def __init__(self) -> None:
        self._identities: dict[str, str] = {}

    def identity_of(self, occupant: dict[str, Any]) -> str:
        name = occupant["identity"]
        if name not in self._identities:
            wanted = one_name_for(occupant.get("model_id") or name)
            self._identities[name] = f"earlier {name}" if wanted in self._identities.values() else wanted
        return self._identities[name]


def _was_rated(seats: Seats, *, forfeit: bool, unjudged: bool) -> bool:
    judge, pro, con = (seats.get(role, {}).get("occupant") for role in ("judge", *_SIDES))
    if not (judge and pro and con) or judge.get("demo") or pro["identity"] == con["identity"]:
        return False
    if any(each.get("guest") or each["identity"].startswith("function:") for each in (pro, con)):
        return False
    return all(seats[side]["kind"] != "chat_bot" for side in _SIDES) if forfeit else not unjudged


def _read(connection: Connection, match_ids: list[str]) -> tuple[dict[str, Seats], set[str]]:
    """Each match's seats, and the matches with a round unjudged."""
    seats: dict[str, Seats] = {match_id: {} for match_id in match_ids}
    unjudged, piece = set(), _part(connection.dialect.name)
    parts = select(_EVENTS.c.match_id, _EVENTS.c.type, piece)
    parts = parts.where(_EVENTS.c.match_id.in_(match_ids), piece.is_not(None))
    for match_id, name, part in connection.execute(parts.order_by(_EVENTS.c.match_id, _EVENTS.c.seq)).all():
        if name == "match_created":
            seats[match_id] = {seat["role"]: seat for seat in json.loads(part)}
        elif name == "seat_taken":
            taken = json.loads(part)
            seats[match_id][taken["role"]]["occupant"] = taken["occupant"]
        else:
            unjudged.add(match_id)
    return seats, unjudged


@cache
def _part(dialect: str) -> ColumnElement[str]:
    """The little that a result needs of an event. Folding whole matches would take many times as long."""

    def within(*path: str) -> ColumnElement[str]:
        if dialect == "sqlite":
            return func.json_extract(_EVENTS.c.payload, ".".join(("$", *path)))
        readable = func.replace(_EVENTS.c.payload, r"\u0000", r"\ufffd")  # PostgreSQL's JSON functions refuse it
        return func.json_extract_path_text(cast(readable, JSON), *path)

    return case(
        (_EVENTS.c.type == "match_created", within("terms", "seats")),
        (_EVENTS.c.type == "seat_taken", _EVENTS.c.payload),
        (_EVENTS.c.type == "round_scored", within("scorecard", "unjudged")),
    )
