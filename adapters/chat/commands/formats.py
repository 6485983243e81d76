"""`/formats`: the debate formats on offer."""

from hustings.adapters.chat.inbound.request_context import RequestContext
from hustings.bot.report.narration.passages import paragraphs


async def list_formats(context: RequestContext) -> None:
    words, formats = context.words, context.host.policy.formats
    lines = (words("formats.line", name=name, about=words.pick(file.content.about)) for name, file in formats.items())
    context.answers.append(paragraphs(words("formats.intro", example=list(formats)[-1]), "\n".join(lines)))
