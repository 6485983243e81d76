"""Our own words, one catalogue a language."""

import tomllib
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files

from hustings.bot.core.refusals import Problem

LANGUAGES = ("en", "zh")
_MODEL_FORMS = ("sonnet", "opus", "haiku", "claude-…", "openai:MODEL", "local")
MODEL_FORMS = ", ".join(_MODEL_FORMS)  # how a model may be written. In a catalogue, it is `{model_forms}`


@cache
def catalogue(language: str) -> dict[str, str]:
    """From `en.toml`, and each `en.SUBJECT.toml` beside it."""
    parts = (file for file in files(__name__).iterdir() if file.name.startswith(f"{language}."))
    sections = (section for part in parts for section in tomllib.loads(part.read_text(encoding="utf-8")).items())
    found = {f"{section}.{name}": text for section, texts in sections for name, text in texts.items()}
    forms = found["layout.list_separator"].join(f"`{form}`" for form in _MODEL_FORMS)
    return {key: text.replace("{model_forms}", forms) for key, text in found.items()}


class Words:
    """Speaks the given language if we have it, and otherwise English."""

    def __init__(self, language: str = "en") -> None:
        code = language.partition("-")[0]
        self.language = code if code in LANGUAGES else "en"
        self._asked = code

    def __call__(self, key: str, /, **values: object) -> str:
        return catalogue(self.language)[key].format_map(values)

    def pick(self, text: Mapping[str, str]) -> str:
        """From a format's own words, which may be in languages that we lack, or lack ours."""
        return text.get(self._asked) or text.get("en") or next(iter(text.values()), "")

    def count(self, key: str, number: int) -> str:
        return self(f"count.{key}" if number == 1 else f"count.{key}s", number=f"{number:,}")

    def sentences(self, *texts: str) -> str:
        return ("" if self.language == "zh" else " ").join(filter(None, texts))

    def duration(self, seconds: float) -> str:
        minutes, whole_seconds = divmod(round(seconds), 60)
        parts = zip(("hours", "minutes", "seconds"), (*divmod(minutes, 60), whole_seconds), strict=True)
        named = [self(f"time.{unit}", number=number) for unit, number in parts if number]
        return " ".join(named) or self("time.seconds", number=0)

    def problem(self, problem: Problem, quote: Callable[[str], str] = str) -> str:
        """`quote` makes a value safe where the sentence will be shown. Field names are ours."""
        values = {
            name: f"{value:,}" if isinstance(value, int) else value if name in ("field", "setting") else quote(value)
            for name, value in problem.values.items()
        }
        return self(f"refusal.{problem.code}", **values)
