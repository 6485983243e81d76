"""Tells whether a call failed on a certificate or through a proxy, so that the right cure is given."""

import ssl
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from hustings.adapters.network.proxies import SYSTEM_SETTINGS, Proxy, UnusableProxy, proxy_for
from hustings.bot.core.input.text import one_line, shorten
from hustings.bot.engine.health_check import Finding, failed
from hustings.bot.locales import Words

_CAUSE_CHARACTERS = 120


@dataclass(frozen=True, slots=True)
class Failure:
    kind: Literal["unusable_proxy", "certificate", "proxy", "direct"]
    cause: str
    setting: str = ""  # that names the proxy
    proxy: str = ""  # with no password

    @property
    def lasting(self) -> bool:
        """Whether trying again is of no use until the operator acts."""
        return self.kind in ("unusable_proxy", "certificate")

    def what(self, words: Words) -> str:
        """A clause that can follow "X can't be reached: "."""
        if self.kind == "direct":
            return self.cause
        key = "certificate_by_proxy" if self.kind == "certificate" and self.proxy else self.kind
        return words(f"network.{key}", cause=self.cause, proxy=self.proxy, setting=self._setting(words))

    def cure(self, words: Words, proxy_setting: str = "HTTPS_PROXY") -> str:
        return words(f"network.cure_{self.kind}", setting=self._setting(words) or proxy_setting)

    def advice(self, service: str, proxy_setting: str = "HTTPS_PROXY") -> str:
        """For the log, which is in English."""
        return f"{service} can't be reached: {self.what(Words())}. {self.cure(Words(), proxy_setting).rstrip('.')}"

    def finding(self, service: str, if_direct: Finding) -> Finding:
        """For the doctor."""
        by_route = failed("route", service=service, what=self.what, cure=self.cure)
        return if_direct if self.kind == "direct" else by_route

    def _setting(self, words: Words) -> str:
        return words("network.system_setting") if self.setting == SYSTEM_SETTINGS else self.setting


def diagnose_silence(url: str, own: Proxy | None = None) -> Failure:
    return diagnose(TimeoutError(), url, own)


def diagnose(error: BaseException | str, url: str, own: Proxy | None = None, *, direct: bool = False) -> Failure:
    """`error` is what any client or SDK raised for a call to `url`, or words for a silence or a bad status."""
    chain = [] if isinstance(error, str) else list(causes_of(error))
    try:
        proxy = None if direct else proxy_for(url, own)
    except UnusableProxy as unusable:
        chain.append(unusable)
        proxy = None
    if refused := next((link for link in chain if isinstance(link, UnusableProxy)), None):
        return Failure("unusable_proxy", str(refused), refused.setting)
    route = (proxy.setting, proxy.url) if proxy else ()
    for link in reversed(chain):
        if isinstance(link, ssl.SSLCertVerificationError):
            return Failure("certificate", _brief(getattr(link, "verify_message", None) or str(link)), *route)
    return Failure("proxy" if proxy else "direct", _brief(error if isinstance(error, str) else _cause(chain)), *route)


def causes_of(error: BaseException) -> Iterator[BaseException]:
    """Outermost first. Libraries hide a cause with `from None`, which still leaves it as the context."""
    seen: list[BaseException] = []
    link: BaseException | None = error
    while link and link not in seen:
        yield link
        seen.append(link)
        link = link.exceptions[0] if isinstance(link, BaseExceptionGroup) else link.__cause__ or link.__context__


def _cause(chain: list[BaseException]) -> str:
    """The innermost words say most: an SDK's own are only "Connection error"."""
    for link in chain:
        if isinstance(link, ConnectionRefusedError):
            return "connection refused"
    if any("Timeout" in type(link).__name__ for link in chain):
        return "no answer in time"
    return next((str(link) for link in reversed(chain) if str(link)), type(chain[0]).__name__)


def _brief(cause: str) -> str:
    return shorten(one_line(cause), _CAUSE_CHARACTERS).rstrip(".")
