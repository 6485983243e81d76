"""What a standby answers: 503 to everything, so that no client hangs and a load balancer looks elsewhere."""

from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

from hustings.adapters.http.errors import ProtocolError

_MESSAGE = "This host is a standby, and holds no matches until it takes over. Try again shortly."


async def standby_app(scope: Scope, receive: Receive, send: Send) -> None:
    response: Response = ProtocolError("UNAVAILABLE", _MESSAGE).response()
    if scope["path"] == "/healthz":
        response = JSONResponse({"status": "standby", "adapters": {}}, 503)
    response.headers["Connection"] = "close"
    await response(scope, receive, send)
