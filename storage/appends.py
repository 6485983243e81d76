"""Writes the appends that share a commit, and keeps each match's summary row and result in step with its events."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from hustings.bot.core.events import Event, ResultVoided
from hustings.bot.core.judging.rating import is_rated
from hustings.bot.core.judging.two_legs import met_nobody, walkover
from hustings.bot.core.seats import NO_WINNER
from hustings.bot.core.state import Match
from hustings.storage import codec
from hustings.storage.connection.many_rows import execute_for_rows
from hustings.storage.event_versions import VERSIONS
from hustings.storage.history.appearances import insert_appearances
from hustings.storage.history.recalls import insert_recalls
from hustings.storage.history.texts import insert_texts
from hustings.storage.keys import Key, replace_keys
from hustings.storage.records.inbox import mark_handled
from hustings.storage.records.material import Stored, insert_material
from hustings.storage.records.results import delete_result, insert_results
from hustings.storage.tables import CursorRow, MatchRow, table_of

_INSERT_EVENTS = "INSERT INTO events (match_id, seq, type, version, payload) VALUES {rows}"
_UPDATE_SUMMARIES = """
    UPDATE matches SET round = new.column2, status = new.column3, winner = new.column4, updated_at = new.column5
    FROM (VALUES {rows}) AS new WHERE matches.id = new.column1
"""


@dataclass(slots=True)
class Append:
    state: Match
    first_seq: int
    events: Sequence[Event]
    keys: Sequence[Key] | None
    update: str | None
    material: Sequence[Stored] = ()


def write_appends(connection: Connection, appends: list[Append]) -> None:
    """No two are for one match, which has a lock."""
    for append in appends:
        if append.first_seq == 1:
            _insert_match(connection, append.state)
        if append.keys is not None:
            replace_keys(connection, append.state.id, append.keys)
        if append.material:
            insert_material(connection, append.state.id, append.material)
        if met_nobody(append.state):  # or a bot that keeps waiting would fill the public list
            connection.execute(table_of(MatchRow).update().filter_by(id=append.state.id).values(public=False))
        if _voids(append):
            delete_result(connection, append.state.id)
        if append.update:
            mark_handled(connection, append.update)
    summaries = [(append.state.id, *_progress(append.state)) for append in appends if append.first_seq > 1]
    execute_for_rows(connection, _UPDATE_SUMMARIES, summaries)
    events = [
        (append.state.id, seq, name, VERSIONS[name], payload)
        for append in appends
        for seq, (name, payload) in enumerate(map(codec.encode, append.events), append.first_seq)
    ]
    execute_for_rows(connection, _INSERT_EVENTS, events)
    for append in appends:
        if append.first_seq == 1 and append.state.terms.memory:
            insert_recalls(connection, append.state.id, append.state.terms.memory)
    if ended := [each.state for each in appends if each.events and each.state.ended and not _voids(each)]:
        insert_texts(connection, ended)
        insert_appearances(connection, ended)
    if rated := list(filter(is_rated, ended)):
        insert_results(connection, rated)


def _voids(append: Append) -> bool:
    """Of a match whose end is stored already."""
    return len(append.events) == 1 and isinstance(append.events[0], ResultVoided)


def summarise(state: Match) -> MatchRow:
    terms, origin = state.terms, state.terms.origin
    round_number, status, winner, updated_at = _progress(state)
    return MatchRow(
        id=terms.id,
        kind=terms.kind,
        topic=terms.topic,
        public=terms.public and not met_nobody(state),
        community=origin.community if origin else None,
        chat=origin.chat if origin else None,
        rounds=terms.rounds,
        round=round_number,
        status=status,
        winner=winner,
        created_at=state.created_at,
        updated_at=updated_at,
    )


def _progress(state: Match) -> tuple[int, str, str | None, float]:
    winner = None
    if verdict := state.verdict:
        winner = NO_WINNER if verdict.voided else walkover(state) or verdict.winner
    return state.round, state.status.value, winner, state.updated_at


def _insert_match(connection: Connection, state: Match) -> None:
    connection.execute(table_of(MatchRow).insert(), summarise(state).model_dump())
    if origin := state.terms.origin:  # in this commit, so that no match is ever hidden from its chat
        cursor = CursorRow(match_id=state.id, platform=origin.platform, place=None, seq=0, done=False)
        connection.execute(table_of(CursorRow).insert(), cursor.model_dump())
