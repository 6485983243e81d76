"""A match's log as JSON. Every update and every poll holds all of it, so each entry is encoded once."""

from weakref import WeakKeyDictionary

from pydantic_core import to_json

from hustings.adapters.http.protocol import views
from hustings.bot.engine.runtime.live_match import LiveMatch

_encoded: WeakKeyDictionary[LiveMatch, tuple[int, bytes]] = WeakKeyDictionary()  # how many entries, and their JSON


def debate_log(live: LiveMatch) -> bytes:
    """As a member of an object, to be joined to others."""
    state = live.outside_view
    count, member = _encoded.get(live) or (0, b'"debate_log":[]')
    if fresh := state.speeches[count:]:
        entries = to_json([views.log_entry(state, speech) for speech in fresh])
        member = b"%b%b%b" % (member[:-1], b"," if count else b"", entries[1:])
        _encoded[live] = (len(state.speeches), member)
    return member
