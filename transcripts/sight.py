"""Who sees what. Every prompt is built from the record that `seen_by` returns."""

from dataclasses import dataclass
from typing import Literal

from transcripts.events import CapChoice, Event, Flowed, RoomEvent, Ruling, Speech, Vote
from transcripts.record import Record


@dataclass(frozen=True)
class Seat:
    """A debater has a team and an id. The referee has the team whose speech is before it."""

    role: Literal["debater", "referee", "judge"]
    team: str | None = None
    member: str | None = None


def sees(seat: Seat | None, event: Event, record: Record) -> bool:
    if seat is None:
        return True
    match event:
        case Vote():
            return event.member == seat.member
        case RoomEvent():
            return seat.role == "debater" and event.team == seat.team
        case Speech():
            return event.team == seat.team or record.stands(event.id)
        case Ruling():
            speech = record.find(Speech, event.speech)
            return speech is not None and sees(seat, speech, record)
        case CapChoice() | Flowed():
            return True
    return False


def seen_by(seat: Seat, record: Record) -> Record:
    """The record as one seat knows it. A team's own passage becomes public once a standing speech cites it."""
    cited = {cite.passage for ruling in record.all(Ruling) if record.stands(ruling.speech) for cite in ruling.citations}
    evidence = tuple(p for p in record.setup.evidence if p.team in (None, seat.team) or p.id in cited)
    header = record.header.model_copy(update={"setup": record.setup.model_copy(update={"evidence": evidence})})
    return Record(header, (event for event in record.events if sees(seat, event, record)))
