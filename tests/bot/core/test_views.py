"""What the rest of the program asks of a match."""

from decimal import Decimal

from hustings.bot.core import commands
from hustings.bot.core.events import PlanProposed, turn_ended_by
from hustings.bot.core.input.limits import amount_in_dollars
from hustings.bot.core.input.text import first_sentence
from hustings.bot.core.judging.audience import Stance
from hustings.bot.core.judging.scoring import criterion_score
from hustings.bot.core.meeting.brevity import opens_with_acknowledgement
from hustings.bot.core.seats import Member
from hustings.bot.core.terms import Origin, short_id
from hustings.bot.formats.public_names import Role
from tests.support.rest import SPEECH
from tests.support.table import Table

ANN = Member("chat:1", "Ann")


def test_an_answer_ends_its_turn_and_an_opening_ends_none():
    assert list(map(turn_ended_by, [*Table().speak(), PlanProposed(0, 7, ())])) == [1, None, 7]


def test_con_answers_pros_speech_and_each_dimension_has_its_score():
    table = Table()
    table.play_round(pro=(8, 7, 6, 5))
    assert table.state.speech_to_answer(Role.CON).role == Role.PRO
    assert criterion_score(table.state.scorecards[0], Role.PRO, "evidence") == 7


def test_a_sealed_speech_is_its_authors_alone():
    table = Table(format="blind")
    table.do(commands.Speak, table.state.turn_of(Role.CON).id, Role.CON, SPEECH)
    assert [len(table.state.own_speeches(side)) for side in (Role.PRO, Role.CON)] == [0, 1]


def test_a_changed_vote_adds_nothing_to_the_turnout():
    table = Table(vote_seconds=60)
    for stance in Stance:
        table.do(commands.CastVote, 1, ANN, stance)
    assert table.state.turnout(1) == 1


def test_a_thread_goes_by_its_own_id_its_channels_and_its_communitys():
    assert Origin("chat", "chat:1", "3", ANN, "2").names == {"1", "2", "3", "chat:1", "chat:2", "chat:3"}


def test_a_brainstorms_roles_take_a_debates_colours():
    assert [role.colour for role in (Role.STRATEGIST, Role.EXECUTOR, Role.CHAIR)] == [Role.PRO, Role.CON, Role.JUDGE]


def test_small_readings_of_text():
    assert [amount_in_dollars(written) for written in ("$1,000.50", "1,50")] == [Decimal("1000.50"), None]
    assert [first_sentence(text, 4) for text in ("No. It fails. Twice. ", "No end")] == ["No. It fails.", "No end"]
    assert [opens_with_acknowledgement(text) for text in ("OK, one moment", "It fails.")] == [True, False]


def test_the_short_id_is_the_end_of_the_id():
    assert short_id("debate-3f2a91c0-6d1e-4b7a-9c55-01ab866cabea") == "866cabea"
