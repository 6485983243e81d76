"""The tables. Times are Unix seconds. A change here needs a migration."""

from typing import Any

from sqlalchemy import BigInteger, Double, Index, Integer, LargeBinary, Table, Text, text
from sqlmodel import Field, SQLModel

from hustings.storage.migrations.known_kinds import BEYOND_THE_SECOND_KINDS

UNFINISHED = "unfinished"
FAILED = "failed"

_WIDE: Any = BigInteger().with_variant(Integer, "sqlite")  # 64 bits in both, for numbers that come from outside


def _index_where(condition: str, name: str, *columns: str) -> Index:
    return Index(name, *columns, sqlite_where=text(condition), postgresql_where=text(condition))


class MatchRow(SQLModel, table=True):
    """A summary of a match, written in the same commit as its events."""

    __tablename__ = "matches"
    __table_args__ = (
        Index("ix_matches_status", "status", "updated_at"),
        Index("ix_matches_public", "public", "created_at", "id"),
        Index("ix_matches_chat", "community", "chat", "created_at"),
    )

    id: str = Field(primary_key=True)
    kind: str
    topic: str = Field(sa_type=Text)
    public: bool  # whether it is listed
    community: str | None
    chat: str | None
    rounds: int
    round: int
    status: str
    winner: str | None
    created_at: float = Field(sa_type=Double)
    updated_at: float = Field(sa_type=Double)


def _match_key() -> str:
    """Deleting a match's summary row erases all that belongs to it."""
    return Field(primary_key=True, foreign_key="matches.id", ondelete="CASCADE")  # type: ignore[no-any-return]


class EventRow(SQLModel, table=True):
    __tablename__ = "events"
    __table_args__ = (_index_where(BEYOND_THE_SECOND_KINDS, "ix_events_later_kinds", "type", "version"),)

    match_id: str = _match_key()
    seq: int = Field(primary_key=True)
    type: str
    version: int
    payload: str = Field(sa_type=Text)


class KeyRow(SQLModel, table=True):
    """The digest of an invite or a seat's key."""

    __tablename__ = "keys"
    __table_args__ = (Index("ix_keys_digest", "digest"),)

    match_id: str = _match_key()
    digest: str = Field(primary_key=True)
    role: str
    purpose: str
    issued_at: float = Field(sa_type=Double)


class MaterialRow(SQLModel, table=True):
    """The contents of an item of material, which the match's events name by its digest."""

    __tablename__ = "material"

    match_id: str = _match_key()
    digest: str = Field(primary_key=True)
    excerpt: str = Field(sa_type=Text)  # JSON: the text and the pictures that prompts hold
    parts: str = Field(sa_type=Text)  # JSON: all of its text


class CursorRow(SQLModel, table=True):
    """How many of a match's events its chat has been told."""

    __tablename__ = "cursors"
    __table_args__ = (Index("ix_cursors_owed", "platform", "done"), Index("ix_cursors_place", "platform", "place"))

    match_id: str = _match_key()
    platform: str
    place: str | None  # the match's thread, or the chat itself; unset until that is settled
    seq: int
    done: bool
    relay: str | None = Field(default=None, sa_type=Text)  # what a chat bot has said so far on its turn


class PostRow(SQLModel, table=True):
    """A message in a chat, under the name that the match knows it by."""

    __tablename__ = "posts"
    __table_args__ = (Index("ix_posts_message", "message_id"),)

    match_id: str = _match_key()
    slot: str = Field(primary_key=True)
    place: str
    message_id: str


class CallRow(SQLModel, table=True):
    """One request to a model. It has no foreign key, because spend outlives an erased match."""

    __tablename__ = "calls"
    __table_args__ = (Index("ix_calls_match", "match_id"), Index("ix_calls_started", "started_at"))

    id: str = Field(primary_key=True)
    match_id: str
    community: str | None
    member: str | None
    role: str
    round: int
    model: str
    started_at: float = Field(sa_type=Double)
    outcome: str = UNFINISHED
    duration_ms: int = Field(default=0, sa_type=_WIDE)
    input_tokens: int = Field(default=0, sa_type=_WIDE)
    output_tokens: int = Field(default=0, sa_type=_WIDE)
    cache_read_tokens: int = Field(default=0, sa_type=_WIDE)
    cache_write_tokens: int = Field(default=0, sa_type=_WIDE)
    estimated: bool = False
    picodollars: int | None = Field(default=None, sa_type=BigInteger)  # whole, so sums are exact; unset if unknown
    # The most that it could take, which is what a budget counts if the call is cut off.
    most_picodollars: int | None = Field(default=None, sa_type=BigInteger)
    most_tokens: int = Field(default=0, sa_type=_WIDE)


class ResultRow(SQLModel, table=True):
    """How the teams of a rated debate were placed. It has no foreign key, because a result outlives an erased match."""

    __tablename__ = "results"
    __table_args__ = (
        Index("ix_results_community", "community", "id"),
        Index("ix_results_public", "public", "id"),
        Index("ix_results_ended", "ended_at"),
    )

    id: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})  # in the order that they ended
    match_id: str
    community: str | None
    public: bool
    ended_at: float = Field(sa_type=Double)
    teams: str  # a line of JSON for each: its place, and the kind, identity and name of each of its debaters


class AnswerRow(SQLModel, table=True):
    """What a call gave, until its turn is over."""

    __tablename__ = "answers"

    match_id: str = _match_key()
    call_id: str = Field(primary_key=True)
    turn: int
    prompt: str  # its digest
    answer: str = Field(sa_type=Text)  # JSON


class ActionRow(SQLModel, table=True):
    """One of a decision's actions. The other columns repeat what is looked up in its record."""

    __tablename__ = "actions"
    __table_args__ = (
        Index("ix_actions_open", "community", "done", "decided_at"),
        Index("ix_actions_reminder", "remind_at"),
        Index("ix_actions_owed", "platform", "shown"),
    )

    match_id: str = _match_key()
    number: int = Field(primary_key=True)
    platform: str
    community: str
    decided_at: float = Field(sa_type=Double)
    held: bool
    done: bool
    remind_at: float | None = Field(sa_type=Double)
    shown: bool  # its chat shows it as it now is
    record: str = Field(sa_type=Text)  # JSON


class SearchRow(SQLModel, table=True):
    """The words that an ended match is found by. Its migration adds a full-text index, which SQLModel can't declare."""

    __tablename__ = "search_texts"
    __table_args__ = (
        Index("ix_search_texts_match", "match_id", unique=True),
        Index("ix_search_texts_community", "community", "id", "chat"),
    )

    id: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})  # in the order that they ended
    match_id: str = Field(foreign_key="matches.id", ondelete="CASCADE")
    community: str | None
    chat: str | None
    decided: bool  # it is a meeting that came to a decision
    words: str = Field(sa_type=Text)


class AppearanceRow(SQLModel, table=True):
    """A member who debated in an ended match, rated or not."""

    __tablename__ = "appearances"
    __table_args__ = (
        Index("ix_appearances_member", "community", "member", "ended_at", "chat"),
        Index("ix_appearances_name", "community", "name", "ended_at"),
    )

    match_id: str = _match_key()
    member: str = Field(primary_key=True)
    name: str  # in folded case, to be looked up
    community: str
    chat: str
    ended_at: float = Field(sa_type=Double)


class RecallRow(SQLModel, table=True):
    """Says that a meeting's terms quote an earlier decision, which they must lose when that one is erased."""

    __tablename__ = "recalls"
    __table_args__ = (Index("ix_recalls_earlier", "earlier_id"),)

    match_id: str = _match_key()
    earlier_id: str = Field(primary_key=True)


class QuestionRow(SQLModel, table=True):
    """A member's question about an ended match."""

    __tablename__ = "questions"
    __table_args__ = (Index("ix_questions_untold", "told"),)

    match_id: str = _match_key()
    number: int = Field(default=0, primary_key=True)  # from 1, once it is stored
    source: str  # the message or update that it came in
    member: str
    name: str
    place: str
    reply_to: str | None
    text: str = Field(sa_type=Text)
    answer: str | None = Field(default=None, sa_type=Text)  # empty once a model is asked, which happens only once
    model: str = ""  # set if it stood in for the chair or the judge
    failed: bool = False  # the answer is ours, and says why there is none
    told: bool = False


class MotionRow(SQLModel, table=True):
    """A motion that a member has put forward."""

    __tablename__ = "motions"

    community: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    text: str = Field(sa_type=Text)
    author: str
    voters: str = Field(sa_type=Text)  # JSON
    queued: bool  # until it is used or dropped


class MotionDrawRow(SQLModel, table=True):
    """A motion that was given out, under the key of whatever asked for it."""

    __tablename__ = "motion_draws"
    __table_args__ = (Index("ix_motion_draws_cycle", "community", "bank", "cycle"),)

    community: str = Field(primary_key=True)  # empty for none
    key: str = Field(primary_key=True)
    text: str = Field(sa_type=Text)
    number: int | None  # in the queue, if it came from there
    bank: str | None  # otherwise the bank's language
    cycle: int | None  # and which time through that bank this is


class ClubEventRow(SQLModel, table=True):
    """A night, cup or league. The other columns repeat what is looked up in its record."""

    __tablename__ = "club_events"
    __table_args__ = (Index("ix_club_events_community", "community", "due_at"),)

    id: str = Field(primary_key=True)
    platform: str
    community: str
    number: int
    version: int
    due_at: float = Field(sa_type=Double)
    open: bool
    shown: bool
    record: str = Field(sa_type=Text)  # JSON
    posts: str = Field(sa_type=Text)  # JSON: the place and id of each of its messages, by slot


class CommunityRow(SQLModel, table=True):
    __tablename__ = "communities"

    community: str = Field(primary_key=True)
    preferences: str = Field(sa_type=Text)  # JSON


class ClaimRow(SQLModel, table=True):
    __tablename__ = "claims"

    community: str = Field(primary_key=True)
    member: str
    claimed_at: float = Field(sa_type=Double)


class UpdateRow(SQLModel, table=True):
    """Something that a chat platform passed on, kept from before it is confirmed until it can't come again."""

    __tablename__ = "updates"
    __table_args__ = (
        Index("ix_updates_received", "received_at"),
        _index_where("payload IS NOT NULL", "ix_updates_waiting", "platform", "received_at", "position"),
    )

    id: str = Field(primary_key=True)  # unique across platforms
    platform: str
    received_at: float = Field(sa_type=Double)
    position: int  # among those received together
    payload: str | None = Field(sa_type=Text)  # unset once it is handled


class FactRow(SQLModel, table=True):
    """One of the few things that the host remembers about itself."""

    __tablename__ = "facts"

    name: str = Field(primary_key=True)
    value: str


class RoomMemberRow(SQLModel, table=True):
    """Someone with a link to the web room."""

    __tablename__ = "room_members"

    id: int = Field(primary_key=True, sa_type=_WIDE)
    name: str  # empty until they choose one
    digest: str | None  # of their link's token; unset once it is revoked


class RoomMessageRow(SQLModel, table=True):
    """A message in the web room. One that belongs to a match is erased with it."""

    __tablename__ = "room_messages"
    __table_args__ = (
        Index("ix_room_messages_place", "place"),
        Index("ix_room_messages_key", "key", unique=True),
        Index("ix_room_messages_match", "match_id"),
        {"sqlite_autoincrement": True},  # an erased message's id is never used again
    )

    id: int = Field(primary_key=True, sa_type=_WIDE)
    key: str  # the same on every try at sending it
    place: str
    match_id: str | None = Field(foreign_key="matches.id", ondelete="CASCADE")
    author: int | None = Field(sa_type=_WIDE)  # unset for our own
    sent_at: float = Field(sa_type=Double)
    content: str = Field(sa_type=Text)  # JSON
    file: bytes | None = Field(default=None, sa_type=LargeBinary)
    image: bytes | None = Field(default=None, sa_type=LargeBinary)


def table_of(row_type: type[SQLModel]) -> Table:
    return SQLModel.metadata.tables[str(row_type.__tablename__)]


MATCHES = table_of(MatchRow)
