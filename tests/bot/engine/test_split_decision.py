"""How a split decision is told, and a knockout's one more reading."""

from dataclasses import replace

from hustings.adapters.library import views
from hustings.bot.engine.setup.requests import DebateRequest
from hustings.bot.engine.setup.seats.panels import with_casting_reading
from hustings.bot.engine.setup.terms import terms_for
from hustings.bot.report.documents.data import in_full
from hustings.bot.report.documents.document import report
from hustings.bot.report.narration.narrators import narrator_for
from hustings.bot.tournament.scores import result_of
from tests.support.clock import until
from tests.support.provider import ballot
from tests.support.stage import OPERATOR, TOPIC


def split(request):
    return ballot(5, 6) if request.labels["con"] < request.labels["pro"] else ballot(9, 5)


async def test_a_split_is_the_headline_and_a_draw_in_every_record(stage, provider):
    provider.judge = split
    state = await stage.finished(rounds=1, pro="haiku", con="openai:rival")
    told, data = narrator_for(state).verdict(state.verdict).body, in_full(state, [])
    assert "### A split decision, which counts as a draw" in told
    assert "- Reading 1 is for Pro (Pro 9.0, Con 5.0)\n- Reading 2 is for Con (Pro 5.0, Con 6.0)" in told
    assert (data["winner"], data["verdict"]["split"], result_of(state)) == ("draw", ["con", "pro"], "draw")
    assert views.verdict(state, state.verdict).split == ("con", "pro")
    assert "the readings named different winners" in provider.requests[-1].task


async def test_one_more_reading_is_of_the_whole_debate_and_settles_a_knockout(stage, provider):
    provider.judge = lambda request: ballot(4, 8) if "round 1 of 1" in request.task else split(request)
    terms = terms_for(DebateRequest(TOPIC, 2), OPERATOR, stage.host.models, stage.host.policy)
    live = await stage.host.create(with_casting_reading(replace(terms, event="cup")))
    await until(lambda: live.state.ended)
    *rounds, casting = provider.asked("ballot")
    assert (len(rounds), all(each.text in casting.text for each in live.state.speeches)) == (4, True)
    await stage.restart()
    stored = await stage.host.find(live.id)
    document = report(stored.state, stored.events, [])
    assert "wins a split decision, on one more reading" in document
    assert "One more reading is for Con (Pro 4.0, Con 8.0)" in document
    assert in_full(stored.state, [])["verdict"]["casting_reading"]["con"]["total"] == 8
