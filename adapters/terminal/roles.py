"""Asks which agent plays which role, and remembers the answer in a file."""

import json
import logging
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from hustings.bot.core.seats import SeatId
from hustings.bot.engine.players.agent_access import PREFIX
from hustings.bot.engine.setup.seats.seating import tidy
from hustings.bot.formats.public_names import Role
from hustings.bot.locales import Words

log = logging.getLogger(__name__)

_LONGEST_ANSWER = 1024  # bytes


def ask_who_plays(words: Words, role: SeatId, agents: list[str]) -> str | None:
    """None once the input has ended."""
    listed = (f"  {number}  {name}" for number, name in enumerate(agents, 1))
    print(words("casting.heading"), *listed, sep="\n", file=sys.stderr)
    answers = {str(number): name for number, name in enumerate(agents, 1)} | {name.casefold(): name for name in agents}
    while True:
        print(words("casting.prompt", role=words(f"role.{role}")), end=" ", file=sys.stderr, flush=True)
        if not (line := _next_line()):
            print(words("casting.unanswered", name=agents[0]), file=sys.stderr)
            return None
        if name := answers.get(tidy(line).casefold().removeprefix(PREFIX)):
            return name


def _next_line() -> str:
    """A byte at a time, since the lines after it may be speeches for another reader."""
    line = b""
    with suppress(OSError):
        while not line.endswith(b"\n") and (byte := os.read(0, 1)):
            line = line[-_LONGEST_ANSWER:] + byte
    return line.decode("utf-8-sig", errors="replace")


def remembered_roles(path: Path) -> dict[SeatId, str]:
    with suppress(OSError, ValueError, AttributeError):  # then they are asked for again
        return {Role(role): str(name) for role, name in json.loads(path.read_bytes()).items()}
    return {}


def remember_roles(path: Path, roles: Mapping[SeatId, str]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(roles))
    except OSError as error:
        log.warning("The agents' roles can't be kept in %s: %s.", path, error.strerror)
