"""Chooses the proxy for a URL, from the environment or else the system's settings."""

import os
import re
import urllib.request
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from hustings.adapters.network.bypass import is_listed, is_this_machine
from hustings.bot.core.refusals import SetupError

SYSTEM_SETTINGS = "the system's proxy setting"
# Names are always looked up by the proxy: where one is needed, local look-ups are often blocked too.
_SCHEMES = {"http": "http", "https": "https", "socks": "socks5", "socks5": "socks5", "socks5h": "socks5"}
_USUAL_PORTS = {"http": 80, "https": 443, "socks5": 1080}
_PROXY = re.compile(
    r"(?:(?P<scheme>\w+)://)?(?:(?P<user>[^:]*?)(?::(?P<password>.*))?@)?"
    r"(?:\[(?P<address>[\da-fA-F:.]+)]|(?P<name>[\w-]{1,63}(?:\.[\w-]{1,63})*\.?))(?::(?P<port>\d{1,5}))?"
    r"(?:/[^\s@.]*)?",  # other programs pass over a path too. One with a dot is a PAC script
    re.ASCII,
)


class UnusableProxy(SetupError):
    """Its value is not shown, because it may hold a password."""

    def __init__(self, setting: str) -> None:
        super().__init__(
            f"{setting} must be the address of an HTTP or SOCKS5 proxy, "
            "such as http://127.0.0.1:7890 or socks5://127.0.0.1:1080."
        )
        self.setting = setting


@dataclass(frozen=True, slots=True)
class Proxy:
    setting: str  # where it was named
    scheme: str
    host: str
    port: int
    credentials: tuple[str, str] | None = field(repr=False)

    @property
    def url(self) -> str:
        """Without the credentials, so that it can be shown."""
        return f"{self.scheme}://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"


def read_proxy(value: str, setting: str) -> Proxy:
    """Not by `urlsplit`, which misreads an address with no scheme, and a password with a bare # or /."""
    parts = _PROXY.fullmatch(value)
    scheme = parts and _SCHEMES.get((parts["scheme"] or "http").lower())
    if not (parts and scheme and 0 < (port := int(parts["port"] or _USUAL_PORTS[scheme])) < 2**16):
        raise UnusableProxy(setting)
    credentials = (unquote(parts["user"]), unquote(parts["password"] or "")) if parts["user"] else None
    return Proxy(setting, scheme, parts["address"] or parts["name"], port, credentials)


def proxy_for(url: str, own: Proxy | None = None) -> Proxy | None:
    """`own` is a service's own setting, which is always obeyed. Of the variables, only one that applies is read."""
    parts = urlsplit(url)
    host, scheme = parts.hostname or "", "https" if parts.scheme in ("https", "wss") else "http"
    if own or is_this_machine(host):
        return own
    port = parts.port or _USUAL_PORTS[scheme]
    if any(is_listed(host, port, listing) for _, listing in _variables("no")):
        return None
    if named := _variables(scheme, "all"):
        setting, value = named[0]
        return read_proxy(value, setting)
    return None if _variables("http", "https") else _from_the_system(scheme, host)


def _variables(*kinds: str) -> list[tuple[str, str]]:
    """Those that are set, in order of rank. Lower case comes first, as it does for curl."""
    names = [spell(f"{kind}_proxy") for kind in kinds for spell in (str.lower, str.upper)]
    return [(name, value) for name in names if (value := os.environ.get(name, "").strip().strip("\"'").strip())]


def _from_the_system(scheme: str, host: str) -> Proxy | None:
    """Not by `getproxies`, which passes over the system once any variable ends in _PROXY, even NO_PROXY."""
    for system in ("macosx_sysconf", "registry"):
        settings: dict[str, str] = getattr(urllib.request, f"getproxies_{system}", dict)()
        value = settings.get(scheme) or settings.get("socks")
        if value and not getattr(urllib.request, f"proxy_bypass_{system}")(host):
            # Neither system records a SOCKS version, and Python writes http:// on macOS and socks4:// on Windows.
            is_socks = not settings.get(scheme) or value.startswith("socks")
            return read_proxy(f"socks5://{value.rpartition('://')[2]}" if is_socks else value, SYSTEM_SETTINGS)
    return None
