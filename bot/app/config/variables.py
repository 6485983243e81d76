"""Named values from the environment and `.env`, checked as they are read."""

import difflib
import logging
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from hustings.adapters.network.proxies import Proxy, read_proxy
from hustings.bot.app.config.env_file import tidy_value
from hustings.bot.core.input import limits
from hustings.bot.core.refusals import Refusal, SetupError
from hustings.bot.locales import Words

log = logging.getLogger(__name__)
T = TypeVar("T")
D = TypeVar("D")


class Source:
    def __init__(self, values: Mapping[str, str]) -> None:
        self._values = values
        self._known: list[str] = []
        self.secrets: list[str] = []

    def read(self, name: str, parse: Callable[[str], T], default: D) -> T | D:
        """`parse` raises ValueError with what the value must be. The value is not shown: it may be a secret."""
        self._known.append(name)
        try:
            return parse(self._values[name]) if name in self._values else default
        except ValueError as error:
            raise SetupError(f"{name} must be {error}.") from None
        except Refusal as refusal:
            sentence = Words().problem(refusal.problem)
            raise SetupError(sentence if name in sentence else f"{name}: {sentence}") from None

    def number(self, name: str, highest: int, default: D, lowest: int = 1) -> int | D:
        def parse(value: str) -> int:
            ungrouped = re.sub(r"(?<=\d)[,_ ](?=\d{3}\b)", "", value)
            return limits.whole_number(ungrouped, name, highest, lowest)

        return self.read(name, parse, default)

    def secret(self, name: str) -> str | None:
        value = self.read(name, _secret, None)
        self.secrets += filter(None, [value])
        return value

    def url(self, name: str) -> str | None:
        value = self.read(name, checked_url, None)
        self.secrets += filter(None, [value and urlsplit(value).password])
        return value

    def proxy(self, name: str) -> Proxy | None:
        proxy = self.read(name, lambda written: read_proxy(written, name), None)
        self.secrets += filter(None, proxy.credentials[1:] if proxy and proxy.credentials else ())
        return proxy

    def warn_of_unknown(self, names: set[str]) -> None:
        for name in sorted(names - set(self._known)):
            close = difflib.get_close_matches(name, self._known, 1, 0.85)
            if close or name.startswith("HUSTINGS_"):
                hint = f"Did you mean {close[0]}?" if close else "See .env.example."
                log.warning("%s is not a setting, and has no effect. %s", name, hint)


def _secret(value: str) -> str:
    if not re.fullmatch("[!-~]+", value):
        raise ValueError("the key or token alone, with no spaces or letters outside ASCII. Copy it again")
    return value


def items(value: str) -> list[str]:
    return [tidy_value(item) for item in re.split("[,，、;]", value) if item.strip()]


def home_path(value: str) -> Path:
    try:
        return Path(value).expanduser()
    except RuntimeError:
        raise ValueError("a path with a slash after any ~, as in ~/folder") from None


def checked_url(value: str) -> str:
    try:
        parts = urlsplit(value)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"[\s?#]", value):
        raise ValueError("a URL that begins with http:// or https://")
    return value.rstrip("/")


def with_api_path(url: str | None) -> str | None:
    """People give the server's address, its API's, or the whole of the call's."""
    if url is None:
        return None
    return url.removesuffix("/chat/completions") if urlsplit(url).path else f"{url}/v1"
