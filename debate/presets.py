"""The data that ships with the product: formats, personas, suggested motions and example debates."""

import tomllib
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from debate.files import read_text
from transcripts.errors import BadInput, explain
from transcripts.library import Library
from transcripts.motion import Motion
from transcripts.places import home
from transcripts.setup import Format
from transcripts.text import clip, one_line

M = TypeVar("M", bound=BaseModel)

HERE = Path(__file__).parent
DATA = HERE / "data"


def library() -> Library:
    return Library(home() / "debates", HERE / "examples")


def read_toml(path: Path, kind: type[M]) -> M:
    try:
        return kind.model_validate(tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path} is not valid TOML: {error}. Correct that line.") from None
    except ValidationError as error:
        raise BadInput(f"{path}: {explain(error)}. Correct or remove it.") from None


def formats() -> list[Format]:
    return [read_toml(path, Format) for path in sorted((HERE / "formats").glob("*.toml"))]


def format_named(name: str) -> Format:
    """A preset, or the path of a format file."""
    if name.lower().endswith(".toml"):
        return read_toml(Path(name).expanduser(), Format)
    known = {preset.name: preset for preset in formats()}
    if name.lower() not in known:
        raise BadInput(f"Unknown format '{clip(one_line(name), 40)}'. Choose {', '.join(known)}, or give a .toml file.")
    return known[name.lower()]


def personas() -> dict[str, str]:
    return tomllib.loads(read_text(DATA / "personas.toml"))


def suggested_motions() -> list[Motion]:
    return [Motion(**motion) for motion in tomllib.loads(read_text(DATA / "motions.toml"))["motions"]]
