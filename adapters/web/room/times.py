"""The marks of times as HTML, which the page's script puts in the browser's zone and counts down."""

import re

from markupsafe import Markup

from hustings.adapters.chat.times import MARK
from hustings.bot.locales import Words


def with_times(html: str) -> Markup:
    return Markup(MARK.sub(_as_html, html))


def _as_html(found: re.Match[str]) -> str:
    clock = Markup('<span role="timer" data-deadline="{}"></span>').format(found["at"])
    left = Words(found["language"])("room.in_time", time=clock)
    return f'<time data-at="{found["at"]}">{found["text"]}</time> ({left})'  # its text was escaped with the rest
