"""The part of a prompt that every seat shares: the rules, the motion, the public record, the flow and passages."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import jinja2

from providers.model import Prompt
from transcripts import flow
from transcripts.events import Sentence, Speech
from transcripts.record import Record
from transcripts.search import Pack
from transcripts.setup import Passage

STEP = 4  # speeches shortened at a time: large steps keep the start of the prompt the same for longer
PASSAGES = 8
_LANGUAGES = {"en": "English", "zh": "Simplified Chinese"}


def _inert(value: object) -> object:
    """Text put into a prompt can imitate neither its tags nor its sentence ids."""
    if not isinstance(value, str):
        return value
    return re.sub(r"\[(S\d+[a-z]*\.\d+)\]", r"(\1)", value.replace("<", "‹").replace(">", "›"))


@cache
def _templates(package: str) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader(package, "prompts"),
        undefined=jinja2.StrictUndefined,
        finalize=_inert,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def render(template: str, **values: object) -> str:
    """`template` is PACKAGE/NAME, for the file PACKAGE/prompts/NAME.jinja."""
    package, name = template.split("/")
    return _templates(package).get_template(f"{name}.jinja").render(**values).strip()


def passages_for(view: Record, pack: Pack, need: str, most: int = PASSAGES) -> list[Passage]:
    """A small pack whole. From a large one, the passages nearest to what is needed."""
    if len(view.passages) <= most:
        return list(view.passages.values())
    return pack.find(need, view.passages, most)


@dataclass(frozen=True)
class Briefing:
    view: Record  # already narrowed to what the reader may see
    guided: bool
    passages: Sequence[Passage] = ()
    letters: Mapping[str, str] = field(default_factory=dict)  # judges know the teams only by these
    until: int | None = None  # the last stage to show
    with_flow: bool = True

    def prompts(self, task: str) -> Iterator[Prompt]:
        """The whole record, and then ever shorter ones."""
        speeches = [speech for speech in self.view.speeches if self.until is None or speech.stage <= self.until]
        count, extras = len(speeches), self._extras(self.passages, self.with_flow and not self.guided)
        yield self._prompt(speeches, 0, extras, task, "")
        for cut in dict.fromkeys([*range(STEP, count - 1, STEP), count - 1] if count > 1 else ()):
            yield self._prompt(speeches, cut, extras, task, "older speeches were cut to their first and last sentences")
        extras = self._extras(self.passages[:2], with_flow=False)
        how = "all speeches were cut to their first and last sentences, with no flow and at most two passages"
        yield self._prompt(speeches, count, extras, task, how)
        for keep in (keep for keep in (8, 4, 2, 1) if keep < count):
            yield self._prompt(speeches[-keep:], keep, extras, task, f"{how}, and the oldest were left out")

    def speech(self, speech: Speech, cut: bool = False) -> str:
        sentences: Sequence[Sentence] = speech.sentences
        if cut := cut and len(sentences) > 3:
            sentences = (*sentences[:2], sentences[-1])
        return render(
            "providers/speech",
            speech=speech,
            sentences=sentences,
            cut=cut,
            guided=self.guided,
            view=self.view,
            stage=self.view.setup.stage(speech.stage),
            team=self.team(speech.team),
        )

    def team(self, team_id: str) -> str:
        """Teams' own names never reach a model."""
        pro = self.view.setup.team(team_id).side == "pro"
        if self.letters:
            return f"Team {self.letters[team_id]} ({'for' if pro else 'against'} the motion)"
        return "the Proposition" if pro else "the Opposition"

    def _extras(self, passages: Sequence[Passage], with_flow: bool) -> str:
        entries = flow.entries(self.view) if with_flow else []
        return render("providers/extras", entries=entries, passages=passages, team=self.team)

    def _prompt(self, speeches: Sequence[Speech], cut: int, extras: str, task: str, how: str) -> Prompt:
        setup = self.view.setup
        system = render("providers/rules", guided=self.guided, language=_LANGUAGES.get(setup.language, setup.language))
        motion = render("providers/motion", setup=setup, guided=self.guided, team=self.team)
        record = (self.speech(speech, cut=index < cut) for index, speech in enumerate(speeches))
        return Prompt(system, (motion, *record), f"{extras}\n\n{task}".strip(), how)
