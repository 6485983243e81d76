"""Reads a server's address as people paste it."""

import ipaddress
import re
import unicodedata
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from hustings.bot.core.input.text import one_line
from hustings.bot.core.refusals import SetupError
from hustings.bot.locales import Words

_AROUND = " <>()\"'`“”‘’「」.,;。\u200b"
_SCHEMES = {"http": "http", "https": "https", "ws": "http", "wss": "https"}
_USUAL_PORTS = {"http": 80, "https": 443}
_ROUTE = re.compile(
    r"/(?:api(?:/debates|/debate(?:/(?:join|create|(?P<debate>[^/]+)(?:/(?:poll|speech|events))?))?)?"
    r"|(?i:skill\.md)|openapi\.json|healthz|debate)$"
)


@dataclass(frozen=True, slots=True)
class Target:
    origin: str
    prefix: str  # the path under which a proxy serves it
    wanted: str | None = field(repr=False)  # an invite or a debate's id. With none, the server chooses

    @property
    def url(self) -> str:
        return self.origin + self.prefix


def read_target(written: str, invite: str | None, words: Words) -> Target:
    text = _bare(written)
    try:
        parts = urlsplit(text if "://" in text else f"//{text}")
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise SetupError(words("play.bad_url")) from None
    scheme = _SCHEMES.get(parts.scheme or ("http" if port not in (None, 443) or is_nearby(host) else "https"))
    well_formed = re.fullmatch(r"(?!invite-\w+$)[\w.:-]+", host) and " " not in text and "@" not in parts.netloc
    if not (scheme and well_formed) or port == 0:
        raise SetupError(words("play.bad_url"))
    origin = f"{scheme}://{f'[{host}]' if ':' in host else host}"
    origin += "" if port in (None, _USUAL_PORTS[scheme]) else f":{port}"
    path = parts.path.rstrip("/")
    route = _ROUTE.search(path)
    wanted = unquote(route["debate"]) if route and route["debate"] else None
    if invite is not None and not (wanted := _bare(invite)):  # an unset shell variable must not mean any debate
        raise SetupError(words("play.empty_invite"))
    return Target(origin, path[: route.start()] if route else path, wanted)


def is_nearby(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_private
    except ValueError:
        return host == "localhost"


def _bare(written: str) -> str:
    return one_line(unicodedata.normalize("NFKC", written)).strip(_AROUND)
