"""Public specs and data, which are kept beside the project and may be absent."""

import json
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
SHARED = PROJECT.parent / "shared"


def shared_lines(name):
    if not (SHARED / name).exists():
        pytest.skip(f"../shared/{name} is absent")
    return [json.loads(line) for line in (SHARED / name).read_text(encoding="utf-8").splitlines()]
