"""psycopg, made to take any text and to give up on a server that has gone silent."""

import math
import time
from collections.abc import Generator
from typing import Any, TypeVar

import psycopg
from psycopg.types.string import StrDumperUnknown

T = TypeVar("T")


class _WithoutNul(StrDumperUnknown):
    """PostgreSQL refuses NUL even in a search. What we store has none, or has it escaped within JSON."""

    def dump(self, obj: str) -> bytes:
        return obj.replace("\0", "\ufffd").encode()


class Session(psycopg.Connection[Any]):
    patience: float | None = None  # in seconds. TCP's own timeouts never fire behind a proxy that has hung

    def wait(self, gen: Generator[Any, Any, T], *args: Any, **options: Any) -> T:
        return super().wait(self._impatient(gen) if self.patience else gen, *args, **options)

    def _impatient(self, steps: Generator[Any, Any, T]) -> Generator[Any, Any, T]:
        heard = time.monotonic()
        try:
            awaited = next(steps)
            while True:
                if ready := (yield awaited):
                    heard = time.monotonic()
                elif time.monotonic() - heard > (seconds := self.patience or math.inf):
                    self.pgconn.finish()
                    raise psycopg.OperationalError(f"the server gave no answer in {seconds:g} s")
                awaited = steps.send(ready)
        except StopIteration as end:
            result: T = end.value
            return result


def open_session(url: str, options: dict[str, Any], patience: float | None) -> Session:
    session = Session.connect(url, **options)
    session.adapters.register_dumper(str, _WithoutNul)
    session.patience = patience
    return session
