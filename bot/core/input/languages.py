"""Naming a language, and guessing the language of a topic."""

import re
import unicodedata
from collections import Counter

from hustings.bot.core.input.text import normalised
from hustings.bot.core.refusals import Code, Refusal

AUTO = "auto"
ENGLISH = "en"
UNKNOWN = "und"  # not English, and nothing more is known
UNSPACED = ("zh", "ja")

# The English name comes first; the rest are other ways that people write it.
_NAMES = {
    "en": ("English", "英文", "英语"),
    "zh": ("Chinese", "中文", "汉语", "简体中文", "cn"),
    "ar": ("Arabic", "العربية"),
    "de": ("German", "Deutsch"),
    "es": ("Spanish", "Español"),
    "fr": ("French", "Français"),
    "hi": ("Hindi", "हिन्दी"),
    "id": ("Indonesian",),
    "it": ("Italian", "Italiano"),
    "ja": ("Japanese", "日本語"),
    "ko": ("Korean", "한국어"),
    "nl": ("Dutch", "Nederlands"),
    "pl": ("Polish", "Polski"),
    "pt": ("Portuguese", "Português"),
    "ru": ("Russian", "Русский"),
    "tr": ("Turkish", "Türkçe"),
    "uk": ("Ukrainian", "Українська"),
    "vi": ("Vietnamese", "Tiếng Việt"),
}
_CODES = {name.casefold(): code for code, names in _NAMES.items() for name in (code, *names)}

# A topic is too short for statistical detection, but nearly always holds a few of these.
_ENGLISH_WORDS = re.compile(r"\b(?:the|should|is|are|than|of|to|and|be|we|would|for|this|it|in|a|or|not|from)\b")
_OTHER_WORDS = re.compile(
    r"\b(?:les?|las?|los|el|des?|une?|una|est|sont|que|qui|pour|plus|doi(?:t|vent)|faut|devrai\w+|es|son|deb(?:e|en|er\w+)"
    r"|para|por|del|mejor\w*|der|das|den|ist|sind|soll\w*|nicht|und|als|besser|eine?|werden|il|gli|di|che|sono|dovre\w+"
    r"|os|não|são|deve\w*|melhor\w*|het|een|zijn|moet\w*|yang|harus|lebih|jest|się|için|daha|nên|không)\b"
)
_PLACE_NAME = re.compile(r"\b(?:L[aeo]s?|El|Des) (?=[A-Z])")
_HAN = re.compile("[\u3400-\u9fff\U00020000-\U0002ffff]")
_KANA = re.compile("[\u3040-\u30fa]")


def language_code(written: str) -> str:
    """Read `zh`, `zh-CN`, `Chinese` or `中文` as `zh`."""
    folded = normalised(written).strip().casefold()
    if folded == AUTO:
        return AUTO
    if code := _CODES.get(folded) or _CODES.get(re.split("[-_]", folded)[0]):
        return code
    raise Refusal(Code.UNKNOWN_LANGUAGE, known=", ".join([AUTO, *_NAMES]))


def language_name(code: str) -> str | None:
    return _NAMES[code][0] if code in _NAMES else None


def guess_language(topic: str) -> str:
    folded = _PLACE_NAME.sub("", normalised(topic)).casefold()
    english = len(_ENGLISH_WORDS.findall(folded))
    kana, han = len(_KANA.findall(folded)), len(_HAN.findall(folded))
    latin_words = len(re.findall("[a-z]+", folded))
    # Chinese borrows many English terms, but few of the small words that make a sentence English.
    if kana + han > 2 * english and (kana + han >= latin_words or han > 3):
        return "ja" if kana else "zh"
    latin = Counter(unicodedata.name(letter, "").startswith("LATIN") for letter in folded if letter.isalpha())
    other = len(_OTHER_WORDS.findall(folded)) + (not english and any(map(_is_accented, folded)))
    # One such word proves nothing: "et al", "de facto".
    return UNKNOWN if latin[False] > latin[True] or other > max(english, 1) else ENGLISH


def _is_accented(letter: str) -> bool:
    return letter.isalpha() and not letter.isascii()
