"""HTTP written by hand, for the requests that no client library would send."""

import asyncio
import json
import socket
from contextlib import asynccontextmanager

from tests.support.rest import Answer


def head(path, method="POST", headers=None):
    lines = "".join(f"{name}: {value}\r\n" for name, value in {"Host": "127.0.0.1", **(headers or {})}.items())
    return f"{method} {path} HTTP/1.1\r\n{lines}\r\n".encode()


def get(path="/healthz", headers=None):
    return head(path, "GET", headers)


def post(path, body, headers=None):
    body = body if isinstance(body, bytes) else json.dumps(body, ensure_ascii=False).encode()
    return (
        head(path, headers={"Content-Length": len(body), "Content-Type": "application/json", **(headers or {})}) + body
    )


def chunk(data):
    return b"%x\r\n%b\r\n" % (len(data), data)


class Wire:
    def __init__(self, reader, writer):
        self.reader, self.writer, self.send = reader, writer, writer.write

    async def answer(self):
        status, *lines = (await self.reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = dict(line.lower().split(": ", 1) for line in lines)
        body = await self.reader.readexactly(int(headers.get("content-length", 0)))
        return Answer(int(status.split()[1]), json.loads(body) if body else None, headers)

    async def ask(self, request):
        self.send(request)
        return await self.answer()


@asynccontextmanager
async def wire_to(port, receive_buffer=None):
    with socket.socket() as plain:
        if receive_buffer:
            plain.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        plain.connect(("127.0.0.1", int(port)))
        reader, writer = await asyncio.open_connection(sock=plain.dup())
    try:
        yield Wire(reader, writer)
    finally:
        writer.transport.abort()
