"""Both sides' scores by round, as a picture that can be read on a phone."""

import io
import math
from contextlib import suppress
from functools import cache
from itertools import pairwise

from PIL import Image, ImageDraw, ImageFont

from hustings.bot.core.judging.scoring import any_ballot, match_total
from hustings.bot.core.seats import TeamId
from hustings.bot.core.state import Match
from hustings.bot.formats.public_names import Role, role_of
from hustings.bot.locales import Words
from hustings.bot.report.documents.plot import Plot, can_be_plotted

Point = tuple[float, float]

_WIDTH, _HEIGHT = 1200, 840
_LEFT, _TOP, _RIGHT, _BOTTOM = 100, 290, 1150, 660  # of the scale, with room around it for the figures
_MARGIN = 44
_SCALE = 2  # Pillow doesn't smooth shapes, so they are drawn large and reduced
_MOST_LABELLED_ROUNDS = 12
_PAPER, _INK, _FAINT, _GRID, _SHADE = "#FFFFFF", "#0F172A", "#475569", "#E2E8F0", "#F1F5F9"
_COLOURS = {Role.PRO: "#3B82F6", Role.CON: "#F97316"}
_TEXT_COLOURS = {Role.PRO: "#1D4ED8", Role.CON: "#C2410C"}  # darker, to be read on white
_CHINESE_FONTS = (
    "NotoSansCJK-Regular.ttc",
    "NotoSansCJKsc-Regular.otf",
    "NotoSansSC-Regular.otf",
    "SourceHanSansSC-Regular.otf",
    "wqy-microhei.ttc",
    "wqy-zenhei.ttc",
    "Hiragino Sans GB.ttc",
    "msyh.ttc",
)


def chart(state: Match) -> bytes | None:
    """A PNG, or None if there is nothing to plot. It keeps a processor busy, so call it off the event loop."""
    return _Chart(state).png() if any_ballot(state.scorecards) and can_be_plotted(state.scorecards) else None


@cache
def _chinese_font() -> str | None:
    for name in _CHINESE_FONTS:
        with suppress(OSError):
            return str(ImageFont.truetype(name).path)  # Pillow searches the system's folders
    return None


class _Chart:
    def __init__(self, state: Match) -> None:
        self._state = state
        self._face = _chinese_font() if state.terms.language == "zh" else None
        self._words = Words(state.terms.language if self._face else "en")
        self._font = cache(self._load_font)
        self._rounds = max(card.round for card in state.scorecards)
        self._column = (_RIGHT - _LEFT) / self._rounds
        self._plot = Plot(state.scorecards)
        self._image = Image.new("RGB", (_WIDTH * _SCALE, _HEIGHT * _SCALE), _PAPER)
        self._draw = ImageDraw.Draw(self._image)

    def png(self) -> bytes:
        self._text((_MARGIN, 62), self._words("chart.title"), 48, _INK, "lm")
        self._axes()
        for side, y in zip(self._plot.scores, (134, 190), strict=True):
            self._legend(side, y)
        for side in self._plot.scores:
            for first, second in pairwise(self._plot.scores[side]):
                if second == first + 1:
                    self._stroke(side, self._at(side, first), self._at(side, second))
        for side in reversed(self._plot.scores):  # at a tie, Pro's dot sits inside Con's square
            for number in self._plot.scores[side]:
                self._marker(side, self._at(side, number))
                self._figure(side, number)
        file = io.BytesIO()
        self._image.reduce(_SCALE).save(file, "PNG")
        return file.getvalue()

    def _axes(self) -> None:
        gaps = [card.round for card in self._state.scorecards if card.unjudged]
        for number in gaps:
            x, half = self._x(number), self._column / 2
            self._draw.rectangle(_scaled((x - half, _TOP), (x + half, _BOTTOM)), _SHADE)
        for score in range(self._plot.low, self._plot.high + 1):
            self._draw.line(_scaled((_LEFT, self._y(score)), (_RIGHT, self._y(score))), _GRID, 2 * _SCALE)
            if self._plot.high - self._plot.low <= 6 or score % 2 == 0:
                self._text((_LEFT - 20, self._y(score)), str(score), 32, _FAINT, "rm")
        for number in range(1, self._rounds + 1):
            self._text((self._x(number), _BOTTOM + 88), str(number), 34 if self._rounds < 16 else 29, _FAINT)
        caption = self._words("chart.rounds_with_gaps" if gaps else "statistics.round")
        self._text(((_LEFT + _RIGHT) / 2, _BOTTOM + 140), caption, 32, _FAINT)

    def _legend(self, side: TeamId, y: float) -> None:
        self._stroke(side, (_MARGIN, y), (_MARGIN + 110, y))
        self._marker(side, (_MARGIN + 55, y))
        total = self._words("chart.total", total=match_total(self._state.scorecards, side))
        self._text((_WIDTH - _MARGIN, y), total, 38, _TEXT_COLOURS[role_of(self._state.format, side)], "rm")
        label = self._words.pick(self._state.format.title_of(side))
        label = label if self._can_draw(label) else side
        if all(self._can_draw(self._names(each)) for each in self._plot.scores):
            label = f"{label}: {self._names(side)}"
        while self._font(38).getlength(label) > 700 * _SCALE:
            label = label.removesuffix("...")[:-1] + "..."
        self._text((_MARGIN + 134, y), label, 38, _INK, "lm")

    def _names(self, team: TeamId) -> str:
        return ", ".join(dict.fromkeys(self._state.seats[role].name for role in self._state.format.members(team)))

    def _stroke(self, side: TeamId, start: Point, end: Point) -> None:
        """Pro's line is solid. Con's is dashed, so both show where they run together."""
        pieces = 1 if side == self._plot.first else round(math.dist(start, end) / 32) * 2 + 1
        across, down = (end[0] - start[0]) / pieces, (end[1] - start[1]) / pieces
        for piece in range(0, pieces, 2):
            ends = ((start[0] + across * at, start[1] + down * at) for at in (piece, piece + 1))
            self._draw.line(_scaled(*ends), _COLOURS[role_of(self._state.format, side)], 6 * _SCALE)

    def _marker(self, side: TeamId, at: Point) -> None:
        (x, y), radius = at, 10 if side == self._plot.first else 16
        box = _scaled((x - radius, y - radius), (x + radius, y + radius))
        if side == self._plot.first:
            self._draw.ellipse(box, _COLOURS[role_of(self._state.format, side)])
        else:
            self._draw.rectangle(box, _PAPER, _COLOURS[role_of(self._state.format, side)], 5 * _SCALE)

    def _figure(self, side: TeamId, number: int) -> None:
        if self._rounds > _MOST_LABELLED_ROUNDS:
            return
        own, above = self._plot.scores[side][number], self._plot.is_above(side, number)
        x, y = self._at(side, number)
        self._text((x, y - 42 if above else y + 42), f"{own:.1f}", 34, _TEXT_COLOURS[role_of(self._state.format, side)])

    def _text(self, at: Point, text: str, size: int, colour: str, anchor: str = "mm") -> None:
        place = (at[0] * _SCALE, at[1] * _SCALE)
        self._draw.text(place, text, colour, self._font(size), anchor, stroke_width=4 * _SCALE, stroke_fill=_PAPER)

    def _load_font(self, size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
        return ImageFont.truetype(self._face, size * _SCALE) if self._face else ImageFont.load_default(size * _SCALE)

    def _can_draw(self, text: str) -> bool:
        """A font draws the same box for every character that it lacks."""
        missing, *shapes = (bytes(self._font(10).getmask(character)) for character in "\uffff" + text.replace(" ", ""))
        return missing not in shapes

    def _at(self, side: TeamId, number: int) -> Point:
        return self._x(number), self._y(float(self._plot.scores[side][number]))

    def _x(self, number: int) -> float:
        return _LEFT + (number - 0.5) * self._column

    def _y(self, score: float) -> float:
        return _BOTTOM - self._plot.height(score) * (_BOTTOM - _TOP)


def _scaled(*points: Point) -> list[float]:
    return [value * _SCALE for point in points for value in point]
