"""The vote's card, and a press of its buttons. It shows no count, so no vote costs a message or an edit."""

from dataclasses import replace

from hustings.adapters.chat import actions
from hustings.adapters.chat.actions import Action
from hustings.adapters.chat.inbound.request_context import RequestContext
from hustings.adapters.chat.port import Card
from hustings.adapters.chat.render.cards import Cards
from hustings.bot.core.commands import CastVote
from hustings.bot.core.judging.audience import Stance, Vote
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.report.narration.formats import FormatNarrator
from hustings.bot.report.narration.passages import Passage


def card(cards: Cards, vote: Vote, now: float) -> Card:
    state, words = cards.state, cards.words
    clock = cards.clock(vote.deadline if vote.ticking else None, state.vote_seconds_left(now), now)
    length = "" if state.paused else words("vote_card.length", length=words.duration(state.terms.vote_seconds))
    return replace(
        cards.of(FormatNarrator(state).vote_opened(vote.number)),
        note=words.sentences(length, clock),
        buttons=tuple(cards.button(f"stance.{each}", actions.VOTE, vote.number, each) for each in Stance),
    )


def cut_short(cards: Cards, vote: Vote) -> Card:
    return cards.of(Passage(FormatNarrator(cards.state).vote_heading(vote.number), cards.words("vote_card.cut_short")))


async def cast(context: RequestContext, live: LiveMatch, action: Action) -> None:
    visit = context.visit
    stance = next((each for each in Stance if each == action.choice), None)
    if stance is None or not action.target.isdecimal():
        raise Refusal(Code.NOT_FOUND)
    if any(visit.is_by(seat.identity) for seat in live.inside_view.seats.values()):  # the rules know nothing of aliases
        raise Refusal(Code.DEBATERS_DONT_VOTE)
    await live.submit(CastVote(context.host.clock.now(), int(action.target), visit.member, stance), update=visit.update)
    context.say("vote_card.cast", stance=context.words(f"stance.{stance}"))
