"""A stand-in for Ollama, which cuts a prompt to its context in silence unless its own API is told not to."""

import json
from contextlib import asynccontextmanager

from aiohttp import web

from tests.support.provider import KEY, Provider, Request, _flat, _seat
from tests.support.server import on_loopback
from tests.support.wire_services import chunk, counted, events


class OllamaStandIn:
    def __init__(self):
        self.behind_a_gateway = False  # which passes on only the OpenAI-style API
        self.knows_truncate = True  # since 0.12
        self.default_context, self.most_context = 4096, 40_960
        self.capabilities, self.family, self.pulled = ["completion"], "qwen3", True
        self.characters_a_token = 4
        self.provider = Provider()  # for the words of its answers
        self.bodies, self.cut = [], []

    @asynccontextmanager
    async def running(self):
        app = web.Application(client_max_size=2**24)
        app.router.add_route("*", "/api/{call}", self._own)
        app.router.add_post("/v1/chat/completions", self._openai_style)
        async with on_loopback(app) as self.url:
            yield self

    async def _own(self, http):
        call = http.match_info["call"]
        if self.behind_a_gateway:
            raise web.HTTPNotFound
        if call == "version":
            return web.json_response({"version": "0.24.0"})
        body = await http.json()
        if not self.pulled:
            return web.json_response({"error": f"model '{body['model']}' not found"}, status=404)
        if call == "show":
            info = {"general.architecture": self.family, f"{self.family}.context_length": self.most_context}
            return web.json_response({"model_info": info, "capabilities": self.capabilities})
        if body.get("think") and "thinking" not in self.capabilities:
            return web.json_response({"error": f'"{body["model"]}" does not support thinking'}, status=400)
        context = min(body["options"].get("num_ctx", self.default_context), self.most_context)
        if self.knows_truncate and body.get("truncate") is False and self._tokens(body) > context:
            return web.json_response({"error": "the input length exceeds the context length"}, status=400)
        text, read = self._answer(body, context)
        last = {"message": {"content": ""}, "done": True, "done_reason": "stop"}
        lines = [
            {"message": {"content": text, "thinking": "Hm." if body.get("think") else ""}, "done": False},
            last | {"prompt_eval_count": read, "eval_count": 50},
        ]
        return web.Response(
            text="".join(f"{json.dumps(line)}\n" for line in lines), content_type="application/x-ndjson"
        )

    async def _openai_style(self, http):
        body = await http.json()
        if not self.pulled:
            return web.json_response({"error": {"message": f"model '{body['model']}' not found"}}, status=404)
        text, read = self._answer(body, self.default_context)
        reply = events(chunk(text), chunk("", "stop"), counted(read, 50))
        return web.Response(text=reply.body, content_type=reply.content_type)

    def _tokens(self, body):
        return int(sum(len(message["content"]) for message in body["messages"]) / self.characters_a_token)

    def _answer(self, body, context):
        self.bodies.append(body)
        self.cut += [body] * (self._tokens(body) > context)
        system, text = (_flat(message["content"]) for message in body["messages"])
        self.provider.requests.append(request := Request(_seat(system, text), body, system, text))
        return "".join(request.labelled(self.provider._choose(request, KEY)).pieces), min(self._tokens(body), context)
