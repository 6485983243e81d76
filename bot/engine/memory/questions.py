"""Has the chair or the judge of an ended match answer a member's question, at that member's cost."""

import asyncio
import logging
import uuid
from contextlib import suppress
from functools import partial

from hustings.bot.core.format import Job
from hustings.bot.core.input.text import clean, mark_unfinished
from hustings.bot.core.material.entries import Withheld
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Seat, SeatKind
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Kind
from hustings.bot.core.visibility import Viewer
from hustings.bot.engine.calls.metered_caller import most_columns, note_cost
from hustings.bot.engine.material.showing import with_material
from hustings.bot.engine.memory import question_prompts
from hustings.bot.engine.money.caps import Payer
from hustings.bot.engine.money.estimates import most_for_call
from hustings.bot.engine.money.measurements import Measurements
from hustings.bot.engine.money.payments import Payment
from hustings.bot.engine.ports import Answer, Finish, MaterialRefused, Model, Prompt, PromptTooLong, ProviderError
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.engine.runtime.outages import despite_outage
from hustings.bot.engine.setup.seats.seating import listed_seats
from hustings.bot.engine.turns.debate_prompts import within_share
from hustings.bot.locales import Words
from hustings.bot.report.text.markdown import literal
from hustings.storage.tables import FAILED, CallRow, QuestionRow

log = logging.getLogger(__name__)

QUESTIONS_A_MATCH = 30
QUESTIONS_A_MEMBER = 10  # of one match
ANSWER_SECONDS = 180


def seat_asked(state: Match) -> Seat:
    """Of a panel, the first model. Raises Refusal if the match has nobody or nothing to ask about."""
    if not state.ended:
        raise Refusal(Code.QUESTION_TOO_SOON)
    seats = [
        state.seats[role]
        for role in (state.judges if state.terms.kind is Kind.DEBATE else state.format.with_job(Job.CHAIR))
    ]
    if not (seats and state.speeches):
        raise Refusal(Code.NOBODY_TO_ASK)
    return next((seat for seat in seats if seat.kind is SeatKind.MODEL), seats[0])


async def take_question(host: Host, live: LiveMatch, question: QuestionRow, update: str | None) -> bool:
    """Store it, to be answered. False if it has come before. Raises Refusal if it can't be paid for, or is too many."""
    asking = _Asking(host, live, question)
    if all(each.source != question.source for each in await host.store.questions.of(live.id)):
        most = most_for_call(asking.model, await asking.prompt())
        if not host.budget.can_pay_aside(asking.payer, most):
            raise Refusal(Code.QUESTION_UNFUNDED)

    def check(others: list[QuestionRow]) -> None:
        if len(others) >= QUESTIONS_A_MATCH or sum(e.member == question.member for e in others) >= QUESTIONS_A_MEMBER:
            raise Refusal(Code.TOO_MANY_QUESTIONS, each=QUESTIONS_A_MEMBER, limit=QUESTIONS_A_MATCH)

    return await host.store.questions.add(question, update, check)


async def answer_question(host: Host, live: LiveMatch, question: QuestionRow) -> None:
    """Stores its answer, or why there is none. One that a restart cut off is not paid for again."""
    save = partial(despite_outage, host.clock, partial(host.store.questions.save, question))
    was_begun, question.answer = question.answer is not None, ""
    if not await save():
        return
    try:
        question.answer = "" if was_begun else await _Asking(host, live, question).answer()
        if not question.answer:
            raise Refusal(Code.QUESTION_UNANSWERED)
    except Refusal as refusal:
        question.answer = Words(live.inside_view.terms.language).problem(refusal.problem, literal)
        question.failed = True
    await save()


class _Asking:
    def __init__(self, host: Host, live: LiveMatch, question: QuestionRow) -> None:
        self._host = host
        self._live = live
        self._state = state = live.inside_view
        self._question = question
        self._seat = seat_asked(state)
        self.payer = Payer(state.id, state.terms.origin.community if state.terms.origin else None, question.member)
        self.model = self._own_model() or self._stand_in()
        self._withheld = {what for model, what in state.withheld if model == self.model.name}
        self._withheld |= {Withheld.MOST} if self.model.small else set() if self.model.sees else {Withheld.PICTURES}

    async def prompt(self) -> Prompt:
        others = await self._host.store.questions.of(self._state.id)
        prompt = question_prompts.prompt(self._state, self._question, others, small=self.model.small)
        excerpts = await self._host.store.log.excerpts(self._state.id)
        return with_material(prompt, self._live.seen_by(Viewer(role=self._seat.role)), excerpts, self._withheld)

    async def answer(self) -> str:
        try:
            async with self.model.slot(), asyncio.timeout(ANSWER_SECONDS):
                answer = await self._despite_its_length(await self.prompt())
        except (ProviderError, TimeoutError) as error:
            log.info("%s gave no answer to a question about %s: %r", self.model.name, self._state.id, error)
            return ""
        text = {Finish.DONE: answer.text, Finish.CUT_OFF: mark_unfinished(answer.text)}.get(answer.finish, "")
        if self._state.terms.kind is Kind.DEBATE:
            return question_prompts.with_true_quotes(self._state, self._question.member, clean(text))
        return clean(text)

    def _own_model(self) -> Model | None:
        with suppress(Refusal):  # the operator has withdrawn it since
            return self._host.models.get_allowed(self._seat.identity) if self._seat.kind is SeatKind.MODEL else None
        return None

    def _stand_in(self) -> Model:
        models, role = self._host.models, Job.JUDGE if self._state.terms.kind is Kind.DEBATE else Job.CHAIR
        chosen = listed_seats(self._host.communities.get(self.payer.community or "").seats.get(role))
        self._question.model = next(filter(models.is_model, chosen), None) or models.default_seat()
        return models.get_allowed(self._question.model)

    async def _despite_its_length(self, prompt: Prompt) -> Answer:
        while True:
            try:
                return await self._call(prompt)
            except (PromptTooLong, MaterialRefused) as error:
                if isinstance(error, PromptTooLong) and prompt.spare:
                    prompt = within_share(prompt, error.share_that_fits)
                    continue
                less = error.what if isinstance(error, MaterialRefused) else Withheld.MOST
                if less in self._withheld or not prompt.material:
                    raise
                self._withheld.add(less)
                prompt = await self.prompt()

    async def _call(self, prompt: Prompt) -> Answer:
        host, model, chunks = self._host, self.model, list[str]()
        payment = Payment(model, prompt, Measurements(), most_for_call(model, prompt))
        call = CallRow(
            id=uuid.uuid4().hex,
            match_id=self.payer.match_id,
            community=self.payer.community,
            member=self.payer.member,
            role=self._seat.role,
            round=self._state.round,
            model=model.name,
            started_at=host.clock.now(),
            **most_columns(payment.most),
        )
        with host.budget.paying_aside(self.payer, payment.most, lambda: payment.taken, Code.QUESTION_UNFUNDED):
            await host.store.ledger.begin(call)
            call.outcome = FAILED
            try:
                finish = await model.stream(prompt, payment.usage, chunks.append)
                answer = payment.answer = host.calls.known.of(model).read(model, prompt, "", "".join(chunks), finish)
                call.outcome = finish.value
            except asyncio.CancelledError:
                payment.usage.estimated = True  # the request has gone, so it counts at its worst
                raise
            finally:
                call.duration_ms = round((host.clock.now() - call.started_at) * 1000)
                note_cost(call, payment)
                with suppress(Refusal):  # its row stays unfinished, and so counts in full
                    await host.store.ledger.finish(call)
        return answer
