"""The phrases in which the terminal, the exports and the app all describe a record."""

import re

from transcripts.events import Ballot, CapChoice, Finding, Message, Plan, Reading, Sentence, Speech, Vote
from transcripts.flow import Entry, Row
from transcripts.record import Record
from transcripts.scores import Verdict
from transcripts.text import counted

OUTCOMES = {"accept": "Accepted", "caution": "Accepted with a caution", "retract": "Retracted"}
UNVERIFIED = "[unverified]"
FLOW_BY_CODE = "The referee's model is too small to take notes, so code drew this flow from quotations and similarity."
FIRST_READING = "These are the reasons and marks of the first reading. The second reading decided otherwise."


def money(dollars: float | None) -> str:
    if dollars is None:
        return "unknown"
    return f"${dollars:.4f}" if 0 < dollars < 0.01 else f"${dollars:,.2f}"


def duration(seconds: float) -> str:
    return (
        f"{seconds:.0f} s"
        if seconds < 90
        else f"{seconds / 60:.0f} min"
        if seconds < 7200
        else f"{seconds / 3600:.1f} h"
    )


def model_name(model: str) -> str:
    return model.replace("local:HuggingFaceTB/", "local:")


def check_name(check: str) -> str:
    return check.replace("_", " ").capitalize()


def stage_title(record: Record, number: int) -> str:
    stage = record.setup.stage(number)
    return f"{number}. {stage.name}: {record.setup.team(stage.team).name}"


def spoken(record: Record, speech: Speech) -> list[list[Sentence]]:
    """A speech's paragraphs, with the mark on each sentence that has no source."""
    paragraphs: dict[int, list[Sentence]] = {}
    for sentence in speech.sentences:
        marked = sentence.model_copy(update={"text": quoted(record, sentence.id)})
        paragraphs.setdefault(sentence.paragraph, []).append(marked)
    return list(paragraphs.values())


def quoted(record: Record, sentence_id: str) -> str:
    sentence = record.sentence(sentence_id)
    return (sentence.text if sentence else "") + (f" {UNVERIFIED}" if record.unverified(sentence_id) else "")


def stance(message: Message) -> str:
    verb = {"challenge": "challenges", "support": "supports", "inform": "adds to"}[message.stance]
    return f"{verb} {message.about or 'no draft in particular'}" + (
        f", withdraws M{message.withdraws}" if message.withdraws else ""
    )


def basis(message: Message) -> str:
    checked = f"checked against {', '.join(message.basis)}" if message.basis else "not checked"
    return checked + (f"; {', '.join(message.unfound)} is not in the record" if message.unfound else "")


def vote(cast: Vote) -> str:
    return f"votes for {cast.draft}" if cast.draft else "abstains"


def plan(record: Record, settled: Plan) -> str:
    how = {
        "majority": "by a majority",
        "speaker": "on the speaker's vote, as there was no majority",
        "default": "by default, as there was no majority and the speaker's vote could not be read",
    }[settled.chosen_by]
    parts = [f"{settled.draft} is chosen {how}."]
    if settled.dissent:
        parts.append(f"Dissent: {', '.join(record.setup.member(member).name for member in settled.dissent)}.")
    if settled.challenges:
        parts.append(f"Challenges that stood: {', '.join(f'M{number}' for number in settled.challenges)}.")
    return " ".join(parts)


def finding(found: Finding) -> str:
    if found.result == "could_not_run":
        return f"Could not run: {found.reason}."
    source = {"code": "code", "model": "the referee's model", "both": "code and the referee's model"}[found.by]
    return f"{found.reason} Rule: {found.rule} (Found by {source}.)"


def cap_choice(choice: CapChoice) -> str:
    if choice.by == "nobody":
        return "The retries ran out with nobody to ask, so the turn is struck and gets the lowest marks."
    done = {"accept": "let the speech stand", "strike": "struck the turn", "retry": "allowed another try"}
    return f"The retries ran out, and the chair {done[choice.choice]}."


def ballot(record: Record, cast: Ballot) -> str:
    if cast.void or not cast.reading:
        return f"Void: {cast.void}."
    if cast.flipped:
        return "Undecided: the decision changed when the teams' letters were exchanged."
    if cast.winner is None:
        return "Undecided: the marks are level."
    return f"For {record.setup.team(cast.winner).name}, by a {cast.reading.margin} margin."


def named(record: Record, reading: Reading, text: str) -> str:
    """A judge's words, with the teams' names in place of the letters that the judge knew them by."""
    names = {letter: record.setup.team(team).name for team, letter in reading.letters.items()}
    return re.sub(r"(?<![A-Za-z])(?:[Tt]eam ([AB])(?![A-Za-z])|([AB]) ?队)", lambda m: names[m[1] or m[2]], text)


def reasons(record: Record, reading: Reading) -> list[tuple[str, str]]:
    """The parts of a reason for decision that follow its clashes, each with its heading."""
    parts = (
        ("Weighing", reading.weighing),
        ("Set aside", reading.ignored),
        ("What the other side needed", reading.loser_needed),
    )
    return [(heading, named(record, reading, text)) for heading, text in parts if text]


def spending(record: Record, calls: int) -> str:
    return f"{counted(calls, 'call')} in {duration(record.seconds)}; cost {money(record.cost)}"


def panel(verdict: Verdict) -> str:
    """How far the judges agreed, and who dissented."""
    if verdict.agreement is None:
        return ""
    dissent = f" Dissent: {', '.join(f'Judge {judge}' for judge in verdict.dissent)}." if verdict.dissent else ""
    return f"Agreement: {verdict.agreement:.0%} of the valid ballots hold the commonest view.{dissent}"


def label(record: Record, entry: Entry) -> str:
    unverified = any(map(record.unverified, entry.point.sentences))
    return entry.point.label + (f" {UNVERIFIED}" if unverified else "")


def point(record: Record, entry: Entry) -> str:
    return f"{entry.point.sentences[0]} {label(record, entry)}"


def move(entry: Entry) -> str:
    return f"{entry.point.sentences[0]} {entry.point.relation} {entry.point.target}"


def end_state(record: Record, row: Row) -> str:
    holder = record.setup.team(row.held_by).name if row.held_by else ""
    return {
        "open": "No turn yet to answer it",
        "dropped": f"Dropped: stands for {holder}",
        "answered": f"Last answer stands for {holder}",
        "conceded": f"Conceded to {holder}",
        "contested": "Contested",
    }[row.state]
