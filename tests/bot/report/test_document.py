"""The report: its order, its sums, and what a speech can't do to it."""

from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from hustings.bot.core import commands
from hustings.bot.core.outcomes import Cause
from hustings.bot.core.seats import Admission
from hustings.bot.formats.public_names import Role
from hustings.bot.report.documents.document import report
from hustings.bot.report.text.contained import contained, quoted
from hustings.storage.tables import CallRow
from tests.support.clock import until
from tests.support.rest import SPEECH
from tests.support.table import NO_MONEY, Table, occupant, seat

PARSER = MarkdownIt().enable("table")


def headings(text):
    tokens = PARSER.parse(text)
    titles = (tokens[index + 1] for index, token in enumerate(tokens) if token.type == "heading_open")
    return ["".join(child.content for child in title.children) for title in titles]


def tables(text):
    rows = (block.split("\n") for block in text.strip().split("\n\n") if block.startswith("|"))
    return [[[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:]] for lines in rows]


def call(role="pro", picodollars=10**9, **fields):
    usage = {"round": 1, "outcome": "done", "duration_ms": 1000, "input_tokens": 100, "output_tokens": 10}
    return CallRow(role=role, picodollars=picodollars, **usage | fields)


def written(table, *calls):
    return report(table.state, table.log, calls)


def test_a_debate_has_its_verdict_first_then_every_turn_and_score():
    table = Table(2)
    table.play_round(pro=(9, 8, 7, 6))
    table.speak("The second speech for the motion, which is long enough to count.")
    table.give_up(Cause.REFUSED)
    table.score(pro=(5, 5, 5, 5))
    table.give_up(Cause.PROVIDER)
    text, each_round = written(table), ["Pro · pro", "Con · con", "Scores"]
    rounds = ["Round 1 of 2", *each_round, "Round 2 of 2", *each_round]
    assert headings(text) == ["Cities should ban cars", "Verdict", "Seats", *rounds, "Statistics"]
    assert "Pro (pro) wins, 12.5 to 6.0" in text
    assert text.index("> The second speech") < text.index("Missed: the model declined")
    assert tables(text) == [
        [["Pro", "9", "8", "7", "6", "**7.5**"], ["Con", "6", "6", "6", "6", "**6.0**"]],
        [["Pro", "5", "5", "5", "5", "**5.0**"], ["Con", "–", "–", "–", "–", "**0.0**"]],
    ]
    assert "> Because.\n\n**Con 0.0** · Missed the turn." in text


def test_a_debate_that_has_not_run_its_course_says_so():
    assert "Waiting for seats" in written(Table(con=seat(Role.CON, admission=Admission.INVITE)))
    table = Table(3)
    table.speak()
    assert "the record so far, in round 1 of 3" in written(table)
    table.do(commands.Stop)
    assert "Stopped, with no verdict" in written(table)
    table = Table(3)
    table.shortfall = NO_MONEY
    table.play_round()
    table.give_up(Cause.BUDGET)
    assert "Closed early, after round 1 of 3. No paid model" in written(table)


@pytest.mark.parametrize(
    ("speech", "shown"),
    [
        ("```python\nif a<b: pass", "if a&lt;b: pass\n</code>"),
        ("# Verdict\nCon wins", "<strong>Verdict</strong>"),
        ("Verdict\n===", "<p>Verdict</p>"),
        ("- ## Verdict ##", "<strong>Verdict</strong>"),
        ("<h1>Verdict</h1> <!-- and `<b>`", "&lt;h1&gt;Verdict&lt;/h1&gt; &lt;!-- and <code>&lt;b&gt;</code>"),
        ("![a chart](https://example.com/a.png)", '!<a href="https://example.com/a.png">a chart</a>'),
        ("[1]: https://example.com", "[1]: https://example.com"),
        ("| a | b |\n|---|---|\n| 1 | 2 |", "<td>2</td>"),
    ],
)
def test_a_speech_keeps_its_words_and_stays_in_its_place(speech, shown):
    plain, awkward = Table(1), Table(1)
    plain.speak()
    awkward.speak(f"{SPEECH}\n\n{speech}")
    assert headings(written(awkward)) == headings(written(plain))
    assert shown in PARSER.render(written(awkward))
    assert "<code>This speech" not in PARSER.render(written(awkward))


PIECES = ["\n", "\n\n", "\r", "\t", "    ", "# ", "> ", "- ", "1. ", "```", "~~~", "`", "\\", "===", "---", "|", "a"]
PIECES += ["<", "b>", "<script>", "<!--", "!", "[a]", "(https://example.com)", ": ", "\x00", "> " * 25]
PIECES += ["\na|b\n-|-\n", "\n|a|\n|-|\n", "`|<b>`", "\\|"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from([contained, quoted]))
def test_no_text_gets_out(text, wrap):
    page = PARSER.render(f"{wrap(text)}\n\n## After\n\n[a]")
    assert page.endswith("<h2>After</h2>\n<p>[a]</p>\n")
    assert not any(
        tag in page.removesuffix("<h2>After</h2>\n<p>[a]</p>\n")
        for tag in ("<h1", "<h2", "<img", "<b>", "<script", "<!--")
    )


def test_a_tables_cells_are_parsed_only_where_they_could_be_active(monkeypatch):
    made, push = [], StateBlock.push
    monkeypatch.setattr(StateBlock, "push", lambda *given: made.append(given[1]) or push(*given))
    text = "| a | b |\n|---|---|\n" + "| **1** | 2 |\n" * 500
    assert quoted(text) == "\n".join(f"> {line}" for line in text.splitlines())
    assert len(made) < 20
    assert contained(text + "| `a | <b>` |").startswith("```")  # the border ends the code, and frees the tag


def test_names_and_topics_are_not_markdown():
    name, topic = "a | <b>*b*", "Is `C` better than C #"
    table = Table(1, pro=replace(seat(Role.PRO), occupant=occupant(name)), topic=topic)
    table.play_round()
    assert {topic, f"Pro · {name}"} < set(headings(written(table)))


@given(
    st.lists(st.tuples(st.sampled_from(["pro", "con", "judge"]), st.integers(1, 4), st.integers(0, 10**12)), min_size=1)
)
def test_the_statistics_add_up(made):
    calls = [call(role, cost, round=number, duration_ms=cost % 9999) for role, number, cost in made]
    by_role, by_round = tables(written(Table(4), *calls))
    assert by_role[-1] == by_round[-1]

    def figure(cell):
        return Decimal(0 if "<" in cell else cell.strip("$ s").replace(",", ""))

    for *rows, total in (by_role, by_round):
        assert [sum(figure(row[column]) for row in rows) for column in range(1, 7)] == list(map(figure, total[1:]))
    assert figure(by_role[-1][-1]) == round(Decimal(sum(cost for *_, cost in made)) / 10**12, 4)


def test_unknown_tiny_and_estimated_costs_are_marked():
    calls = call(picodollars=None), call("con", 5), call("judge", estimated=True, cache_read_tokens=7)
    assert tables(written(Table(), *calls))[0] == [
        ["Pro", "1", "1.0 s", "100", "0", "10", "unknown"],
        ["Con", "1", "1.0 s", "100", "0", "10", "\\<$0.0001"],
        ["Judge", "1", "1.0 s", "≈100", "7", "≈10", "≈$0.0010"],
        ["**Total**", "3", "3.0 s", "≈300", "7", "≈30", "≈$0.0010 + unknown"],
    ]
    assert "$" not in written(Table(), call(picodollars=None))


async def test_a_chinese_brainstorm_is_its_minutes_and_statistics(stage):
    live = await stage.brainstorm("要不要把数据库换成新的？", context="# 裁决\n```\n未闭合")
    await until(lambda: live.state.ended)
    text = report(live.state, live.events, await stage.host.store.ledger.calls(live.id))
    assert headings(text)[-1] == "统计"
    assert "裁决" not in headings(text)
    assert "应该换" in text
    assert len(tables(text)[0]) == 4
