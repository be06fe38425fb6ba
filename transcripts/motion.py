"""The motion, and what each side of it has to show."""

import re
from typing import Literal

from pydantic import BaseModel, ConfigDict

Side = Literal["pro", "con"]

_HOUSE = re.compile(
    r"\b(?:this house(?:,? (?P<actor>as [^,]+),)? (?P<verb>would|believes?|regrets|supports|opposes|prefers)(?: that)?"
    r"|(?-i:TH(?P<short>BT|W|B|R|S|O|P)))\b[:,]?\s+",
    re.IGNORECASE,
)
_SHORT = {"BT": "believes", "B": "believes", "W": "would", "R": "regrets", "S": "supports", "O": "opposes"}
_VERBS = {
    "regrets": ("regret", "welcome"),
    "supports": ("support", "oppose"),
    "opposes": ("oppose", "support"),
    "prefers": ("prefer", "not prefer"),
}
_MODAL = re.compile(r"\b(should|must|ought)( not| never)?\b", re.IGNORECASE)
_CLAUSE = re.compile(r"\b(that|who|which|if|when|idea|belief|narrative)\b", re.IGNORECASE)


class Stored(BaseModel):
    """Base of everything that is written to a log."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Motion(Stored):
    text: str
    notes: str = ""

    def position(self, side: Side) -> str:
        """One side's claim as a plain English sentence, without its full stop.

        Small models lose track of "against the motion", but can follow "We should not ban phones".
        """
        claim = _positions(self.text.strip().rstrip("."))[side == "con"]
        return claim[:1].upper() + claim[1:]


def _positions(text: str) -> tuple[str, str]:
    if text.endswith("?"):
        return f"The answer to the question '{text}' is yes", f"The answer to the question '{text}' is no"
    house = _HOUSE.search(text)
    if not house:
        claim = re.sub(r"(?i)^(be it )?resolved[:,]?( that)?\s+", "", text)
        return claim, _denial(claim)
    setting = text[: house.start()] + (f"{house['actor']}, " if house["actor"] else "")
    verb, rest = (house["verb"] or _SHORT.get(house["short"], "prefers")).lower(), text[house.end() :]
    if verb in _VERBS:
        pro, con = (f"we should {word} {rest}" for word in _VERBS[verb])
    else:
        pro = f"we should {rest}" if verb == "would" else rest
        con = _denial(pro)
    return setting + pro, setting + con


def _denial(claim: str) -> str:
    modal = _MODAL.search(claim)
    if modal and not _CLAUSE.search(claim[: modal.start()]):
        return claim[: modal.start()] + modal[1] + ("" if modal[2] else " not") + claim[modal.end() :]
    return "it is not true that " + re.sub(r"^(The|An?|It|We|There)\b", lambda word: word[0].lower(), claim)
