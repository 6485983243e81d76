"""Time zones: read as people write them, and the times that are shown in them."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

import tzlocal
from babel.dates import format_skeleton

from hustings.bot.core.input.text import normalised
from hustings.bot.core.refusals import Code, Refusal

_OFFSET = re.compile(r"(?:utc|gmt)?_?([+-])(0?\d|1[0-4])(?::?(00|30|45))?")
_OTHER_NAMES = {
    "Asia/Shanghai": ("beijing", "北京", "北京时间", "上海", "中国"),
    "Asia/Taipei": ("台北", "臺北"),
    "Asia/Hong_Kong": ("香港",),
    "UTC": ("utc", "gmt"),
}


@cache
def _names() -> dict[str, str]:
    """Abbreviations such as EST are left out: they are ambiguous, and know no summer time."""
    places = sorted((name for name in available_timezones() if "/" in name), reverse=True)
    cities = {name.rpartition("/")[2].casefold(): name for name in places if not name.startswith("Etc/")}
    others = {other: name for name, others in _OTHER_NAMES.items() for other in others}
    return cities | {name.casefold(): name for name in places} | others


def zone_name(written: str) -> str:
    """Read `asia/shanghai` or `New York` as the zone's own name, and `+5:30` as `UTC+5:30`."""
    folded = "_".join(normalised(written).casefold().replace("\N{MINUS SIGN}", "-").split())
    if offset := _OFFSET.fullmatch(folded):
        sign, hours, minutes = offset.groups()
        return _offset_name(timedelta(hours=int(hours), minutes=int(minutes or 0)) * int(f"{sign}1"))
    if folded not in _names():
        raise Refusal(Code.UNKNOWN_TIMEZONE)
    return _names()[folded]


@cache
def zone_named(name: str | None) -> tzinfo:
    """From what `zone_name` gave. None is the machine's."""
    if offset := _OFFSET.fullmatch((name or "").casefold()):
        return timezone(timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)) * int(f"{offset[1]}1"))
    try:
        return ZoneInfo(name) if name else tzlocal.get_localzone()
    except (LookupError, ValueError, OSError):  # the machine's own setting is broken
        return UTC


def clock_time(at: float, now: float, zone: tzinfo, language: str) -> str:
    """Such as `16:05 UTC+8`, with the date unless it is today there. Rounded down, so a deadline is never late."""
    moment = datetime.fromtimestamp(at, zone)
    is_today = moment.date() == datetime.fromtimestamp(now, zone).date()
    day = "" if is_today else format_skeleton("MMMEd", moment, tzinfo=zone, locale=language)
    return f"{day} {moment:%H:%M} {_offset_name(moment.utcoffset())}".lstrip()


def full_time(at: float, zone: tzinfo) -> str:
    """For a text that is kept, and so is read on other days."""
    moment = datetime.fromtimestamp(at, zone)
    return f"{moment:%Y-%m-%d %H:%M} {_offset_name(moment.utcoffset())}"


def _offset_name(offset: timedelta | None) -> str:
    if not offset:
        return "UTC"
    hours, minutes = divmod(abs(offset) // timedelta(minutes=1), 60)
    return f"UTC{'-' if offset < timedelta(0) else '+'}{hours}" + (f":{minutes:02}" if minutes else "")
