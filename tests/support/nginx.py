"""A real nginx on loopback, with the recipe from the docs and nothing else in its server block."""

import asyncio
import os
import re
import shutil
import signal
import socket
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from tests.support.clock import until
from tests.support.process import started

NGINX = shutil.which("nginx", path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"]))
PAGE = Path(__file__).parents[2] / "docs" / "hosting.md"
_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@asynccontextmanager
async def nginx(folder, port, host_port):
    (recipe,) = re.findall(r"```nginx\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    assert recipe.count("127.0.0.1:8081") == 1
    folder.mkdir()
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log error.log; events {}\n"
        f"http {{ access_log access.log; {' '.join(f'{kind}_temp_path {kind};' for kind in _TEMPORARY)}\n"
        f"server {{ listen 127.0.0.1:{port};\n{recipe.replace(':8081', f':{host_port}')} }} }}"
    )
    async with started(NGINX, "-p", f"{folder}/", "-c", "nginx.conf") as process:

        async def listening():
            assert process.process.returncode is None, process.err
            with suppress(OSError):
                (await asyncio.open_connection("127.0.0.1", port))[1].close()
                return True

        await until(listening)
        yield
        await process.finish(signal.SIGTERM)
