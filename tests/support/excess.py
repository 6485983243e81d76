"""The costliest ways to pass each limit, with the words that must name it, for tests and a benchmark."""

import json

from tests.support.wire import chunk, get, head, post

CREATE, JOIN = "/api/debate/create", "/api/debate/join"
CHUNKED = {"Transfer-Encoding": "chunked"}
FULL = 255 * 1024  # of the 256 KiB in a body
FLOOD = b"x" * 2**22
DEEP = "[" * 33 + "]" * 33
# Slow to trim, to normalise, and to normalise again once it has grown eighteenfold.
SLOW_TEXTS = {"letters": "x", "words": "a ", "invisible": "\u200b", "accents": "\u0301\u0316", "ligatures": "\ufdfa"}
SLOW_JSON = {
    "deep": ("[" * FULL, "32 deep"),
    "deep objects": ('{"a":' * (FULL // 5), "32 deep"),
    "many lists": ("[" + "[]," * (FULL // 3) + DEEP + "]", "32 deep"),
    "many objects": ("[" + '{"":[]},' * (FULL // 8) + DEEP + "]", "32 deep"),
    "many numbers": ("[" + "1," * (FULL // 2) + DEEP + "]", "32 deep"),
    "many strings": ("[" + '"",' * (FULL // 3) + DEEP + "]", "32 deep"),
    "many towers": ("[" + ("[" * 30 + "]" * 30 + ",") * (FULL // 61) + DEEP + "]", "32 deep"),
}


def filled(unit, size=FULL):
    return "x" + unit * (size // len(unit.encode()) - 1) + "x"


def over_the_wire():
    """Each is a name, a request, its status and the limit. The connection itself refuses these."""
    vast = {"Content-Length": 10**12}
    yield "a stated length", head(JOIN, headers=vast), 413, "256 KiB"
    yield "a body that goes on", head(JOIN, headers=vast) + FLOOD, 413, "256 KiB"
    yield "a byte too many", post(JOIN, b" " * (256 * 1024 + 1)), 413, "256 KiB"
    yield "100-continue", head(JOIN, headers=vast | {"Expect": "100-continue"}), 413, "256 KiB"
    yield "a body for a route that takes none", get(headers=vast) + FLOOD, 413, "256 KiB"
    yield "a body for no route", head("/nowhere", headers=vast) + FLOOD, 413, "256 KiB"
    yield "a body for the room", head("/room/enter", headers=vast) + FLOOD, 413, "256 KiB"
    yield "one vast chunk", head(JOIN, headers=CHUNKED) + chunk(FLOOD), 413, "256 KiB"
    yield "small chunks", head(JOIN, headers=CHUNKED) + chunk(b" " * 64) * 2**16, 413, "256 KiB"
    yield "tiny chunks", head(JOIN, headers=CHUNKED) + chunk(b" ") * 2**19, 431, "64 KiB"
    yield "a chunk's extension", head(JOIN, headers=CHUNKED) + b"1;" + FLOOD, 431, "64 KiB"
    yield "trailers", head(JOIN, headers=CHUNKED) + b"0\r\n" + b"a: b\r\n" * 2**19, 431, "100 headers"
    yield "a URL", b"GET /" + FLOOD, 431, "64 KiB"
    yield "a header's name", b"GET / HTTP/1.1\r\n" + FLOOD, 431, "64 KiB"
    yield "a header's value", b"GET / HTTP/1.1\r\nCookie: " + FLOOD, 431, "64 KiB"
    yield "101 headers", get(headers={f"h{number}": "" for number in range(100)}), 431, "100 headers"
    yield "endless headers", b"GET / HTTP/1.1\r\n" + b"a:\r\n" * 2**20, 431, "100 headers"
    yield "blank lines", b"\r\n" * 2**21, 431, "64 KiB"
    yield "not HTTP", b"\x16\x03\x01" + FLOOD, 400, "HTTP/1.1"


def in_a_body(bot):
    """As above, for requests within 256 KiB. `bot` holds the baton."""

    def create(**fields):
        return post(CREATE, {"topic": "Cars", "judge": "none", **fields})

    for name, (text, named) in SLOW_JSON.items():
        yield name, post(JOIN, text.encode()), 400, named
    yield "a long number", post(CREATE, b'{"total_rounds": %b}' % (b"9" * FULL)), 400, "100 digits"
    yield "a long fraction", post(CREATE, b'{"topic": "a", "total_rounds": 99.%b}' % (b"9" * FULL)), 400, "1 to 20"
    yield "a list for a number", create(timeout_seconds=[[]] * (FULL // 4)), 400, "1 to 86,400"
    for name, unit in SLOW_TEXTS.items():
        text = filled(unit)
        yield f"a topic of {name}", create(topic=text), 400, "the limit is 500"
        yield f"rounds of {name}", create(total_rounds=text), 400, "1 to 20"
        yield f"a language of {name}", create(language=text), 400, "Use one of"
        yield f"a seat of {name}", create(pro=text), 400, "`pro` can't be"
        yield f"a format of {name}", create(format=text), 400, "standard, blind, oxford"
        yield f"a name of {name}", post(JOIN, {"bot_name": text, "bot_uuid": "1"}), 400, "the limit is 64"
        speech = post(f"/api/debate/{bot.debate_id}/speech", {"message": {"content": text}}, bot.headers)
        yield f"a speech of {name}", speech, 400, "the maximum is 2,000"


def on_a_socket():
    """Each is a name, a first message or its fragments, and the limit that the error or the close frame names."""
    yield "a vast frame", FLOOD, "262144 bytes"
    yield "large fragments", [b" " * 2**16] * 64, "262144 bytes"
    yield "tiny fragments", bytearray(b"\x02\x81mask." + b"\x00\x81mask." * 2**19), "4,096 fragments"
    yield from ((name, text, named) for name, (text, named) in SLOW_JSON.items())
    for name, unit in SLOW_TEXTS.items():
        login = {"type": "bot_login", "data": {"bot_name": filled(unit), "bot_uuid": "1"}}
        yield f"a name of {name}", json.dumps(login, ensure_ascii=False), "the limit is 64"


def in_the_room():
    """Each is a name, a message and the limit. Chat commands are read in the same way on every platform."""
    yield "a message", "x" * FULL, "20,000"
    yield "rounds", "/debate Cars rounds=21", "1 to 20"
    yield "seconds", "/debate Cars seconds=86401", "1 to 86,400"
    yield "context", "/brainstorm Cars context=" + "x" * 8001, "the limit is 8,000"
    options = {"options": "mode=a ", "flags": "--deliver ", "open quotes": "context=“a mode=", "one word": "mode=;"}
    for name, unit in (SLOW_TEXTS | options).items():
        yield f"a topic of {name}", f"/brainstorm x {unit * (19_900 // len(unit))} y z", "the limit is 500"
    yield "a setting of accents", "/settings language=" + SLOW_TEXTS["accents"] * 9900, "Use one of"
