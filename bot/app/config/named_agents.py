"""The `[agents.NAME]` tables of `hustings.toml`, and the settings for discovering agents."""

import os
import re
import shlex
import unicodedata
from pathlib import Path

from hustings.adapters.agents.discovery import PATH_HINTS
from hustings.adapters.agents.launch import SECRET_NAME, AgentSetup, Launch, NamedAgent
from hustings.bot.app.config.config_file import Table, text
from hustings.bot.app.config.variables import Source, home_path, items
from hustings.bot.core.input import limits
from hustings.bot.engine.ports import Agent

_NAME = re.compile(rf"\w[\w.-]{{0,{limits.NAME_CHARACTERS - 1}}}")
_COMMAND_FORMS = 'a program and its arguments, as in "opencode acp" or ["opencode", "acp"]'
_SHELL_WORDS = ("|", "||", "&&", "&", ";", "<", ">", ">>", "2>", "2>&1", "2>/dev/null")


def agent_setup(config: Table, source: Source, folder: Path) -> AgentSetup:
    """Paths in a table start from `folder`, which holds the file."""
    named: dict[str, NamedAgent] = {}
    for table in config.tables("agents"):
        if not _NAME.fullmatch(table.name):
            raise table.error(f"a name has up to {limits.NAME_CHARACTERS} letters, digits, dots and dashes.")
        if table.name.casefold() in named:
            raise table.error("another agent has this name, and capitals don't tell names apart. Rename one.")
        named[table.name.casefold()] = _agent(table, source, folder)
    hints = {name: source.read(name, lambda value: str(home_path(value).absolute()), "") for name in PATH_HINTS}
    hints["OPENCLAW_BIN"] = source.read("OPENCLAW_BIN", lambda value: _program(value, Path.cwd()), "")
    search_path = source.read("PATH", str, "" if hints["OPENCLAW_BIN"] else None)
    return AgentSetup(
        named,
        search_path if source.read("HUSTINGS_DISCOVER_AGENTS", _switch, True) else None,
        {name: value for name, value in hints.items() if value},
    )


def _agent(table: Table, source: Source, folder: Path) -> NamedAgent:
    cwd = table.read("cwd", lambda value: folder / home_path(text(value)))
    command = table.read("command", lambda value: _anchored(_words(value), cwd or folder)) or ()
    names = table.read("env", _variables) or ()
    chats, approvers = (table.read(key, _ids) or () for key in ("chats", "approvers"))
    strangers = table.read("strangers", _switch) or False
    table.refuse_the_rest()
    values = {name: source.read(name, str, "") or source.read(name.upper(), str, "") for name in names}
    source.secrets += [value for name, value in values.items() if value and SECRET_NAME.search(name)]
    return NamedAgent(
        Agent(table.name.casefold(), chats, approvers, strangers),
        Launch(command, cwd, {name: value for name, value in values.items() if value}),
        tuple(name for name, value in values.items() if not value),
    )


def _words(value: object) -> list[str]:
    if isinstance(value, list) and len(value) == 1 and " " in str(value[0]) and not os.path.isfile(str(value[0])):  # noqa: PTH113
        value = value[0]
    if isinstance(value, str):
        try:
            words = shlex.split(value if os.name == "posix" else value.replace("\\", "\\\\"))
        except ValueError:
            raise ValueError(f"{_COMMAND_FORMS}, with every quote closed") from None
        if any(word in _SHELL_WORDS for word in words) or re.match(r"\s*\w+=", value):
            raise ValueError("one program, as no shell runs it. Put pipes in a script, and name variables under env")
        value = words
    if not (isinstance(value, list) and value and value[0] and all(type(word) in (str, int) for word in value)):
        raise ValueError(_COMMAND_FORMS)
    if any("\0" in str(word) for word in value):
        raise ValueError(_COMMAND_FORMS)
    return [str(word) for word in value]


def _anchored(words: list[str], folder: Path) -> tuple[str, ...]:
    """An agent may start in an empty folder, where the `agent.py` of `python agent.py` would not be found."""

    def argument(word: str) -> str:
        if word.startswith("~/"):
            return str(home_path(word))
        is_file = re.search(r"[./\\]", word) and os.path.isfile(folder / word)  # noqa: PTH113 (a word may be too long)
        return str(folder / word) if is_file else word

    return (_program(words[0], folder), *map(argument, words[1:]))


def _program(word: str, folder: Path) -> str:
    return str(folder / home_path(word)) if re.search(r"[/\\]", word) else word


def _each(value: object) -> list[str]:
    return [item for part in (value if isinstance(value, list) else [value]) for item in items(str(part))]


def _variables(value: object) -> tuple[str, ...]:
    """Strict, so that a key pasted here by mistake is never printed as a name."""
    names = tuple(name.removeprefix("$") for name in _each(value))
    if not all(re.fullmatch(r"[A-Z_][A-Z0-9_]{0,63}|[a-z]+_proxy", name) for name in names):
        raise ValueError('a list of names in capitals, such as ["GEMINI_API_KEY"]. Their values go in .env')
    return names


def _ids(value: object) -> tuple[str, ...]:
    ids = tuple(re.sub(r"\s*:\s*", ":", unicodedata.normalize("NFKC", item).casefold()) for item in _each(value))
    if not all(re.fullmatch(r"(?:[a-z]+:)?-?[0-9]+", written) for written in ids):
        raise ValueError('a list of ids, such as [-1001234567890, "discord:123456789"]. Names and * are not taken')
    return ids


def _switch(value: object) -> bool:
    word = str(value).casefold()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError("true or false")
    return word in ("true", "yes", "on", "1")
