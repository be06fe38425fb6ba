"""The marks, the decision and its reasons, other judgements, and the cost."""

import altair as alt
import pandas as pd
import streamlit as st

from debate import background
from transcripts import wording
from transcripts.events import Call, Panel, Status
from transcripts.record import Record
from transcripts.scores import Verdict, verdicts
from ui import draw, fields, visit


def show() -> None:
    if not (name := visit.chosen()):
        return
    record, summary = visit.follow(name)
    draw.html("motion", record=record)
    if found := verdicts(record):
        _judgements(record, found)
        _judge_again(name, record, summary.status == "running")
    else:
        draw.notice(
            f"There are no scores yet: this debate is {summary.status}. Follow or resume it under Live.", "warn"
        )
    _cost(record)
    draw.html("record", record=record)


def _judgements(record: Record, found: list[Verdict]) -> None:
    verdict = found[0]
    if len(found) > 1:
        st.subheader("Judgements compared", anchor=False)
        rows = [
            {
                "Judgement": each.judgement,
                "Judges": ", ".join(map(wording.model_name, each.judges)),
                "Result": each.headline,
            }
            | {_team(record, team): total for team, total in each.totals.items()}
            for each in found
        ]
        st.dataframe(pd.DataFrame(rows), hide_index=True)
        numbered = {f"Judgement {each.judgement}": each for each in found}
        verdict = numbered[st.radio("Show (the first is the debate's result)", numbered, horizontal=True)]
    if verdict.scores:
        left, right = st.columns(2, gap="large")
        left.subheader("Running score", anchor=False)
        left.altair_chart(_running(record, verdict), alt="Each team's total after each speech")
        right.subheader("Marks", anchor=False)
        marks = _marks(record, verdict)
        right.dataframe(marks.drop(columns="Team"), hide_index=True)
        right.dataframe(
            marks.groupby(["Team", "Speaker"]).sum(numeric_only=True).round(2).reset_index(), hide_index=True
        )
    draw.html("decision", record=record, verdict=verdict)


def _team(record: Record, team_id: str) -> str:
    team = record.setup.team(team_id)
    return f"{draw.SIDES[team.side][0]} {team.name}"


def _marks(record: Record, verdict: Verdict) -> pd.DataFrame:
    setup = record.setup
    return pd.DataFrame(
        {
            "Speech": f"{score.stage}. {setup.stage(score.stage).name}" + " (struck: penalty)" * score.penalty,
            "Team": _team(record, score.team),
            "Speaker": setup.speaker(score.stage).name,
            **{criterion.name: mark for criterion, mark in zip(setup.format.rubric, score.marks, strict=True)},
            "Total": score.total,
        }
        for score in verdict.scores
    )


def _running(record: Record, verdict: Verdict) -> alt.Chart:
    teams = [_team(record, team.id) for team in record.setup.teams]
    frame = pd.DataFrame(
        {
            "After speech": stage,
            "Team": _team(record, team.id),
            "Total": round(sum(s.total for s in verdict.scores if s.team == team.id and s.stage <= stage), 2),
        }
        for stage in (0, *record.setup.stage_numbers)
        for team in record.setup.teams
    )
    legend = alt.Legend(orient="bottom", title=None, symbolStrokeWidth=0)
    chart: alt.Chart = (
        alt.Chart(frame, height=330)
        .mark_line(point=alt.OverlayMarkDef(size=90), strokeWidth=3)
        .encode(
            x=alt.X("After speech:O", axis=alt.Axis(labelAngle=0)),
            y="Total:Q",
            color=alt.Color("Team:N", scale=alt.Scale(domain=teams, range=["#d0554d", "#4a86d8"]), legend=legend),
            strokeDash=alt.StrokeDash("Team:N", scale=alt.Scale(domain=teams, range=[[1, 0], [7, 4]]), legend=legend),
            shape=alt.Shape(
                "Team:N", scale=alt.Scale(domain=teams, range=["triangle-up", "triangle-down"]), legend=legend
            ),
        )
    )
    return chart


def _judge_again(name: str, record: Record, running: bool) -> None:
    if running:
        draw.notice("A new panel is judging. Its decision will appear here.")
        st.fragment(_wait, run_every=1)(name)
        return
    last = record.all(Status)[-1]
    if record.all(Panel)[-1].judgement != verdicts(record)[-1].judgement or last.state == "failed":
        draw.notice(f"The last panel did not finish. {last.reason} Judge again to carry on.", "warn")
    with st.expander("Judge it again"):
        models = fields.models("Judges", list(record.setup.judges), key=f"again-{name}")
        if st.button("Add a judgement", disabled=not models):
            with visit.telling_errors(), st.spinner("Seating the judges…"):
                background.judge(name, visit.TYPED_KEYS, models)
                st.rerun()


def _wait(name: str) -> None:
    if visit.follow(name)[1].status != "running":
        st.rerun()


def _cost(record: Record) -> None:
    st.subheader("Cost", anchor=False)
    calls = record.all(Call)
    st.text(wording.spending(record, len(calls)) + ".")
    rows = []
    for model in dict.fromkeys(call.model for call in calls):
        own = [call for call in calls if call.model == model]
        known = all(call.cost is not None for call in own)
        rows.append(
            {
                "Model": wording.model_name(model),
                "Calls": len(own),
                "Tokens in": sum(call.usage.input for call in own),
                "Of them, cached": sum(call.usage.cached for call in own),
                "Tokens out": sum(call.usage.output for call in own),
                "Cost": wording.money(sum(call.cost or 0 for call in own) if known else None),
            }
        )
    if rows:
        st.dataframe(pd.DataFrame(rows), hide_index=True)
