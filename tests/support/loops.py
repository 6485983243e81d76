"""Event loops that can tell when they have nothing left to do."""

import asyncio
from weakref import WeakKeyDictionary

import uvloop

SHORT_SECONDS = 0.1  # a sleep that is no longer is a pause in some work, unless it is repeated, as in polling
QUIET_PASSES = 8  # bytes sent on loopback wake their reader within three


class _KnowsIdleness:
    def __init__(self):
        self._wakeups = 0
        self._jobs = set()  # in other threads
        self._pauses = []
        self._last_sleeps = WeakKeyDictionary()  # by task
        super().__init__()

    def call_soon(self, callback, *args, context=None):
        self._wakeups += 1
        return super().call_soon(callback, *args, context=context)

    def call_later(self, delay, callback, *args, context=None):
        task = asyncio.current_task(self)
        if delay > SHORT_SECONDS or task is None or self._last_sleeps.get(task) == delay:
            return super().call_later(delay, callback, *args, context=context)
        self._last_sleeps[task] = delay

        def end_pause():
            self._pauses = [each for each in self._pauses if each is not timer and not each.cancelled()]
            callback(*args)

        self._pauses.append(timer := super().call_later(delay, end_pause, context=context))
        return timer

    def run_in_executor(self, executor, func, *args):
        self._jobs.add(job := super().run_in_executor(executor, func, *args))
        job.add_done_callback(self._jobs.discard)
        return job

    async def idle(self, stalled_jobs=0):
        """Return when no task is ready, no thread works for one, and nothing is on its way between them."""
        quiet = 0
        while quiet < QUIET_PASSES:
            is_busy = len(self._jobs) > stalled_jobs or any(not each.cancelled() for each in self._pauses)
            if is_busy:
                woken = self.create_future()
                super().call_later(0.001, lambda woken=woken: woken.done() or woken.set_result(None))
                await woken
            before = self._wakeups
            await asyncio.sleep(0)
            quiet = 0 if is_busy or self._wakeups > before + 1 else quiet + 1


class AsyncioLoop(_KnowsIdleness, asyncio.SelectorEventLoop):
    pass


class UvLoop(_KnowsIdleness, uvloop.Loop):
    pass
