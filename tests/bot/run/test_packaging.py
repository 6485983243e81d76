"""Installed outside the checkout, the package is whole and runs."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.support.clock import until
from tests.support.process import needs, run, started
from tests.support.shared import PROJECT
from tests.support.stage import TOPIC, provider_settings
from tests.support.web_room import admin_of

PACKAGES = ("bot", "adapters", "storage")
PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")

pytestmark = [pytest.mark.timeout(600), needs("git")]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository of its own, without what git ignores."""
    folder = tmp_path_factory.mktemp("repository")
    for name in PACKAGES:
        shutil.copytree(PROJECT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(PROJECT / "hustings", folder / "hustings", ignore=shutil.ignore_patterns("__pycache__", *PACKAGES))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(PROJECT / name, folder)
    git = ("git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "Copy"]):
        subprocess.run([*git, *arguments], check=True)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """Built from a clone, as pip does when it installs from git."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, f"git+{repository.as_uri()}"], check=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_the_whole_tree(repository, wheel):
    tree = {
        path.relative_to(repository) for name in PACKAGES for path in (repository / name).rglob("*") if path.is_file()
    }
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == {"hustings/__init__.py", "hustings/py.typed", *(f"hustings/{path.as_posix()}" for path in tree)}


@pytest.fixture(scope="module")
def from_wheel(wheel, tmp_path_factory):
    """The Python of a new environment that has it installed."""
    environment = tmp_path_factory.mktemp("from-wheel")
    venv.create(environment, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": environment, "platbase": environment})
    python = Path(paths["scripts"]) / Path(sys.executable).name
    subprocess.run([*PIP, "--python", python, "install", "--no-deps", "--no-compile", wheel], check=True)
    # The dependencies are borrowed. A path given this way doesn't bring in the editable install.
    (environment / paths["purelib"] / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return python


@pytest.fixture(autouse=True)
def files_of_the_user(tmp_path):
    """They have our folders' names."""
    for name in PACKAGES:
        (tmp_path / f"{name}.py").write_text("raise SystemExit('a file of the user was imported')")


def examples(page):
    return re.findall(r"```python\n(.*?)```", (PROJECT / page).read_text(encoding="utf-8"), re.DOTALL)


async def test_an_installed_copy_holds_a_debate(from_wheel, provider):
    python = from_wheel
    where = await run(str(python), "-c", "import hustings.bot.cli.app as cli; print(cli.__file__)")
    ended = await run(str(python.with_name("hustings")), "debate", TOPIC, "-r", "1", **provider_settings(provider))
    assert where.out.startswith(str(python.parents[1]))
    assert (ended.code, ended.err, "wins, 7.5 to 6.3" in ended.out) == (0, "", True)


async def test_the_room_works_from_the_wheel(from_wheel, provider):
    hustings = from_wheel.with_name("hustings")
    async with started(str(hustings), "serve", "--port", "0", **provider_settings(provider)) as host:
        link, url = (await host.printed(r"((http://\S+)/room#\S+)\n")).groups()
        async with admin_of(url, link) as admin:
            assets = re.findall(r'"[./]*(static/[^"?]+)', (await admin.get("room"))[1].decode())
            assert ({(await admin.get(path))[0] for path in assets}, "static/room.js" in assets) == ({200}, True)
            await admin.say(f"/debate {TOPIC} rounds=1")

            async def has_a_verdict():
                return "wins, 7.5 to 6.3" in str(await admin.older())

            await until(has_a_verdict)


async def test_the_library_examples_run_and_type_check_against_the_wheel(from_wheel, provider, tmp_path):
    python = str(from_wheel)
    (example,), (with_a_function,) = examples("README.md"), examples("docs/library.md")
    wrong = example.replace("event.text", "event.result").replace("import run_debate", "import run_debate, run_poll")
    for name, code in {"bot.py": example, "seat.py": with_a_function, "wrong.py": wrong}.items():
        (tmp_path / name).write_text(code)

    ended = await run(python, "bot.py", **provider_settings(provider))
    speeches = [f"Speech {number} by {side}" for number in (1, 2, 3) for side in ("pro", "con")]
    assert (ended.code, ended.err, ended.out.split()[-1]) == (0, "", "pro")
    assert re.findall(r"^(.*)\. It makes its case at quite sufficient length\.$", ended.out, re.MULTILINE) == speeches
    seated = await run(python, "seat.py", **provider_settings(provider))
    assert (seated.code, seated.err, "wins, 15.0 to 12.6" in seated.out) == (0, "", True)

    # Reading the dependencies would be most of the work, and none of their types is public.
    (tmp_path / "mypy.ini").write_text("[mypy]\nfollow_imports = skip\n[mypy-hustings.*]\nfollow_imports = normal\n")
    mypy = (sys.executable, "-m", "mypy", "--strict", "--python-executable", python)
    checked = await run(*mypy, "bot.py", "seat.py", "wrong.py")
    assert re.findall(r"^(\w+\.py):\d+: error: (.*?)  \[", checked.out, re.MULTILINE) == [
        ("wrong.py", 'Module "hustings" has no attribute "run_poll"'),
        ("wrong.py", '"AgentText" has no attribute "result"'),
    ]
