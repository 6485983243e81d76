"""What a person means by the text that they type on their turn."""

import re

from hustings.bot.core.assignments import MAX_ASSIGNMENTS, Assignment
from hustings.bot.core.brevity import is_acknowledgement, weight
from hustings.bot.core.commands import Command, Decide, Propose, Speak
from hustings.bot.core.outcomes import Choice
from hustings.bot.core.plan import StepKind, Task
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Role
from hustings.bot.core.state import Match
from hustings.bot.core.text import normalised
from hustings.bot.locales import LANGUAGES, Words

_DUE = re.compile(r"(\d{1,4}(?:\.\d+)?) ?(?:(d|days?|天)|h|hours?|小时)?")
_NEEDS_ACTION = ("action", "行动")
# Words stand for one choice, so a few that plainly mean the other, or either, must not be taken as reasons.
_YES = r"(?:y|yes|yep|ok(?:ay)?|approved?|accept(?:ed)?|agreed?|lgtm|looks? (?:good|fine)|good|fine|go ahead)\b"
_YES += "|好|同意|批准|通过|可以|没问题|行"
_NO = r"(?:n|no|nope|none|nothing|cancel)\b|没|无|不|取消"
_BARE_VERDICT = re.compile(rf"(?:{_YES}|{_NO})[行有了用]?\W*", re.IGNORECASE)
_RESERVATION = re.compile(r"\b(?:but|except|if)\b|但|不过|只是", re.IGNORECASE)
_FEW_WORDS = 12  # by weight


def command_for(state: Match, turn_id: int, text: str, now: float) -> Command:
    step, role = state.step_of(turn_id), state.turn_roles[turn_id - 1]
    if step.kind is StepKind.PROPOSE:
        return Propose(now, turn_id, tuple(_assignment(line) for line in text.splitlines() if line.strip()))
    if step.kind is not StepKind.DECIDE:
        return Speak(now, turn_id, role, text)
    if step.task is Task.REVIEW or _means_a_button(text.strip(), step.task):
        raise Refusal(Code.USE_THE_BUTTONS)
    # Words name a disagreement, ask for a change, or say why a result goes back.
    return Decide(now, turn_id, role, Choice.YES if step.task is Task.GO_ON else Choice.NO, text)


def _means_a_button(text: str, task: Task | None) -> bool:
    contrary = re.match(_NO if task is Task.GO_ON else _YES, text, re.IGNORECASE)
    if contrary and weight(text) <= _FEW_WORDS and not _RESERVATION.search(text):
        return True
    return is_acknowledgement(text) or bool(_BARE_VERDICT.fullmatch(text))


def _assignment(line: str) -> Assignment:
    """`owner | deliverable | test of done | due`, and then `| action` if it needs something done in the world."""
    cells = [cell.strip() for cell in re.split("[|｜]", re.sub(r"^\s*(?:[-*]|\d+[.、)])\s*", "", line))]
    needs_action = len(cells) > 1 and cells[-1].casefold() in _NEEDS_ACTION
    cells = cells[:-1] if needs_action else cells
    names = {Words(language)(f"role.{role}").casefold(): role for language in LANGUAGES for role in Role}
    due = _DUE.fullmatch(normalised(cells[-1]).casefold())
    if len(cells) != 4 or cells[0].casefold() not in names or due is None:
        raise Refusal(Code.BAD_PLAN, limit=MAX_ASSIGNMENTS)
    return Assignment(
        names[cells[0].casefold()], cells[1], cells[2], float(due[1]) * (24 if due[2] else 1), needs_action
    )
