"""Anthropic's Messages API, through its own SDK."""

import json
from typing import Any, Literal

import anthropic
import httpx2
from anthropic.types import TextBlockParam

from providers.catalogue import Card
from providers.endpoint import Endpoint
from providers.model import OnText, Prompt, Reply, Request
from providers.served import Served
from transcripts.events import Usage

_STOPS: dict[str, Literal["end", "length", "refusal"]] = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refusal",
}


class AnthropicModel(Served):
    def __init__(self, card: Card, endpoint: Endpoint, key: str) -> None:
        super().__init__(card, endpoint, key)
        self._client = anthropic.AsyncAnthropic(
            api_key=key, base_url=endpoint.base_url, timeout=self.timeout, max_retries=0
        )

    async def reply(self, request: Request, on_text: OnText) -> Reply:
        text, stop = "", None
        counts: dict[str, Any] = {}
        try:
            async with await self._send(request) as stream:
                async for event in stream:
                    if event.type == "message_start":
                        counts = event.message.usage.model_dump(exclude_none=True)
                    elif event.type == "content_block_delta" and event.delta.type == "text_delta":
                        text += event.delta.text
                        on_text(self.without_key(text))
                    elif event.type == "message_delta":
                        stop = event.delta.stop_reason
                        counts |= event.usage.model_dump(exclude_none=True)
        except anthropic.APIStatusError as error:
            if not text:
                raise self.refused(error.response, error.body) from None
        except (anthropic.APIConnectionError, httpx2.HTTPError) as error:
            if not text:
                raise self.unreachable(error) from None
        except (ValueError, AttributeError, TypeError):
            pass  # the SDK hands on whatever the server sent; a garbled stream counts as a cut one
        if stop is None:
            return Reply(self.without_key(text), "cut", None)
        return Reply(self.without_key(text), _STOPS.get(stop, "end"), _usage(counts))

    async def _send(self, request: Request) -> anthropic.AsyncStream[anthropic.types.RawMessageStreamEvent]:
        shape: Any = request.schema and {"format": {"type": "json_schema", "schema": _schema(request.schema)}}
        return await self._client.messages.create(
            model=self.card.id,
            max_tokens=request.max_tokens,
            system=request.prompt.system or anthropic.omit,
            messages=[{"role": "user", "content": _blocks(request.prompt)}],
            output_config=shape or anthropic.omit,
            stream=True,
        )

    async def close(self) -> None:
        await self._client.close()


def _schema(schema: dict[str, Any]) -> dict[str, Any]:
    return anthropic.transform_schema(json.loads(json.dumps(schema)))


def _blocks(prompt: Prompt) -> list[TextBlockParam]:
    """The cache mark sits where the shared part ends. One block a speech lets a later call find an earlier mark."""
    blocks = [TextBlockParam(type="text", text=text + "\n\n") for text in prompt.shared]
    if blocks:
        blocks[-1]["cache_control"] = {"type": "ephemeral"}
    return [*blocks, TextBlockParam(type="text", text=prompt.task)]


def _usage(counts: dict[str, Any]) -> Usage | None:
    if "input_tokens" not in counts:
        return None
    cached, written = counts.get("cache_read_input_tokens", 0), counts.get("cache_creation_input_tokens", 0)
    total = counts["input_tokens"] + cached + written  # Anthropic's own count leaves the cached tokens out
    return Usage(input=total, output=counts.get("output_tokens", 0), cached=cached, cache_written=written)
