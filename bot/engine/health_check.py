"""What a check of the set-up finds. It lives below the adapters, so that each can check its own service."""

from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"
    OFF = "off"


@dataclass(frozen=True, slots=True)
class Finding:
    """Its words are `finding.KEY` in the locales. A warning or a failure also has `cure.KEY`."""

    outcome: Outcome
    key: str
    values: dict[str, object]  # one that is callable is given the reader's `Words`


def ok(key: str, /, **values: object) -> Finding:
    return Finding(Outcome.OK, key, values)


def warning(key: str, /, **values: object) -> Finding:
    return Finding(Outcome.WARNING, key, values)


def failed(key: str, /, **values: object) -> Finding:
    return Finding(Outcome.FAILED, key, values)


def off(key: str, /, **values: object) -> Finding:
    return Finding(Outcome.OFF, key, values)
