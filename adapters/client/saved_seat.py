"""What a bot keeps between runs, for its user's eyes alone: one uuid for each server, and the seat that it holds."""

import hashlib
import itertools
import os
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from decimal import Decimal
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout
from pydantic import BaseModel

from hustings.adapters.client.address import Target
from hustings.adapters.client.messages import Credentials
from hustings.bot.core.input import limits
from hustings.bot.core.refusals import SetupError
from hustings.bot.engine.money.estimates import Amount
from hustings.bot.locales import Words


class _Saved(BaseModel):
    seat: Credentials | None = None
    usd: Decimal = Decimal(0)
    tokens: int = 0


class SavedSeat:
    """The published protocol doesn't promise a second join the same seat, so the key is kept."""

    def __init__(self, name: str, bot_uuid: str, path: Path) -> None:
        self.name = name
        self.uuid = bot_uuid
        self._path = path
        saved = _Saved()
        with suppress(FileNotFoundError, ValueError):
            saved = _Saved.model_validate_json(path.read_bytes())
        self.seat = saved.seat
        self.spent = Amount(saved.usd, saved.tokens)  # on this debate, so that a restart brings no new budget

    def save(self) -> None:
        _write(self._path, _Saved(seat=self.seat, usd=self.spent.usd, tokens=self.spent.tokens).model_dump_json())

    def empty(self) -> None:
        self.seat, self.spent = None, Amount()
        self._path.unlink(missing_ok=True)


@contextmanager
def saved_seat_for(target: Target, name: str, words: Words) -> Iterator[SavedSeat]:
    """A second run beside the first is another bot, named NAME-2. With one name, both would speak for one seat."""
    folder = platformdirs.user_data_path("hustings") / "servers" / _digest(target.origin)
    with ExitStack() as stack:
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            for number in itertools.count(1):
                suffix = f"-{number}" if number > 1 else ""
                free_name = name[: limits.NAME_CHARACTERS - len(suffix)] + suffix
                path = folder / f"{_digest(target.prefix, free_name, target.wanted or '')}.json"
                with suppress(Timeout):
                    stack.enter_context(FileLock(path.with_suffix(".lock"), timeout=0, mode=0o600))
                    break
            saved_seat = SavedSeat(free_name, _uuid_in(folder), path)
        except OSError as error:
            raise SetupError(words("play.no_folder", folder=folder, cause=error.strerror)) from None
        yield saved_seat


def _uuid_in(folder: Path) -> str:
    path = folder / "uuid"
    with FileLock(folder / "uuid.lock", mode=0o600):
        with suppress(FileNotFoundError, ValueError):
            return str(uuid.UUID(path.read_text(encoding="utf-8-sig").strip()))
        _write(path, made := str(uuid.uuid4()))
        return made


def _write(path: Path, text: str) -> None:
    descriptor, temporary = tempfile.mkstemp(dir=path.parent)  # with mode 600
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(text)
    Path(temporary).replace(path)


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:24]
