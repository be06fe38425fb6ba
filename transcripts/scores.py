"""Marks, totals and results. Judges give marks and votes; only this code adds them up."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from transcripts.events import Ballot, Marks, Panel
from transcripts.record import Record
from transcripts.text import counted


@dataclass(frozen=True)
class Score:
    """One stage's marks, in the rubric's order, averaged over the judges."""

    stage: int
    team: str
    marks: tuple[float, ...]
    penalty: bool = False

    @property
    def total(self) -> float:
        return round(sum(self.marks), 2)


def scores(record: Record, marks: Iterable[Marks]) -> list[Score]:
    """A struck turn gets the lowest mark of the scale."""
    setup, given = record.setup, list(marks)
    lowest = tuple(criterion.low for criterion in setup.format.rubric)
    rows = [Score(stage, setup.stage(stage).team, lowest, penalty=True) for stage in record.struck]
    for speech in record.speeches:
        if own := [entry.marks for entry in given if entry.speech == speech.id]:
            rows.append(Score(speech.stage, speech.team, tuple(round(fmean(m), 2) for m in zip(*own, strict=True))))
    return sorted(rows, key=lambda score: score.stage)


def totals(record: Record, rows: list[Score]) -> dict[str, float]:
    return {team.id: round(sum(row.total for row in rows if row.team == team.id), 2) for team in record.setup.teams}


@dataclass(frozen=True)
class Verdict:
    judgement: int
    judges: tuple[str, ...]
    ballots: list[Ballot]
    result: Literal["win", "too_close", "void"]
    winner: str | None
    headline: str
    agreement: float | None  # the share of valid ballots that hold the commonest view
    dissent: list[int]
    scores: list[Score]
    totals: dict[str, float]
    warnings: list[str]


def verdicts(record: Record) -> list[Verdict]:
    """Every judgement whose ballots are all in. The first is the debate's result."""
    found = []
    for panel in record.all(Panel):
        ballots = sorted((b for b in record.all(Ballot) if b.judgement == panel.judgement), key=lambda b: b.judge)
        if len(ballots) == len(panel.judges):
            found.append(_verdict(record, panel, ballots))
    return found


def verdict(record: Record) -> Verdict | None:
    return next(iter(verdicts(record)), None)


def _verdict(record: Record, panel: Panel, ballots: list[Ballot]) -> Verdict:
    valid = [ballot for ballot in ballots if not ballot.void]
    votes = Counter(ballot.winner for ballot in valid)
    winner = next((team for team, count in votes.items() if team and 2 * count > len(valid)), None)
    rows = scores(record, (marks for ballot in valid if ballot.reading for marks in ballot.reading.marks))
    return Verdict(
        judgement=panel.judgement,
        judges=panel.judges,
        ballots=ballots,
        result="win" if winner else "too_close" if valid else "void",
        winner=winner,
        headline=_headline(record, ballots, votes, winner),
        agreement=max(votes.values()) / len(valid) if len(valid) > 1 else None,
        dissent=[ballot.judge for ballot in valid if winner and ballot.winner not in (winner, None)],
        scores=rows if valid else [],
        totals=totals(record, rows) if valid else {},
        warnings=_warnings(record, ballots),
    )


def _headline(record: Record, ballots: list[Ballot], votes: Counter[str | None], winner: str | None) -> str:
    if not votes:
        return f"No winner: every ballot is void ({ballots[0].void})."
    counts = [f"{votes[team.id]} for {team.name}" for team in record.setup.teams if votes[team.id]]
    counts += [
        f"{count} {word}"
        for word, count in (("undecided", votes[None]), ("void", len(ballots) - votes.total()))
        if count
    ]
    result = f"{record.setup.team(winner).name} wins" if winner else "Too close to call"
    return result + (f" ({counted(len(ballots), 'ballot')}: {', '.join(counts)})." if len(ballots) > 1 else ".")


def _warnings(record: Record, ballots: list[Ballot]) -> list[str]:
    setup = record.setup
    warnings = [ballot.caveat for ballot in ballots if ballot.caveat]
    for model in setup.team_models:
        seats = [
            seat
            for seat, models in (("the referee", [setup.referee.model]), ("a judge", [b.model for b in ballots]))
            if model in models
        ]
        teams = [team.name for team in setup.teams if any(member.model == model for member in team.members)]
        if seats:
            warnings.append(
                f"{model} debated for {' and '.join(teams)} and was also {' and '.join(seats)}. "
                "A model may favour its own writing."
            )
    return list(dict.fromkeys(warnings))
