"""What every page shares: templates, security headers, the reader's language and the static files."""

import hashlib
import re
from functools import cache
from importlib.resources import files
from pathlib import PurePath

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hustings.adapters.web.markup import to_html
from hustings.bot.locales import LANGUAGES, Words

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
ROOM_HINT_COOKIE = "hustings_has_room"  # no secret: the room's own cookie is not sent to other pages
SECURITY_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Referrer-Policy": "no-referrer",  # an address may hold a token
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_ACCEPTED = re.compile(r"([a-z]+)[-\w]*\s*(?:;\s*q=([01](?:\.\d*)?))?")


def render(template: str, words: Words, /, **values: object) -> Markup:
    """A template also has `t` for the words, `static(name)` for a file's address, and the filter `markdown`."""
    return Markup(_environment().get_template(template).render(t=words, **values))


def page(request: Request, template: str, words: Words, /, *, status: int = 200, **values: object) -> HTMLResponse:
    """Its template also has `keep_language`, the query that carries a `?lang=` on to the next page."""
    chosen = request.query_params.get("lang")
    keep_language = f"?lang={chosen}" if chosen in LANGUAGES else ""
    return HTMLResponse(render(template, words, keep_language=keep_language, **values), status, SECURITY_HEADERS)


def words_for(request: Request, default: str = "en") -> Words:
    """By `?lang=`, then the browser's preferences, then the default."""
    accepted = _ACCEPTED.findall(request.headers.get("accept-language", "")[:200].casefold())
    preferred = (code for code, weight in sorted(accepted, key=lambda each: -float(each[1] or 1)) if weight != "0")
    wanted = (request.query_params.get("lang"), *preferred)
    return Words(next((code for code in wanted if code and code in LANGUAGES), default))


def static_routes() -> APIRouter:
    router = APIRouter()

    @router.get("/static/{name}")
    async def static(name: str, v: str = "") -> Response:
        if name not in _static_files():
            raise HTTPException(404)
        content, digest = _static_files()[name]
        caching = {"Cache-Control": "max-age=31536000, immutable" if v == digest else "no-cache"}
        return Response(content, headers=SECURITY_HEADERS | caching, media_type=_MEDIA_TYPES[PurePath(name).suffix])

    return router


@cache
def _static_files() -> dict[str, tuple[bytes, str]]:
    folder = files("hustings.adapters.web") / "static"
    contents = {file.name: file.read_bytes() for file in folder.iterdir() if PurePath(file.name).suffix in _MEDIA_TYPES}
    return {name: (content, hashlib.sha256(content).hexdigest()[:12]) for name, content in contents.items()}


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("hustings.adapters.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["static"] = lambda name: f"/static/{name}?v={_static_files()[name][1]}"
    environment.filters["markdown"] = to_html
    return environment
