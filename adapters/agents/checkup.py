"""Whether each agent opens a session. No prompt is sent, so nothing is spent."""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass

from hustings.adapters.agents.roster import Roster, not_found
from hustings.bot.engine.ports import Agent, AgentFailed

_AT_ONCE = 4


@dataclass(frozen=True, slots=True)
class Health:
    agent: Agent
    origin: str
    fault: str | None


async def check_agents(roster: Roster, seconds: float) -> list[Health]:
    launches, room = await roster.launches(), asyncio.Semaphore(_AT_ONCE)

    async def check(name: str) -> Health:
        agent = roster.configured.get(name) or Agent(name)
        if name not in launches:
            return Health(agent, "hustings.toml", str(not_found(name)))
        fault = None
        try:
            async with room, aclosing(roster.converse(agent)) as conversation, asyncio.timeout(seconds):
                await conversation.start()
        except AgentFailed as failure:
            fault = str(failure)
        except TimeoutError:
            fault = f"It didn't start in {seconds:g} s. Does its command speak ACP?"
        return Health(agent, launches[name].origin, fault)

    async with asyncio.TaskGroup() as group:
        checks = [group.create_task(check(name)) for name in {**launches, **roster.configured}]
    return [task.result() for task in checks]
