"""Loaded by schemathesis: gives most of its requests a real debate and seat, and notes each answer."""

import itertools
import json
from collections import defaultdict
from pathlib import Path

import schemathesis

SEATS = json.loads(Path("seats.json").read_text())  # by the route's last part
_turns = defaultdict(itertools.count)


@schemathesis.hook
def before_call(_context, case, _options):
    route = case.operation.path.rpartition("/")[2]
    choices = [*SEATS.get(route, ()), None]
    if seat := choices[next(_turns[route]) % len(choices)]:
        case.path_parameters["debate_id"] = seat["debate_id"]
        case.headers.update(seat["headers"])
        if seat["would_wait"]:
            case.query.pop("wait", None)
    elif route == "events":  # it also tries ids that it has seen, and a live debate's stream would never end
        case.path_parameters["debate_id"] = f"no-{case.path_parameters['debate_id']}"


@schemathesis.hook
def after_call(_context, case, response):
    if case.operation.path.endswith("/speech") and response.status_code == 200:
        holder, _, other = SEATS["speech"]
        SEATS["speech"] = [other, other, holder]
    with Path("answers.txt").open("a") as answers:
        print(case.operation.path, response.status_code, file=answers)


@schemathesis.check
def errors_have_the_protocols_shape(_context, response, _case):
    """Also for a method or a route that the document doesn't have."""
    if response.status_code >= 400 and response.request.method != "HEAD":
        assert set(response.json()) == {"error_code", "message", "debate_id", "recoverable"}
