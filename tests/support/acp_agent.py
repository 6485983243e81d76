"""A scripted ACP agent: `ScriptedAgent` in a test, and this file as the program.

An answer is a text, or a list of steps. A step is a text to stream, or one of the constants and functions below.
"""

import json
import os
import queue
import sys
import threading
import time
from pathlib import Path

HANG = {"hang": True}  # until its turn is cancelled
FREEZE = {"freeze": True}  # deaf even to that
DIE = {"die": 3}
SILENCE = []
FLOOD_STDERR = {"flood": 2}
FLOOD_STDOUT = {"flood": 1}
SPAWN = {"spawn": False}  # a child that ignores SIGTERM
SPAWN_DETACHED = {"spawn": True}  # and leaves the process group too
USAGE = {"result": {"usage": {"inputTokens": 5, "outputTokens": 5, "totalTokens": 10}}}
BANNER = '┌ Doctor warnings ┐\n\x1b[35m[plugins]\x1b[0m loaded\n{"level":"info"}\n42\n'
_KINDS = ("allow_always", "allow_once", "reject_always", "reject_once")


def prints(text, times=1, stream=1):
    return {"print": text, "times": times, "stream": stream}


def asks(command, title="Run a command", kinds=_KINDS):
    """Asks permission. The kind of option that was chosen, or `cancelled`, goes to `permissions`."""
    return {"ask": {"toolCallId": "call", "title": title, "rawInput": {"command": command}}, "kinds": kinds}


def waits_for(path):
    return {"wait": str(path)}


def runs_in_a_gateway(seconds):
    """As OpenClaw's bridge does. The run outlives the process, unless that gets `session/cancel` and then lives for
    these seconds. Only then does it reply to the prompt."""
    return {"gateway": seconds}


def stops(reason):
    return {"result": {"stopReason": reason}}


def errs(message, code=-32603):
    return {"error": {"code": code, "message": message}}


def updates(kind, **fields):
    return {"update": {"sessionUpdate": kind, **fields}}


def calls(method, **params):
    """A request to the client. Its reply goes to `logged("reply")`."""
    return {"call": method, "params": params}


class ScriptedAgent:
    """Each prompt gets the next of `answers`, counted across processes. Once those are spent, it gets the answer for
    the sign in `signs` that comes last in the prompt, or else `default`, in which `{n}` is the prompt's number.
    `on_start` holds steps to take before the handshake."""

    def __init__(self, name, *answers, signs=None, default=None, on_start=(), calls_itself="scripted", folder="."):
        self.name = name
        self._script, self._log = (Path(folder, f"agent-{name}.{kind}").absolute() for kind in ("json", "log"))
        if default is None:
            default = f"Speech {{n}} of {name}: the evidence points one way, and I ask you to follow it there."
        script = {"answers": answers, "signs": signs or {}, "default": default, "on_start": on_start}
        self._script.write_text(json.dumps(script | {"name": calls_itself, "log": str(self._log)}))
        self._log.write_text("")
        self.command = [sys.executable, "-I", "-S", __file__, str(self._script)]

    def configure(self, path="hustings.toml", **keys):
        """Adds its table to the file."""
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in ({"command": self.command} | keys).items()]
        with Path(path).open("a", encoding="utf-8") as file:
            file.write(f'\n[agents."{self.name}"]\n{"".join(lines)}')
        return self

    def logged(self, kind):
        return _logged(self._log, kind)

    @property
    def prompts(self):
        return self.logged("prompt")

    @property
    def starts(self):
        """For each process: pid, cwd, files, arguments and environment."""
        return self.logged("start")

    @property
    def permissions(self):
        return self.logged("permission")

    @property
    def gateway_runs(self):
        """How many are still going."""
        return len(self.logged("run")) - len(self.logged("aborted"))

    @property
    def running(self):
        """The ids of its processes, and their children, that are still alive."""
        return [pid for pid in [*(start["pid"] for start in self.starts), *self.logged("child")] if _alive(pid)]


def _logged(path, kind):
    return [entry[kind] for entry in map(json.loads, Path(path).read_text().split("\n")[:-1]) if kind in entry]


def _alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


class _Program:
    def __init__(self, script):
        self.script, self.reply = script, {}
        self.inbox, self.cancelled = queue.SimpleQueue(), threading.Event()

    def listen(self):
        for line in os.fdopen(os.dup(0)):
            message = json.loads(line)
            if message.get("method") == "session/prompt":
                self.cancelled.clear()
            if (message.get("method"), message.get("params")) == ("session/cancel", {"sessionId": "only"}):
                self.log(cancel=True)
                self.cancelled.set()
            else:
                self.inbox.put(message)
        os._exit(0)

    def run(self):
        files = [path.name for path in Path().iterdir()]
        seen = {"cwd": str(Path.cwd()), "files": files, "arguments": sys.argv[2:], "environment": dict(os.environ)}
        self.log(start={"pid": os.getpid(), **seen})
        self.take(self.script["on_start"])
        threading.Thread(target=self.listen, daemon=True).start()
        while request := self.inbox.get():
            if request.get("method") == "initialize":
                self.log(greeting=request["params"])
                info = {"name": self.script["name"], "version": "1"}
                self.send(id=request["id"], result={"protocolVersion": 1, "agentInfo": info})
            elif request.get("method") == "session/new":
                self.send(id=request["id"], result={"sessionId": "only"})
            elif request.get("method") == "session/prompt":
                self.reply = {"result": {"stopReason": "end_turn"}}
                self.take(self.answer(request["params"]["prompt"][0]["text"]))
                if self.cancelled.is_set():
                    self.reply = {"result": {"stopReason": "cancelled"}}
                self.send(id=request["id"], **self.reply)

    def answer(self, prompt):
        script, number = self.script, len(_logged(self.script["log"], "prompt"))
        self.log(prompt=prompt)
        if number < len(script["answers"]):
            return script["answers"][number]
        if signs := [sign for sign in script["signs"] if sign in prompt]:
            return script["signs"][max(signs, key=prompt.rfind)]
        default = script["default"]
        return default.replace("{n}", str(number + 1)) if isinstance(default, str) else default

    def take(self, steps):
        for step in [steps] if isinstance(steps, str | dict) else steps:
            if isinstance(step, str):
                step = updates("agent_message_chunk", content={"type": "text", "text": step})
            getattr(self, f"do_{next(iter(step))}")(*step.values())

    def log(self, **entry):
        with Path(self.script["log"]).open("a") as file:
            file.write(json.dumps(entry) + "\n")

    def send(self, **message):
        self.do_print(json.dumps({"jsonrpc": "2.0", **message}) + "\n")

    def do_print(self, text, times=1, stream=1):
        file = (sys.stdout if stream == 1 else sys.stderr).buffer
        file.write(text.encode() * times)
        file.flush()

    def do_update(self, update):
        self.send(method="session/update", params={"sessionId": "only", "update": update})

    def do_call(self, method, params):
        self.send(id="ours", method=method, params={"sessionId": "only", **params})
        self.log(reply=(reply := self.inbox.get()))
        return reply

    def do_ask(self, call, kinds):
        options = [{"optionId": kind, "name": kind, "kind": kind} for kind in kinds]
        outcome = self.do_call("session/request_permission", {"toolCall": call, "options": options})["result"]
        self.log(permission=outcome["outcome"].get("optionId", "cancelled"))

    def do_result(self, fields):
        self.reply["result"] |= fields

    def do_error(self, error):
        self.reply = {"error": error}

    def do_wait(self, path):
        while not (Path(path).exists() or self.cancelled.wait(0.01)):
            pass

    def do_hang(self, _):
        self.cancelled.wait(300)

    def do_freeze(self, _):
        time.sleep(300)

    def do_gateway(self, seconds):
        self.log(run=True)
        self.do_hang(True)
        time.sleep(seconds)
        self.log(aborted=True)

    def do_die(self, code):
        os._exit(code)

    def do_flood(self, stream):
        for _ in range(2000):
            if self.cancelled.is_set():
                os._exit(0)
            self.do_print("noise " * 10 + "\n", 1000, stream)
        self.do_hang(True)

    def do_spawn(self, detached):
        import subprocess

        command = ["sh", "-c", "trap '' TERM; echo; exec sleep 300"]
        child = subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=detached)
        child.stdout.readline()
        self.log(child=child.pid)


if __name__ == "__main__":
    _Program(json.loads(Path(sys.argv[1]).read_text())).run()
