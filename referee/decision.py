"""A judge's decision as one reply: notes on each speech in order, the clashes, the winner, and only then the marks."""

from typing import Annotated, Literal

from pydantic import Field

from providers.briefing import Briefing, render
from providers.calls import Question
from providers.reading import AT_LEAST_ONE, SentenceId, Shape, SpeechId, ids_in, parse
from transcripts.events import Clash, Marks, Reading
from transcripts.record import Record
from transcripts.scores import scores, totals
from transcripts.setup import Format


class Note(Shape):
    speech: SpeechId
    note: str = Field(description="What it proved, and what it left unanswered.")


class DecidedClash(Shape):
    issue: str
    sentences: Annotated[list[SentenceId], AT_LEAST_ONE] = Field(
        description="Ids of both teams' key sentences on this issue."
    )
    ruling: str
    won_by: Literal["A", "B", "neither"]


class Mark(Shape):
    criterion: str
    mark: float


class MarkedSpeech(Shape):
    speech: SpeechId
    marks: list[Mark]
    fix: str = Field(description="The one thing that this speaker should do better.")


class Decision(Shape):
    notes: list[Note]
    test: str
    clashes: Annotated[list[DecidedClash], AT_LEAST_ONE]
    weighing: str
    ignored: str
    winner: Literal["A", "B"]
    margin: Literal["close", "clear", "decisive"]
    loser_needed: str
    marks: list[MarkedSpeech]


def decision_tokens(speeches: int) -> int:
    return 1500 + 300 * speeches


def question(briefing: Briefing) -> Question[Reading]:
    view = briefing.view
    task = render("referee/decision", view=view, format=view.setup.format, team=briefing.team)
    return Question(
        lambda: briefing.prompts(task),
        lambda text: _reading(parse(text, Decision), view, dict(briefing.letters)),
        decision_tokens(len(view.speeches)),
        Decision,
    )


def _reading(decision: Decision, view: Record, letters: dict[str, str]) -> Reading:
    team_of = {letter: team for team, letter in letters.items()}
    clashes = tuple(
        Clash(
            issue=clash.issue,
            sentences=tuple(name for name in ids_in(*clash.sentences, clash.ruling) if view.sentence(name)),
            ruling=clash.ruling,
            won_by=team_of.get(clash.won_by),
        )
        for clash in decision.clashes
    )
    if not (clashes := tuple(clash for clash in clashes if clash.sentences and clash.ruling)):
        raise ValueError("give at least one clash, each with a ruling and the ids of sentences in the record")
    marks = tuple(_marks(decision, speech.id, view.setup.format) for speech in view.speeches)
    winner, sums = team_of[decision.winner], totals(view, scores(view, marks))
    if not view.setup.format.low_point_wins and any(sums[team] >= sums[winner] for team in sums if team != winner):
        added = ", ".join(f"Team {letters[team]} {total:g}" for team, total in sums.items())
        raise ValueError(
            f"the winner, Team {decision.winner}, must have the higher total, but the marks add up to {added}"
        )
    return Reading(
        letters=letters,
        winner=winner,
        clashes=clashes,
        marks=marks,
        **decision.model_dump(include={"margin", "test", "weighing", "ignored", "loser_needed"}),
    )


def _marks(decision: Decision, speech: str, rules: Format) -> Marks:
    marked = next((entry for entry in decision.marks if speech in ids_in(entry.speech)), None)
    if marked is None:
        raise ValueError(f"{speech} has no marks")
    given = {mark.criterion.lower(): mark.mark for mark in marked.marks}
    marks = []
    for criterion in rules.rubric:
        mark = given.get(criterion.name.lower())
        if mark is None or not criterion.low <= mark <= criterion.high:
            raise ValueError(f"{speech} needs a mark for {criterion.name} from {criterion.low:g} to {criterion.high:g}")
        marks.append(round(round(mark / rules.mark_step) * rules.mark_step, 2))
    note = next((note.note for note in decision.notes if speech in ids_in(note.speech)), "")
    return Marks(speech=speech, marks=tuple(marks), note=note, fix=marked.fix)
