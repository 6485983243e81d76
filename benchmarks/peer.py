"""The original bot-debate server, run from a program that the user built, on loopback and with its judge off."""

import asyncio
import json
import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure
from tests.support.clock import until
from tests.support.process import Process, started

PROGRAM = os.environ.get("BENCHMARK_PEER")
ABSENT = Figure("The original server", "not run. Name its program with --peer")


@asynccontextmanager
async def fresh_peer() -> AsyncIterator[Process]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = {
        "server": {"host": "127.0.0.1", "port": port},
        "database": {"path": "./debate.db?_journal_mode=WAL"},
        "debate": {"speech_timeout": 1000, "inactivity_timeout": 1000},
        "chatgpt": {"api_url": "http://127.0.0.1:9/", "judge": {"enabled": False}},
    }
    with TemporaryDirectory(prefix="peer-") as folder, chdir(folder):
        await asyncio.to_thread(Path("config.yml").write_text, json.dumps(settings))
        async with started(PROGRAM) as peer:
            await until(lambda: _is_listening(port))
            peer.url = f"http://127.0.0.1:{port}"
            yield peer


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
