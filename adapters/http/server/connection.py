"""Uvicorn's HTTP connection, with bounds on the size and time of every request, whatever its route."""

import operator
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol, RequestResponseCycle

from hustings.adapters.http.errors import ProtocolError
from hustings.bot.engine.players.json_limits import MAX_BODY_BYTES

MAX_HEAD_BYTES = 64 * 1024  # all that is not the body: the URL, the headers, and chunks' sizes and trailers
MAX_HEADERS = 100
MAX_PIPELINED = 16
PATIENCE_SECONDS = 30  # well above the usual 5 s between polls, or the two would race
LINGER_SECONDS = 5
SWEEP_SECONDS = 5
SLICE_BYTES = 4096  # a parser keeps whatever it is fed, so it gets no more than this between checks


def last_words(error: ProtocolError, status: int | None = None) -> bytes:
    """A whole answer that ends its connection."""
    response = error.response()
    headers = b"".join(b"%b: %b\r\n" % header for header in response.raw_headers)
    return STATUS_LINE[status or response.status_code] + headers + b"connection: close\r\n\r\n" + response.body


class _Cut(Exception):
    """Stops the parser, with the answer to the request that it was reading."""

    def __init__(self, code: str, message: str, status: int | None = None) -> None:
        self.answer = last_words(ProtocolError(code, message), status)


def _body_too_large() -> _Cut:
    return _Cut("REQUEST_TOO_LARGE", f"The body is over the limit of {MAX_BODY_BYTES // 1024} KiB. Send less.")


def _head_too_large() -> _Cut:
    limits = f"{MAX_HEAD_BYTES // 1024} KiB for the URL, headers and chunk sizes, or of {MAX_HEADERS} headers"
    return _Cut("REQUEST_TOO_LARGE", f"The request is over the limit of {limits}. Send less.", 431)


class BoundedConnection(HttpToolsProtocol):
    """It has no timer and reads no clock: `sweep` notices what has not moved, so a request pays nothing for it."""

    _head_bytes = _body_bytes = 0  # of the request that is arriving
    _arrived: object = None  # the scope of the last request that came whole
    _running: RequestResponseCycle | None = None  # with pipelining, `cycle` is a later one
    _last_words: bytes | None = None  # once there are any, nothing more is parsed
    _swept_state: tuple[object, ...] = ()
    _waited = _unread_bytes = _unread_for = 0

    def data_received(self, data: bytes) -> None:
        start = 0
        while start < len(data) and self._last_words is None:
            piece = data[start : start + SLICE_BYTES]
            self._head_bytes += len(piece)
            try:
                self.parser.feed_data(piece)
            except httptools.HttpParserUpgrade as upgrade:
                if self._should_upgrade():
                    self.handle_websocket_upgrade()
                    return
                data, start = self._without_upgrade() + data[start + upgrade.args[0] :], 0
                self.parser = httptools.HttpRequestParser(self)
                continue
            except httptools.HttpParserError as error:
                not_http = _Cut("INVALID_MESSAGE_FORMAT", "That is not a valid HTTP/1.1 request.")
                self._refuse(error.__context__ if isinstance(error.__context__, _Cut) else not_http)
                return
            if self._head_bytes >= MAX_HEAD_BYTES or len(self.headers or ()) > MAX_HEADERS:
                self._refuse(_head_too_large())
            start += SLICE_BYTES

    def _without_upgrade(self) -> bytes:
        """Java's client offers HTTP/2 with every request, and the parser would skip the body of such a one."""
        headers = b"".join(b"%b: %b\r\n" % header for header in self.headers if header[0] != b"upgrade")
        return b"%b %b HTTP/1.1\r\n%b\r\n" % (self.parser.get_method(), self.url, headers)

    def on_headers_complete(self) -> None:
        if len(self.headers) > MAX_HEADERS:
            raise _head_too_large()
        for name, value in self.headers:
            if name == b"content-length" and int(value.lstrip(b"0") or 0) > MAX_BODY_BYTES:
                raise _body_too_large()
        if len(self.pipeline) >= MAX_PIPELINED:
            message = f"Over the limit of {MAX_PIPELINED} requests waiting on one connection. Read the answers first."
            raise _Cut("RATE_LIMITED", message)
        if self.parser.should_upgrade():
            if self._is_answering() or self.parser.get_method() == b"CONNECT":
                raise _Cut("INVALID_MESSAGE_FORMAT", "This connection can't change its protocol now. Open another.")
            self.scope["method"] = self.parser.get_method().decode()
            return
        super().on_headers_complete()
        if self.expect_100_continue:  # after an early answer, nobody knows whether the body or a request comes next
            self.cycle.keep_alive = False

    def on_body(self, body: bytes) -> None:
        self._head_bytes -= len(body)
        self._body_bytes += len(body)
        if self._body_bytes > MAX_BODY_BYTES:
            raise _body_too_large()
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._head_bytes = self._body_bytes = 0
        self._arrived = self.scope
        if not self.parser.should_upgrade():
            super().on_message_complete()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._running = cycle
        super()._start_asgi_task(cycle, app)

    def on_response_complete(self) -> None:
        """As uvicorn's, without its keep-alive timer."""
        if self.transport.is_closing():
            return
        self.flow.resume_reading()
        if self.pipeline:
            self._start_asgi_task(*self.pipeline.pop())
        elif self._last_words is not None:
            self._say_last_words(self._last_words)

    def connection_lost(self, exc: Exception | None) -> None:
        self._drop_running()  # uvicorn tells only the last of several, so a stream before it would never end
        super().connection_lost(exc)

    def shutdown(self) -> None:
        if self.flow.write_paused or self._arriving_cycle():  # the host doesn't wait for a slow peer
            self.transport.abort()
        else:
            super().shutdown()

    def sweep(self) -> None:
        """Called every SWEEP_SECONDS."""
        unread, arriving = self.transport.get_write_buffer_size(), self.scope is not self._arrived
        self._unread_for = self._unread_for + SWEEP_SECONDS if 0 < self._unread_bytes <= unread else 0
        self._unread_bytes = unread
        if self._unread_for >= PATIENCE_SECONDS:
            self.transport.abort()
            return
        if unread or (self._is_answering() and self._running is not self._arriving_cycle()):
            self._swept_state = ()
            return
        state = (self.scope, arriving, self._last_words)
        unmoved = self._swept_state and all(map(operator.is_, state, self._swept_state))
        self._swept_state, self._waited = state, self._waited + SWEEP_SECONDS if unmoved else 0
        if self._waited < (PATIENCE_SECONDS if self._last_words is None else LINGER_SECONDS):
            return
        if arriving and self._last_words is None:
            message = f"The request did not all arrive within {PATIENCE_SECONDS} s. Send it again."
            self._refuse(_Cut("INVALID_MESSAGE_FORMAT", message, 408))
        else:
            self.transport.close()

    def _is_answering(self) -> bool:
        return self._running is not None and not (self._running.response_complete or self._running.disconnected)

    def _arriving_cycle(self) -> RequestResponseCycle | None:
        """That of a request whose headers are in, and whose body is not."""
        return self.cycle if self.cycle and self.cycle.scope is self.scope is not self._arrived else None

    def _drop_running(self) -> None:
        if self._running and not self._running.response_complete:
            self._running.disconnected, self._running.waiting_for_100_continue = True, False
            self._running.message_event.set()

    def _refuse(self, cut: _Cut) -> None:
        """The requests before this one are answered first."""
        cycle = self._arriving_cycle()
        self._last_words = b"" if cycle and cycle.response_started else cut.answer
        if cycle and cycle is self._running:
            self._drop_running()
        elif cycle:
            self.pipeline.popleft()
        if not self._is_answering():
            self._say_last_words(self._last_words)

    def _say_last_words(self, answer: bytes) -> None:
        """What still comes is dropped. Closing on it would reset the connection, and the answer would be lost."""
        self._running = self.cycle = None  # type: ignore[assignment]
        self.flow.resume_reading()
        try:
            self.transport.write(answer)
            self.transport.write_eof()
        except (OSError, RuntimeError):  # the peer has gone, as each kind of loop says it
            self.transport.abort()
