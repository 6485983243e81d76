"""Looks at a database from outside: it creates nothing, changes nothing and holds no lock."""

import sqlite3
from contextlib import closing
from enum import Enum, auto
from pathlib import Path

from alembic.script import ScriptDirectory
from filelock import FileLock, Timeout


class Schema(Enum):
    EMPTY = auto()
    OLDER = auto()
    CURRENT = auto()
    NEWER = auto()
    FOREIGN = auto()


def is_in_use(path: Path) -> bool:
    lock = Path(f"{path}.lock")
    if not lock.exists():
        return False
    try:
        with FileLock(lock, timeout=0):
            return False
    except Timeout:
        return True


def schema_of(path: Path) -> Schema:
    """Raises sqlite3.Error for a file that SQLite can't read."""
    path = path.resolve()
    # Even a read-only connection would make a write-ahead log, and leave it behind.
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    with closing(sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True, timeout=1)) as connection:
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        if not {"alembic_version", "cursors"} <= tables:
            return Schema.FOREIGN if tables else Schema.EMPTY
        (revision,) = connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()
    scripts = ScriptDirectory(Path(__file__).parent / "migrations")
    if revision == scripts.get_current_head():
        return Schema.CURRENT
    return Schema.OLDER if revision in {script.revision for script in scripts.walk_revisions()} else Schema.NEWER
