"""What a person means by the text that they type on their turn."""

import re
import unicodedata

from hustings.bot.core.assignments import MAX_ASSIGNMENTS, Assignment
from hustings.bot.core.brevity import is_acknowledgement
from hustings.bot.core.commands import Command, Decide, Propose, Speak
from hustings.bot.core.outcomes import Choice
from hustings.bot.core.plan import StepKind, Task
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Role
from hustings.bot.core.state import Match
from hustings.bot.locales import LANGUAGES, Words

_DUE = re.compile(r"(\d{1,4}(?:\.\d+)?) ?(?:(d|days?|天)|h|hours?|小时)?")
# These could be meant for either button, so they are never taken as a reason for the other.
_BARE_VERDICT = re.compile(
    r"(?:yes|no|approved?|accept(?:ed)?|cancel|lgtm|同意|批准|通过|可以|取消|不行|不)\W*", re.IGNORECASE
)


def command_for(state: Match, turn_id: int, text: str, now: float) -> Command:
    step, role = state.step_of(turn_id), state.turn_roles[turn_id - 1]
    if step.kind is StepKind.PROPOSE:
        return Propose(now, turn_id, tuple(_assignment(line) for line in text.splitlines() if line.strip()))
    if step.kind is not StepKind.DECIDE:
        return Speak(now, turn_id, role, text)
    if step.task is Task.REVIEW or is_acknowledgement(text) or _BARE_VERDICT.fullmatch(text.strip()):
        raise Refusal(Code.USE_THE_BUTTONS)
    # Words name a disagreement, ask for a change, or say why a result goes back.
    return Decide(now, turn_id, role, Choice.YES if step.task is Task.GO_ON else Choice.NO, text)


def _assignment(line: str) -> Assignment:
    """`owner | deliverable | test of done | due`. Only a person is trusted to say that a deed was done."""
    cells = [cell.strip() for cell in re.split("[|｜]", re.sub(r"^\s*(?:[-*]|\d+[.、)])\s*", "", line))]
    names = {Words(language)(f"role.{role}").casefold(): role for language in LANGUAGES for role in Role}
    due = _DUE.fullmatch(unicodedata.normalize("NFKC", cells[-1]).casefold())
    if len(cells) != 4 or cells[0].casefold() not in names or due is None:
        raise Refusal(Code.BAD_PLAN, limit=MAX_ASSIGNMENTS)
    return Assignment(names[cells[0].casefold()], cells[1], cells[2], float(due[1]) * (24 if due[2] else 1))
