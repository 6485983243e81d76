"""What a request must pass: it comes from our own page, and is not too frequent."""

from typing import TypeVar
from urllib.parse import urlsplit

from fastapi import Request
from pydantic import BaseModel

from hustings.bot.engine.players.json_limits import MAX_DEPTH, TooDeep, read_json

M = TypeVar("M", bound=BaseModel)

POSTS_AT_ONCE = 30
POSTS_PER_SECOND = 1


class TurnedAway(Exception):
    """`reason` names a sentence under `room_refusal`."""

    def __init__(self, status: int, reason: str, **values: object) -> None:
        super().__init__(reason)
        self.status, self.reason, self.values = status, reason, values


def check_same_origin(request: Request, public_url: str) -> None:
    """A cookie's SameSite is not enough, since every port of localhost is one site.

    A page that rebinds its own name to our address passes this, but has neither our cookie nor a link.
    """
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site:
        ours = site in ("same-origin", "none")
    else:  # browsers send that header only over https and to loopback
        hosts = (request.headers.get("host", "").casefold(), urlsplit(public_url).netloc.casefold())
        ours = origin is None or origin.casefold().partition("://")[2] in filter(None, hosts)
    if not ours:
        raise TurnedAway(403, "other_site")


async def read_body(request: Request, model: type[M]) -> M:
    """Only as JSON, which no other site's page can send without asking first."""
    if request.headers.get("content-type", "").partition(";")[0].strip().casefold() != "application/json":
        raise TurnedAway(415, "unreadable")
    try:
        return model.model_validate(read_json(await request.body()))
    except TooDeep:
        raise TurnedAway(400, "too_deep", limit=MAX_DEPTH) from None
    except ValueError:
        raise TurnedAway(400, "unreadable") from None
