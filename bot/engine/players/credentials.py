"""Makes the identifiers, invites and keys that are handed out."""

import re
import secrets
import unicodedata

from hustings.bot.core.seats import Member, Occupant, SeatId
from hustings.storage.keys import Key, Purpose, digest_of

INVITE_PREFIX = "invite-"
_PREFIXES = {Purpose.INVITE: INVITE_PREFIX, Purpose.SEAT: "key-"}
# A bot may join again while an earlier process of its own is still playing, so a few keys stay good.
_KEPT = {Purpose.INVITE: 1, Purpose.SEAT: 8}


def new_identifier(name: str, fallback: str) -> str:
    """ASCII, safe in a header, and never one of the protocol's own words, such as `judge` or `draw`."""
    ascii_name = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    slug = re.sub("[^A-Za-z0-9_]+", "-", ascii_name)[:32].strip("-")
    return f"{slug or fallback}-{secrets.token_hex(4)}"


def member_as_occupant(member: Member) -> Occupant:
    return Occupant(new_identifier(member.name, "member"), member.name, member.id)


def issue(role: SeatId, purpose: Purpose, now: float) -> tuple[str, Key]:
    """A new secret, and what is stored in its place."""
    secret = _PREFIXES[purpose] + secrets.token_hex(16)
    return secret, Key(digest_of(secret), role, purpose, now)


def with_key(keys: tuple[Key, ...], new: Key, *, only: bool = False) -> tuple[Key, ...]:
    """Add a key, and drop the oldest of its kind or, with `only`, all the others."""
    same = [key for key in (*keys, new) if (key.role, key.purpose) == (new.role, new.purpose)]
    others = [key for key in keys if key not in same]
    return (*others, *same[-(1 if only else _KEPT[new.purpose]) :])


def role_opened_by(keys: tuple[Key, ...], secret: str, purpose: Purpose) -> SeatId | None:
    digest = digest_of(secret)  # comparing digests leaks nothing useful by timing
    return next((key.role for key in keys if key.digest == digest and key.purpose is purpose), None)
