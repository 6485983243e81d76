"""The Chinese names of options and settings, and of their values."""

import re
from typing import Any

from hustings.bot.core.input.text import normalised
from hustings.bot.engine.setup.seats.advisers import listed_advisers
from hustings.bot.engine.setup.seats.seating import listed_seats

LISTS_OF_SEATS = ("pro", "con", "judge")

# The first of each is the one that is shown.
NAMES: dict[str, tuple[str, ...]] = {
    "topic": ("题目",),
    "match": ("编号",),
    "code": ("启用码",),
    "rounds": ("轮数", "輪數", "回合数", "回合"),
    "pro": ("正方",),
    "con": ("反方",),
    "judge": ("评委", "評委", "裁判"),
    "seconds": ("秒数", "秒數", "限时", "限時"),
    "language": ("语言", "語言"),
    "format": ("赛制", "賽制"),
    "pace": ("节奏", "節奏"),
    "length": ("字数", "字數", "长度", "長度"),
    "vote": ("投票",),
    "rated": ("计分", "計分", "积分", "積分"),
    "sides": ("分边", "分邊"),
    "motion": ("辩题",),
    "number": ("序号",),
    "level": ("水平", "难度", "難度"),
    "side": ("立场", "立場"),
    "member": ("成员",),
    "strategist": ("策略者",),
    "executor": ("执行者", "執行者"),
    "chair": ("主持人", "主持"),
    "advisers": ("顾问", "顧問"),
    "mode": ("模式",),
    "deliver": ("交付",),
    "context": ("背景",),
    "read": ("读取", "讀取"),
    "research": ("检索", "檢索", "搜索"),
    "file": ("文件",),
    "file2": ("文件2",),
    "file3": ("文件3",),
    "when": ("时间", "時間"),
    "kind": ("类型", "類型"),
    "every": ("每隔", "每", "间隔", "間隔"),
    "name": ("名称", "名稱"),
    "listen": ("旁听", "旁聽"),
    "moderators": ("版主",),
    "action": ("操作",),
    "reason": ("理由",),
    "season": ("赛季",),
    "timezone": ("时区", "時區"),
    "about": ("简介", "簡介"),
    "question": ("问题",),
    "words": ("关键词",),
    "start": ("谁能发起", "誰能發起", "发起", "發起"),
    "any_bot": ("任意机器人", "任意機器人"),
    "match_budget": ("单场预算", "單場預算"),
    "member_budget": ("每人每日预算", "每人每日預算", "每人预算", "每人預算"),
    "community_budget": ("全群每日预算", "全群每日預算", "全群预算", "全群預算"),
}
_ENGLISH = {chinese: name for name, each in NAMES.items() for chinese in each}


def _meaning(**written: str) -> dict[str, str]:
    return {word: value.replace("_", "-") for value, words in written.items() for word in words.split()}


_SITTERS = _meaning(
    me="我 自己", open="开放 開放 任何人", bot="机器人 機器人", any_bot="任意机器人 任意機器人", local="本地"
)
SITTERS_IN_CHINESE = tuple(_SITTERS)
_SWITCH = _meaning(on="是 要 开 開 开启 開啟 打开", off="否 不 不要 关 關 关闭 關閉")
_DIGITS = "一二三四五六七八九"
_NUMERALS = [*_DIGITS, "十", *(f"十{digit}" for digit in _DIGITS), "二十"]
_VALUES = {
    **dict.fromkeys(("pro", "con", "strategist", "executor", "chair"), _SITTERS),
    **dict.fromkeys(("vote", "deliver", "rated", "listen", "research"), _SWITCH),
    **dict.fromkeys(("start", "any_bot"), _meaning(anyone="任何人 成員", admins="管理員 僅管理員")),
    "rounds": {"两": "2", "兩": "2", **{numeral: str(number) for number, numeral in enumerate(_NUMERALS, 1)}},
    "judge": _meaning(none="无 無 没有 沒有 不要", local="本地"),
    "kind": _meaning(night="辩论夜 辯論夜", knockout="淘汰赛 淘汰賽 杯赛", swiss="瑞士制", league="联赛 聯賽"),
    "language": _meaning(auto="自动 自動"),
    "level": _meaning(novice="新手", club="社团 社團 俱乐部", champion="冠军 冠軍"),
    "side": _meaning(pro="正方 正", con="反方 反"),
    "mode": _meaning(auto="自动 自動", agents="智能体 智能體 代理", simulated="模拟 模擬", manual="手动 手動"),
}
_UNITS = {
    "rounds": re.compile("(?<=.)(?:轮|輪|回合)$"),
    "seconds": re.compile("(?<=.)秒$"),
    "read": re.compile("(?<=.)[条條]$"),
    "length": re.compile("(?<=.)字$"),
}


def english_name(written: str) -> str:
    return _ENGLISH.get(written, written)


def in_english(name: str, written: Any) -> Any:
    """What isn't a Chinese value of this option is left as it is."""
    if not isinstance(written, str) or written.isascii():
        return written
    bare = normalised(written).strip(" 。")
    if name == "advisers":
        return ",".join(f"{each.field}:{_SITTERS.get(each.seat, each.seat)}" for each in listed_advisers(bare))
    if name in _UNITS:
        written = bare = _UNITS[name].sub("", bare)
    meanings = _VALUES.get(name, {})
    if name in LISTS_OF_SEATS and not meanings.keys().isdisjoint(names := listed_seats(bare)):
        return ",".join(meanings.get(each, each) for each in names)
    return meanings.get(bare, written)


def with_chinese(names: tuple[str, ...]) -> tuple[str, ...]:
    return (*names, *(chinese for name in names for chinese in NAMES.get(name, ())))
