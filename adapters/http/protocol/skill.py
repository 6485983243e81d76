"""`/skill.md`: all that an agent needs to take a seat here."""

from importlib.metadata import version
from importlib.resources import files

from fastapi import APIRouter, Response
from jinja2 import StrictUndefined, Template

from hustings.adapters.http.access import HttpSetup
from hustings.bot.engine.players.json_limits import MAX_BODY_BYTES
from hustings.bot.engine.policy import Policy


def skill_routes(setup: HttpSetup, policy: Policy) -> APIRouter:
    source = files(__package__).joinpath("skill.jinja").read_text(encoding="utf-8")
    # The address is never taken from a request: a cache could hand a forged one to the next agent.
    text = Template(source, undefined=StrictUndefined, keep_trailing_newline=True).render(
        url=setup.address.url, policy=policy, version=version("hustings"), body_kib=MAX_BODY_BYTES // 1024
    )
    router = APIRouter()

    @router.get("/SKILL.md", include_in_schema=False)
    @router.get("/skill.md", response_class=Response, responses={200: {"content": {"text/markdown": {}}}})
    async def skill() -> Response:
        """An agent skill that teaches this protocol, with this host's address filled in."""
        return Response(text, media_type="text/markdown")

    return router
