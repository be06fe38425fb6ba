"""A record as lines of plain text with roles. The terminal and the Markdown export only style them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from transcripts import flow, wording
from transcripts.events import (
    Ballot,
    Call,
    CapChoice,
    Draft,
    Event,
    Flowed,
    Message,
    Notice,
    Plan,
    RoomEvent,
    Ruling,
    Silence,
    Speech,
    Vote,
    speech_id,
)
from transcripts.record import Record
from transcripts.scores import Verdict, verdicts
from transcripts.text import clip

Role = Literal[
    "title", "heading", "note", "room", "unchecked", "speaker", "speech", "struck", "ruling", "quote", "text"
]


@dataclass(frozen=True)
class Line:
    role: Role
    text: str
    label: str = ""


Table = list[list[str]]  # the first row holds the headings


def script(record: Record, rooms: bool = True) -> Iterator[Line | Table]:
    yield from opening(record)
    for notice in record.notices:
        yield Line("note", notice, "Note")
    for number in record.setup.stage_numbers:
        attempts = [speech_id(number, attempt) for attempt in range(1, len(record.attempts(number)) + 2)]
        if record.attempts(number) or record.room(attempts[0]):
            yield from stage_heading(record, number)
        for name in attempts:
            events = [
                *(record.room(name) if rooms else ()),
                *(record.find(kind, name) for kind in (Speech, Ruling, CapChoice)),
            ]
            for event in filter(None, events):
                yield from lines(record, event)
    yield from _flow(record)
    for verdict in verdicts(record):
        yield from judgement(record, verdict)
    yield from _cited(record)
    yield Line("note", wording.spending(record, len(record.all(Call))) + ".")


def opening(record: Record) -> Iterator[Line]:
    setup = record.setup
    yield Line("title", setup.motion.text)
    if setup.motion.notes:
        yield Line("text", setup.motion.notes, "Background")
    for team in setup.teams:
        models = ", ".join(dict.fromkeys(wording.model_name(member.model) for member in team.members))
        yield Line("note", f"{', '.join(member.name for member in team.members)}; on {models}", team.name)
    yield Line("note", f"{setup.format.name}; {setup.referee.strictness} referee; debate {record.id}", "Format")


def stage_heading(record: Record, number: int) -> Iterator[Line]:
    yield Line("heading", wording.stage_title(record, number))
    yield Line("note", record.setup.stage(number).duty, "Duty")


def lines(record: Record, event: Event) -> Iterator[Line]:
    match event:
        case RoomEvent():
            yield _room_line(record, event)
        case Speech():
            retracted = record.find(Ruling, event.id) and not record.stands(event.id)
            yield Line(
                "speaker", f"{record.setup.member(event.speaker).name}, {event.id}{' (retracted)' if retracted else ''}"
            )
            for paragraph in wording.spoken(record, event):
                yield Line("struck" if retracted else "speech", " ".join(sentence.text for sentence in paragraph))
        case Ruling():
            yield Line("ruling", wording.OUTCOMES[event.outcome] + ".", "Referee")
            for fault in event.faults:
                yield Line("note", wording.finding(fault), wording.check_name(fault.check))
                if fault.sentence:
                    yield Line("quote", wording.quoted(record, fault.sentence), fault.sentence)
        case CapChoice():
            yield Line("ruling", wording.cap_choice(event), "Chair")
        case Notice() if next(notice for notice in record.all(Notice) if notice.text == event.text) is event:
            yield Line("note", event.text, "Note")


def _room_line(record: Record, event: RoomEvent) -> Line:
    if isinstance(event, Plan):
        return Line("room", wording.plan(record, event), "Plan")
    assert isinstance(event, Draft | Message | Vote | Silence)
    name = record.setup.member(event.member).name
    match event:
        case Draft():
            return Line("room", event.text, f"{event.id}, drafted by {name}")
        case Message():
            withdrawn = any(isinstance(m, Message) and m.withdraws == event.number for m in record.room(event.room))
            label = f"{event.id} {name} {wording.stance(event)} ({wording.basis(event)}{'; withdrawn' * withdrawn})"
            return Line("unchecked" if event.stance == "support" and not event.basis else "room", event.text, label)
        case Vote():
            return Line("room", event.reason, f"{name} {wording.vote(event)}")
        case Silence():
            return Line("room", event.why, f"{name}'s {event.step} could not be read")


def _flow(record: Record) -> Iterator[Line | Table]:
    if not (flows := record.all(Flowed)):
        return
    yield Line("heading", "The flow")
    if any(flowed.by == "similarity" for flowed in flows):
        yield Line("note", wording.FLOW_BY_CODE)
    for flowed in flows:
        if flowed.problem:
            yield Line("note", flowed.problem, f"{flowed.speech} could not be flowed")
    rows = [
        [
            wording.point(record, row.entries[0]),
            "; ".join(wording.move(e) for e in row.entries[1:]),
            wording.end_state(record, row),
        ]
        for row in flow.sheet(record)
    ]
    if rows:
        yield [["Argument", "Then", "End state"], *rows]


def judgement(record: Record, verdict: Verdict) -> Iterator[Line | Table]:
    setup = record.setup
    yield Line("heading", "The decision" if verdict.judgement == 1 else f"Judgement {verdict.judgement}")
    for ballot in verdict.ballots:
        yield from _ballot(record, ballot)
    if verdict.scores:
        rows = [
            [
                wording.stage_title(record, s.stage) + " (struck: penalty)" * s.penalty,
                *(f"{m:g}" for m in (*s.marks, s.total)),
            ]
            for s in verdict.scores
        ]
        yield [["Speech", *(criterion.name for criterion in setup.format.rubric), "Total"], *rows]
        yield Line("text", ", ".join(f"{team.name} {verdict.totals[team.id]:g}" for team in setup.teams), "Totals")
    yield Line("ruling", verdict.headline, "Result")
    if panel := wording.panel(verdict):
        yield Line("text", panel)
    for warning in verdict.warnings:
        yield Line("note", warning, "Warning")


def _ballot(record: Record, ballot: Ballot) -> Iterator[Line]:
    yield Line("ruling", wording.ballot(record, ballot), f"Judge {ballot.judge} ({wording.model_name(ballot.model)})")
    if not (reading := ballot.reading):
        return
    if ballot.flipped:
        yield Line("note", wording.FIRST_READING)
    yield Line("text", wording.named(record, reading, reading.test), "The test")
    for clash in reading.clashes:
        yield Line("text", *(wording.named(record, reading, text) for text in (clash.ruling, clash.issue)))
        for sentence in clash.sentences:
            yield Line("quote", wording.quoted(record, sentence), sentence)
    for heading, text in wording.reasons(record, reading):
        yield Line("text", text, heading)
    for marks in reading.marks:
        if marks.fix:
            yield Line("note", wording.named(record, reading, marks.fix), f"One fix for {marks.speech}")


def _cited(record: Record) -> Iterator[Line]:
    cited = dict.fromkeys(citation.passage for ruling in record.all(Ruling) for citation in ruling.citations)
    if cited:
        yield Line("heading", "Evidence cited")
    for passage in (record.passages[name] for name in cited):
        yield Line("quote", passage.text, f"{passage.id} ({clip(passage.source, 80)})")
