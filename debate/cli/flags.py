"""Arguments and flags that several commands share."""

from typing import Annotated

import typer

Id = Annotated[
    str, typer.Argument(metavar="ID", help="A debate's or council's id, or its first four or more characters.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value. Progress goes to standard error.")]
Model = Annotated[
    str | None, typer.Option(help="local, anthropic:MODEL, openai:MODEL, ollama:MODEL, deepseek:MODEL or NAME:MODEL.")
]
Seat = Annotated[
    str | None,
    typer.Option(
        help="See it from this seat, such as pro-1, audience or chair. While people debate, theirs is the default."
    ),
]
Rooms = Annotated[bool, typer.Option(help="Include the teams' private rooms.")]
MaxCalls = Annotated[int | None, typer.Option(help="Stop at this many model calls.")]
MaxCost = Annotated[float | None, typer.Option(help="Stop before passing this many US dollars.")]
MaxMinutes = Annotated[float | None, typer.Option(help="Begin no call after this many minutes.")]
