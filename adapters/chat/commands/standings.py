"""`/standings`: the top of this community's table."""

import asyncio

from hustings.adapters.chat.inbound.request_context import RequestContext
from hustings.bot.engine.viewing.standings import path_for, table_of
from hustings.bot.report.narration.passages import paragraphs
from hustings.bot.report.ranking.standings import as_list
from hustings.storage.records.results import Scope

PATIENCE_SECONDS = 2
_SHOWN = 10


async def standings(context: RequestContext) -> None:
    host, visit, words = context.host, context.visit, context.words
    try:
        table = await asyncio.wait_for(table_of(host, Scope(visit.community)), PATIENCE_SECONDS)
    except TimeoutError:
        context.say("standings.counting")
        return
    if not table.rows:
        context.answers.append(words.sentences(words("standings.none"), words("standings.what_counts")))
        return
    url = host.address.url + path_for(host, visit.community) if host.address and context.may_be_sent_links else None
    more = words("standings.top", shown=_SHOWN, all=f"{len(table.rows):,}") if len(table.rows) > _SHOWN else ""
    answer = paragraphs(
        words("standings.chat_heading", debates=words.count("rated_debate", table.debates)),
        as_list(table.rows[:_SHOWN], words),
        words.sentences(more, words("standings.in_short")),
        words("standings.link", url=url) if url else "",
    )
    context.answers.append(answer)
