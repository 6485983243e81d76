"""A finished debate in each format: its report, JSON, chart, page and rematch."""

import json
import re

import pytest

from hustings.adapters.web.parts import Parts
from hustings.bot.core.decide import create
from hustings.bot.core.judging.two_legs import opposite_seats
from hustings.bot.core.outcomes import Reason, Verdict
from hustings.bot.engine.setup.rematch import rematch
from hustings.bot.engine.setup.requests import DebateRequest
from hustings.bot.engine.setup.terms import terms_for
from hustings.bot.formats.files import builtin
from hustings.bot.locales import Words
from hustings.bot.report.documents.bars import groups
from hustings.bot.report.documents.data import in_full
from hustings.bot.report.documents.document import report
from hustings.bot.report.documents.listing import listing
from hustings.storage.appends import summarise
from hustings.storage.records.summaries import Listed
from tests.support.stage import OPERATOR, TOPIC
from tests.support.teams import BP, between_teams, to_the_verdict

TIMED = [name for name, file in builtin().items() if file.content.is_timed]


def played(name):
    file = builtin()[name].content
    names = " ".join(f"p{number}" for number, _ in enumerate(file.all_seats))
    return to_the_verdict(between_teams(name, names), *(6, 5, 8, 7)[: len(file.teams)])


@pytest.mark.parametrize("name", TIMED)
def test_every_speech_and_score_is_in_the_report_the_json_and_the_page(name):
    table = played(name)
    state, form = table.state, table.state.format
    text, data = report(state, table.log, []), json.loads(json.dumps(in_full(state, [])))
    exchanges = {each["exchange"] for each in data["speeches"] if "exchange" in each}
    alone = [each for each in data["speeches"] if "exchange" not in each]
    record = text.partition("## The debate")[2].partition("### Scores")[0]
    assert (record.count("\n> "), record.count("\n### ")) == (len(state.speeches), len(alone) + len(exchanges))
    bars = [float(bar.score) for group in groups(state, Words()) for bar in group.parts]
    page = Parts(state).around_the_record(0, scores_kept_back=False)["standing"]
    assert [float(width) for width in re.findall(r'<rect width="([\d.]+)"', page)] == bars
    assert set(bars) == {data["scores"][0][team]["total"] for team in form.teams}


def test_one_of_four_teams_is_named_as_the_winner_and_each_speaker_has_a_score():
    table = played(BP)
    data = in_full(table.state, [])
    assert (data["winner"], data["teams"]["cg"]["side"], data["scores"][0]["speakers"]["gw"]["total"]) == (
        "cg",
        "pro",
        8,
    )
    assert "cg won" in listing([Listed(summarise(table.state), 0, 0)], None)
    assert re.search(r"\| Government Whip .* 8\.0 \|", report(table.state, table.log, None))


async def test_a_rematch_of_four_teams_keeps_the_pace_and_puts_each_team_opposite(stage):
    def asked(request, asker):
        return create(terms_for(request, asker, stage.host.models, stage.host.policy), 0)[1]

    sides = {"pro": "opus,opus,haiku,haiku", "con": "sonnet,sonnet,opus,haiku"}
    first = asked(DebateRequest(TOPIC, format=BP, pace="full", **sides), OPERATOR)
    first = first._replace(verdict=Verdict(Reason.STOPPED))
    second = asked(*rematch(first, OPERATOR))
    assert second.terms.plan == first.terms.plan
    for role, opposite in opposite_seats(first.format).items():
        assert second.seats[opposite].identity == first.seats[role].identity
