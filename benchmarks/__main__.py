"""Runs the named benchmarks, or all of them, and prints each figure beside its target."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from hustings.bot.app.gc_tuning import collect_less_often, run_tuned
from tests.support.environment import isolate

# Each is a module with `async def measure() -> list[Figure]`.
BENCHMARKS = (
    "speeches",
    "handoff",
    "pollers",
    "waiting",
    "chats",
    "events",
    "overhead",
    "advisers",
    "formats",
    "pairing",
    "history",
    "search",
    "starts",
    "postgres",
    "arena",
    "crashes",
    "refusals",
)


def main() -> int:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--peer", type=Path, help="the original server's program, to measure beside ours")
    parser.add_argument("--against", type=Path, help="another install's `hustings` program, for `starts`")
    asked = parser.parse_args()
    if unknown := [name for name in asked.names if name not in BENCHMARKS]:
        parser.error(f"There is no benchmark {unknown[0]}. Choose from: {', '.join(BENCHMARKS)}.")
    if asked.peer:
        if not (asked.peer.is_file() and os.access(asked.peer, os.X_OK)):
            parser.error(f"{asked.peer} is not a program. Name the file that `go build` made.")
        os.environ["BENCHMARK_PEER"] = str(asked.peer.resolve())
    if asked.against:
        if not (asked.against.is_file() and os.access(asked.against, os.X_OK)):
            parser.error(f"{asked.against} is not a program. Name the other install's .venv/bin/hustings.")
        os.environ["BENCHMARK_AGAINST"] = str(asked.against.absolute())
    if _file_system_of(tempfile.gettempdir()) in ("tmpfs", "ramfs"):
        parser.error("The temporary folder is in memory, where a sync is free. Set TMPDIR to a folder on disk.")
    isolate(os.environ)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65536), most_files))
    collect_less_often()
    missed = 0
    for name in asked.names or BENCHMARKS:
        print(f"\n{name}", flush=True)
        for figure in run_tuned(import_module(f"benchmarks.{name}").measure()):
            verdict = figure.target and f"  [{'met' if figure.met else 'MISSED'}: {figure.target}]"
            print(f"  {figure.name}: {figure.measured}{verdict}", flush=True)
            missed += not figure.met
    return 1 if missed else 0


def _file_system_of(folder: str) -> str:
    return subprocess.check_output(["stat", "--file-system", "--format=%T", folder], text=True).strip()


if __name__ == "__main__":
    sys.exit(main())
