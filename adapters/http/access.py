"""Where the host listens, and who may create a debate there, which spends the operator's money."""

import hmac
import ipaddress
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from hustings.adapters.http.errors import ProtocolError
from hustings.bot.engine.policy import Address

_FORWARDING = re.compile(r"forwarded|via|x-forwarded-.*|x-real-ip|x-original-forwarded-for|.*(?:connecting|client)-ip")
_HOST_HEADER = re.compile(r"(?:\[(?P<bracketed>[^\]]+)\]|(?P<plain>[^:]+))(?::\d+)?")
_GO_PUBLIC = "To do this from elsewhere, set HUSTINGS_API_TOKEN and send it as `Authorization: Bearer`."


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address("127.0.0.1" if host.casefold() == "localhost" else host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address is not None and address.is_loopback


@dataclass(frozen=True, slots=True)
class HttpSetup:
    host: str = "127.0.0.1"
    port: int = 8081
    public_url: str | None = None
    api_token: str | None = field(default=None, repr=False)
    trusted_proxies: tuple[str, ...] = ()
    requests_per_minute: int = 1200

    @property
    def is_local(self) -> bool:
        return is_loopback(self.host) and not (self.public_url or self.api_token)

    @property
    def mode(self) -> str:
        return "local" if self.is_local else "public"

    @property
    def local_url(self) -> str:
        return self._url_at(self.host)

    @property
    def address(self) -> Address:
        if self.public_url:
            return Address(self.public_url, public=True)
        listening = _address(self.host)
        everywhere = listening is not None and listening.is_unspecified
        url = self._url_at("localhost" if everywhere else self.host)
        return Address(
            url, public=listening is not None and listening.is_global, only_here=everywhere or is_loopback(self.host)
        )

    def _url_at(self, host: str) -> str:
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"


def check_may_create(setup: HttpSetup, headers: Mapping[str, str]) -> None:
    if setup.is_local:
        _check_from_this_machine(headers, _GO_PUBLIC)
    elif setup.api_token is None:
        raise ProtocolError("FORBIDDEN", f"This host is public and has no API token. {_GO_PUBLIC}")
    else:
        _check_token(setup.api_token, headers.get("authorization", ""))


def check_may_connect(setup: HttpSetup, headers: Mapping[str, str]) -> None:
    """A browser keeps another site's page from reading our REST answers, but not from using a WebSocket."""
    if setup.is_local and "origin" in headers:
        _check_from_this_machine(headers, "Send no Origin header, or set HUSTINGS_PUBLIC_URL.")


def _check_from_this_machine(headers: Mapping[str, str], cure: str) -> None:
    """A web page in the operator's browser can reach loopback too, and so can a tunnel."""
    host = headers.get("host", "").casefold()
    named = _HOST_HEADER.fullmatch(host)
    if not (named and is_loopback(named["bracketed"] or named["plain"])):
        cause = "its Host header names another machine"
    elif headers.get("origin", f"http://{host}").casefold() != f"http://{host}":
        cause = "its Origin is another site"
    elif any(_FORWARDING.fullmatch(name) for name in headers):
        cause = "it came through a proxy"
    else:
        return
    raise ProtocolError("FORBIDDEN", f"This host is in local mode, and refused the request: {cause}. {cure}")


def _check_token(token: str, authorization: str) -> None:
    scheme, _, given = authorization.partition(" ")
    challenge = {"WWW-Authenticate": "Bearer"}
    if scheme.casefold() != "bearer" or not given.strip():
        raise ProtocolError("MISSING_AUTH", "Send the host's API token as `Authorization: Bearer TOKEN`.", challenge)
    if not hmac.compare_digest(given.strip().encode(), token.encode()):
        raise ProtocolError("INVALID_CREDENTIALS", "That is not this host's HUSTINGS_API_TOKEN.", challenge)
