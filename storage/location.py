"""Where a database is: an SQLite file, or a PostgreSQL server whose password is kept apart from its name."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

SERVER_SCHEMES = ("postgresql:", "postgres:")
FILE_PREFIX = "sqlite:///"

_HOST = r"(?:\[[0-9A-Fa-f:.%]+\]|[\w.%-]*)(?::\d{1,5})?"
_OPTION = r"[a-z_]+=[^&@#\s]*"
# An @ past the host is refused: it shows a password with a bare / or ?, part of which would be printed as the host.
_URL = re.compile(
    rf"postgres(?:ql)?://(?:(?P<user>[^:/?#\s]*)(?::(?P<password>[^/?]*))?@)?(?P<hosts>{_HOST}(?:,{_HOST})*)"
    rf"(?:/(?P<dbname>[^/?@#\s]*))?(?:\?(?P<query>{_OPTION}(?:&{_OPTION})*))?",
    re.IGNORECASE,
)
_SECRET_OPTION = re.compile("password|secret|_key$")


@dataclass(frozen=True, slots=True)
class Server:
    name: str  # a URL that is safe to show
    url: str = field(repr=False)  # the hosts alone
    options: dict[str, str] = field(repr=False)  # by libpq's names
    secrets: tuple[str, ...] = field(repr=False)  # as written, and decoded

    def __str__(self) -> str:
        return self.name


Location = Path | Server


def names_a_server(written: str) -> bool:
    return written.casefold().startswith(SERVER_SCHEMES)


def server_at(url: str) -> Server:
    """Raises ValueError with what it must be. libpq's own parser would quote the password in its errors."""
    parts = _URL.fullmatch(url)
    if parts is None or "%00" in url:
        raise ValueError(
            "a URL such as postgresql://USER:PASSWORD@HOST:5432/DATABASE, "
            "with any / ? @ & # or % in the password percent-encoded"
        )
    written = [(name, parts[name]) for name in ("user", "password", "dbname") if parts[name]]
    written += re.findall("([^&=]+)=([^&]*)", parts["query"] or "")
    secrets = [form for name, value in written if _SECRET_OPTION.search(name) for form in (value, unquote(value))]
    user = f"{parts['user']}@" if parts["user"] else ""
    return Server(
        name=f"postgresql://{user}{parts['hosts']}/{parts['dbname'] or ''}",
        url=f"postgresql://{parts['hosts']}",
        options={name: unquote(value) for name, value in written},
        secrets=tuple(filter(None, secrets)),
    )
