"""Indexes for retention and for the check at start, and 64-bit numbers on PostgreSQL as on SQLite."""

import sqlalchemy as sa
from alembic import op

from hustings.storage.migrations.known_kinds import BEYOND_THE_FIRST_KINDS

revision = "4"
down_revision = "3"

_WIDENED = {
    "calls": ("duration_ms", "input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "most_tokens"),
    "room_members": ("id",),
    "room_messages": ("id", "author"),
}


def upgrade() -> None:
    op.drop_index("ix_matches_status", "matches")
    op.create_index("ix_matches_status", "matches", ["status", "updated_at"])
    later = sa.text(BEYOND_THE_FIRST_KINDS)
    op.create_index("ix_events_later_kinds", "events", ["type", "version"], sqlite_where=later, postgresql_where=later)
    if op.get_bind().dialect.name == "postgresql":
        for table, columns in _WIDENED.items():
            for column in columns:
                op.alter_column(table, column, type_=sa.BigInteger)
        op.execute("ALTER SEQUENCE room_messages_id_seq AS bigint")
