"""The lines of a log. An event with a path happens once: on resuming, the recorded one stands."""

import string
from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import Field, TypeAdapter

from transcripts.motion import Stored
from transcripts.setup import Limits, Setup
from transcripts.text import paragraphs, split_sentences

VERSION = 1

Stance = Literal["challenge", "support", "inform"]
Outcome = Literal["accept", "caution", "retract"]
Choice = Literal["accept", "strike", "retry"]
Relation = Literal["attacks", "supports", "extends", "concedes"]


def now() -> datetime:
    return datetime.now(UTC)


class Header(Stored):
    type: Literal["header"] = "header"
    version: int = VERSION
    kind: Literal["debate", "audit"] = "debate"
    id: str
    parent: str | None = None
    at: datetime = Field(default_factory=now)
    setup: Setup


class Event(Stored):
    type: str
    path: str = ""
    at: datetime = Field(default_factory=now)


class Status(Event):
    type: Literal["status"] = "status"
    state: Literal["running", "waiting", "stopped", "failed", "finished"]
    reason: str = ""
    limits: Limits | None = Field(default=None, description="The limits from here on, if they changed.")


class Notice(Event):
    """Something that a reader should know about how the debate was made."""

    type: Literal["notice"] = "notice"
    text: str


class Tags(Event):
    type: Literal["tags"] = "tags"
    tags: tuple[str, ...]


class Usage(Stored):
    input: int = Field(default=0, description="All prompt tokens, cached ones included.")
    output: int = 0
    cached: int = 0
    cache_written: int = 0
    estimated: bool = False


class Call(Event):
    type: Literal["call"] = "call"
    model: str
    text: str
    stop: Literal["end", "length", "refusal", "cut"]
    usage: Usage
    cost: float | None = Field(description="US dollars, or null when the price is unknown.")
    seconds: float


class RoomEvent(Event):
    """Something said in private. A room has the id of the speech that it prepares."""

    room: str
    team: str


class Draft(RoomEvent):
    type: Literal["draft"] = "draft"
    member: str
    id: str
    text: str


class Message(RoomEvent):
    type: Literal["message"] = "message"
    member: str
    round: int
    number: int
    stance: Stance
    about: str = Field(description="A draft (D2) or an earlier message (M1). Empty if it named neither.")
    basis: tuple[str, ...] = Field(description="Ids that code found in the record. Empty means not checked.")
    unfound: tuple[str, ...] = ()
    withdraws: int | None = None
    text: str

    @property
    def id(self) -> str:
        return f"M{self.number}"


class Silence(RoomEvent):
    """A member's draft or message could not be read."""

    type: Literal["silence"] = "silence"
    member: str
    step: Literal["draft", "message"]
    why: str


class Vote(RoomEvent):
    type: Literal["vote"] = "vote"
    member: str
    round: int
    draft: str | None = Field(description="Null is an abstention.")
    reason: str


class Plan(RoomEvent):
    type: Literal["plan"] = "plan"
    draft: str
    text: str
    chosen_by: Literal["majority", "speaker", "default"]
    dissent: tuple[str, ...] = ()
    challenges: tuple[int, ...] = Field(default=(), description="The challenges to this draft that stood.")


class Sentence(Stored):
    id: str
    paragraph: int
    text: str


def speech_id(stage: int, attempt: int) -> str:
    """S3 for a first attempt, then S3b, S3c and so on."""
    laps, letter = divmod(attempt - 1, 26)
    return f"S{stage}" + ("z" * laps + chr(ord("a") + letter) if attempt > 1 else "")


def stage_of(name: str) -> int:
    """The stage of a speech, room or sentence, from its id."""
    return int(name[1:].partition(".")[0].rstrip(string.ascii_lowercase))


class Speech(Event):
    type: Literal["speech"] = "speech"
    id: str
    stage: int
    attempt: int
    team: str
    speaker: str
    sentences: tuple[Sentence, ...]
    text: str

    @classmethod
    def written(cls, text: str, *, stage: int, attempt: int, team: str, speaker: str) -> Self:
        name = speech_id(stage, attempt)
        parts = paragraphs(text)
        split = [(index, sentence) for index, part in enumerate(parts) for sentence in split_sentences(part)]
        sentences = tuple(
            Sentence(id=f"{name}.{number}", paragraph=index, text=sentence)
            for number, (index, sentence) in enumerate(split, 1)
        )
        return cls(
            path=name,
            id=name,
            stage=stage,
            attempt=attempt,
            team=team,
            speaker=speaker,
            sentences=sentences,
            text="\n\n".join(parts),
        )


class Finding(Stored):
    check: str
    rule: str
    result: Literal["pass", "fail", "could_not_run"]
    outcome: Outcome
    by: Literal["code", "model", "both"]
    sentence: str | None = None
    reason: str = ""
    model_said: Literal["pass", "fail"] | None = Field(default=None, description="Its own word, for audits.")


class Citation(Stored):
    sentence: str
    passage: str


class Ruling(Event):
    type: Literal["ruling"] = "ruling"
    speech: str
    outcome: Outcome
    findings: tuple[Finding, ...]
    unverified: tuple[str, ...] = Field(default=(), description="Sentences whose study or figure has no source.")
    citations: tuple[Citation, ...] = ()

    @property
    def faults(self) -> list[Finding]:
        """What did not pass, gravest first."""
        faults = [finding for finding in self.findings if finding.result != "pass"]
        return sorted(faults, key=lambda finding: (finding.outcome != "retract", finding.result != "fail"))


class CapChoice(Event):
    """What became of a retracted speech once the retries had run out."""

    type: Literal["cap_choice"] = "cap_choice"
    speech: str
    choice: Choice
    by: Literal["person", "nobody"]


class Point(Stored):
    id: str
    label: str
    sentences: tuple[str, ...] = Field(min_length=1)
    relation: Relation | None = None
    target: str | None = Field(default=None, description="The earlier sentence that it answers.")


class Flowed(Event):
    type: Literal["flow"] = "flow"
    speech: str
    by: Literal["model", "similarity"]
    points: tuple[Point, ...]
    problem: str = ""


class Clash(Stored):
    issue: str
    sentences: tuple[str, ...]
    ruling: str
    won_by: str | None


class Marks(Stored):
    speech: str
    marks: tuple[float, ...] = Field(description="In the order of the rubric.")
    note: str = ""
    fix: str = ""


class Reading(Stored):
    """One pass of one judge through the debate."""

    letters: dict[str, str] = Field(description="Team id to the letter that the judge saw.")
    winner: str | None
    margin: Literal["close", "clear", "decisive"] = "close"
    test: str = ""
    clashes: tuple[Clash, ...] = ()
    weighing: str = ""
    ignored: str = ""
    loser_needed: str = ""
    marks: tuple[Marks, ...]


class Panel(Event):
    """Opens a judgement. A debate may have many."""

    type: Literal["panel"] = "panel"
    judgement: int
    judges: tuple[str, ...]


class Ballot(Event):
    type: Literal["ballot"] = "ballot"
    judgement: int
    judge: int
    model: str
    reading: Reading | None = None
    swapped: Reading | None = Field(default=None, description="The same ballot with the teams' letters exchanged.")
    void: str = Field(default="", description="Why it does not count.")
    caveat: str = Field(default="", description="What is known of this model as a judge.")

    @property
    def flipped(self) -> bool:
        return bool(self.reading and self.swapped and self.reading.winner != self.swapped.winner)

    @property
    def winner(self) -> str | None:
        return self.reading.winner if self.reading and not self.flipped else None


AnyEvent = Annotated[
    Status
    | Notice
    | Tags
    | Call
    | Draft
    | Message
    | Silence
    | Vote
    | Plan
    | Speech
    | Ruling
    | CapChoice
    | Flowed
    | Panel
    | Ballot,
    Field(discriminator="type"),
]
EVENTS: TypeAdapter[Event] = TypeAdapter(AnyEvent)
