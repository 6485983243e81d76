"""The index of later kinds of event leaves out those that came with format files, or every match would be in it."""

import sqlalchemy as sa
from alembic import op

from hustings.storage.migrations.known_kinds import BEYOND_THE_SECOND_KINDS

revision = "8"
down_revision = "7"


def upgrade() -> None:
    op.drop_index("ix_events_later_kinds", "events")
    later = sa.text(BEYOND_THE_SECOND_KINDS)
    op.create_index("ix_events_later_kinds", "events", ["type", "version"], sqlite_where=later, postgresql_where=later)
