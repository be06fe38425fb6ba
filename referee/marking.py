"""A small model as judge. It cannot weigh a whole debate, so it marks one speech at a time and votes with its marks."""

from dataclasses import replace

from providers.briefing import Briefing, render
from providers.calls import Caller, Question
from providers.model import Blank, Pick, Weigh, Write
from providers.reading import Shape, Unreadable, parse
from referee.case import own_words
from transcripts.events import Clash, Marks, Reading, Speech
from transcripts.scores import scores, totals

TOKENS = 300
TEST = "The higher total on the rubric. This small model marks first, and gives its reasons afterwards."
_GRADES = (" poor", " weak", " average", " good", " excellent")


class Grades(Shape):
    odds: list[list[float]]
    fix: str = ""


class Reasons(Shape):
    sentences: list[str]
    ruling: str
    loser_needed: str


async def read(caller: Caller, model: str, path: str, briefing: Briefing, explain: bool) -> Reading | Unreadable:
    view, marks = briefing.view, []
    for speech in view.speeches:
        marked = await caller.ask(model, f"{path}/{speech.id}", _grading(briefing, speech, explain))
        if isinstance(marked, Unreadable):
            return marked
        marks.append(marked)
    sums = totals(view, scores(view, marks))
    ahead, behind = sorted(sums, key=sums.__getitem__, reverse=True)
    winner = ahead if sums[ahead] > sums[behind] else None
    reading = Reading(letters=dict(briefing.letters), winner=winner, test=TEST, marks=tuple(marks))
    if not (explain and winner and any(speech.team == winner for speech in view.speeches)):
        return reading
    reasons = await caller.ask(model, f"{path}/reasons", _reasons(briefing, ahead, behind))
    if isinstance(reasons, Unreadable):
        return reasons
    clash = Clash(
        issue="Each side's best point", sentences=tuple(reasons.sentences), ruling=reasons.ruling, won_by=winner
    )
    margin = "clear" if sums[ahead] > 1.1 * sums[behind] else "close"
    return reading.model_copy(update={"clashes": (clash,), "loser_needed": reasons.loser_needed, "margin": margin})


def _grading(briefing: Briefing, speech: Speech, explain: bool) -> Question[Marks]:
    """A mark is the grade that the model expects to say next, averaged by its odds and laid on the rubric's scale."""
    rubric = briefing.view.setup.format.rubric

    def read(text: str) -> Marks:
        grades, marks = parse(text, Grades), []
        for criterion, odds in zip(rubric, grades.odds, strict=True):
            if not sum(odds):
                raise ValueError("the model gave no grade")
            share = sum(place * chance for place, chance in enumerate(odds)) / (len(odds) - 1)
            marks.append(round(criterion.low + share * (criterion.high - criterion.low), 1))
        return Marks(speech=speech.id, marks=tuple(marks), fix=grades.fix)

    guide: list[Blank] = [
        Weigh(f"odds.{index}", f"In one word, the {criterion.name.lower()} of that speech was", _GRADES)
        for index, criterion in enumerate(rubric)
    ]
    if explain:
        guide.append(Write("fix", "To do better, the speaker should"))
    so_far = replace(briefing, until=speech.stage)
    task = render("referee/grading", letter=briefing.letters[speech.team])
    return Question(lambda: so_far.prompts(task), read, TOKENS, Grades, guide)


def _reasons(briefing: Briefing, winner: str, loser: str) -> Question[Reasons]:
    guide: list[Blank] = []
    for team in (loser, winner):
        said = [s for speech in briefing.view.speeches if speech.team == team for s in own_words(speech)]
        if said:
            lead = f"Team {briefing.letters[team]}'s best point was"
            guide.append(Pick(f"sentences.{len(guide)}", lead, {f' "{s.text}"\n': s.id for s in said}))
    guide.append(Write("ruling", f"Team {briefing.letters[winner]}'s point weighs more, because"))
    guide.append(Write("loser_needed", f"\nTo win, Team {briefing.letters[loser]} needed to"))
    task = render("referee/reasons", letter=briefing.letters[winner])
    return Question(lambda: briefing.prompts(task), lambda text: parse(text, Reasons), TOKENS, Reasons, guide)
