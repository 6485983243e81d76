"""Invites and seat keys as they are stored: only their digests."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum

from sqlalchemy import Connection

from hustings.bot.core.seats import SeatId
from hustings.storage.tables import KeyRow, table_of

KEYS = table_of(KeyRow)


class Purpose(StrEnum):
    INVITE = "invite"
    SEAT = "seat"


@dataclass(frozen=True, slots=True)
class Key:
    digest: str
    role: SeatId
    purpose: Purpose
    issued_at: float


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="surrogatepass")).hexdigest()


def replace_keys(connection: Connection, match_id: str, keys: Sequence[Key]) -> None:
    connection.execute(KEYS.delete().where(KEYS.c.match_id == match_id))
    if keys:
        connection.execute(KEYS.insert(), [{"match_id": match_id, **asdict(key)} for key in keys])


def read_keys(connection: Connection, match_ids: Sequence[str]) -> dict[str, list[Key]]:
    keys: dict[str, list[Key]] = {match_id: [] for match_id in match_ids}
    for row in connection.execute(KEYS.select().where(KEYS.c.match_id.in_(match_ids)).order_by(KEYS.c.issued_at)):
        keys[row.match_id].append(Key(row.digest, row.role, Purpose(row.purpose), row.issued_at))
    return keys
