"""What counts as a speech in a brainstorm: short, with none of the host's marks, and more than an "OK"."""

import math
import re

from hustings.bot.core.format import Format, Job
from hustings.bot.core.input.text import CUT_MARK, clean, cut_at_sentence
from hustings.bot.core.seats import SeatId

MAX_POINTS = 4
WORD_WEIGHT = 1.5  # of a word written with spaces, against one Chinese character

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\U00020000-\U0002ffff"
_CHARACTER = re.compile(f"[{_UNSPACED}]")
_WORD = re.compile(rf"[^\W_{_UNSPACED}]+(?:['’.,-][^\W_{_UNSPACED}]+)*")
_POINT = re.compile(r"^ ?(?:[-*+•] |\d{1,2}(?:[.)] |[、）]|\.(?=\D))|[①-⑩])", re.MULTILINE)

_BATON_MARK = re.compile(
    r"[`*]{0,2}\\?[<＜《] ?(?:(?:下一棒|next) ?[:：][^<>＞》\n]{0,70}"
    r"|交回主持人|back to (?:the )?chair) ?\\?[>＞》][`*]{0,2}",
    re.IGNORECASE,
)
_AGREED = (
    "收到|好的|明白|了解|知道了|没问题|ok(?:ay)?|got ?it|roger(?: ?that)?|received|noted|understood|acknowledged|sure"
)
_WAIT = (
    "请?稍[等候](?:一下|片刻)?|让我|我[先来]?(?:看|想|分析|研究|思考)(?:看|想|一下)|想想|马上(?:来|开始|处理)?"
    "|(?:正在)?(?:思考|处理|输入|分析)中?|onit|willdo|(?:one|justa|givemea)(?:moment|minute|sec(?:ond)?)"
    "|(?:im)?workingonit|thinking|typing|processing|letmethink"
)
_ACKNOWLEDGEMENT = re.compile(rf"(?:{_AGREED}|{_WAIT}|好|嗯|了|thing|thanks|thankyou)*")
_OPENING_ACKNOWLEDGEMENT = re.compile(rf"(?:{_AGREED})[,，.。!！:：]", re.IGNORECASE)
_LONGEST_ACKNOWLEDGEMENT = 40  # letters
_LONGEST_PROMISE = 20  # by weight


def weight(text: str) -> int:
    body = _POINT.sub("", text)
    return len(_CHARACTER.findall(body)) + math.ceil(len(_WORD.findall(body)) * WORD_WEIGHT)


def in_words(limit: int) -> int:
    return int(limit / WORD_WEIGHT)


def points(text: str) -> int:
    return len(_POINT.findall(text))


def is_brief(text: str, limit: int) -> bool:
    return weight(text) <= limit and points(text) <= MAX_POINTS


def is_acknowledgement(text: str) -> bool:
    letters = "".join(filter(str.isalnum, text)).casefold()
    return len(letters) <= _LONGEST_ACKNOWLEDGEMENT and bool(_ACKNOWLEDGEMENT.fullmatch(letters))


def opens_with_acknowledgement(text: str) -> bool:
    return weight(text) <= _LONGEST_PROMISE and bool(_OPENING_ACKNOWLEDGEMENT.match(text.lstrip()))


def has_baton_mark(text: str) -> bool:
    return bool(_BATON_MARK.search(text))


def without_marks(text: str, form: Format, speaker: SeatId | None = None) -> str:
    """The host writes the marks from the plan, so that no speaker picks the next."""
    speakers = form.with_job(Job.ADVISER, Job.CHAIR)
    names = {role: "|".join(map(re.escape, form.title_of(role).values())) for role in speakers}
    role_mark = rf"\A[#* ]{{0,8}}[【\[](?:{'|'.join(names.values())})[】\]][:：*]{{0,4}}"
    text = re.sub(role_mark, "", _BATON_MARK.sub("", clean(text)), flags=re.IGNORECASE)
    if speaker in names:  # any other role's name there is the owner of an action
        text = re.sub(rf"\A[#* ]{{0,8}}(?:{names[speaker]})\**[:：]\**", "", text, flags=re.IGNORECASE)
    return clean(text)


def cut_to_brief(text: str, limit: int) -> str:
    if surplus := list(_POINT.finditer(text))[MAX_POINTS:]:
        text = text[: surplus[0].start()].rstrip() + CUT_MARK
    length = len(text)
    cut = text
    while weight(cut) > limit and length > 1:
        length = max(1, min(length - 1, length * limit // max(1, weight(text[:length]))))
        cut = cut_at_sentence(text, 1, length)
    return cut
