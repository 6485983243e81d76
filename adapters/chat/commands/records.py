"""`/report` and `/forget`: a match's record, posted in the chat or erased."""

import asyncio
import secrets
from dataclasses import replace

from hustings.adapters.chat import actions
from hustings.adapters.chat.actions import Action
from hustings.adapters.chat.commands import stopping
from hustings.adapters.chat.inbound.request_context import Errand
from hustings.adapters.chat.outbound.other_messages import Asides
from hustings.adapters.chat.outbound.publishers import Courier
from hustings.adapters.chat.port import (
    Button,
    Card,
    ChatPort,
    ChatUnavailable,
    File,
    Image,
    MessageRefused,
    Outcome,
    PlaceGone,
    Question,
)
from hustings.adapters.chat.render.cards import Cards, reference
from hustings.bot.core.input.text import shorten
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.state import Match
from hustings.bot.engine.viewing.reports import chart_of, report_of
from hustings.bot.report.narration.passages import Passage, paragraphs
from hustings.bot.report.text.markdown import literal

_TOPIC_CHARACTERS = 60


class Records:
    def __init__(self, port: ChatPort, courier: Courier) -> None:
        self._port = port
        self._courier = courier
        self._wording = "forget_messages_too" if port.erases_messages else "forget"
        self._reporting: set[str] = set()  # one at a time in a chat, so that a run of them can't starve its matches

    async def report(self, errand: Errand) -> None:
        live, chat = await errand.match_here(), errand.visit.chat
        if chat in self._reporting:
            errand.say("report_command.on_its_way")
            return
        self._reporting.add(chat)
        try:
            state = live.state
            text, png = await asyncio.gather(report_of(errand.host, live), chart_of(errand.host, live))
            await self._post(Asides(errand.host.store, self._port), state.id, chat, self._card(state, text, png))
        finally:
            self._reporting.discard(chat)
        if errand.visit.answered_privately:
            errand.say("report_command.posted")

    async def ask_to_forget(self, errand: Errand) -> None:
        """The button names the match, so neither a second press nor a newer match can erase the wrong one."""
        state, words = errand.in_charge_of(await errand.match_here()).state, errand.words
        text = paragraphs(
            words("forget.question", **_named(state)),
            words.sentences("" if state.ended else words("forget.stops_it"), words(f"{self._wording}.what_goes")),
        )
        text = paragraphs(text, stopping.warning_before_erasing(errand, state))
        errand.answers.append(Question(text, Button(words("forget.button"), str(Action(actions.FORGET, state.id, "")))))

    async def forget(self, errand: Errand, match_id: str) -> None:
        live = errand.in_charge_of(await errand.match_named(match_id, Code.ALREADY_ERASED))
        await stopping.resign_before_erasing(errand, live)
        await self._courier.forget(live, errand.visit.update)
        done = f"{self._wording}.done" if errand.visit.answered_privately else "erasing.done_in_public"
        errand.answers.append(Outcome(errand.words(done, **_named(live.state))))

    def _card(self, state: Match, text: str, png: bytes) -> Card:
        cards, name = Cards(state, self._port, in_own_thread=True), reference(state).removeprefix("#")
        narrator = cards.narrator
        standing = narrator.result(state.verdict) if state.verdict else cards.words("report_command.so_far")
        return replace(
            cards.of(Passage(cards.words("report_command.heading"), paragraphs(narrator.motion(), standing))),
            footer=reference(state),
            match_id=state.id,
            file=File(f"report-{name}.md", text),
            image=Image(f"scores-{name}.png", png) if png else None,
        )

    async def _post(self, asides: Asides, match_id: str, chat: str, card: Card) -> None:
        failure = None
        for part in self._port.layout(card):  # a chat may take files but not pictures, or the reverse
            try:
                await asides.keep([match_id], chat, await self._port.send(chat, part, secrets.token_hex(), None))
            except (MessageRefused, PlaceGone):
                failure = Code.ATTACHMENT_REFUSED
            except ChatUnavailable:
                raise Refusal(Code.CHAT_BUSY) from None
        if failure:
            raise Refusal(failure)


def _named(state: Match) -> dict[str, str]:
    return {"topic": literal(shorten(state.terms.title, _TOPIC_CHARACTERS)), "reference": reference(state)}
