"""A tournament from start to end: what is left of it, the estimate, the debates, and the results."""

import asyncio
import json
import sys
from collections.abc import Sequence
from contextlib import aclosing, suppress
from decimal import Decimal

from hustings.adapters.agents.roster import Roster
from hustings.adapters.models.catalogue import Catalogue
from hustings.bot.app.config.settings import Settings
from hustings.bot.app.event_loop import until_interrupted
from hustings.bot.app.progress import progress
from hustings.bot.app.signals import discard_output, leave_soon
from hustings.bot.app.wiring import running_host
from hustings.bot.core.refusals import SetupError
from hustings.bot.engine.money.estimates import Amount
from hustings.bot.engine.players.agent_access import agent_name
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.setup.seats.seating import YES, keyword
from hustings.bot.report.text.money import exactly
from hustings.bot.tournament import scores
from hustings.bot.tournament.costs import Costs, in_words
from hustings.bot.tournament.draw import Draw, Entry, Fixture
from hustings.bot.tournament.outputs import Outputs
from hustings.bot.tournament.progress import Progress
from hustings.bot.tournament.schedule import Schedule
from hustings.storage.archive import open_archive
from hustings.storage.store import open_store

_CONDITIONS = "tournament"  # the name that they are stored under


def run(settings: Settings, entry: Entry, outputs: Outputs, at_once: int, *, ask: bool) -> bool | None:
    """Whether every debate has a result, or None if it was interrupted."""
    return asyncio.run(_run(settings, entry, outputs, at_once, ask))


async def _run(settings: Settings, entry: Entry, outputs: Outputs, at_once: int, ask: bool) -> bool | None:
    models, agents, policy = Catalogue(settings.models), Roster(settings.agents), settings.policy
    async with aclosing(models):
        draw = await Draw.of(entry, models, agents, policy)
        book, costs = await _so_far(draw, outputs), Costs(draw, policy.budgets)
        left = [fixture for fixture in draw.fixtures if fixture not in book.results]
        _announce(draw, costs, left, policy.budgets.daily)
        if left and ask and sys.stdin.isatty() and not _agreed():
            _tell("Nothing was spent.")
            return False
        async with open_store(outputs.database) as store:
            await store.metadata.put(_CONDITIONS, json.dumps(draw.conditions))
        ours = {fixture.match_id(book.attempt(fixture)) for fixture in left}
        async with running_host(outputs.database, models, agents, policy, lambda terms: terms.id in ours) as host:
            with progress("Debates", len(draw.fixtures), len(book.results)) as on_ended:
                playing = await until_interrupted(Schedule(host, draw, costs, book, on_ended).play(left, at_once))
            await host.aclose()  # the debates under way are left as they are, to be taken up again
            stopped_by = "Interrupted." if playing.cancelled() else playing.result()
            await _report(host, draw, book, outputs, stopped_by)
            if playing.cancelled():
                leave_soon()
                return None
    return len(book.results) == len(draw.fixtures)


async def _so_far(draw: Draw, outputs: Outputs) -> Progress:
    path = outputs.database
    if not path.exists():
        return Progress()
    async with open_store(path) as store:
        if stored := await store.metadata.get(_CONDITIONS):
            added, changed = draw.changes_from(json.loads(stored))
            if changed:
                cure = "Put that back to resume it, or give -o another name to start a new one."
                raise SetupError("\n  ".join([f"The tournament in {path} began differently.", *changed]) + f"\n{cure}")
            book = await Progress.read(store.log, draw.fixtures)
            _tell(f"Resuming {path}: {len(book.results):,} of {len(draw.fixtures):,} debates have their result.")
            if added:
                _tell(f"The command has changed, and the new pairings are added ({', '.join(added)}).")
            return book
    with open_archive(path) as archive:
        if archive.count():
            raise SetupError(f"{path} holds other matches, and no tournament. Give -o another name.")
    return Progress()


def _announce(draw: Draw, costs: Costs, left: Sequence[Fixture], daily: Decimal | None) -> None:
    terms, (likely, most) = draw.sample, costs.in_all(left)
    counts = {"Players": len(draw.players), "motions": len(draw.motions), "debates": len(draw.fixtures)}
    sizes = ", ".join(f"{name}: {count:,}" for name, count in counts.items())
    shape = f"format: {terms.format.name}" if terms.is_without_rounds else f"rounds: {terms.rounds}"
    _tell(f"{sizes}, {shape}, judge: {', '.join(judge.name for judge in draw.judges)}.")
    if len(terms.format.teams) > 2:
        _tell("A player holds every team on its side, and the side whose teams are placed better wins.")
    if any(judge.demo for judge in draw.judges):
        _tell("This judge is of demo quality, so the table will say little about who debates better.")
    if any(judge.identity in draw.players for judge in draw.judges):
        _tell("The judge is also a player, and may favour its own speeches. Name another with --judge.")
    if not left:
        return
    _tell(f"Cost of the {len(left):,} to play: likely {in_words(likely)}, and at most {in_words(most)}.")
    if any(map(agent_name, draw.players)):
        _tell("What an agent spends on its own account is not counted.")
    if daily and likely.usd > daily:
        _tell(
            f"HUSTINGS_DAILY_BUDGET_USD allows ${exactly(daily)} a day, so it will stop part way, and can be resumed."
        )


def _agreed() -> bool:
    print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
    return keyword(sys.stdin.readline()) in YES


async def _report(host: Host, draw: Draw, book: Progress, outputs: Outputs, stopped_by: str | None) -> None:
    lines = scores.table(book.results)
    await outputs.write(host.store, draw, book, lines)
    try:
        if lines:
            print(scores.as_text(lines, book.results), flush=True)
    except BrokenPipeError:
        discard_output()
    spent = sum((Amount(each.usd, each.unpriced_tokens) for each in await host.store.ledger.debits(0, ())), Amount())
    _tell(f"Counted against the budgets so far: {in_words(spent)}. Wrote {', '.join(map(str, outputs.reports))}.")
    if book.shortened:
        _tell(f"Debates that a budget closed early, and that count as far as they went: {book.shortened:,}.")
    if missing := len(draw.fixtures) - len(book.results):
        _tell(stopped_by or "Some debates were stopped, lost a speech, or had a round unjudged.")
        _tell(f"Still without a result: {missing:,} of {len(draw.fixtures):,}. Run the same command to play them.")


def _tell(text: str) -> None:
    with suppress(BrokenPipeError):
        print(text, file=sys.stderr, flush=True)
