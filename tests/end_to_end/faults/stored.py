"""What the host's database holds, read from beside it."""

import sqlite3
from contextlib import closing

from hustings.bot.core.fold import replay
from hustings.storage import codec


class Stored:
    def __init__(self, database):
        self._database = database

    def rows(self, query, *values):
        """On a connection of its own, since one kept open would spare the host its recovery after a kill."""
        with closing(sqlite3.connect(f"file:{self._database}?mode=ro", uri=True, timeout=30)) as connection:
            connection.row_factory = sqlite3.Row
            return connection.execute(query, values).fetchall()

    def matches_on(self, topic):
        return [row["id"] for row in self.rows("SELECT id FROM matches WHERE topic = ? ORDER BY created_at", topic)]

    def state(self, match_id):
        rows = self.rows("SELECT type, version, payload FROM events WHERE match_id = ? ORDER BY seq", match_id)
        return replay([codec.decode(*row) for row in rows])

    def is_told(self, match_id):
        return bool(self.rows("SELECT 1 FROM cursors WHERE match_id = ? AND done", match_id))

    def posts(self, match_id):
        """The slot of each message on record, by its id."""
        rows = self.rows("SELECT message_id, slot FROM posts WHERE match_id = ?", match_id)
        return {row["message_id"]: row["slot"] for row in rows}
