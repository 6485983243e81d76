"""A row for each rated debate, filled from the log."""

from itertools import islice

import sqlalchemy as sa
from alembic import op

from hustings.storage.migrations.first_results import first_results

revision = "7"
down_revision = "6"

_ROWS_AT_ONCE = 500


def upgrade() -> None:
    debaters = (f"{side}_{part}" for side in ("pro", "con") for part in ("kind", "identity", "name"))
    results = op.create_table(
        "results",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("match_id", sa.String, nullable=False),
        sa.Column("community", sa.String),
        sa.Column("public", sa.Boolean, nullable=False),
        sa.Column("ended_at", sa.Double, nullable=False),
        sa.Column("winner", sa.String, nullable=False),
        *(sa.Column(name, sa.String, nullable=False) for name in debaters),
    )
    rows = first_results(op.get_bind())
    while some := list(islice(rows, _ROWS_AT_ONCE)):
        op.bulk_insert(results, some)
    op.create_index("ix_results_community", "results", ["community", "id"])
    op.create_index("ix_results_public", "results", ["public", "id"])
    op.create_index("ix_results_ended", "results", ["ended_at"])
    op.drop_index("ix_matches_public_results", "matches")
    op.drop_index("ix_matches_chat_results", "matches")
