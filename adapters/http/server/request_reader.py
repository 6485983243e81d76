"""Parses one connection's requests, and refuses any that is over a limit before the excess is kept."""

from collections import deque
from dataclasses import dataclass, field
from http import HTTPStatus

import httptools

from hustings.adapters.http.errors import ProtocolError
from hustings.bot.engine.players.json_limits import MAX_BODY_BYTES

MAX_HEAD_BYTES = 64 * 1024  # all that is not the body: the URL, the headers, and chunks' sizes and trailers
MAX_HEADERS = 100
MAX_PIPELINED = 16
SLICE_BYTES = 4096  # a parser keeps whatever it is fed, so it gets no more than this between checks


def last_words(error: ProtocolError, status: int | None = None) -> bytes:
    """A whole answer that ends its connection."""
    response = error.response()
    known = HTTPStatus(status or response.status_code)
    headers = b"".join(b"%b: %b\r\n" % header for header in response.raw_headers)
    return b"HTTP/1.1 %d %b\r\n%bconnection: close\r\n\r\n" % (known, known.phrase.encode(), headers) + response.body


class Refused(Exception):
    """Stops the parser, with the answer to the request that it was reading."""

    def __init__(self, code: str, message: str, status: int | None = None) -> None:
        self.answer = last_words(ProtocolError(code, message), status)


def _body_too_large() -> Refused:
    return Refused("REQUEST_TOO_LARGE", f"The body is over the limit of {MAX_BODY_BYTES // 1024} KiB. Send less.")


def _head_too_large() -> Refused:
    limits = f"{MAX_HEAD_BYTES // 1024} KiB for the URL, headers and chunk sizes, or of {MAX_HEADERS} headers"
    return Refused("REQUEST_TOO_LARGE", f"The request is over the limit of {limits}. Send less.", 431)


@dataclass(eq=False, slots=True)
class Request:
    url: bytes = b""
    headers: list[tuple[bytes, bytes]] = field(default_factory=list)
    checked: bytearray = field(default_factory=bytearray)  # as HTTP again, until it is passed on
    body_bytes: int = 0
    is_chunked: bool = False
    is_whole: bool = False
    answer_has_begun: bool = False
    is_answered: bool = False


class RequestReader:
    """The methods that begin with `on_` are the parser's callbacks."""

    def __init__(self) -> None:
        self.latest = Request(is_whole=True)
        self.queue: deque[Request] = deque()  # those whose headers are in, until the connection is done with them
        self._head_bytes = 0
        self._parser = self._new_parser()

    def feed(self, data: bytes) -> Request | None:
        """Gives the request that asks for a WebSocket, if one does. Raises Refused."""
        start = 0
        while start < len(data):
            piece = data[start : start + SLICE_BYTES]
            self._head_bytes += len(piece)
            try:
                self._parser.feed_data(piece)
            except httptools.HttpParserUpgrade as upgrade:
                if dict(self.latest.headers).get(b"upgrade", b"").strip().lower() == b"websocket":
                    self.latest.checked += self._head()
                    return self.latest
                # Java's client offers HTTP/2 with every request, and the parser would skip the body of such a one.
                data, start = self._head(without=b"upgrade") + data[start + upgrade.args[0] :], 0
                self._parser = self._new_parser()
                continue
            except httptools.HttpParserError as error:
                not_http = Refused("INVALID_MESSAGE_FORMAT", "That is not a valid HTTP/1.1 request.")
                raise error.__context__ if isinstance(error.__context__, Refused) else not_http from None
            if self._head_bytes >= MAX_HEAD_BYTES:
                raise _head_too_large()
            start += SLICE_BYTES
        return None

    def close(self) -> None:
        """The parser and its reader hold each other, and would wait for the garbage collector."""
        del self._parser

    def on_message_begin(self) -> None:
        self.latest = Request()

    def on_url(self, url: bytes) -> None:
        self.latest.url += url

    def on_header(self, name: bytes, value: bytes) -> None:
        self.latest.headers.append((name.lower(), value))
        if len(self.latest.headers) > MAX_HEADERS:
            raise _head_too_large()

    def on_headers_complete(self) -> None:
        request, headers = self.latest, dict(self.latest.headers)
        if int(headers.get(b"content-length", b"").strip().lstrip(b"0") or 0) > MAX_BODY_BYTES:
            raise _body_too_large()
        if len(self.queue) > MAX_PIPELINED:
            message = f"Over the limit of {MAX_PIPELINED} requests waiting on one connection. Read the answers first."
            raise Refused("RATE_LIMITED", message)
        if self._parser.should_upgrade():
            if self._parser.get_method() == b"CONNECT":
                raise Refused("INVALID_MESSAGE_FORMAT", "This host is not a proxy, and doesn't take CONNECT.")
            return
        httptools.parse_url(request.url).path.decode("ascii")  # or uvicorn would refuse it, in a shape of its own
        # After an early answer to one that expects 100, nobody knows whether the body or a request comes next.
        request.checked += self._head(more=b"connection: close\r\n" if b"expect" in headers else b"")
        request.is_chunked = b"transfer-encoding" in headers
        self.queue.append(request)

    def on_body(self, body: bytes) -> None:
        self._head_bytes -= len(body)
        self.latest.body_bytes += len(body)
        if self.latest.body_bytes > MAX_BODY_BYTES:
            raise _body_too_large()
        self.latest.checked += b"%x\r\n%b\r\n" % (len(body), body) if self.latest.is_chunked and body else body

    def on_message_complete(self) -> None:
        self._head_bytes, self.latest.is_whole = 0, True
        if self.latest.is_chunked:
            self.latest.checked += b"0\r\n\r\n"

    def _new_parser(self) -> httptools.HttpRequestParser:
        parser = httptools.HttpRequestParser(self)
        parser.set_dangerous_leniencies(lenient_data_after_close=True)  # what follows a last request is dropped
        return parser

    def _head(self, without: bytes = b"", more: bytes = b"") -> bytes:
        method, version = self._parser.get_method(), self._parser.get_http_version().encode()
        headers = b"".join([b"%b: %b\r\n" % header for header in self.latest.headers if header[0] != without])
        return b"%b %b HTTP/%b\r\n%b%b\r\n" % (method, self.latest.url, version, headers, more)
