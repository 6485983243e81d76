"""Keeps the Dockerfile, the compose file and the systemd unit in step with the product."""

import json
import re
import shlex
import subprocess
import sys
from fnmatch import fnmatchcase

import pytest
import yaml
from typer.testing import CliRunner

from hustings.bot.app.config.settings import load_settings
from hustings.bot.cli.app import app
from tests.support.operating import refusing_writes
from tests.support.process import needs, run
from tests.support.shared import PROJECT

DOCKERFILE = (PROJECT / "Dockerfile").read_text().replace("\\\n", "")
UNIT = (PROJECT / "deploy/hustings.service").read_text()


def instruction(name):
    return re.search(rf"(?m)^{name} (.*)", DOCKERFILE)[1]


def enters_the_image(path):
    """The last line that matches the file, or a folder above it, decides."""
    for line in reversed(re.findall(r"(?m)^[^#\n].*", (PROJECT / ".dockerignore").read_text())):
        pattern = line.removeprefix("!").replace("**/", "*")
        if fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}/*"):
            return line.startswith("!")
    return True


@needs("git")
def test_a_build_gets_the_whole_package_and_nothing_private():
    listed = subprocess.run(
        ["git", "ls-files", "adapters", "bot", "hustings", "storage"], cwd=PROJECT, capture_output=True
    )
    if listed.returncode:
        pytest.skip("not a clone")
    assert [path for path in listed.stdout.decode().split() if not enters_the_image(path)] == []
    private = (".env", "hustings.toml", "hustings.db", "hustings.db-wal", "backup.sqlite")
    assert not any(enters_the_image(folder + name) for name in private for folder in ("", "bot/", "storage/"))


def test_the_settings_that_they_give_exist_and_agree(tmp_path, caplog):
    in_the_image = dict(pair.split("=") for pair in instruction("ENV").split())
    service = yaml.safe_load((PROJECT / "deploy/compose.yaml").read_text())["services"]["hustings"]
    for environment in (in_the_image, service["environment"]):
        http = load_settings(environment, tmp_path / ".env").http
        assert (http.mode, str(http.port)) == ("public", instruction("EXPOSE"))
        assert service["ports"] == [f"127.0.0.1:{http.port}:{http.port}"]
    assert caplog.messages == []
    example = (PROJECT / ".env.example").read_text(encoding="utf-8")
    pages = "\n".join((PROJECT / "docs" / name).read_text("utf-8") for name in ("hosting.md", "operating.md"))
    named = re.findall(r"\b(?:HUSTINGS|POSTGRES_PASS)[A-Z_]+", f"{service} {pages}")
    assert [name for name in named if f"{name}=" not in example] == []


def test_the_extras_and_commands_that_they_name_exist():
    for extra in instruction("ARG").removeprefix("EXTRAS=").split(","):
        assert f"\n{extra} = [" in (PROJECT / "pyproject.toml").read_text()
    for arguments in (json.loads(instruction("CMD")), shlex.split(re.search("ExecStart=(.*)", UNIT)[1])[1:]):
        assert CliRunner().invoke(app, [*arguments, "--help"]).exit_code == 0


async def test_the_containers_health_check(stage, caplog):
    _python, *arguments = json.loads(instruction("HEALTHCHECK").partition(" CMD ")[2])

    async def check():
        finished = await run(sys.executable, *arguments, HUSTINGS_PORT=str(stage.http.port))
        return finished.code, json.loads(finished.out)["status"]

    assert await check() == (0, "ok")
    async with refusing_writes(stage, caplog):
        await stage.api.create()
        assert await check() == (1, "unavailable")
