"""The most that each call could take, and communities' preferences."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("calls", sa.Column("most_picodollars", sa.BigInteger))
    op.add_column("calls", sa.Column("most_tokens", sa.Integer, nullable=False, server_default="0"))
    op.create_table(
        "communities",
        sa.Column("community", sa.String, primary_key=True),
        sa.Column("preferences", sa.Text, nullable=False),
    )
