"""Says which hosts are reached without a proxy: this machine, and those that NO_PROXY lists."""

import re
from contextlib import suppress
from fnmatch import fnmatchcase
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

# One colon sets off a port. More belong to an IPv6 address, which needs brackets to take one.
_ENTRY = re.compile(r"\[(?P<bracketed>[^]]+)](?P<bits>/\d+)?(?::(?P<its_port>\d+))?|(?P<name>[^:]+):(?P<port>\d+)")


def is_this_machine(host: str) -> bool:
    if address := _address(host):
        return address.is_loopback or address.is_unspecified  # servers print 0.0.0.0, and people paste it
    return bool(re.fullmatch(r"(.+\.)?localhost|localhost\.localdomain|127(\.\d+){1,2}", _plain(host)))


def is_listed(host: str, port: int, listing: str) -> bool:
    """An entry that can't be read matches nothing: it was meant for some other program."""
    return any(_matches(_plain(host), port, entry) for entry in re.findall(r"""[^\s,;，"']+""", listing.lower()))


def _matches(host: str, port: int, entry: str) -> bool:
    entry = re.sub(r"^\w+://", "", entry).rstrip("/")
    if parts := _ENTRY.fullmatch(entry):
        if (parts["port"] or parts["its_port"] or str(port)) != str(port):
            return False
        entry = parts["name"] or parts["bracketed"] + (parts["bits"] or "")
    address = _address(host)
    if entry == "<local>":  # Windows's word for names with no dot
        return address is None and "." not in host
    with suppress(ValueError):
        network = ip_network(_whole_range(entry), strict=False)
        return address is not None and address in network
    domain = _plain(entry.removeprefix("*.").lstrip("."))
    if "*" in domain:
        return fnmatchcase(host, domain)
    return address is None and (host == domain or host.endswith(f".{domain}"))


def _whole_range(entry: str) -> str:
    """macOS writes 169.254/16."""
    short = re.fullmatch(r"(\d+(?:\.\d+){0,2})(/\d+)", entry)
    return short[1] + ".0" * (3 - short[1].count(".")) + short[2] if short else entry


def _address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(host.partition("%")[0])
    except ValueError:
        return None
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address


def _plain(host: str) -> str:
    host = host.lower().rstrip(".")
    with suppress(UnicodeError):
        return host.encode("idna").decode()
    return host
