"""One spell of work on a debate's log: take the lock, heed the inbox, run, and record how it ended."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from debate import trust
from debate.engine import Chair, Engine
from debate.estimate import longest_prompt, worst_judgement
from debate.options import Allowance, Options, check_language, set_up
from debate.presets import library
from debate.seating import calling, load_similarity, seat
from debate.settings import Settings
from providers.calls import Caller
from providers.catalogue import Catalogue
from referee.judging import judge
from transcripts import inbox
from transcripts.errors import BadInput, Failed, Stopped
from transcripts.events import CapChoice, Choice, Event, Panel, Speech, Status, Tags
from transcripts.log import Log
from transcripts.record import Record
from transcripts.scores import verdict, verdicts
from transcripts.search import Pack
from transcripts.setup import Limits
from transcripts.text import clean, language_of

POLL_SECONDS = 0.2


class Waiting(Stopped):
    """The debate needs a person's choice, which will come through its inbox."""


class Watcher:
    """Follows a sitting as it goes. This one is nobody: it shows nothing, and has no say at the cap."""

    def begin(self, record: Record) -> None: ...

    def event(self, record: Record, event: Event) -> None: ...

    def speech(self, record: Record, speech_id: str, text: str) -> None: ...

    def progress(self, activity: str, share: float | None) -> None: ...

    async def choose(self, speech: Speech) -> Choice | None:
        return None


def create(options: Options, settings: Settings, catalogue: Catalogue) -> Path:
    setup = set_up(options, settings, catalogue)
    seat(catalogue, setup.models)  # a missing key is refused before there is a record to leave behind
    return library().create(setup)


@dataclass
class Sitting:
    path: Path
    settings: Settings
    catalogue: Catalogue
    watcher: Watcher = field(default_factory=Watcher)
    allowance: Allowance = field(default_factory=Allowance)
    speeches: int | None = None  # pause after this many more
    _pause: bool = False
    _shown: float = 0

    async def debate(self) -> None:
        """Begin or resume. Raises Stopped or Failed, having recorded it."""
        with Log(self.path) as log:
            record, setup = log.record, log.record.setup
            if verdict(record):
                return
            last_stage = None if self.speeches is None else record.stages_done + self.speeches

            def before_stage(number: int) -> None:
                if number > record.stages_done and (self._pause or (last_stage is not None and number > last_stage)):
                    raise Stopped("Paused.")

            async def work(caller: Caller) -> None:
                english = setup.language == language_of(setup.motion.text) == "en"
                similarity = await load_similarity(log, self._progress) if english else None
                chair = Chair(before_stage, self._at_cap, lambda name, text: self._speech(record, name, text))
                await Engine(caller, chair, Pack(setup.evidence), similarity, trust.caveats(setup.judges)).debate()

            await self._sit(log, setup.models, record.limits, work)

    async def judgement(self, models: Sequence[str]) -> int:
        """Judge a finished debate anew, on a budget of its own. An interrupted panel of these judges carries on."""
        with Log(self.path) as log:
            record = log.record
            if not verdict(record):
                raise BadInput(f"{record.id} is not finished. Finish it first: debate resume {record.id}")
            judges = tuple(self.catalogue.card(model).name for model in models) or record.setup.judges
            check_language(record.setup.language, list(judges), self.catalogue)
            last = record.all(Panel)[-1]
            carries_on = last.judges == judges and last.judgement != verdicts(record)[-1].judgement
            number = last.judgement + (not carries_on)
            panel = Panel(path=f"judgement/{number}", judgement=number, judges=judges)

            async def work(caller: Caller) -> None:
                await judge(caller, log.add(panel), trust.caveats(judges))

            worst = worst_judgement(record.setup, self.catalogue, judges)
            own = self.allowance.over(Limits(calls=worst.calls, cost=worst.cost), self.catalogue, list(judges))
            self.allowance = Allowance()
            await self._sit(log, list(judges), record.spent_and(own), work)
            return number

    async def _sit(
        self, log: Log, models: list[str], limits: Limits, work: Callable[[Caller], Awaitable[None]]
    ) -> None:
        seated, limits = seat(self.catalogue, models), self.allowance.over(limits, self.catalogue, models)
        self._heed(log)
        self._pause = False  # a pause or a stop still in the inbox was meant for an earlier sitting
        self.watcher.begin(log.record)
        log.on_event = lambda event: self.watcher.event(log.record, event)
        log.add(Status(state="running", limits=limits if limits != log.record.limits else None))

        async def run() -> None:
            most, seconds = longest_prompt(log.record.setup), self.settings.retry_seconds
            async with calling(log, seated, self._progress, longest_prompt=most, retry_seconds=seconds) as caller:
                await work(caller)

        try:
            await self._attend(log, asyncio.create_task(run()))
        except (Stopped, Failed, asyncio.CancelledError) as error:
            state: Literal["failed", "waiting", "stopped"]
            state = "failed" if isinstance(error, Failed) else "waiting" if isinstance(error, Waiting) else "stopped"
            with suppress(Failed):  # on a full disk not even this can be written
                log.add(Status(state=state, reason=str(error) or "Interrupted."))
            raise
        else:
            log.add(Status(state="finished"))
        finally:
            inbox.show(self.path, inbox.Live())

    async def _attend(self, log: Log, task: asyncio.Task[None]) -> None:
        try:
            while not task.done():
                await asyncio.wait([task], timeout=POLL_SECONDS)
                if self._heed(log) and not task.done():
                    raise Stopped("Stopped by the viewer.")
            task.result()
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)

    def _heed(self, log: Log) -> bool:
        """Record what other processes have asked for. True if one of them asked to stop."""
        stop = False
        for command in inbox.receive(self.path):
            if command.do == "stop":
                stop = True
            elif command.do == "pause":
                self._pause = True
            elif command.do == "tag":
                log.add(Tags(tags=command.tags))
            elif (waiting := log.record.at_cap) and waiting.id == command.speech:
                log.add(CapChoice(path=waiting.id, speech=waiting.id, choice=command.do, by="person"))
        return stop

    async def _at_cap(self, speech: Speech) -> CapChoice:
        choice = await self.watcher.choose(speech)
        return CapChoice(
            path=speech.id, speech=speech.id, choice=choice or "strike", by="person" if choice else "nobody"
        )

    def _speech(self, record: Record, name: str, text: str) -> None:
        self.watcher.speech(record, name, text := clean(text))
        self._show(inbox.Live(speech=name, text=text))

    def _progress(self, activity: str, share: float | None) -> None:
        self.watcher.progress(activity, share)
        self._show(inbox.Live(activity=activity, share=share), at_once=share is None)

    def _show(self, live: inbox.Live, at_once: bool = False) -> None:
        if at_once or time.monotonic() - self._shown > POLL_SECONDS:
            self._shown = time.monotonic()
            inbox.show(self.path, live)
