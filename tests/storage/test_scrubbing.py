"""No fragment of deleted rows stays in an SQLite file, however they were moved between its pages."""

import random
import re

from hustings.storage.store import open_store


async def test_rows_that_were_moved_between_pages_leave_no_copy(tmp_path):
    chance, kept = random.Random(1), []

    def churn(connection):
        run = connection.exec_driver_sql
        run("CREATE TABLE words (owner INTEGER, text TEXT)")
        run("CREATE INDEX by_owner ON words (owner)")
        for newest in range(600):
            kept.append(newest)
            owners = [chance.choice(kept[-5:]) for _ in range(30)]
            run("INSERT INTO words VALUES (?, ?)", [(n, f"<{n}>" * chance.choice([7, 14, 42, 210])) for n in owners])
            if newest % 2:
                erased = kept.pop(chance.randrange(len(kept)))
                run("DELETE FROM words WHERE owner = ?", (erased,))

    async with open_store(tmp_path / "hustings.db") as store:
        await store._writer.run(churn)
        await store.log.scrub()
        stored = b"".join(file.read_bytes() for file in tmp_path.glob("hustings.db*"))
    assert {int(owner) for owner in re.findall(rb"<(\d+)><\1>", stored)} == set(kept)
