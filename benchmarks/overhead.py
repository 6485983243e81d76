"""What the host adds to a judged debate between models of a fixed speed, as each chat sees it."""

import asyncio
import time
from contextlib import AsyncExitStack

from benchmarks.figures import Figure
from benchmarks.steady_models import SPEED, SteadyModels
from benchmarks.venues import Venue, in_web_room, on_discord, on_telegram
from tests.support.clock import until
from tests.support.provider import SUMMARY

MOST_RATIO = 1.03
_PATIENCE_SECONDS = 200


async def measure() -> list[Figure]:
    """Each platform has a host of its own. They mostly wait, so they run side by side.

    The room's starts first. It opens before its host has imported the SDK, and a chat connects only afterwards.
    """
    async with AsyncExitStack() as stack:
        stages = []
        for platform, opened in (("Web room", in_web_room), ("Discord", on_discord), ("Telegram", on_telegram)):
            models = await stack.enter_async_context(SteadyModels().running())
            stages.append((platform, await stack.enter_async_context(opened(1, **models.settings)), models))
        debates = await asyncio.gather(*(_debate(*stage) for stage in stages))
    return [Figure("The models", SPEED), *(figure for figures in debates for figure in figures)]


async def _debate(platform: str, venue: Venue, models: SteadyModels) -> list[Figure]:
    began = time.monotonic()
    await venue.command(0, "debate", topic="Cities should ban cars")
    verdicts = await until(lambda: venue.times_of(SUMMARY["summary"]), _PATIENCE_SECONDS)
    whole, busy = verdicts[0] - began, models.busy_seconds()
    delays = [venue.times_of(call.first_words)[0] - call.first_token for call in models.calls if call.first_words]
    return [
        Figure(
            f"{platform}, from the command to the verdict",
            f"{whole / busy:.3f} × its {len(models.calls)} model calls ({whole:.2f} s against {busy:.2f} s)",
            f"at most {MOST_RATIO} ×",
            whole / busy <= MOST_RATIO,
        ),
        Figure(
            f"{platform}, first words",
            f"{delays[0] * 1000:.0f} ms, and {max(delays) * 1000:.0f} ms for the slowest of {len(delays)} speeches",
            "within 1 s",
            max(delays) <= 1,
        ),
    ]
