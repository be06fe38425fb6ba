"""The rules of a debate: confer, speak, rule, then go on or try again.

Resuming runs this again from the top. Whatever the log already holds is answered from the log.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import count

from providers.calls import Caller
from providers.similarity import Similarity
from referee.case import Case
from referee.flowing import flow
from referee.judging import judge
from referee.ruling import rule
from teams.turn import Turn
from transcripts.events import CapChoice, Flowed, Panel, Ruling, Speech, speech_id
from transcripts.search import Pack
from transcripts.sight import Seat, seen_by


@dataclass(frozen=True)
class Chair:
    """Where a person can step in."""

    before_stage: Callable[[int], None]  # raises Stopped to pause there
    at_cap: Callable[[Speech], Awaitable[CapChoice]]
    on_speech: Callable[[str, str], None]  # a speech's id, and its text so far


@dataclass(frozen=True)
class Engine:
    caller: Caller
    chair: Chair
    pack: Pack
    similarity: Similarity | None
    caveats: Mapping[str, str]

    async def debate(self) -> None:
        log, setup = self.caller.log, self.caller.log.record.setup
        flows: list[asyncio.Task[None]] = []
        try:
            for number in setup.stage_numbers:
                self.chair.before_stage(number)
                if speech := await self.turn(number):
                    flows.append(asyncio.create_task(self.note(speech)))  # beside the next turn, not before it
        except asyncio.CancelledError:
            for task in flows:
                task.cancel()
            raise
        finally:
            await asyncio.gather(*flows, return_exceptions=True)
        for task in flows:
            task.result()
        await judge(self.caller, log.add(Panel(path="judgement/1", judgement=1, judges=setup.judges)), self.caveats)

    async def turn(self, number: int) -> Speech | None:
        """The speech that stands at this stage, or None if the turn is struck."""
        log = self.caller.log
        for attempt in count(1):
            turn = Turn(self.caller, self.pack, number, attempt)
            speech = log.record.find(Speech, name := speech_id(number, attempt))
            speech = speech or await turn.speak(await turn.confer(), partial(self.chair.on_speech, name))
            ruling = log.record.find(Ruling, name) or log.add(await self.rule(speech))
            if ruling.outcome != "retract":
                break
            if attempt > log.record.setup.referee.retries:
                decided = log.record.find(CapChoice, name) or log.add(await self.chair.at_cap(speech))
                if decided.choice != "retry":
                    break
        return speech if speech and log.record.stands(speech.id) else None

    async def rule(self, speech: Speech) -> Ruling:
        path = f"stage/{speech.stage}/attempt/{speech.attempt}/ruling"
        return await rule(self.caller, path, self._case(speech, Seat("referee", speech.team)))

    async def note(self, speech: Speech) -> None:
        if not self.caller.log.record.find(Flowed, speech.id):
            self.caller.log.add(await flow(self.caller, self._case(speech, Seat("judge"))))

    def _case(self, speech: Speech, seat: Seat) -> Case:
        return Case(seen_by(seat, self.caller.log.record), speech, self.pack, self.similarity)
