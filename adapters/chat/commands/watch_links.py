"""The button under `/status` that withdraws a match's watch link."""

from contextlib import suppress

from hustings.adapters.chat import actions
from hustings.adapters.chat.actions import Action
from hustings.adapters.chat.inbound.request_context import Errand
from hustings.adapters.chat.outbound.publishers import Courier
from hustings.adapters.chat.port import Answer, Button, Outcome, Question
from hustings.adapters.chat.render.cards import reference
from hustings.bot.core.refusals import Refusal
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.engine.viewing.access import link_for_the_chat


def with_button(errand: Errand, live: LiveMatch, status: str) -> Answer:
    """For whoever may press it, where there is a link."""
    with suppress(Refusal):
        if link_for_the_chat(errand.host, errand.in_charge_of(live).state.terms):
            return Question(
                status, Button(errand.words("withdrawing.button"), str(Action(actions.WITHDRAW, live.id, "")))
            )
    return status


async def withdraw(errand: Errand, live: LiveMatch, courier: Courier) -> None:
    await errand.host.watch_tokens.withdraw(errand.in_charge_of(live).id)
    await courier.show_opening_again(live)
    errand.answers.append(Outcome(errand.words("withdrawing.done", reference=reference(live.state))))
