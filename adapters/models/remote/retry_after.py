"""How long a service asks to be left alone, in any of the ways that services say it."""

import re
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from hustings.adapters.models.remote.complaints import Complaint

LONGEST_SECONDS = 7 * 86_400
_NUMBER = r"\d+(?:\.\d+)?"
_UNITS = {"ms": 0.001, "milli": 0.001, "s": 1, "m": 60, "h": 3600}
_SPAN = rf"({_NUMBER}) ?(ms|milliseconds?|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?)(?![a-z])"
_IN_WORDS = (rf"retry_?delay\W+((?:{_SPAN})+)", rf"(?:try again|retry) (?:in|after) ((?:{_SPAN} ?)+)")
_IN_SECONDS = rf"retry.?(?:after|delay)(?:.?seconds)?\W+({_NUMBER})"
_EPOCH_SECONDS, _EPOCH_MILLISECONDS = 10**9, 10**12  # a figure as large as these is a time, not a span


def retry_after(complaint: Complaint) -> float | None:
    headers = {name.lower(): value.strip() for name, value in complaint.headers.items()}
    now = _moment(headers.get("date", "")) or time.time()  # the service's clock, in case ours is wrong
    seconds = (
        (_wait(headers.get("retry-after-ms") or headers.get("x-ms-retry-after-ms", ""), now) or 0) / 1000
        or _wait(headers.get("retry-after", ""), now)
        or _in_text(complaint.text)
        or (_until_reset(headers, now) if complaint.status == 429 else None)
    )
    return min(seconds, LONGEST_SECONDS) if seconds else None


def _in_text(text: str) -> float | None:
    for pattern in _IN_WORDS:
        if found := re.search(pattern, text, re.IGNORECASE):
            return _span(found[1].lower())
    found = re.search(_IN_SECONDS, text, re.IGNORECASE)
    return float(found[1]) if found else None


def _until_reset(headers: Mapping[str, str], now: float) -> float | None:
    """Of the limits that are used up, such as `x-ratelimit-reset-tokens`."""
    resets = (name for name in headers if "ratelimit" in name and "reset" in name)
    used_up = (name for name in resets if headers.get(name.replace("reset", "remaining"), "0") == "0")
    return max((_wait(headers[name], now) or 0 for name in used_up), default=None)


def _wait(value: str, now: float) -> float | None:
    if number := re.fullmatch(rf"({_NUMBER})(?:, ?{_NUMBER})*", value):  # a proxy may repeat the header
        figure = float(number[1])
        moment = figure / 1000 if figure >= _EPOCH_MILLISECONDS else figure
        return max(0, moment - now) if figure >= _EPOCH_SECONDS else figure
    if re.fullmatch(f"(?:{_SPAN})+", value):
        return _span(value)
    return max(0, at - now) if (at := _moment(value)) else None


def _span(text: str) -> float:
    spans = re.findall(_SPAN, text)
    return sum(float(number) * _UNITS[next(filter(unit.startswith, _UNITS))] for number, unit in spans)


def _moment(text: str) -> float | None:
    for parse in (parsedate_to_datetime, datetime.fromisoformat):
        try:
            moment = parse(text)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        except (ValueError, OverflowError):
            continue
    return None
