"""A clock that moves only when told, and a way to wait for real I/O."""

import asyncio
import inspect
import itertools

START = 1_800_000_000.0


class ManualClock:
    def __init__(self):
        self.time = START
        self.alarms = {}
        self.sleeps = []  # every length asked for
        self._ids = itertools.count()

    def now(self):
        return self.time

    async def sleep(self, seconds):
        name, woken = f"sleep {next(self._ids)}", asyncio.Event()
        self.sleeps.append(seconds)
        self.arm(name, self.time + seconds, woken.set)
        try:
            await woken.wait()
        finally:
            self.disarm(name)

    def arm(self, name, at, ring):
        self.alarms[name] = (at, ring)

    def disarm(self, name):
        self.alarms.pop(name, None)

    def advance(self, seconds):
        self.time += seconds
        while due := [name for name, (at, _) in self.alarms.items() if at <= self.time]:
            self.alarms.pop(min(due, key=lambda name: self.alarms[name][0]))[1]()

    async def run_until(self, condition, step=0.5):
        """Let time pass until the condition holds, for back-offs whose exact length doesn't matter."""
        return await until(lambda: condition() or self.advance(step))

    async def finish(self, *work):
        """Let time pass, in small steps, until all is done. It is exact for work that waits only on this clock."""
        together = asyncio.gather(*work)
        while True:
            for _ in range(10):
                await asyncio.sleep(0)
            if together.done():
                return await together
            self.advance(0.01)


async def until(condition, seconds=20):
    async with asyncio.timeout(seconds):
        while True:
            found = condition()
            if found := await found if inspect.isawaitable(found) else found:
                return found
            await asyncio.sleep(0.01)


async def settle():
    """Long enough for something that must not happen to have happened."""
    await asyncio.sleep(0.2)
