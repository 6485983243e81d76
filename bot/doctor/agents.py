"""Checks each local agent. A fault in one that the operator never named is only a warning."""

from collections.abc import AsyncIterator, Iterator

from hustings.adapters.agents.checkup import check_agents
from hustings.adapters.agents.discovery import openclaw_program
from hustings.adapters.agents.roster import Roster
from hustings.bot.app.config.settings import Settings
from hustings.bot.doctor.check import Check
from hustings.bot.engine.health_check import Finding, failed, off, ok, warning

START_SECONDS = 30


def agent_checks(settings: Settings) -> Iterator[Check]:
    setup = settings.agents

    async def look() -> AsyncIterator[Finding]:
        if "OPENCLAW_BIN" in setup.hints and not openclaw_program(setup):
            yield failed("openclaw_missing", program=setup.hints["OPENCLAW_BIN"])
        healths = await check_agents(Roster(setup), START_SECONDS)
        for health in healths:
            name, named = health.agent.name, setup.named.get(health.agent.name)
            if health.fault:
                yield (failed if named else warning)("agent_failed", name=name, cause=health.fault)
            elif health.agent.chats:
                yield ok("agent_in_chats", name=name, chats=", ".join(health.agent.chats))
            else:
                yield ok("agent_ready", name=name)
            if named and named.unset:
                yield warning("agent_variables_unset", name=name, variables=", ".join(named.unset))
        if not healths:
            yield off("no_agents")

    yield Check("agents", look, patience=12)
