"""The buttons under a draft or a fact."""

from hustings.adapters.chat import actions
from hustings.adapters.chat.actions import Action
from hustings.adapters.chat.inbound import buttons
from hustings.adapters.chat.inbound.request_context import RequestContext
from hustings.adapters.chat.speaking.drafting import Drafting
from hustings.bot.core.commands import AddFact, ChangeFact, Decide
from hustings.bot.core.input.text import clean
from hustings.bot.core.outcomes import Choice
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.state import Turn
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.formats.public_names import Role

VERBS = (actions.HAND_IN, actions.TAKE_BACK, actions.MAKE_FACT, actions.CHOOSE, actions.DROP_FACT)
_FROM_A_FORM = "form {} {}"


async def press(context: RequestContext, live: LiveMatch, action: Action, drafting: Drafting | None) -> None:
    visit, now = context.visit, context.host.clock.now()
    if action.verb == actions.DROP_FACT:
        await _drop_fact(context, live, action)
        return
    turn = buttons.turn_of(live.inside_view, visit, action)
    if action.verb == actions.CHOOSE:
        await _choose(context, live, turn, action.choice, drafting.of(turn.id).text if drafting else "")
        return
    if drafting is None:
        raise Refusal(Code.CHAT_BUSY)
    draft = drafting.standing(turn, action.choice)
    if action.verb == actions.HAND_IN:
        await drafting.hand_in(turn, visit.update)
        context.say("draft.handed_in")
    elif action.verb == actions.TAKE_BACK:
        await drafting.end(turn, "taken_back")
        context.say("draft.taken_back")
    else:
        await live.submit(AddFact(now, draft.text, visit.member, next(iter(draft.messages))))
        await drafting.end(turn, "made_a_fact")
        context.say("draft.made_a_fact")


async def offer_as_reason(context: RequestContext, turn: Turn, text: str, drafting: Drafting | None) -> None:
    if not clean(text):
        raise Refusal(Code.EMPTY, field="text")
    if drafting is None:
        raise Refusal(Code.CHAT_BUSY)
    draft = drafting.of(turn.id)
    await drafting.take(turn, _FROM_A_FORM.format(turn.id, draft.number), clean(text), on_the_card=True)
    context.say("draft.now_choose")


async def _choose(context: RequestContext, live: LiveMatch, turn: Turn, written: str, reason: str) -> None:
    if written not in tuple(Choice):
        raise Refusal(Code.NOT_FOUND)
    decision = Decide(context.host.clock.now(), turn.id, turn.role, Choice(written), reason)
    await live.submit(decision, update=context.visit.update)
    context.say("answer.noted")


async def _drop_fact(context: RequestContext, live: LiveMatch, action: Action) -> None:
    state, visit = live.inside_view, context.visit
    fact = {str(number): fact for number, fact in enumerate(state.all_facts, 1)}.get(action.target)
    if fact is None:
        raise Refusal(Code.NOT_FOUND)
    if not (visit.is_admin or visit.is_by(state.seats[Role.SPONSOR].identity) or (fact.by and visit.is_by(fact.by.id))):
        raise Refusal(Code.NOT_YOUR_FACT)
    await live.submit(ChangeFact(context.host.clock.now(), int(action.target)), update=visit.update)
    context.say("facts.taken_back")
