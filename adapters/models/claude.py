"""Claude, through the anthropic SDK."""

import re
from collections.abc import Callable

import anthropic
from anthropic.types import MessageDeltaUsage, OutputConfigParam, TextBlockParam
from anthropic.types import Usage as ClaudeUsage

from hustings.adapters.models.remote import CONNECT_SECONDS, SILENCE_SECONDS, RemoteModel, RemoteSetup
from hustings.bot.engine.ports import Finish, Prompt, ProviderError, Usage, estimate_tokens

_FINISHES = {"refusal": Finish.REFUSED, "max_tokens": Finish.CUT_OFF, "model_context_window_exceeded": Finish.CUT_OFF}
_WITHOUT_EFFORT = re.compile(r"claude-(?:3|haiku-4|sonnet-4-[05]|sonnet-4-2|opus-4-[012])")


class Claude(RemoteModel):
    def __init__(self, setup: RemoteSetup) -> None:
        super().__init__(setup)
        self._client = anthropic.AsyncAnthropic(
            api_key=setup.endpoint.key,
            base_url=setup.endpoint.url.removesuffix("/v1"),  # the SDK adds its own
            max_retries=0,  # the engine retries: the SDK's own would not cover a broken stream
            timeout=anthropic.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS),
        )
        self._takes_output_config = True

    async def aclose(self) -> None:
        await self._client.close()

    async def stream(self, prompt: Prompt, usage: Usage, on_text: Callable[[str], None]) -> Finish:
        config = self._output_config(prompt) if self._takes_output_config else {}
        try:
            try:
                return await self._stream(prompt, config, usage, on_text)
            except anthropic.BadRequestError as error:
                if not (config and re.search("output_config|effort", error.message)):
                    raise
                self._takes_output_config = False  # an older model, or a gateway in front of it
                return await self._stream(prompt, {}, usage, on_text)
        except anthropic.APIStatusError as error:
            raise self._failure(error.status_code, error.message, error.response.headers) from None
        except (anthropic.APIError, ValueError) as error:
            raise self._broken(error) from None

    def _output_config(self, prompt: Prompt) -> OutputConfigParam:
        config: OutputConfigParam = {}
        if not _WITHOUT_EFFORT.match(self._setup.model_id):  # thinking can't be turned off on every model, only down
            config["effort"] = "medium" if prompt.schema else "low"
        if prompt.schema:
            config["format"] = {"type": "json_schema", "schema": dict(prompt.schema)}
        return config

    async def _stream(
        self, prompt: Prompt, config: OutputConfigParam, usage: Usage, on_text: Callable[[str], None]
    ) -> Finish:
        events = await self._client.messages.create(
            model=self._setup.model_id,
            max_tokens=prompt.output_tokens,
            system=_cached([prompt.instructions]),
            messages=[
                {"role": "user", "content": [*_cached(prompt.transcript), {"type": "text", "text": prompt.task}]}
            ],
            output_config=config or anthropic.omit,
            stream=True,
        )
        stop_reason = None
        async with events:
            async for event in events:
                if event.type == "message_start":
                    _count(usage, event.message.usage)
                    usage.estimated = True
                elif event.type == "content_block_delta" and event.delta.type == "text_delta":
                    usage.output_tokens += estimate_tokens(event.delta.text)
                    on_text(event.delta.text)
                elif event.type == "content_block_delta" and event.delta.type == "thinking_delta":
                    usage.output_tokens += estimate_tokens(event.delta.thinking)
                elif event.type == "message_delta":
                    _count(usage, event.usage)
                    usage.estimated = False
                    stop_reason = event.delta.stop_reason or stop_reason
        if stop_reason is None:
            raise self._broken("The stream ended early")
        if stop_reason == "schema_enforcement_failed":
            raise ProviderError("The answer did not keep to its schema.", passing=True)
        return _FINISHES.get(stop_reason, Finish.DONE)


def _cached(texts: tuple[str, ...] | list[str]) -> list[TextBlockParam]:
    """One block a text, marked at the end, so that the next turn finds all but the newest in the cache."""
    blocks: list[TextBlockParam] = [{"type": "text", "text": text} for text in texts]
    if blocks:
        blocks[-1]["cache_control"] = {"type": "ephemeral"}
    return blocks


def _count(usage: Usage, reported: ClaudeUsage | MessageDeltaUsage) -> None:
    usage.input_tokens = reported.input_tokens or usage.input_tokens
    usage.output_tokens = reported.output_tokens or usage.output_tokens
    usage.cache_read_tokens = reported.cache_read_input_tokens or usage.cache_read_tokens
    usage.cache_write_tokens = reported.cache_creation_input_tokens or usage.cache_write_tokens
