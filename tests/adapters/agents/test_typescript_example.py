"""An agent that we did not write takes a seat: the example in ACP's TypeScript SDK."""

import json
import subprocess
from pathlib import Path

import platformdirs
import pytest
from filelock import FileLock

from tests.support.acp_agent import ScriptedAgent
from tests.support.process import HUSTINGS, needs, run

PACKAGES = ("@agentclientprotocol/sdk@1.9.0", "zod@4.6.7")  # from 2.0.0 the SDK has no example


@pytest.fixture
def example():
    folder = platformdirs.user_cache_path("hustings", ensure_exists=True) / "acp-sdk-1.9.0"
    with FileLock(f"{folder}.lock"):
        if not (folder / "installed").exists():
            flags = ("--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund")
            subprocess.run(["npm", "install", *flags, *PACKAGES], check=True)
            (folder / "installed").touch()
    return folder / "node_modules/@agentclientprotocol/sdk/dist/examples/agent.js"


@needs("node", "npm")
async def test_it_debates_and_its_request_for_permission_is_refused(example):
    Path("hustings.toml").write_text(f"[agents.example]\ncommand = {json.dumps(['node', str(example)])}\n")
    ours = ScriptedAgent("ours").configure()
    seats = ("--pro", "agent:example", "--con", "agent:ours", "--judge", "none")
    done = await run(HUSTINGS, "debate", "Tabs beat spaces", "-r", "1", *seats, "-o", "report.md")
    assert done.code == 0, done.err
    for seen in (Path("report.md").read_text(), ours.prompts[-1]):
        assert "I'll help you with that." in seen
        assert "I'll skip the configuration update." in seen
