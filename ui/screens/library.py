"""Every stored debate: search, filter, tag, download, resume and delete."""

from functools import partial

import pandas as pd
import streamlit as st

from debate import background, presets
from transcripts import exports, wording
from transcripts.summary import Summary
from transcripts.text import clip, counted
from ui import draw, visit

MOST_IN_PICKER = 300
_ORDERS = {
    "Newest first": ("Begun", False),
    "Oldest first": ("Begun", True),
    "Motion, A to Z": ("Motion", True),
    "Most retractions": ("Retractions", False),
}
_DOWNLOADS = {"md": "Markdown", "json": "JSON"}


def show() -> None:
    st.title("Library", anchor=False)
    query = st.text_input("Search motions, speeches and tags", placeholder="smartphones, or 手机")
    with st.spinner("Indexing debates that are new here…"):
        found = presets.library().listing(query)
    if not found:
        empty = "No debates yet. Start one under New debate, or play an example."
        draw.notice("No debate holds all of those words. Try fewer." if query else empty)
    elif (frame := _filtered(found)).empty:
        draw.notice("No debate passes those filters. Clear one of them.")
    else:
        _actions(found, frame)
    visit.examples()


def _filtered(found: list[Summary]) -> pd.DataFrame:
    frame = pd.DataFrame(
        {
            "Motion": [summary.motion or "(damaged record)" for summary in found],
            "Begun": [summary.created.astimezone().replace(tzinfo=None) for summary in found],
            "Result": [summary.outcome or summary.status.capitalize() for summary in found],
            "Format": [summary.format for summary in found],
            "Models": [[wording.model_name(model) for model in summary.models] for summary in found],
            "Tags": [list(summary.tags) for summary in found],
            "Retractions": [summary.retractions for summary in found],
            "Id": [summary.id for summary in found],
        }
    )
    *columns, dates, order = st.columns([1, 1, 1, 1, 1.5, 1])
    keep = pd.Series(True, index=frame.index)
    for name, column in zip(("Format", "Models", "Result", "Tags"), columns, strict=True):
        values = frame[name].explode().dropna()
        if wanted := column.multiselect(name, sorted(set(values) - {""}), placeholder="Any", key=f"filter-{name}"):
            keep &= frame.index.isin(values[values.isin(wanted)].index)
    if days := dates.date_input("Begun between", value=[], format="YYYY-MM-DD"):
        keep &= frame["Begun"].dt.date.between(days[0], days[-1])
    by, ascending = _ORDERS[order.selectbox("Sort by", _ORDERS)]
    return frame[keep].sort_values(by, ascending=ascending, kind="stable")


def _actions(found: list[Summary], frame: pd.DataFrame) -> None:
    st.caption(f"{counted(len(frame), 'debate')}. Tick a row, or choose below.")
    columns = {
        "Begun": st.column_config.DatetimeColumn(format="YYYY-MM-DD HH:mm"),
        "Motion": st.column_config.TextColumn(width="large"),
    }
    table = st.dataframe(frame, hide_index=True, on_select="rerun", selection_mode="single-row", column_config=columns)
    rows = [*(row for row in table.selection.rows if row < len(frame)), *range(min(len(frame), MOST_IN_PICKER))]
    choices = {f"{clip(frame['Motion'].iloc[row], 120)} ({frame['Id'].iloc[row]})": frame.index[row] for row in rows}
    with st.container(border=True), visit.telling_errors():
        summary = found[choices[st.selectbox("Debate", choices)]]
        if summary.reason:
            draw.notice(summary.reason, "bad" if summary.status in ("damaged", "failed") else "warn")
        with st.container(horizontal=True, vertical_alignment="center"):
            if summary.status != "damaged":
                _open(summary)
            if st.button("Delete", icon=":material/delete:"):
                _confirm(summary)
        if summary.status != "damaged":
            _tags(summary)


def _open(summary: Summary) -> None:
    if st.button("Play back", type="primary", icon=":material/play_arrow:"):
        visit.go("playback", summary.id)
    if summary.status == "finished":
        if st.button("See the scores"):
            visit.go("scores", summary.id)
    elif st.button("Watch" if summary.status == "running" else "Resume"):
        background.resume(summary.id, visit.TYPED_KEYS)
        visit.go("live", summary.id)
    for kind in exports.KINDS:
        st.download_button(
            _DOWNLOADS.get(kind, kind.upper()),
            partial(_export, summary.id, kind, st.session_state.get("with-rooms", True)),
            file_name=f"debate-{summary.id}.{kind}",
            icon=":material/download:",
            on_click="ignore",
        )
    st.checkbox("Downloads include the rooms", value=True, key="with-rooms")


def _export(name: str, kind: str, rooms: bool) -> bytes:
    return exports.export(presets.library().load(name), kind, rooms)


def _tags(summary: Summary) -> None:
    with st.form(f"tags-{summary.id}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input("Tags, with commas between them", ", ".join(summary.tags))
        if st.form_submit_button("Save tags"):
            presets.library().tag(summary.id, typed.replace("，", ",").split(","))
            st.rerun()


@st.dialog("Delete this debate?")
def _confirm(summary: Summary) -> None:
    draw.notice(f"{summary.motion or summary.id}\nIts whole record will be deleted. This cannot be undone.", "warn")
    with st.container(horizontal=True):
        delete, keep = st.button("Delete for good", type="primary"), st.button("Keep it")
    with visit.telling_errors():
        if delete:
            presets.library().delete(summary.id)
            st.session_state.pop("debate", None)
        if delete or keep:
            st.rerun()
