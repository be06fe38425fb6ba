"""What the two SDK-backed models share: turning a server's fault into a message that names the fix."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx2

from providers.catalogue import Card
from providers.endpoint import Endpoint, key_variable
from providers.model import ContextFull, Passing, Progress
from transcripts.errors import Failed
from transcripts.text import clip, one_line

_TOO_LONG = re.compile(r"context[ _](length|window|size)|prompt is too long|too many tokens|max_model_len", re.I)
_UNKNOWN = re.compile(r"model.{0,80}(not found|not exist)|(unknown|invalid|not a valid) model|model_not_found", re.I)
_KEY_SHAPED = re.compile(r"\bsk-[\w*.-]{6,}")


class Served:
    def __init__(self, card: Card, endpoint: Endpoint, key: str) -> None:
        self.card, self.endpoint, self._key = card, endpoint, key
        self.timeout = httpx2.Timeout(endpoint.timeout, connect=min(10, endpoint.timeout))

    async def prepare(self, progress: Progress) -> None:
        """A served model needs no loading."""

    def without_key(self, text: str) -> str:
        """Servers echo keys. A very short one is a placeholder, and removing it would mangle ordinary words."""
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text

    def unreachable(self, error: Exception) -> Passing:
        where = f"{self.card.name} at {self.endpoint.address}"
        if isinstance(error, httpx2.TimeoutException) or isinstance(error.__cause__, httpx2.TimeoutException):
            return Passing(
                f"{where} timed out after {self.endpoint.timeout:g} s of silence. "
                f"Try later, or raise timeout under [endpoints.{self.card.provider}] in settings.toml."
            )
        return Passing(f"Could not connect to {where}. Check that the server is running and the address is right.")

    def refused(self, response: httpx2.Response, body: object) -> Exception:
        status, name = response.status_code, self.card.name
        said = clip(_KEY_SHAPED.sub("[key]", self.without_key(one_line(_message(body)))), 300)
        if status in (401, 403):
            variable = key_variable(self.card.provider, self.endpoint)
            return Failed(f"{name} rejected the key (HTTP {status}). Check {variable}, and that it may use this model.")
        if status == 402 or "insufficient_quota" in str(body) or "credit balance" in said:
            return Failed(f"The account behind {name} is out of credit. Add some, or use another model.")
        if status == 429:
            return Passing(f"{name} is rate-limited (HTTP 429). Wait a while, or use another model.", _wait(response))
        if status == 413 or _TOO_LONG.search(str(body)):
            return ContextFull()
        if status == 404 or _UNKNOWN.search(said):
            fix = "Check the id and the address, and start again with the right --model."
            if self.card.provider == "ollama":
                fix = f"Fetch it with: ollama pull {self.card.id}"
            return Failed(f"The server at {self.endpoint.address} does not know the model '{self.card.id}'. {fix}")
        if status in (200, 408, 409) or status >= 500:  # 200 is an error in mid-stream
            return Passing(f"{name} had a server error (HTTP {status}: {said}). Try again later.", _wait(response))
        return Failed(f"{name} refused the request (HTTP {status}: {said}). Check its settings, or use another model.")


def _message(body: object) -> str:
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    return str(body or "no reason given")


def _wait(response: httpx2.Response) -> float | None:
    asked = response.headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0.0, float(asked))
    with suppress(ValueError, TypeError):
        return max(0.0, (parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds())
    return None
