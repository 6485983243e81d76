"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def _match_key() -> sa.Column[str]:
    return sa.Column("match_id", sa.String, sa.ForeignKey("matches.id", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    op.create_table(
        "matches",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("topic", sa.Text, nullable=False),
        sa.Column("public", sa.Boolean, nullable=False),
        sa.Column("community", sa.String),
        sa.Column("chat", sa.String),
        sa.Column("rounds", sa.Integer, nullable=False),
        sa.Column("round", sa.Integer, nullable=False),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("winner", sa.String),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("updated_at", sa.Double, nullable=False),
        sa.Index("ix_matches_status", "status"),
        sa.Index("ix_matches_public", "public", "created_at"),
        sa.Index("ix_matches_chat", "community", "chat", "created_at"),
    )
    op.create_table(
        "events",
        _match_key(),
        sa.Column("seq", sa.Integer, primary_key=True),
        sa.Column("type", sa.String, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("payload", sa.Text, nullable=False),
    )
    op.create_table(
        "keys",
        _match_key(),
        sa.Column("digest", sa.String, primary_key=True),
        sa.Column("role", sa.String, nullable=False),
        sa.Column("purpose", sa.String, nullable=False),
        sa.Column("issued_at", sa.Double, nullable=False),
        sa.Index("ix_keys_digest", "digest"),
    )
    op.create_table(
        "cursors",
        _match_key(),
        sa.Column("platform", sa.String, nullable=False),
        sa.Column("place", sa.String),
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("done", sa.Boolean, nullable=False),
        sa.Column("relay", sa.Text),
        sa.Index("ix_cursors_owed", "platform", "done"),
        sa.Index("ix_cursors_place", "platform", "place"),
    )
    op.create_table(
        "posts",
        _match_key(),
        sa.Column("slot", sa.String, primary_key=True),
        sa.Column("place", sa.String, nullable=False),
        sa.Column("message_id", sa.String, nullable=False),
    )
    op.create_table(
        "calls",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("match_id", sa.String, nullable=False),
        sa.Column("community", sa.String),
        sa.Column("member", sa.String),
        sa.Column("role", sa.String, nullable=False),
        sa.Column("round", sa.Integer, nullable=False),
        sa.Column("model", sa.String, nullable=False),
        sa.Column("started_at", sa.Double, nullable=False),
        sa.Column("outcome", sa.String, nullable=False),
        sa.Column("duration_ms", sa.Integer, nullable=False),
        sa.Column("input_tokens", sa.Integer, nullable=False),
        sa.Column("output_tokens", sa.Integer, nullable=False),
        sa.Column("cache_read_tokens", sa.Integer, nullable=False),
        sa.Column("cache_write_tokens", sa.Integer, nullable=False),
        sa.Column("estimated", sa.Boolean, nullable=False),
        sa.Column("picodollars", sa.BigInteger),
        sa.Index("ix_calls_match", "match_id"),
        sa.Index("ix_calls_started", "started_at"),
    )
    op.create_table(
        "claims",
        sa.Column("community", sa.String, primary_key=True),
        sa.Column("member", sa.String, nullable=False),
        sa.Column("claimed_at", sa.Double, nullable=False),
    )
    op.create_table(
        "updates",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("platform", sa.String, nullable=False),
        sa.Column("received_at", sa.Double, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("payload", sa.Text),
        sa.Index("ix_updates_received", "received_at"),
    )
    op.create_table(
        "facts", sa.Column("name", sa.String, primary_key=True), sa.Column("value", sa.String, nullable=False)
    )
