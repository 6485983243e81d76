"""The web room's members and messages."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.create_table(
        "room_members",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("digest", sa.String),
    )
    op.create_table(
        "room_messages",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("key", sa.String, nullable=False),
        sa.Column("place", sa.String, nullable=False),
        sa.Column("match_id", sa.String, sa.ForeignKey("matches.id", ondelete="CASCADE")),
        sa.Column("author", sa.Integer),
        sa.Column("sent_at", sa.Double, nullable=False),
        sa.Column("content", sa.Text, nullable=False),
        sa.Column("file", sa.LargeBinary),
        sa.Column("image", sa.LargeBinary),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_room_messages_place", "room_messages", ["place"])
    op.create_index("ix_room_messages_key", "room_messages", ["key"], unique=True)
    op.create_index("ix_room_messages_match", "room_messages", ["match_id"])
