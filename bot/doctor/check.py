"""One check, and its time limit."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field, replace

from hustings.bot.engine.health_check import Finding, failed

SECONDS = 10


@dataclass(frozen=True, slots=True)
class Check:
    subject: str  # a key under `subject` in the locales
    look: Callable[[], AsyncIterator[Finding]]
    if_silent: Finding = field(default_factory=lambda: failed("silent"))  # when time runs out; it is given `seconds`
    patience: float = 1  # times the usual limit

    async def run(self) -> list[Finding]:
        """Whatever happens, the other checks go on."""
        findings, seconds = [], SECONDS * self.patience
        try:
            async with asyncio.timeout(seconds):
                async for finding in self.look():
                    findings.append(finding)
        except TimeoutError:
            findings.append(replace(self.if_silent, values={**self.if_silent.values, "seconds": f"{seconds:g}"}))
        except Exception as error:
            findings.append(failed("broken", cause=f"{type(error).__name__}: {error}"))
        return findings


def known(subject: str, *findings: Finding) -> Check:
    """For what needs no waiting."""

    async def look() -> AsyncIterator[Finding]:
        for finding in findings:
            yield finding

    return Check(subject, look)
