"""What `run`, `resume` and `judge` do once their flags are parsed."""

import asyncio
import os
import re
import shlex
import sys
from collections.abc import Callable, Coroutine, Mapping
from pathlib import Path
from typing import Any, TypeVar

import typer

from debate import lessons
from debate.arranging import set_up
from debate.cli.output import complain, console, print_json, say, show
from debate.cli.seat import attended
from debate.cli.stage import Terminal
from debate.estimate import estimate, higher_limit
from debate.evidence import Source, unpack
from debate.importing.officials import appoint
from debate.options import Allowance, Options, checked, load_options
from debate.outlay import Estimate
from debate.presets import format_named, library
from debate.settings import load_settings
from debate.sitting import Sitting, create
from debate.spell import Spell
from transcripts import lesson, teaching, wording
from transcripts.councils.charter import Charter
from transcripts.councils.minutes import Minutes
from transcripts.errors import BadInput, Failed, Stopped
from transcripts.events import Call
from transcripts.log import Busy
from transcripts.scores import verdicts
from transcripts.setup import Setup
from transcripts.translation import reading_in

T = TypeVar("T")

PROGRAM = os.environ.get("DEBATE_COMMAND", "debate")  # ./start names itself, since `debate` is then not on the PATH


def options_from(
    flags: Mapping[str, Any], config: Path | None, files: Mapping[str | None, list[str] | None]
) -> Options:
    stored = load_options(config) if config else Options()
    given = {name: value for name, value in flags.items() if name in Options.model_fields and value not in (None, [])}
    for name, flag in (("minutes", "--minutes"), ("prepared", "--speech")):
        given[name] = getattr(stored, name) | dict(_by_stage(flag, text) for text in given.get(name, ()))
    if 0 in given["prepared"]:
        kinds = [stage.kind for stage in format_named(given.get("format", stored.format)).stages]
        given["prepared"][kinds.index("speech") + 1 if "speech" in kinds else 1] = given["prepared"].pop(0)
    given["prepared"] = {
        n: source_named(each) if isinstance(each, str) else each for n, each in given["prepared"].items()
    }
    sources = stored.evidence + [source for team, names in files.items() for source in sources_named(names, team)]
    return checked(Options, **(stored.model_dump() | given | {"evidence": sources}))


def _by_stage(flag: str, text: str) -> tuple[int, str]:
    """A prepared speech with no stage named is the first."""
    if found := re.fullmatch(r"[Ss]?(\d{1,4})=(.+)", text, re.S):
        return int(found[1]), found[2]
    if flag != "--speech":
        raise BadInput(f"{flag} takes a stage's number, an equals sign and a value, such as 3=2.")
    return 0, text


def sources_named(names: list[str] | None, team: str | None = None) -> list[Source]:
    sources: list[Source] = []
    for name in names or ():
        sources += (
            unpack("pasted text", sys.stdin.buffer.read(), team) if name == "-" else [Source(path=name, team=team)]
        )
    return sources


def source_named(name: str) -> Source:
    return unpack("pasted text", sys.stdin.buffer.read())[0] if name == "-" else Source(path=name)


def begin(options: Options) -> str:
    settings = load_settings()
    undecided = not (options.votes or "audience" in options.humans) and attended()
    if undecided and format_named(options.format).decided_by == "swing":
        real = typer.confirm("Will you type in a real audience's votes? If not, one is simulated.", err=True)
        options = options.model_copy(update={"humans": options.humans + ["audience"] * real})
    path = create(options, settings, settings.catalogue())
    return path.stem


def dry_run(options: Options, as_json: bool) -> None:
    settings = load_settings()
    setup = set_up(options, settings, catalogue := settings.catalogue())
    show_forecast(setup, estimate(setup, catalogue), "retracts every speech up to the cap", as_json)


def show_forecast(setup: Setup | Charter, forecast: Estimate, at_worst: str, as_json: bool) -> None:
    if as_json:
        return print_json({"models": setup.models, **forecast.model_dump(), "limits": setup.limits})
    say(f"Model: {', '.join(setup.models)}")
    rows = [
        [
            name,
            *(f"{n:,}" for n in (o.calls, o.input_tokens, o.output_tokens)),
            wording.money(o.cost),
            wording.duration(o.seconds),
        ]
        for name, o in (("Usual", forecast.usual), ("Worst case", forecast.worst))
    ]
    show(console(), [[["", "Calls", "Tokens in", "Tokens out", "Cost", "Time, roughly"], *rows]])
    say(f"The worst case {at_worst}, repairs every reply and fills every token cap.")
    return say("With no limit given, its calls and cost are the limit. The usual case leaves out thinking and caching.")


def resume(name: str, as_json: bool, *, rooms: bool, limits: Mapping[str, float | None], **pacing: Any) -> None:
    """A debate or a council."""
    if isinstance(library().open(name), Minutes):
        from debate.cli import convening

        return convening.sit(name, as_json, limits, rooms)
    return debate(name, as_json, rooms=rooms, limits=limits, **pacing)


def debate(
    name: str,
    as_json: bool,
    *,
    rooms: bool,
    limits: Mapping[str, float | None] | None = None,
    speeches: int | None = None,
    wait_at_cap: bool = False,
) -> None:
    terminal = Terminal(console(stderr=as_json), rooms, wait_at_cap)
    sitting = _sitting(name, terminal, limits or {})
    sitting.speeches, name = speeches, sitting.path.stem
    appoint(sitting.path, sitting.settings, sitting.catalogue)
    say(f"Model: {', '.join(library().load(name).setup.models)}", stderr=as_json)
    ended = ended_early(sitting, sitting.debate(), terminal.clear)
    summary = library().summary(name)
    if ended:
        summary = summary.model_copy(update={"reason": str(ended)})
        say_how_to_resume(name, higher_limit(library().load(name), str(ended), sitting.catalogue))
    else:
        say_finished(name, as_json)
    if as_json:
        print_json(summary)
    raise typer.Exit(1 if ended else 0)


def say_how_to_resume(name: str, flags: list[str]) -> None:
    say(f"Resume with: {' '.join([PROGRAM, 'resume', name, *flags])}", stderr=True)
    if library().open(name).awaited:
        say(f"That asks at a terminal. An answer can also come from the app, or: {PROGRAM} answer {name}", stderr=True)


def say_finished(name: str, as_json: bool) -> None:
    record = library().open(name)
    say(f"\n{wording.spending(record, len(record.all(Call)))}.", stderr=as_json)
    say(f"Finished and saved. Read it again with: {PROGRAM} show {name}", stderr=as_json)


def judge(name: str, models: list[str], limits: Mapping[str, float | None], as_json: bool) -> None:
    terminal = Terminal(console(stderr=as_json))
    sitting = _sitting(name, terminal, limits)
    name = sitting.path.stem
    if ended_early(sitting, sitting.judgement(models), terminal.clear):
        flags = "".join(f" --judge-model {shlex.quote(model)}" for model in models)
        say(f"Carry on with: {PROGRAM} judge {name}{flags}", stderr=True)
        raise typer.Exit(1)
    if as_json:
        print_json({**library().summary(name).model_dump(), "judgements": verdicts(library().load(name))})


def coach(name: str, model: str | None, limits: Mapping[str, float | None], as_json: bool) -> None:
    if model or not lesson.coaching(library().load(name)):
        terminal = Terminal(console(stderr=True))
        sitting = _sitting(name, terminal, limits)
        if ended_early(sitting, lessons.sit(sitting, model), terminal.clear):
            say(
                f"Carry on with: {PROGRAM} coach {name}" + (f" --model {shlex.quote(model)}" if model else ""),
                stderr=True,
            )
            raise typer.Exit(1)
    record = library().load(name)
    if as_json:
        anatomy = [found for speech in record.speeches if (found := lesson.anatomy(record, speech.id))]
        return print_json({"id": record.id, "anatomy": anatomy, "coaching": lesson.coaching(record)})
    with reading_in(record.setup.language):
        return show(console(), teaching.readings(record))


def _sitting(name: str, terminal: Terminal, limits: Mapping[str, float | None]) -> Sitting:
    settings, allowance = load_settings(), checked(Allowance, **limits)
    return Sitting(library().own(name), settings, settings.catalogue(), terminal, allowance)


def ended_early(spell: Spell[Any], work: Coroutine[Any, Any, T], tidy: Callable[[], None]) -> Exception | None:
    try:
        with reading_in(library().open(spell.path.stem).setup.language):
            asyncio.run(work)
    except Busy:
        raise
    except (Stopped, Failed, KeyboardInterrupt) as error:
        if "--debug" in sys.argv:
            raise
        tidy()
        ended = Stopped("Interrupted.") if isinstance(error, KeyboardInterrupt) else error
        complain(ended)
        return ended
    return None
