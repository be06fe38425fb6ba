"""What the councils' commands do once their flags are parsed, and a council live in the terminal."""

import asyncio
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import typer
from rich.console import Console

from debate.cli.output import console, print_json, say, show
from debate.cli.seat import attended, fill_in
from debate.cli.sittings import ended_early, say_finished, say_how_to_resume, show_forecast, sources_named
from debate.cli.stage import Bar
from debate.councils.convening import Convening, create, higher_limit, warnings_for
from debate.councils.options import CouncilOptions, charter_for, estimate
from debate.options import Allowance, checked
from debate.presets import library
from debate.settings import load_settings
from debate.spell import Onlooker
from transcripts.councils import naming, steps, telling
from transcripts.councils.minutes import Minutes
from transcripts.events import Asked, Event, Notice
from transcripts.exports.council import report
from transcripts.lines import Line, Table
from transcripts.log import Reader
from transcripts.translation import reading_in, retold, tr

HOLD = 3  # the exit status
LAG_SECONDS = 0.2  # replies come in a burst, and printing them would hold up the next round of calls


class Gallery(Onlooker[Minutes]):
    def __init__(self, out: Console, proceedings: bool) -> None:
        self._out, self._proceedings, self._bar, self._step = out, proceedings, Bar(), ""
        self._unshown: list[Line | Table] = []

    def begin(self, record: Minutes) -> None:
        show(self._out, telling.opening(record))

    def progress(self, activity: str, share: float | None) -> None:
        self._bar.update(activity, share)

    def event(self, record: Minutes, event: Event) -> None:
        if isinstance(event, Notice):
            self._show_soon([Line("ruling", retold(event.text), tr("Warning"))])
        elif self._proceedings and (lines := list(steps.lines(record, event))):
            self._show_soon([Line("heading", naming.step(event))] * (naming.step(event) != self._step) + lines)
            self._step = naming.step(event)

    def _show_soon(self, lines: Iterable[Line | Table]) -> None:
        self._unshown += lines
        asyncio.get_running_loop().call_later(LAG_SECONDS, self._flush)

    def _flush(self) -> None:
        lines, self._unshown = self._unshown, []
        show(self._out, lines)

    def close(self) -> None:
        self.progress("", None)
        self._flush()

    async def answer(self, record: Minutes, asked: Asked) -> dict[str, str] | None:
        with suppress(EOFError):
            if attended():
                self._flush()
                show(self._out, () if self._step else telling.result(record))  # what is decided on was not just shown
                self._out.print()
                return await fill_in(self._out, asked)
        return None


def begin(procedure: str, flags: Mapping[str, Any]) -> None:
    given = {name: value for name, value in flags.items() if name in CouncilOptions.model_fields and value is not None}
    given |= {"evidence": sources_named(flags["evidence"]), "attended": attended() and not flags.get("assume")}
    options, settings = checked(CouncilOptions, procedure=procedure, **given), load_settings()
    catalogue = settings.catalogue()
    if not flags["dry_run"]:
        return sit(create(options, settings, catalogue).stem, flags["as_json"])
    charter = charter_for(options, settings, catalogue)
    show_forecast(charter, estimate(charter, catalogue), "goes to the cap on rounds", flags["as_json"])
    for warning in warnings_for(charter, catalogue):
        say(f"Warning: {warning}", stderr=flags["as_json"])
    return None


def sit(name: str, as_json: bool, limits: Mapping[str, float | None] | None = None, proceedings: bool = True) -> None:
    path, settings, out = library().own(name), load_settings(), console(stderr=as_json)
    gallery, reader = Gallery(out, proceedings), Reader(path, Minutes)
    spell = Convening(path, settings, settings.catalogue(), gallery, checked(Allowance, **(limits or {})))
    say(f"Model: {', '.join(reader.record.setup.models)}", stderr=as_json)
    ended = ended_early(spell, spell.council(), gallery.close)
    gallery.close()
    minutes = reader.catch_up()
    with reading_in(minutes.setup.language):
        show(out, telling.result(minutes))
    if ended:
        say_how_to_resume(path.stem, higher_limit(minutes, str(ended), spell.catalogue))
    else:
        say_finished(path.stem, as_json)
    if as_json:
        print_json(report(minutes) | ({"reason": str(ended)} if ended else {}))
    raise typer.Exit(1 if ended else HOLD if minutes.conclusion == "hold" else 0)
