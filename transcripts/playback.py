"""A record as it stood at each step of playing it back."""

from transcripts.events import CapChoice, Event, Flowed, Notice, RoomEvent, Ruling, Speech
from transcripts.record import Record
from transcripts.scores import verdict


def last_step(record: Record) -> int:
    """Step 0 is the motion alone. Then comes a step for each attempt at a speech, and one for the decision."""
    return len(record.all(Speech)) + bool(verdict(record))


def step_of(record: Record, stage: int) -> int:
    return next(step for step, speech in enumerate(record.all(Speech), 1) if speech.stage == stage)


def as_of(record: Record, step: int) -> Record:
    speeches = record.all(Speech)
    if step > len(speeches):
        return record
    given = {speech.id for speech in speeches[:step]}

    def reached(event: Event) -> bool:
        if isinstance(event, RoomEvent):
            return event.room in given
        if isinstance(event, Speech | Ruling | CapChoice | Flowed):
            return event.path in given
        return isinstance(event, Notice)

    return Record(record.header, filter(reached, record.events))
