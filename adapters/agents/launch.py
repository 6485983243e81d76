"""How an agent is started, and what it may see of our environment."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from hustings.bot.engine.ports import Agent

FRESH = "\0"  # in a command, stands for a name that no other conversation has
SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSW|CREDENTIAL", re.IGNORECASE)

_HARMLESS = re.compile(
    r"HOME|LOGNAME|PATH|SHELL|TERM|USER|LANG|LC_(ALL|CTYPE)|TZ|TMPDIR|XDG_(CONFIG|DATA|STATE|CACHE)_HOME"
    r"|(LOCAL)?APPDATA|COMSPEC|HOME(DRIVE|PATH)|PATHEXT|SYSTEM(DRIVE|ROOT)|TE?MP|USER(NAME|PROFILE)"
)


@dataclass(frozen=True, slots=True)
class Launch:
    command: tuple[str, ...] = ()
    cwd: Path | None = None  # None is a fresh, empty folder
    variables: Mapping[str, str] = field(default_factory=dict, repr=False)
    origin: str = "hustings.toml"

    def environment(self) -> dict[str, str]:
        return {name: value for name, value in os.environ.items() if _HARMLESS.fullmatch(name)} | dict(self.variables)


@dataclass(frozen=True, slots=True)
class NamedAgent:
    agent: Agent
    launch: Launch  # with no command, it adds to an agent that is discovered
    unset: tuple[str, ...] = ()  # variables that it should be passed, and that have no value


@dataclass(frozen=True, slots=True)
class AgentSetup:
    named: Mapping[str, NamedAgent] = field(default_factory=dict)
    search_path: str | None = None  # where OpenClaw and Hermes are looked for; None is not to look
    hints: Mapping[str, str] = field(default_factory=dict)  # their own settings, such as OPENCLAW_HOME
