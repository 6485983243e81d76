"""Makes the project's virtual environment, and keeps it in step with the pinned versions."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
VENV = PROJECT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
OLDEST_PYTHON = (3, 11)
TEST_EXTRAS = ("local", "postgres", "dev")


def install(*extras: str) -> None:
    """Quick when there is nothing to do. Progress goes to standard error, which leaves output to the command."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Hustings needs Python 3.11 or later. Run this script with one, as in: python3.11 scripts/run")
    inputs = b"".join((PROJECT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(inputs + bytes(PROJECT)).hexdigest()
    stamps = [VENV / f"installed-{extra}" for extra in extras]
    if all(stamp.exists() and stamp.read_text() == digest for stamp in stamps):
        return
    print(f"Installing Hustings in {VENV}. This is done once, and takes a minute or two.", file=sys.stderr)
    if not any(BIN.glob("pip*")):
        cure = "On Debian or Ubuntu, install python3-venv and try again."
        _run([sys.executable, "-m", "venv", str(VENV)], f"The virtual environment could not be made. {cure}")
    pip = [str(BIN / "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    wanted = ["--constraint", "constraints.txt", "--editable", f".[{','.join(extras)}]"]
    _run([*pip, *wanted], "The installation failed, for the reason above. Check the connection, and try again.")
    for stamp in stamps:
        stamp.write_text(digest)


def _run(command: list[str], failure: str) -> None:
    done = subprocess.run(command, cwd=PROJECT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if done.returncode:
        sys.stderr.buffer.write(done.stdout)
        sys.exit(failure)
