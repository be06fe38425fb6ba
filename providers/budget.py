"""Limits on calls, cost and minutes: counters in code, checked before each call."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from transcripts.errors import Stopped
from transcripts.events import Call, now
from transcripts.ledger import Ledger
from transcripts.setup import Limits
from transcripts.text import counted


class Budget:
    """What was spent is read from the record, so a limit holds across resuming."""

    def __init__(self, record: Ledger) -> None:
        self._record = record
        self._in_flight: list[float] = []
        self._settled = asyncio.Event()

    @asynccontextmanager
    async def allow(self, most: float) -> AsyncIterator[None]:
        """Hold room for one call that may cost up to `most`. Record the call before leaving."""
        while (reason := self._exceeded(most)) and self._in_flight:
            self._settled.clear()  # calls in flight usually cost far less than was held for them
            await self._settled.wait()
        if reason:
            raise Stopped(reason)
        self._in_flight.append(most)
        try:
            yield
        finally:
            self._in_flight.remove(most)
            self._settled.set()

    def _seconds(self) -> float:
        events = self._record.events
        return self._record.seconds + ((now() - events[-1].at).total_seconds() if events else 0)

    def _exceeded(self, most: float) -> str:
        limits, calls = self._record.limits, self._record.all(Call)
        seconds = 0 if limits.minutes is None else self._seconds()  # that reads the whole record
        return limit_reached(limits, len(calls), sum(call.cost or 0 for call in calls), seconds, self._in_flight, most)


def limit_reached(limits: Limits, calls: int, spent: float, seconds: float, in_flight: list[float], most: float) -> str:
    """Why a call that may cost `most` cannot begin, or nothing. `in_flight` holds room for each unfinished call."""
    if limits.calls is not None and calls + len(in_flight) >= limits.calls:
        return f"Reached the limit of {counted(limits.calls, 'call')}. Raise it with --max-calls."
    if limits.cost is not None and spent + sum(in_flight) + most > limits.cost:
        return (
            f"The next call could pass the cost limit of ${limits.cost:g} (${spent:.4f} is spent). "
            "Raise it with --max-cost."
        )
    if limits.minutes is not None and seconds >= 60 * limits.minutes:
        return f"Reached the limit of {limits.minutes:g} minutes. Raise it with --max-minutes."
    return ""
