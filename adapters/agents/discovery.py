"""Finds the agents that need no set-up: OpenClaw's, and Hermes."""

import asyncio
import logging
import re
import shutil
from collections.abc import Mapping
from contextlib import aclosing, suppress
from dataclasses import replace
from pathlib import Path

import json5

from hustings.adapters.agents.child import Child
from hustings.adapters.agents.launch import FRESH, AgentSetup, Launch
from hustings.adapters.agents.wire import json_within
from hustings.bot.core.refusals import SetupError
from hustings.bot.engine.ports import AgentFailed
from hustings.bot.user_files import read_text

log = logging.getLogger(__name__)

PATH_HINTS = ("OPENCLAW_HOME", "OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH", "HERMES_HOME")
LISTING_SECONDS = 8
_QUIET = {"OPENCLAW_HIDE_BANNER": "1", "OPENCLAW_SUPPRESS_NOTES": "1", "NO_COLOR": "1"}
_ID = re.compile(r"[a-z0-9_][a-z0-9_-]{0,63}")


async def discover(setup: AgentSetup) -> dict[str, Launch]:
    if setup.search_path is None:
        return {}
    found = await _openclaw_agents(setup)
    if hermes := shutil.which("hermes", path=setup.search_path):
        if "hermes" in found:
            found["openclaw-hermes"] = found["hermes"]
        found["hermes"] = Launch((hermes, "acp"), None, _hints(setup, "HERMES_"), "Hermes")
    return found


def openclaw_program(setup: AgentSetup) -> str | None:
    program = shutil.which(setup.hints.get("OPENCLAW_BIN", "openclaw"), path=setup.search_path)
    return program and str(Path(program).absolute())


async def _openclaw_agents(setup: AgentSetup) -> dict[str, Launch]:
    if not (program := openclaw_program(setup)):
        if "OPENCLAW_BIN" in setup.hints:
            log.warning("OPENCLAW_BIN names no program that can be run. Give the full path of openclaw.")
        return {}
    variables = _with_state_folder(_hints(setup, "OPENCLAW_")) | _QUIET
    listing = Launch((program, "agents", "list", "--json"), None, variables, "OpenClaw")
    ids = await _listed(listing)
    return {
        name: replace(
            listing, command=(program, "acp", "--session", f"agent:{name}:hustings-{FRESH}", "--no-prefix-cwd")
        )
        for name in (await asyncio.to_thread(_configured, variables) if ids is None else ids)
    }


def _hints(setup: AgentSetup, prefix: str) -> dict[str, str]:
    return {name: value for name, value in setup.hints.items() if name.startswith(prefix) and name in PATH_HINTS}


def _with_state_folder(variables: dict[str, str]) -> dict[str, str]:
    """To OpenClaw, OPENCLAW_HOME is the folder that holds `.openclaw`. Some skills take it as `.openclaw` itself."""
    with suppress(KeyError, OSError):
        home = Path(variables["OPENCLAW_HOME"])
        if not (home / ".openclaw/openclaw.json").exists() and (
            home.name == ".openclaw" or (home / "openclaw.json").exists()
        ):
            variables.setdefault("OPENCLAW_STATE_DIR", variables.pop("OPENCLAW_HOME"))
    return variables


async def _listed(listing: Launch) -> list[str] | None:
    printed = bytearray()
    with suppress(AgentFailed, OSError):  # a timeout too: a plugin may keep it running once it has printed
        async with aclosing(await Child.start(listing)) as child, asyncio.timeout(LISTING_SECONDS):
            child.stdin.close()
            while len(printed) < 1 << 20 and (chunk := await child.read()):
                printed += chunk
    lists = [ids for value in json_within(printed.decode(errors="replace")) if (ids := _ids(value)) is not None]
    if b"[]" not in printed.split():  # brackets inside a log line are not an empty list
        lists = list(filter(None, lists))
    return max(lists, key=len, default=None)


def _configured(variables: Mapping[str, str]) -> list[str]:
    try:
        state = variables.get("OPENCLAW_STATE_DIR") or Path(variables.get("OPENCLAW_HOME") or Path.home(), ".openclaw")
        path = Path(variables.get("OPENCLAW_CONFIG_PATH") or Path(state, "openclaw.json"))
        return _ids(json5.loads(read_text(path))) or ["main"]  # the agent that it has by default
    except (OSError, ValueError, RuntimeError, SetupError) as error:
        log.info("OpenClaw listed no agents, and its configuration can't be read: %s", error)
        return []


def _ids(value: object) -> list[str] | None:
    match value:
        case {"agents": {"entries": dict(keyed)}} if keyed:  # OpenClaw's newer form, which it moves `list` to
            return _ids([{"id": name} for name in keyed])
        case {"agents": {"list": list(entries)}} | {"agents": list(entries)} | list(entries):
            if all(isinstance(entry, dict) and "id" in entry for entry in entries):
                return [name for entry in entries if _ID.fullmatch(name := str(entry["id"]).casefold())]
        case _:
            pass
    return None
