"""What a visitor has open, and what the app holds in memory for everyone."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from debate import presets
from debate.settings import load_settings
from providers.catalogue import Catalogue
from transcripts.errors import DebateError
from transcripts.log import Reader, is_running
from transcripts.record import Record
from transcripts.summary import Summary, summarise
from ui import draw

TYPED_KEYS: dict[str, str] = {}  # by variable name. They last until the app is closed.


def catalogue() -> Catalogue:
    return load_settings().catalogue(TYPED_KEYS)


@contextmanager
def telling_errors() -> Iterator[None]:
    try:
        yield
    except DebateError as error:
        draw.refusal(str(error))
    except Exception as error:
        logging.getLogger(__name__).exception("A page failed")
        draw.notice(
            f"Unexpected {type(error).__name__}. Nothing recorded is lost. Reload the page; if it happens again, "
            "the terminal that runs the app has the details.",
            "bad",
        )


def attempt(name: str, act: Callable[[], None]) -> None:
    """Keeps a refusal on show, since the next poll would otherwise wipe it."""
    complaints = st.session_state.setdefault("complaints", {})
    complaints.pop(name, None)
    st.session_state.pop("pausing", None)
    try:
        act()
    except DebateError as error:
        complaints[name] = str(error)


def go(page: str, debate: str | None = None) -> None:
    st.switch_page(st.session_state["pages"][page], query_params={"debate": debate} if debate else None)


def chosen() -> str | None:
    """The debate in the address. Switching pages drops it, so it is remembered and put back."""
    name: str | None = st.query_params.get("debate") or st.session_state.get("debate")
    if not name:
        draw.notice("No debate is open. Start a new one, pick one in the Library, or play an example.")
        examples()
        return None
    st.session_state["debate"] = name
    if st.query_params.get("debate") != name:
        st.query_params["debate"] = name
    return name


def follow(name: str) -> tuple[Record, Summary]:
    """Reads only what was added to the log since the last look."""
    path = presets.library().find(name)
    running = is_running(path)
    reader: Reader | None = st.session_state.get("reader")
    if reader is None or reader.path != path or path.stat().st_size < reader.size:
        reader = st.session_state["reader"] = Reader(path)
    record = reader.catch_up()
    return record, summarise(record, running)


@st.cache_resource
def _example_records() -> list[Record]:
    return presets.library().example_records()


def examples(side_by_side: bool = True) -> None:
    st.subheader("Play an example", anchor=False)
    shelf = st.container(horizontal=side_by_side)
    for record in _example_records():
        with shelf.container(border=True, width=380 if side_by_side else "stretch"):
            draw.html("example", record=record)
            if st.button("Play this debate", key=f"play-{record.id}", icon=":material/play_arrow:"):
                go("playback", record.id)
