"""Speeches that are written a field at a time, and set out by the host under its own headings."""

from collections.abc import Mapping

from hustings.bot.core.format import Task
from hustings.bot.core.state import Match
from hustings.bot.locales import Words

ANGLES = ("direction", "risk", "execution", "timing")
CHAIR_FORMS: dict[str | None, tuple[str, ...]] = {
    Task.CONCLUDE: ANGLES,
    Task.WRAP_UP: ("consensus", "disagreements", *ANGLES, "follow_up"),
}
SMALL_FORMS = CHAIR_FORMS | {
    Task.WRAP_UP: ("consensus", "disagreements", "minority", *ANGLES, "follow_up"),
    Task.FRAME: ("question",),
    Task.POSITION: ("judgement", "gain", "trade_off"),
    Task.CHALLENGE: ("feasible", "objection", "condition"),
    Task.PATH: ("first_step", "second_step", "third_step"),
    Task.LIMITS: ("stop", "resources"),
    Task.ACTIONS: ("first_action", "second_action", "third_action"),
}


def filled_in(state: Match, task: str | None, values: Mapping[str, str]) -> str:
    words, texts = Words(state.terms.language), list(values.values())
    if task in (Task.PATH, Task.ACTIONS):
        return "\n".join(f"{number}. {text}" for number, text in enumerate(texts, 1))
    if task in (Task.POSITION, Task.CHALLENGE):
        return "\n".join([f"**{texts[0].strip('*')}**", *(f"- {text}" for text in texts[1:])])
    if task not in CHAIR_FORMS:
        return texts[0] if len(texts) == 1 else "\n".join(f"- {text}" for text in texts)

    if "minority" in values:  # a small model gives each view a sentence of its own
        values = {**values, "disagreements": words.sentences(values.get("disagreements", ""), values["minority"])}

    def labelled(*fields: str) -> list[str]:
        return [
            words("layout.labelled", label=words(f"form.{name}"), text=values[name])
            for name in fields
            if name in values
        ]

    angles = "\n".join(f"- {line}" for line in labelled(*ANGLES))
    if task == Task.CONCLUDE:
        return angles
    # One view is no consensus, whatever the chair wrote.
    both_spoke = all(state.last_speech(role) for role in state.format.advisers)
    agreement = labelled("consensus", "disagreements") if both_spoke else []
    recommendation = [f"**{words('form.recommendation')}**\n{angles}"] if angles else []
    return "\n\n".join([*agreement, *recommendation, *labelled("follow_up")])
