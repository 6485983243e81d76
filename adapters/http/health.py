"""Whether the host can do its work, as `/healthz` and the metrics both give it."""

from collections.abc import Mapping
from typing import Literal

from hustings.adapters.http.protocol.schemas import Health
from hustings.bot.engine.runtime.host import Host


def health_of(host: Host, connections: Mapping[str, str]) -> Health:
    """Only the database makes it unavailable: REST and the room work while a chat platform is down."""
    adapters = {
        name: "stalled" if state == "ok" and _is_stalled(host, name) else state for name, state in connections.items()
    }
    if not host.store.writable:
        return Health(status="unavailable", adapters=adapters)
    status: Literal["ok", "degraded"] = "ok" if all(state == "ok" for state in adapters.values()) else "degraded"
    return Health(status=status, adapters=adapters)


def _is_stalled(host: Host, platform: str) -> bool:
    """A platform's API can fail while its connection holds."""
    return platform in host.chats and any(backlog.stalled for backlog in host.chats[platform].backlogs())
