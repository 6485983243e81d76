"""Indexes that keep standings, the public list and a chat's waiting updates quick as history grows."""

import sqlalchemy as sa
from alembic import op

revision = "6"
down_revision = "5"


def upgrade() -> None:
    op.drop_index("ix_matches_public", "matches")
    op.create_index("ix_matches_public", "matches", ["public", "created_at", "id"])
    _index_where("ix_matches_public_results", "matches", ["public", "kind", "winner", "id"], "winner")
    _index_where("ix_matches_chat_results", "matches", ["community", "kind", "winner", "id"], "winner")
    _index_where("ix_updates_waiting", "updates", ["platform", "received_at", "position"], "payload")


def _index_where(name: str, table: str, columns: list[str], is_set: str) -> None:
    condition = sa.text(f"{is_set} IS NOT NULL")
    op.create_index(name, table, columns, sqlite_where=condition, postgresql_where=condition)
