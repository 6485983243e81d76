"""An SDK makes its own client unless it is given ours. Ruff bans the rest, but can't see an argument."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[3]
ARGUMENTS = {
    "AsyncAnthropic": {"http_client"},
    "AsyncOpenAI": {"http_client"},
    "Anthropic": {"http_client"},
    "OpenAI": {"http_client"},
    "Client": {"connector"},
    "AutoShardedClient": {"connector"},
    "Bot": {"request", "get_updates_request"},
}


def test_every_sdk_is_given_our_client():
    files = [file for folder in ("adapters", "bot", "storage") for file in (ROOT / folder).rglob("*.py")]
    found = []
    for file in (file for file in files if file.parent != ROOT / "adapters" / "network"):
        for call in (node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Call)):
            if (name := ast.unparse(call.func).rpartition(".")[2]) in ARGUMENTS:
                found.append(name)
                assert ARGUMENTS[name] <= {each.arg for each in call.keywords}, f"{file}:{call.lineno}"
    assert {"AsyncAnthropic", "AsyncOpenAI", "Bot", "Client"} <= set(found)
