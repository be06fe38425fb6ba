"""The script that Streamlit runs."""

from pathlib import Path

import streamlit as st

from ui import door, visit
from ui.screens import flow, library, live, new, playback, scores, settings

st.set_page_config(page_title="Debate Chamber", page_icon=Path(__file__).with_name("icon.svg"), layout="wide")
st.html(Path(__file__).with_name("chamber.css"))

pages = {
    path: st.Page(screen.show, title=title, url_path=path, default=screen is new)
    for path, title, screen in (
        ("new", "New debate", new),
        ("live", "Live", live),
        ("playback", "Playback", playback),
        ("scores", "Scores", scores),
        ("flow", "Flow", flow),
        ("library", "Library", library),
        ("settings", "Settings", settings),
    )
}
st.session_state["pages"] = pages
page = st.navigation(list(pages.values()), position="top")
if door.admits():
    with visit.telling_errors():
        page.run()
