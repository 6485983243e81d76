"""Converts the payloads of version 1 as they are read, one event to one event. Nothing else knows their shape.

They come from before formats were files, when every debate had the seats pro, con and judge, and four criteria.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from hustings.bot.core.format import Format
from hustings.bot.formats.expansion import debate_format, meeting_format
from hustings.bot.formats.files import builtin, meeting

Json = dict[str, Any]
_SIDES = ("pro", "con")
_CRITERIA = ("logic", "evidence", "persuasion", "rebuttal")


def _created(event: Json) -> Json:
    terms = event["terms"]
    name = "brainstorm" if terms.get("kind") == "brainstorm" else terms.get("format", "standard")
    plan = [step | _step_fields(name, step) for step in terms["plan"]]
    return event | {"terms": terms | {"format": _format(name), "plan": plan}}


@cache
def _format(name: str) -> Format:
    return meeting_format(meeting()) if name == "brainstorm" else debate_format(name, builtin()[name].content)


def _step_fields(format_name: str, step: Json) -> Json:
    """What the rules of the time worked out from the format's name, or from the step's task."""
    conditions = dict.fromkeys(("position", "challenge"), "chair_went_on") if step["round"] > 1 else {}
    conditions |= {"conclude": "advice_this_round", "go_on": "after_a_speech"}
    conditions |= dict.fromkeys(("actions", "wrap_up"), "any_advice")
    task = step.get("task", "")
    return {
        "secret": len(step["roles"]) > 1,
        "answers": (format_name, task) != ("oxford", "open"),
        "when": conditions.get(task),
    }


def _scored(event: Json) -> Json:
    card = event["scorecard"]
    ballots = [each | {"judge": "judge", "marks": list(map(_marks, each["marks"]))} for each in card["ballots"]]
    added = {"lineup": {side: [side] for side in _SIDES}, "weights": dict.fromkeys(_CRITERIA, 1), "ballots": ballots}
    return event | {"scorecard": card | added}


def _marks(marks: Json) -> Json:
    return marks | {"scores": {name: marks[name] for name in _CRITERIA}}


def _ended(event: Json) -> Json:
    if summary := event["verdict"].get("summary"):
        summary["strengths"] = {side: summary[f"{side}_strengths"] for side in _SIDES}
    return event


FROM_VERSION_1: dict[str, Callable[[Json], Json]] = {
    "match_created": _created,
    "round_scored": _scored,
    "scorecard_sealed": _scored,
    "match_ended": _ended,
}
