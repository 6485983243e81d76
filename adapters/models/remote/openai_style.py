"""Any endpoint that speaks OpenAI's chat completions: DeepSeek, Gemini, vLLM and others."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx2
import openai

from hustings.adapters.models.completions import ChunkReader, messages, schema_format
from hustings.adapters.models.endpoints import RemoteSetup
from hustings.adapters.models.remote.complaints import Complaint
from hustings.adapters.models.remote.model import RemoteModel
from hustings.adapters.models.remote.services import Wishes
from hustings.bot.engine.ports import Prompt


class OpenAIStyle(RemoteModel):
    reader = ChunkReader
    sdk_error = openai.OpenAIError

    def __init__(self, setup: RemoteSetup) -> None:
        super().__init__(setup)
        self._client = openai.AsyncOpenAI(
            api_key=setup.endpoint.key_for_sdk,
            base_url=setup.endpoint.url,
            max_retries=0,
            timeout=self._http.timeout,
            http_client=self._http,
        )

    def _wishes(self, prompt: Prompt) -> Wishes:
        service = self._service
        wishes = {**service.always, **service.efforts[prompt.effort]}
        if service.reasoning_limit_name:
            wishes[service.reasoning_limit_name] = (max(1, prompt.reasoning_tokens),)
        if not service.counts_unasked:
            wishes["stream_options"] = ({"include_usage": True},)
        if prompt.schema:
            exact = [schema_format(prompt.schema)] if service.takes_schema else []
            wishes["response_format"] = (*exact, {"type": "json_object"})
        return wishes

    @asynccontextmanager
    async def _request(
        self, prompt: Prompt, limit: tuple[str, int], options: dict[str, Any]
    ) -> AsyncIterator[httpx2.Response]:
        name, tokens = limit
        if self._service.reasoning_limit_name in options:  # the two limits add up
            tokens = min(tokens, prompt.max_tokens)
        request: dict[str, Any] = {"model": self.model_id, "messages": messages(prompt), name: tokens}
        try:
            chunks = await self._client.chat.completions.create(stream=True, extra_body=options, **request)
        except openai.APIStatusError as error:
            raise Complaint.of(error.response) from None
        async with chunks:
            yield chunks.response
