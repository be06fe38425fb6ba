"""The commands that need no debate: ui, formats and doctor."""

from typing import Annotated

import typer

from debate.cli.flags import Json

app = typer.Typer()


@app.command()
def ui(
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
    host: Annotated[str, typer.Option(help="Any address but loopback needs DEBATE_PASSWORD to be set.")] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open the app in a browser.")] = True,
) -> None:
    """Open the web app."""
    from debate.serving import serve

    serve(host, port, browser)


@app.command()
def formats(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="Show this format's stages.")] = None,
    as_json: Json = False,
) -> None:
    """List the debate formats, or show one."""
    from debate import presets
    from debate.cli.output import console, print_json, show

    if name:
        rules = presets.format_named(name)
        rows = [[f"{n}. {s.name}", s.team, str(s.words), s.duty] for n, s in enumerate(rules.stages, 1)]
        print_json(rules) if as_json else show(console(), [[["Stage", "Team", "Words", "Duty"], *rows]])
    else:
        rows = [[f.name, str(len(f.stages)), str(f.team_size), f.description] for f in presets.formats()]
        print_json(presets.formats()) if as_json else show(
            console(), [[["Format", "Speeches", "Team size", ""], *rows]]
        )


@app.command()
def doctor(
    models: Annotated[
        list[str] | None, typer.Option("--model", help="Also test this model, with one small call. Repeatable.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Check the installation, the settings and the keys."""
    import asyncio

    from debate.cli.output import console, print_json, show
    from debate.cli.stage import Bar
    from debate.doctor import examine, try_model
    from debate.settings import load_settings

    checks, bar = list(examine()), Bar()
    checks += [asyncio.run(try_model(load_settings().catalogue(), model, bar.update)) for model in models or ()]
    bar.update("", None)
    healthy = all(check.state != "problem" for check in checks)
    if as_json:
        print_json({"ok": healthy, "checks": checks})
    else:
        show(console(), [[["Check", "State", "Detail"], *([c.name, c.state, c.detail] for c in checks)]])
    raise typer.Exit(0 if healthy else 1)
