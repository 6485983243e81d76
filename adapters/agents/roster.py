"""The agents on this machine: those that the operator named, and those that are discovered."""

import asyncio
import math
import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from hustings.adapters.agents.conversation import AcpConversation
from hustings.adapters.agents.discovery import discover
from hustings.adapters.agents.launch import AgentSetup, Launch
from hustings.bot.engine.ports import Agent, AgentFailed, Conversation

REMEMBERED_SECONDS = 30


class Roster:
    def __init__(self, setup: AgentSetup) -> None:
        self._setup = setup
        self._configured = {name: named.agent for name, named in setup.named.items()}
        self._discovered: dict[str, Launch] = {}
        self._looked_at = -math.inf
        self._looking = asyncio.Lock()

    @property
    def configured(self) -> Mapping[str, Agent]:
        return self._configured

    async def found(self) -> Mapping[str, Agent]:
        return {name: self._configured.get(name) or Agent(name) for name in await self.launches()}

    def converse(self, agent: Agent) -> Conversation:
        return AcpConversation(partial(self._launch, agent.name.casefold()))

    async def launches(self) -> dict[str, Launch]:
        async with self._looking:
            if time.monotonic() - self._looked_at > REMEMBERED_SECONDS:
                self._discovered, self._looked_at = await discover(self._setup), time.monotonic()
        launches = {}
        for name, named in self._setup.named.items():
            if named.launch.command:
                launches[name] = named.launch
            elif usual := self._discovered.get(name):
                variables = {**usual.variables, **named.launch.variables}
                launches[name] = replace(usual, cwd=named.launch.cwd, variables=variables)
        return launches | {name: launch for name, launch in self._discovered.items() if name not in launches}

    async def _launch(self, name: str) -> Launch:
        if (named := self._setup.named.get(name)) and named.launch.command:
            return named.launch
        if launch := (await self.launches()).get(name):
            return launch
        raise not_found(name)


def not_found(name: str) -> AgentFailed:
    return AgentFailed(f"It was not found. Give it a command under [agents.{name}] in hustings.toml.")
