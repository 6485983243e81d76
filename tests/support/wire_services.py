"""A stand-in that answers with the very bytes it is given, and ways to write what each service sends."""

import asyncio
import json
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from aiohttp import web

from tests.support.server import model_api


@dataclass
class Reply:
    body: str | dict | list
    status: int = 200
    headers: dict = field(default_factory=dict)
    content_type: str = "application/json"
    drop: bool = False


def events(*payloads, done=True, drop=False):
    """A text is sent as it is, and anything else as one event's data."""
    texts = [each if isinstance(each, str) else f"data: {json.dumps(each, ensure_ascii=False)}" for each in payloads]
    return Reply("\n\n".join([*texts, *["data: [DONE]"] * done, ""]), content_type="text/event-stream", drop=drop)


def chunk(content=None, finish=None, usage=None, **delta):
    return {"choices": [{"index": 0, "delta": {"content": content, **delta}, "finish_reason": finish}], "usage": usage}


def counted(prompt, completion, **more):
    return {"choices": [], "usage": {"prompt_tokens": prompt, "completion_tokens": completion, **more}}


def error(status, message, headers=None, **fields):
    return Reply({"error": {"message": message, **fields}}, status, headers or {})


def google_error(status, message, name, *details):
    """Gemini's OpenAI-style API wraps its error in a list."""
    return Reply([{"error": {"code": status, "message": message, "status": name, "details": list(details)}}], status)


def claude_events(*blocks, stop="end_turn", **options):
    start = {"type": "message_start", "message": {"usage": {"input_tokens": 900, "output_tokens": 1}}}
    deltas = [{"type": "content_block_delta", "index": 0, "delta": block} for block in blocks]
    end = [{"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 40}}] if stop else []
    texts = (f"event: {each['type']}\ndata: {json.dumps(each)}" for each in (start, *deltas, *end))
    return events(*texts, done=False, **options)


YES = events(chunk("Yes."), chunk(finish="stop"), counted(20, 2))
CLAUDE_YES = claude_events({"type": "text_delta", "text": "Yes."})


class Service:
    def __init__(self):
        self.bodies, self.headers = [], []
        self.answer = lambda body: None  # or a Reply

    def always(self, reply):
        self.answer = lambda body: reply

    @asynccontextmanager
    async def running(self):
        async with model_api(self._answer) as self.url:
            yield self

    async def _answer(self, http):
        self.bodies.append(await http.json())
        self.headers.append(http.headers)
        reply = self.answer(self.bodies[-1]) or (CLAUDE_YES if http.path == "/v1/messages" else YES)
        response = web.StreamResponse(status=reply.status, headers={"Content-Type": reply.content_type} | reply.headers)
        await response.prepare(http)
        await response.write((reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode())
        if reply.drop:
            await asyncio.sleep(0.05)
            http.transport.abort()
        return response
