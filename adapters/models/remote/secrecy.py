"""Keeps an endpoint's key and password out of errors, and out of the log whoever has set the log up."""

import logging
import re
from base64 import b64encode
from traceback import format_exception
from urllib.parse import quote, unquote, urlsplit

from hustings.bot.core.input.redaction import redactor

# These record URLs, status lines and headers. A logger's filter does not cover those below it.
_LOGGERS = (
    "httpx2",
    *(f"httpcore2.{part}" for part in ("connection", "http11", "http2", "proxy", "socks")),
    "anthropic._base_client",
    "openai._base_client",
)
_TELLING_CHARACTERS = 12


class Secrecy(logging.Filter):
    def __init__(self, key: str | None, url: str) -> None:
        super().__init__()
        parts, secrets = urlsplit(url), [key, quote(key, safe=""), key.replace("/", r"\/")] if key else []
        if parts.password:
            login = unquote(f"{parts.username}:{parts.password}")
            secrets += [parts.password, unquote(parts.password), b64encode(login.encode()).decode()]
        self._whole = redactor(secrets)
        long = key and len(key) > _TELLING_CHARACTERS
        self._start = re.compile(re.escape(key[:_TELLING_CHARACTERS]) + r"[\w*./+=-]*") if key and long else None

    def redact(self, text: str) -> str:
        """A provider may quote only the start of a key."""
        text = self._whole(text)
        return self._start.sub("[secret]", text) if self._start else text

    def guard_the_log(self) -> None:
        for name in _LOGGERS:
            logging.getLogger(name).addFilter(self)

    def leave_the_log(self) -> None:
        for name in _LOGGERS:
            logging.getLogger(name).removeFilter(self)

    def filter(self, record: logging.LogRecord) -> bool:
        if (safe := self.redact(message := record.getMessage())) != message:
            record.msg, record.args = safe, ()
        if record.exc_info and (error := record.exc_info[1]):
            trace = "".join(format_exception(error))
            if (safe := self.redact(trace)) != trace:
                record.exc_info, record.exc_text = None, safe
        return True
