"""Makes the model hub's library use our client. It is imported only when a model must be fetched."""

from contextlib import suppress
from functools import cache, partial

import httpx2
import huggingface_hub
from huggingface_hub import constants
from huggingface_hub.errors import OfflineModeIsEnabled

from hustings.adapters.network.failures import Failure, causes_of, diagnose
from hustings.adapters.network.httpx2_clients import blocking_client


@cache  # a second time would close the client under a download
def route_the_hub() -> None:
    constants.HF_HUB_DISABLE_XET = True  # Xet's downloader has a client of its own, with other rules
    constants.HF_HUB_DISABLE_TELEMETRY = True  # which calls huggingface.co even when a mirror is named
    huggingface_hub.set_client_factory(partial(blocking_client, _refuse_if_offline))


def _refuse_if_offline(_request: httpx2.Request) -> None:
    """The hub's own client does this, so ours must."""
    if huggingface_hub.is_offline_mode():
        raise OfflineModeIsEnabled("HF_HUB_OFFLINE is set")


def route_failure(error: BaseException) -> Failure | None:
    """If a proxy or a certificate may be to blame. The call that failed may be to the hub's CDN."""
    for link in causes_of(error):
        failure = None
        if isinstance(link, httpx2.HTTPStatusError) and link.response.is_server_error:
            failure = diagnose(f"HTTP {link.response.status_code}", str(link.request.url))
        elif isinstance(link, httpx2.TransportError):
            with suppress(RuntimeError):  # it has no request
                failure = diagnose(link, str(link.request.url))
        if failure and failure.kind != "direct":
            return failure
    return None
