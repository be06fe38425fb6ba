"""A debate as it happens. The page only reads the log; the debate runs in a process of its own."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from debate import background, presets
from debate.estimate import higher_limit
from transcripts import inbox, wording
from transcripts.events import Call, Choice, Ruling, Speech, speech_id
from transcripts.record import Record
from transcripts.scores import verdict
from transcripts.summary import Summary
from ui import draw, visit

POLL_SECONDS = 0.6
_CHOICES: dict[Choice, str] = {"accept": "Accept the speech", "strike": "Strike the turn", "retry": "Allow another try"}


def show() -> None:
    if name := visit.chosen():
        finished = visit.follow(name)[1].status == "finished"
        st.fragment(_watch, run_every=None if finished else POLL_SECONDS)(name, finished)


def _watch(name: str, was_finished: bool) -> None:
    with visit.telling_errors():
        record, summary = visit.follow(name)
        if summary.status == "finished" and not was_finished:
            st.rerun()
        live = inbox.watch(presets.library().find(name)) if summary.status == "running" else inbox.Live()
        current, decided = _current(record, live), verdict(record)
        with st.container(horizontal=True, vertical_alignment="center"):
            _controls(name, record, summary)
            draw.notice(*_state(record, summary, live, current))
        with st.container():
            if live.share is not None:
                st.progress(min(live.share, 1.0))
            if complaint := st.session_state.get("complaints", {}).get(name):
                draw.refusal(complaint)
        draw.html(
            "chamber",
            record=record,
            current=current,
            live=True,
            streaming=live.text if live.speech == current else "",
            verdict=decided,
            scores=[],
            totals=decided.totals if decided else {},
        )
        draw.html("record", record=record)


def _current(record: Record, live: inbox.Live) -> str | None:
    """The latest speech stays up until the room for the next has something to show."""
    last = next(reversed(record.all(Speech)), None)
    if last is None:
        return speech_id(1, 1)
    if record.stages_done == len(record.setup.format.stages):
        return None if verdict(record) else last.id
    moves_on = record.stages_done == last.stage
    following = speech_id(last.stage + 1, 1) if moves_on else speech_id(last.stage, last.attempt + 1)
    return following if record.room(following) or live.speech == following else last.id


def _state(record: Record, summary: Summary, live: inbox.Live, current: str | None) -> tuple[str, draw.Tone]:
    spent = wording.spending(record, len(record.all(Call)))
    if summary.status == "finished":
        return f"Finished: {spent}.", "good"
    if summary.status == "failed":
        return f"Failed. {summary.reason} Nothing is lost: Resume carries on from here.", "bad"
    if summary.status != "running" and record.at_cap:
        return (
            f"The referee retracted {record.at_cap.id}, and the retries have run out. You are the chair: choose.",
            "warn",
        )
    if summary.status != "running":
        return f"{summary.reason.partition(' Raise it')[0]} Nothing is lost: Resume carries on from here.", "warn"
    if st.session_state.get("pausing") == record.id:
        return "It will pause when this speech has been ruled on.", "warn"
    return f"{live.activity or _doing(record, live, current)}… ({spent})", "plain"


def _doing(record: Record, live: inbox.Live, current: str | None) -> str:
    if record.at_cap:
        return "Waiting for a choice in the terminal where this debate runs"
    if current is None or record.stages_done == len(record.setup.format.stages):
        return "The judges are deciding"
    if record.find(Speech, current):
        return "The next room is drafting" if record.find(Ruling, current) else "The referee is ruling"
    return "Speaking" if live.speech == current else "The team is conferring"


def _controls(name: str, record: Record, summary: Summary) -> None:
    keys, path = visit.TYPED_KEYS, presets.library().find(name)

    def button(label: str, icon: str | None, act: Callable[[], None], primary: bool = False) -> None:
        st.button(
            label,
            icon=icon and f":material/{icon}:",
            type="primary" if primary else "secondary",
            on_click=visit.attempt,
            args=(name, act),
        )

    def pause() -> None:
        inbox.send(path, inbox.Command(do="pause"))
        st.session_state["pausing"] = record.id

    if summary.status == "running":
        button("Pause", "pause", pause)
        button("Stop", "stop", lambda: inbox.send(path, inbox.Command(do="stop")))
    elif summary.status == "finished":
        for page, label in (("playback", "Play it back"), ("scores", "See the scores")):
            if st.button(label):
                visit.go(page, name)
    elif waiting := record.at_cap:
        for choice, label in _CHOICES.items():
            button(label, None, partial(background.choose, name, keys, waiting.id, choice))
    elif "--max-" in summary.reason:
        flags = higher_limit(record, summary.reason, visit.catalogue())
        button(f"Resume with a limit of {flags[1]}", "play_arrow", lambda: background.resume(name, keys, flags), True)
    else:
        button("Resume", "play_arrow", lambda: background.resume(name, keys), primary=True)
        button("One more speech", "skip_next", lambda: background.step(name, keys))
