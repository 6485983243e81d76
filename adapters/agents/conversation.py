"""One ACP session, in a process of its own."""

import asyncio
import importlib
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from hustings.adapters.agents.answer import Answer
from hustings.adapters.agents.child import Child
from hustings.adapters.agents.launch import SECRET_NAME, Launch
from hustings.adapters.agents.permissions import reply_to
from hustings.adapters.agents.process_reaper import CANCEL_SECONDS
from hustings.adapters.agents.wire import Wire
from hustings.bot.core.input.text import one_line, shorten
from hustings.bot.engine.ports import AgentFailed, AskPermission, Finish

if TYPE_CHECKING:
    from acp.connection import Connection

START_SECONDS = 60
_AUTH_REQUIRED = -32000
_NO_CAPABILITIES = {"fs": {"readTextFile": False, "writeTextFile": False}, "terminal": False}
_FINISHES = {"max_tokens": Finish.CUT_OFF, "max_turn_requests": Finish.CUT_OFF, "refusal": Finish.REFUSED}


@dataclass(slots=True)
class _Turn:
    answer: Answer
    may: AskPermission | None
    calls: dict[str, dict[str, Any]] = field(default_factory=dict)
    asking: asyncio.Lock = field(default_factory=asyncio.Lock)
    questions: set[asyncio.Task[Any]] = field(default_factory=set)
    fault: Exception | None = None


class AcpConversation:
    """Messages are read as plain JSON: the package's models refuse what an older or a newer agent may send."""

    def __init__(self, find: Callable[[], Awaitable[Launch]]) -> None:
        self._find = find
        self._launch = Launch()
        self._child: Child | None = None
        self._connection: Connection | None = None
        self._session: object = None
        self._is_hermes = False
        self._turn: _Turn | None = None
        self._request: asyncio.Task[dict[str, Any]] | None = None  # the latest prompt
        self._closing: asyncio.Task[None] | None = None

    async def start(self) -> None:
        async with self._closed_on_failure():
            try:
                async with asyncio.timeout(START_SECONDS):
                    await self._open()
            except TimeoutError:
                raise AgentFailed(f"It didn't start in {START_SECONDS} s. Does its command speak ACP?") from None

    async def prompt(self, text: str, on_text: Callable[[str], None], may: AskPermission | None = None) -> Finish:
        if self._child is None and self._closing is None:
            await self.start()
        async with self._closed_on_failure():
            # Hermes answers its own slash commands with no model, and so with no usage.
            turn = self._turn = _Turn(Answer(on_text, from_hermes=self._is_hermes and text[:1] != "/"), may)
            self._request = asyncio.create_task(self._request_answer(text))
            self._request.add_done_callback(lambda task: task.cancelled() or task.exception())  # nobody may be waiting
            try:
                result = await asyncio.shield(self._request)  # its reply is how a cancel is acknowledged
            finally:
                self._stop_listening()
                if turn.fault:
                    raise turn.fault
            if self._closing:
                raise ConnectionError
            if (reason := str(result.get("stopReason"))) == "cancelled":
                raise AgentFailed("It cancelled its own turn.")
            turn.answer.end(has_usage=bool(result.get("usage")))
            return _FINISHES.get(reason, Finish.DONE)

    async def aclose(self) -> None:
        self._closing = self._closing or asyncio.create_task(self._close())
        await asyncio.shield(self._closing)

    async def _close(self) -> None:
        try:
            await self._cancel_turn()
            if self._connection:
                await self._connection.close()
        finally:
            if self._child:
                await self._child.aclose()

    async def _request_answer(self, text: str) -> dict[str, Any]:
        if self._closing or not self._child:
            raise ConnectionError
        cancel = {"jsonrpc": "2.0", "method": "session/cancel", "params": {"sessionId": self._session}}
        self._child.set_parting(json.dumps(cancel).encode())
        try:
            result = await self._call(
                "session/prompt", sessionId=self._session, prompt=[{"type": "text", "text": text}]
            )
        except AgentFailed:  # an error ends its turn too
            self._child.set_parting(b"")
            raise
        self._child.set_parting(b"")
        return result

    async def _cancel_turn(self) -> None:
        """Its run may live in a gateway, which goes on spending and using tools if only the process is ended."""
        self._stop_listening()
        if self._request and not self._request.done() and self._connection and self._child:
            with suppress(ConnectionError):
                await self._connection.send_notification("session/cancel", {"sessionId": self._session})
                await asyncio.wait([self._request], timeout=CANCEL_SECONDS)
                self._child.set_parting(b"")

    def _stop_listening(self) -> None:
        turn, self._turn = self._turn, None
        for question in turn.questions if turn else ():
            question.cancel()

    async def _open(self) -> None:
        self._launch = await self._find()
        child = self._child = await Child.start(self._launch)
        acp = await asyncio.to_thread(importlib.import_module, "acp")  # it takes a second, as the agent starts
        if self._closing:
            await child.aclose()
            raise ConnectionError
        self._connection = acp.connection.Connection(self._handle, Wire(child))
        greeting = await self._call(
            "initialize", protocolVersion=acp.PROTOCOL_VERSION, clientCapabilities=_NO_CAPABILITIES
        )
        if (version := greeting.get("protocolVersion")) != acp.PROTOCOL_VERSION:
            raise AgentFailed(f"It speaks version {version} of ACP, and Hustings speaks {acp.PROTOCOL_VERSION}.")
        self._is_hermes = isinstance(info := greeting.get("agentInfo"), dict) and info.get("name") == "hermes-agent"
        session = await self._call("session/new", cwd=str(child.folder), mcpServers=[])
        self._session = session.get("sessionId")

    async def _call(self, method: str, **params: object) -> dict[str, Any]:
        from acp import RequestError

        if not (self._child and self._connection):
            raise ConnectionError
        self._child.new_turn()
        try:
            result = await self._connection.send_request(method, params)
        except RequestError as error:
            cure = "Log in to it, or name its key under env in hustings.toml. " * (error.code == _AUTH_REQUIRED)
            detail = f" {json.dumps(error.data, ensure_ascii=False)}" if error.data else ""
            raise AgentFailed(f"{cure}It answered with an error: {error}{detail}") from None
        return result if isinstance(result, dict) else {}

    @asynccontextmanager
    async def _closed_on_failure(self) -> AsyncIterator[None]:
        try:
            yield
        except BaseException as error:
            await self.aclose()
            if not isinstance(error, AgentFailed | OSError) or isinstance(error, BrokenPipeError):  # that is on_text's
                raise
            message = self._ending() if isinstance(error, ConnectionError) else str(error)
            for name, value in self._launch.variables.items():
                message = message.replace(value, "[secret]") if SECRET_NAME.search(name) else message
            raise AgentFailed(shorten(one_line(message), 700)) from None

    def _ending(self) -> str:
        if not (child := self._child):
            return "Its conversation is closed."
        if child.flooded:
            return f"It flooded its {child.flooded}, and was ended."
        last = f" It last wrote: {child.last_words}" if child.last_words else ""
        return f"It ended before it answered, with exit code {child.exit_code}.{last}"

    async def _handle(self, method: str, params: Any, is_notification: bool) -> object:
        from acp import RequestError

        turn = self._turn
        match method, params:
            case "session/update", {"sessionId": self._session, "update": dict(update)} if turn:
                try:
                    _take(turn, update)
                except Exception as error:
                    self._fail(turn, error)
            case "session/request_permission", dict():
                return await self._permission(turn, params)
            case _:
                if not is_notification:
                    raise RequestError.method_not_found(method)
        return None

    async def _permission(self, turn: _Turn | None, request: dict[str, Any]) -> object:
        call, options = request.get("toolCall"), request.get("options")
        if turn and turn.may and isinstance(call, dict) and (task := asyncio.current_task()):
            turn.questions.add(task)
            call = _noted(turn, call)
            try:
                async with turn.asking:
                    return await reply_to(call, options, turn.may)
            except asyncio.CancelledError:  # the protocol wants this outcome, and the agent may wait for it
                return {"outcome": {"outcome": "cancelled"}}
            except Exception as error:
                self._fail(turn, error)
        return await reply_to({}, options, None)

    def _fail(self, turn: _Turn, error: Exception) -> None:
        """From a handler, whose errors the package would only log. Closing makes the pending call return."""
        turn.fault = error
        self._stop_listening()
        self._closing = self._closing or asyncio.create_task(self._close())


def _take(turn: _Turn, update: dict[str, Any]) -> None:
    match update:
        case {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": str(text)}}:
            turn.answer.add(text)
        case {"sessionUpdate": "tool_call"}:
            turn.answer.interrupt()
            _noted(turn, update)
        case {"sessionUpdate": "tool_call_update"}:
            _noted(turn, update)
        case _:
            pass


def _noted(turn: _Turn, news: dict[str, Any]) -> dict[str, Any]:
    """All that is known of a tool call. A request for permission may give no more than its id."""
    key = str(news.get("toolCallId"))
    turn.calls[key] = turn.calls.get(key, {}) | {name: value for name, value in news.items() if value is not None}
    return turn.calls[key]
