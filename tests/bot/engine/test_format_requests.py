"""Asking for a format, for votes and for a rematch, and what a debating model is told of them."""

import asyncio
from dataclasses import replace

import pytest

from hustings.bot.core.commands import Stop, TakeSeat
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Admission, Member, SeatKind
from hustings.bot.core.terms import Origin
from hustings.bot.engine.players.credentials import member_as_occupant
from hustings.bot.engine.setup.create_match import book
from hustings.bot.engine.setup.rematch import rematch
from hustings.bot.engine.setup.requests import DebateRequest
from hustings.bot.engine.setup.seats.seating import Asker
from hustings.bot.engine.setup.terms import terms_for
from hustings.bot.formats.public_names import Role
from hustings.bot.report.narration.narrators import narrator_for
from tests.support.clock import until
from tests.support.provider import Say
from tests.support.rest import SPEECH
from tests.support.stage import OPERATOR, TOPIC
from tests.support.table import refused

ADA, BEN, HELPER = Member("chat:1", "Ada"), Member("chat:2", "Ben"), Member("chat:3", "Helper", is_bot=True)
IN_CHAT = Asker(Origin("chat", "chat:club", "1", ADA), mentioned={"@ben": BEN, "@helper": HELPER})


def asked_for(stage, asker, **options):
    return terms_for(DebateRequest(TOPIC, **options), asker, stage.host.models, stage.host.policy)


@pytest.mark.parametrize(
    ("asker", "options", "expected"),
    [
        (IN_CHAT, {"format": " Oxford "}, ("oxford", 120)),
        (IN_CHAT, {"format": "oxford", "vote": "off"}, ("oxford", 0)),
        (IN_CHAT, {"format": "盲辩", "vote": "ＯＮ"}, ("blind", 120)),
        (IN_CHAT, {"format": ""}, ("standard", 0)),
        (OPERATOR, {"format": "oxford"}, ("oxford", 0)),
    ],
)
async def test_formats_and_votes_as_typed(stage, asker, options, expected):
    terms = asked_for(stage, asker, **options)
    assert (terms.format.name, terms.vote_seconds) == expected


@pytest.mark.parametrize(
    ("asker", "options", "code"),
    [
        (IN_CHAT, {"format": "lincoln"}, Code.NOT_ONE_OF),
        (IN_CHAT, {"vote": "perhaps"}, Code.NOT_ONE_OF),
        (IN_CHAT, {"format": "oxford", "rounds": 2}, Code.TOO_FEW_ROUNDS),
        (IN_CHAT, {"format": "blind", "con": "@helper"}, Code.CHAT_BOT_IN_BLIND),
        (OPERATOR, {"vote": True}, Code.VOTE_NEEDS_CHAT),
    ],
)
async def test_what_is_refused(stage, asker, options, code):
    assert refused(asked_for, stage, asker, **options) is code


async def test_a_model_that_is_asked_again_is_not_shown_the_sealed_speech(stage, provider):
    slow = asyncio.Event()
    provider.will("pro", f"Aardvarks. {SPEECH}")
    provider.will("con", Say(slow, "Too short."))
    live = await stage.debate(format="blind", rounds=2)
    await until(lambda: live.state.handed_in)
    slow.set()
    await until(lambda: live.state.ended)
    first, again, second_round = provider.asked("con")
    assert ["Aardvarks" in each.text for each in (first, again, second_round)] == [False, False, True]
    assert "both sides write at the same time" in first.system
    assert "Open your case" in first.task


async def test_oxford_prompts_follow_its_three_rounds(stage, provider):
    await stage.finished(format="oxford")
    opening, rebuttal, closing = (request.task for request in provider.asked("con"))
    assert ("Open your case" in opening, "your rebuttal" in rebuttal, "closing speech" in closing) == (True,) * 3


async def test_a_rematch_of_models_exchanges_the_sides_and_adds_the_legs(stage):
    first = await stage.finished(pro="opus", con="haiku", rounds=1, format="blind", seconds=45, language="zh")
    live = (await book(stage.host, *rematch(first, OPERATOR))).live
    await until(lambda: live.state.ended)
    terms, pro = live.state.terms, live.state.seats[Role.PRO]
    assert (pro.name, pro.turn_seconds) == (first.seats[Role.CON].name, 45)
    assert (terms.plan, terms.language, terms.first_leg.id) == (first.terms.plan, "zh", first.id)
    assert "两场合计" in narrator_for(live.state).verdict(live.state.verdict).body


async def test_in_a_rematch_another_member_accepts_anew(stage, clock):
    first = (await book(stage.host, DebateRequest(TOPIC, pro="me", con="@ben", vote="on"), IN_CHAT)).live
    assert refused(rematch, first.state, IN_CHAT) is Code.NOTHING_TO_REMATCH
    await first.submit(TakeSeat(clock.now(), Role.CON, member_as_occupant(BEN)))
    assert refused(rematch, first.state, IN_CHAT) is Code.REMATCH_TOO_SOON
    await first.submit(Stop(clock.now()))
    as_ben = Asker(replace(IN_CHAT.origin, starter=BEN))
    state = (await book(stage.host, *rematch(first.state, as_ben))).live.state
    pro, con = state.seats[Role.PRO], state.seats[Role.CON]
    assert (pro.identity, con.kind, con.admission, con.reserved_for) == (BEN.id, SeatKind.PERSON, Admission.NAMED, ADA)
    assert state.terms.vote_seconds == 120


async def test_a_rematch_can_name_no_model_that_its_asker_could_not(stage):
    first = await stage.finished(pro="openai:private-model", rounds=1)
    with pytest.raises(Refusal) as caught:
        await book(stage.host, *rematch(first, IN_CHAT))
    assert caught.value.code is Code.MODEL_NOT_ALLOWED
