"""The button under `/status` that withdraws a match's watch link."""

from contextlib import suppress

from hustings.adapters.chat import actions
from hustings.adapters.chat.actions import Action
from hustings.adapters.chat.inbound.request_context import RequestContext
from hustings.adapters.chat.outbound.publishers import Publishers
from hustings.adapters.chat.port import Answer, Button, Outcome, Question
from hustings.adapters.chat.render.cards import reference
from hustings.bot.core.refusals import Refusal
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.engine.viewing.access import link_for_the_chat


def with_button(context: RequestContext, live: LiveMatch, status: str) -> Answer:
    """For whoever may press it, where there is a link."""
    with suppress(Refusal):
        if link_for_the_chat(context.host, context.in_charge_of(live).inside_view.terms):
            return Question(
                status, Button(context.words("withdrawing.button"), str(Action(actions.WITHDRAW, live.id, "")))
            )
    return status


async def withdraw(context: RequestContext, live: LiveMatch, publishers: Publishers) -> None:
    await context.host.watch_tokens.withdraw(context.in_charge_of(live).id)
    await publishers.show_opening_again(live)
    context.answers.append(Outcome(context.words("withdrawing.done", reference=reference(live.inside_view))))
