"""Commands as people type them on phones."""

import pytest

from hustings.adapters.chat.inbound.parser import STRAY, TypedCommand, read_command, read_options, read_settings

NAMES = ("rounds", "pro", "con", "language", "mode", "deliver", "context")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("/debate猫比狗好", TypedCommand("debate", None, "猫比狗好")),
        ("/Debate@our_bot\nCats\nand dogs ", TypedCommand("debate", "our_bot", "Cats\nand dogs")),
        ("／stop@our_bot吧", TypedCommand("stop", "our_bot", "吧")),
        ("/usr/bin is full", None),
        ("try /debate", None),
    ],
)
def test_a_command_is_found(typed, meant):
    assert read_command(typed) == meant


@pytest.mark.parametrize(
    ("typed", "topic", "options"),
    [
        ("猫比狗好 —rounds ２", "猫比狗好", {"rounds": "２"}),
        ("猫比狗好——rounds2", "猫比狗好", {"rounds": "2"}),
        ("猫比狗好，rounds＝2，pro=me", "猫比狗好", {"rounds": "2", "pro": "me"}),
        ("“Cats beat dogs” rounds = 2", "Cats beat dogs", {"rounds": "2"}),
        ("--Rounds=2 –pro me Cats win --con @some_bot", "Cats win", {"rounds": "2", "pro": "me", "con": "@some_bot"}),
        ("Setting x=1 is wrong rounds=2", "Setting x=1 is wrong", {"rounds": "2"}),
        ("猫——最好的宠物", "猫——最好的宠物", {}),
        ("Is mode=fast better than --pro tools?  Yes", "Is mode=fast better than --pro tools?  Yes", {}),
        ('"We need rounds=3" con=open', "We need rounds=3", {"con": "open"}),
        ("“Cats” beat “dogs”", "“Cats” beat “dogs”", {}),
        ("'Cats aren't pets'", "Cats aren't pets", {}),
        ("Use a low-language model", "Use a low-language model", {}),
        ("Trust https://example.org/?mode=1", "Trust https://example.org/?mode=1", {}),
        ("pro=me,@ben,con=open,sonnet Cats win", "Cats win", {"pro": "me,@ben", "con": "open,sonnet"}),
        ("pro=me,opening hours matter", "opening hours matter", {"pro": "me"}),
        ("Go pro", "Go pro", {}),
        ("猫比狗好 轮数=1 正方＝我", "猫比狗好", {"rounds": "1", "pro": "我"}),
        ("猫比狗好輪數=1 --反方 开放", "猫比狗好", {"rounds": "1", "con": "开放"}),
        ("Cats --rounds", "Cats", {"rounds": ""}),
        ("Cats --rounds -1", "Cats", {"rounds": "-1"}),
        ("--deliver Rewrite it", "Rewrite it", {"deliver": "yes"}),
        ("Rewrite it —deliver —rounds 1", "Rewrite it", {"deliver": "yes", "rounds": "1"}),
        ("Rewrite it --deliver no", "Rewrite it", {"deliver": "no"}),
        ("Move? context=We are five,\nin Oslo rounds=1", "Move?", {"context": "We are five,\nin Oslo", "rounds": "1"}),
        ("context=「五个人 mode=x」 要搬家吗", "要搬家吗", {"context": "五个人 mode=x"}),
        ("", "", {}),
    ],
)
def test_options_come_before_or_after_the_topic(typed, topic, options):
    assert read_options(typed, NAMES) == (topic, options)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("", {}),
        ("pro=any-bot Any-Bot = anyone", {"pro": "any-bot", "any_bot": "anyone"}),
        (
            "—judge openai:a-b --match-budget $ 1,000, con=me",
            {"judge": "openai:a-b", "match_budget": "$ 1,000", "con": "me"},
        ),
        ("language＝中文，match_budget＝０.５美元。", {"language": "中文", "match_budget": "0.5美元"}),
        ("match_budget=-1\nlanguage=", {"match_budget": "-1", "language": ""}),
        ("语言=中文 单场预算＝1，评位=opus", {"language": "中文", "match_budget": "1", "评位": "opus"}),
        ("language zh pro=me", {"language zh": "", "pro": "me"}),
    ],
)
def test_settings(typed, meant):
    assert read_settings(typed) == meant


@pytest.mark.parametrize(
    ("typed", "stray"),
    [
        ("Cats beat dogs con=me round=2", "round=2"),
        ("Cats beat dogs round=2 con=me", "round=2"),
        ("colour=red Cats beat dogs", "colour=red"),
        ('"Cats beat dogs" colour="dark red"', 'colour="dark red"'),
        ("Cats beat dogs langauge = Klingon", "langauge = Klingon"),
        ("Cats beat dogs cno=me please", "cno=me"),
        ("Cats beat dogs con=me please", "con=me"),
        ("Cats beat dogs con=@Ann Lee", "con=@Ann"),
        ("Cats beat dogs con:me", "con:me"),
        ("Cats beat dogs rounds: 2", "rounds: 2"),
        ("Cats beat dogs round=", "round="),
        ("Cats --protest", "--protest"),
        ("Cats con=me x=1", "con=me"),
        ("--turns 2 Cats", "--turns 2"),
        ("Cats —round ２", "—round 2"),
        ("猫比狗好round＝2", "round=2"),
        ("猫比狗好轮次=2", "轮次=2"),
        ("猫比狗好 颜色=红", "颜色=红"),
        ("猫比狗好，轮数：2", "轮数:2"),
        ("Cats pro=me pro=open", "pro=open"),
        ("Move? context=We are five round=2", "round=2"),
    ],
)
def test_what_is_written_as_an_option_never_joins_the_topic_unseen(typed, stray):
    assert read_options(typed, NAMES)[1][STRAY] == stray
    if '"' not in typed:
        assert read_options(f"“{typed}”", NAMES) == (typed, {})


@pytest.mark.parametrize(
    "topic",
    [
        "E=mc2 is overrated",
        "Prove that P=NP",
        "x=1 —— always",
        "Money = happiness",
        "money=happiness",
        "Round 2: cats are best",
        "Language: English should be official",
        "Cats are best —obviously",
        "Using git push --force is fine",
        "Is language=python better than Go?",
        "Pro-choice is the pro-life view",
        "时间=金钱",
        "家庭背景=命运",
        "有人说努力=成功，这是错的",
        "猫比狗好——语言的力量",
        "Dogs: better than cats",
    ],
)
def test_prose_and_sums_are_topics(topic):
    assert read_options(topic, NAMES) == (topic, {})
