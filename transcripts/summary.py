"""A debate in a few fields: what `--json` prints and the library lists."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from transcripts.events import Call, Message
from transcripts.motion import Stored
from transcripts.record import Record
from transcripts.scores import verdict

State = Literal["finished", "running", "waiting", "stopped", "failed", "damaged"]


class Summary(Stored):
    id: str
    status: State
    reason: str = ""
    motion: str = ""
    format: str = ""
    created: datetime
    models: tuple[str, ...] = ()
    winner: str | None = None
    result: Literal["win", "too_close", "void"] | None = None
    totals: dict[str, float] = Field(default_factory=dict)
    speeches: int = 0
    retractions: int = 0
    room_messages: int = 0
    calls: int = 0
    cost: float | None = None
    seconds: float = 0
    tags: tuple[str, ...] = ()

    @property
    def outcome(self) -> str:
        words = {"win": f"{self.winner} wins".capitalize(), "too_close": "Too close", "void": "No winner", None: ""}
        return words[self.result]


def summarise(record: Record, running: bool = False) -> Summary:
    """`running` is whether a writer holds the lock: the log alone cannot tell that from a kill."""
    last, decided = record.last_status, verdict(record)
    status: State = "stopped"
    reason = "It was interrupted." if last else "It has not begun."
    if running:
        status, reason = "running", ""
    elif decided:
        status, reason = "finished", ""
    elif last and last.state != "running":
        status, reason = last.state, last.reason
    return Summary(
        id=record.id,
        status=status,
        reason=reason,
        motion=record.setup.motion.text,
        format=record.setup.format.name,
        created=record.header.at,
        models=tuple(record.setup.models),
        winner=decided.winner if decided else None,
        result=decided.result if decided else None,
        totals=decided.totals if decided else {},
        speeches=len(record.speeches),
        retractions=record.retractions,
        room_messages=len(record.all(Message)),
        calls=len(record.all(Call)),
        cost=record.cost,
        seconds=round(record.seconds, 1),
        tags=record.tags,
    )
