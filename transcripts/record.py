"""A debate as its events tell it, with the look-ups that everything else needs."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import TypeVar, cast

from transcripts.events import (
    Call,
    CapChoice,
    Event,
    Header,
    Notice,
    RoomEvent,
    Ruling,
    Sentence,
    Speech,
    Status,
    Tags,
    stage_of,
)
from transcripts.setup import Limits, Passage

E = TypeVar("E", bound=Event)


class Record:
    def __init__(self, header: Header, events: Iterable[Event] = ()) -> None:
        self.header = header
        self.id = header.id
        self.setup = header.setup
        self.events: list[Event] = []
        self._by_type: dict[type[Event], list[Event]] = defaultdict(list)
        self._by_path: dict[tuple[type[Event], str], Event] = {}
        self._rooms: dict[str, list[RoomEvent]] = defaultdict(list)
        self._sentences: dict[str, Sentence] = {}
        for event in events:
            self.add(event)

    def add(self, event: Event) -> None:
        self.events.append(event)
        self._by_type[type(event)].append(event)
        if event.path:
            self._by_path[type(event), event.path] = event
        if isinstance(event, RoomEvent):
            self._rooms[event.room].append(event)
        elif isinstance(event, Speech):
            self._sentences.update((sentence.id, sentence) for sentence in event.sentences)

    def all(self, kind: type[E]) -> list[E]:
        return cast(list[E], list(self._by_type.get(kind, ())))

    def find(self, kind: type[E], path: str) -> E | None:
        """Speeches, rulings, plans, flows and choices at the cap all have the speech's id as their path."""
        return cast(E | None, self._by_path.get((kind, path)))

    def room(self, speech_id: str) -> list[RoomEvent]:
        return list(self._rooms.get(speech_id, ()))

    def sentence(self, sentence_id: str | None) -> Sentence | None:
        return self._sentences.get(sentence_id or "")

    def speech_of(self, sentence_id: str) -> Speech | None:
        return self.find(Speech, sentence_id.partition(".")[0])

    @cached_property
    def passages(self) -> dict[str, Passage]:
        return {passage.id: passage for passage in self.setup.evidence}

    def attempts(self, stage: int) -> list[Speech]:
        return [speech for speech in self.all(Speech) if speech.stage == stage]

    def stands(self, speech_id: str) -> bool:
        """The referee let it stand, or a person did at the cap."""
        ruling, choice = self.find(Ruling, speech_id), self.find(CapChoice, speech_id)
        return bool(ruling and (ruling.outcome != "retract" or (choice and choice.choice == "accept")))

    def unverified(self, sentence_id: str) -> bool:
        ruling = self.find(Ruling, sentence_id.partition(".")[0])
        return bool(ruling and sentence_id in ruling.unverified)

    @property
    def speeches(self) -> list[Speech]:
        """The public record: the speeches that stand, in order."""
        return [speech for speech in self.all(Speech) if self.stands(speech.id)]

    @property
    def struck(self) -> list[int]:
        """The stages at which no speech stands, nor ever will."""
        return [stage_of(choice.speech) for choice in self.all(CapChoice) if choice.choice == "strike"]

    @property
    def at_cap(self) -> Speech | None:
        """The retracted speech, if any, whose retries have run out and whose fate is not yet chosen."""
        speech = next(reversed(self.all(Speech)), None)
        if speech is None or speech.attempt <= self.setup.referee.retries or self.find(CapChoice, speech.id):
            return None
        return speech if self.find(Ruling, speech.id) and not self.stands(speech.id) else None

    @property
    def stages_done(self) -> int:
        return len(self.speeches) + len(self.struck)

    @property
    def retractions(self) -> int:
        return sum(ruling.outcome == "retract" for ruling in self.all(Ruling))

    @property
    def last_status(self) -> Status | None:
        return next(reversed(self.all(Status)), None)

    @property
    def limits(self) -> Limits:
        return next((status.limits for status in reversed(self.all(Status)) if status.limits), self.setup.limits)

    def spent_and(self, more: Limits) -> Limits:
        """Limits that allow `more` on top of what has been spent."""
        calls = self.all(Call)
        return Limits(
            calls=None if more.calls is None else len(calls) + more.calls,
            cost=None if more.cost is None else sum(call.cost or 0 for call in calls) + more.cost,
            minutes=None if more.minutes is None else self.seconds / 60 + more.minutes,
        )

    @property
    def notices(self) -> list[str]:
        return list(dict.fromkeys(notice.text for notice in self.all(Notice)))

    @property
    def tags(self) -> tuple[str, ...]:
        return next((event.tags for event in reversed(self.all(Tags))), ())

    @property
    def cost(self) -> float | None:
        """US dollars so far, or None if any call's price is unknown."""
        costs = [call.cost for call in self.all(Call)]
        return None if None in costs else sum(cost or 0.0 for cost in costs)

    @property
    def seconds(self) -> float:
        """Time spent running. The gaps before resuming do not count."""
        events = (event for event in self.events if not isinstance(event, Tags))
        return sum(
            (event.at - before.at).total_seconds()
            for before, event in pairwise(events)
            if not (isinstance(event, Status) and event.state == "running")
            and not (isinstance(before, Status) and before.state != "running")
        )
