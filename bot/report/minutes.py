"""The minutes of a brainstorm as a Markdown file: what was concluded first, then how."""

from collections.abc import Sequence

from hustings.bot.core.assignments import Progress
from hustings.bot.core.events import Event, MatchEnded, SpeechGiven, TurnOpened
from hustings.bot.core.outcomes import Reason
from hustings.bot.core.plan import Task
from hustings.bot.core.state import Match
from hustings.bot.report import deliveries
from hustings.bot.report.brainstorm import BrainstormNarrator
from hustings.bot.report.markdown import literal
from hustings.bot.report.passages import paragraphs

_AT_THE_TOP = (Task.ACTIONS, Task.WRAP_UP)


def minutes(state: Match, log: Sequence[Event]) -> str:
    narrator = BrainstormNarrator(state)
    words = narrator.words
    opening = narrator.opening()
    sections = [
        f"# {literal(state.terms.topic)}",
        f"{opening.heading}\n\n{opening.body.removeprefix(narrator.motion()).strip()}",
        f"**{narrator.result(state.verdict)}**"
        if state.verdict and state.verdict.reason is not Reason.COMPLETED
        else "",
        conclusions(narrator),
        *_delivered(narrator),
        f"## {words('minutes.background')}\n\n{state.terms.context}" if state.terms.context else "",
        f"## {words('minutes.record')}",
        *(_entry(narrator, event) for event in log),
    ]
    return paragraphs(*sections) + "\n"


def conclusions(narrator: BrainstormNarrator) -> str:
    actions = narrator.state.speech_for(Task.ACTIONS)
    listed = f"## {narrator.words('title.actions')}\n\n{actions.text}" if actions else None
    return paragraphs(f"## {narrator.words('title.wrap_up')}", narrator.wrap_up(), listed)


def _delivered(narrator: BrainstormNarrator) -> list[str]:
    if not deliveries.was_approved(narrator.state):
        return []
    accepted = (each for each in narrator.state.assignments if each.progress is Progress.ACCEPTED)
    results = (f"### {literal(each.deliverable)}\n\n{each.result}" for each in accepted)
    return [f"## {narrator.words('title.deliver')}", deliveries.outcome(narrator), *results]


def _entry(narrator: BrainstormNarrator, event: Event) -> str:
    passage = None if isinstance(event, MatchEnded) else narrator.tell(event)
    if passage is None:
        return ""
    if isinstance(event, TurnOpened):
        return f"### {passage.heading}"
    if not isinstance(event, SpeechGiven):
        return f"**{literal(passage.heading)}**\n\n{passage.body}"
    shown_above = any(
        each.result == event.speech.text and each.progress is Progress.ACCEPTED for each in narrator.state.assignments
    )
    if shown_above or narrator.state.step_of(event.speech.turn).task in _AT_THE_TOP:
        return ""
    return f"**{literal(passage.heading)}**\n\n{event.speech.text}"
