"""Any endpoint that speaks OpenAI's chat completions: DeepSeek, Ollama, vLLM and others."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import openai
from openai.types.chat import ChatCompletionChunk

from hustings.adapters.models.completions import ChunkReader, messages, schema_format
from hustings.adapters.models.remote import CONNECT_SECONDS, SILENCE_SECONDS, RemoteModel, RemoteSetup
from hustings.bot.engine.ports import Finish, Prompt, Usage

_TOO_LONG = "context length"
_FEWEST_TOKENS = 256


@dataclass(frozen=True, slots=True)
class _Dialect:
    """What this endpoint accepts, learnt from what it has refused."""

    structure: str | None = "json_schema"
    limit_name: str = "max_tokens"
    most_tokens: int | None = None
    reports_usage: bool = True

    def plainer(self, complaint: str, prompt: Prompt) -> "_Dialect | None":
        if self.limit_name == "max_tokens" and "max_completion_tokens" in complaint and "nsupported" in complaint:
            return replace(self, limit_name="max_completion_tokens")
        if self.limit_name in complaint or _TOO_LONG in complaint:  # never left out: the budget relies on it
            lower = 1 << (self._limit(prompt) - 1).bit_length() - 1  # models' own limits are powers of two
            return replace(self, most_tokens=lower) if lower >= _FEWEST_TOKENS else None
        if self.reports_usage and "stream_options" in complaint:
            return replace(self, reports_usage=False)
        if prompt.schema and self.structure:
            return replace(self, structure="json_object" if self.structure == "json_schema" else None)
        return None

    def _limit(self, prompt: Prompt) -> int:
        wanted = prompt.output_tokens
        return min(wanted, self.most_tokens or wanted)

    def options(self, prompt: Prompt) -> dict[str, Any]:
        options: dict[str, Any] = {self.limit_name: self._limit(prompt)}
        if self.reports_usage:
            options["stream_options"] = {"include_usage": True}
        if prompt.schema and self.structure:
            exact = self.structure == "json_schema"
            options["response_format"] = schema_format(prompt.schema) if exact else {"type": self.structure}
        return options


class OpenAIStyle(RemoteModel):
    def __init__(self, setup: RemoteSetup) -> None:
        super().__init__(setup)
        self._dialect = _Dialect()
        self._client = openai.AsyncOpenAI(
            api_key=setup.endpoint.key,
            base_url=setup.endpoint.url,
            max_retries=0,
            timeout=openai.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS),
        )

    async def aclose(self) -> None:
        await self._client.close()

    async def stream(self, prompt: Prompt, usage: Usage, on_text: Callable[[str], None]) -> Finish:
        try:
            async with await self._open(prompt) as chunks:
                reader = ChunkReader(prompt, usage, on_text)
                async for chunk in chunks:
                    reader.read(chunk.model_dump(warnings=False))
        except openai.APIStatusError as error:
            raise self._failure(
                error.status_code, f"{error.message} {error.code} {error.type}", error.response.headers
            ) from None
        except (openai.APIConnectionError, ValueError) as error:
            raise self._broken(error) from None
        except openai.APIError as error:
            raise self._failure(200, f"{error.message} {error.code or ''}", {}) from None
        if reader.finish is None:
            raise self._broken("The stream ended early")
        return reader.finish

    async def _open(self, prompt: Prompt) -> openai.AsyncStream[ChatCompletionChunk]:
        dialect, lasting = self._dialect, True
        while True:
            request = {"model": self._setup.model_id, "messages": messages(prompt), **dialect.options(prompt)}
            try:
                chunks: openai.AsyncStream[ChatCompletionChunk] = await self._client.chat.completions.create(
                    stream=True, **request
                )
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                plainer = dialect.plainer(error.message, prompt)
                if plainer is None:
                    raise
                dialect, lasting = plainer, lasting and _TOO_LONG not in error.message  # that is this prompt's doing
            else:
                self._dialect = dialect if lasting else replace(dialect, most_tokens=self._dialect.most_tokens)
                return chunks
