import json

import pytest

from analysis.reports.build import build_report
from analysis.reports.formats import render
from analysis.reports.inputs.options import Options
from analysis.reports.inputs.report_data import Marks
from judging.formats.evidence import Evidence
from tests.analysis.marking import Design, simulate
from tests.analysis.studies import judgements

MARKS, EVENTS, CLIPS = simulate(Design(cause=0.5), 1)


def report_on(marks=MARKS, events=EVENTS, clips=CLIPS, **options):
    votes = MARKS[["viewer", "clip"]].drop_duplicates().merge(CLIPS[["clip", "player", "kind"]])
    votes = votes.rename(columns={"viewer": "judge", "clip": "match"}).assign(
        measure="tpa", value=votes.index % 2 * 1.0
    )
    votes["context"] = votes["match"].map(lambda clip: "day" if clip in ("C0", "C1", "C2") else "night")
    votes["judge_group"] = votes["judge"].map(lambda viewer: "experts" if viewer in ("V0", "V1") else "crowd")
    table = votes.reindex(columns=judgements({}).columns.union(votes.columns, sort=False), fill_value="")
    return build_report(Evidence(table), marks=Marks(marks, events, clips), options=Options(**options))


def text_of(report):
    return " ".join(render(report, "text").decode().split())


def test_the_section_counts_marks_by_player_and_names_the_cause():
    report = report_on()
    text = text_of(report)
    assert all(part in text for part in ("Marks by player", "Botlike marks followed “spin”", "Events before botlike"))
    assert json.loads(render(report, "json"))["mark_events"][0]["event"] == "spin"


@pytest.mark.parametrize("format_", ["html", "xlsx", "latex"])
def test_other_formats_can_draw_the_section(format_):
    assert render(report_on(), format_)


def test_a_report_without_marks_has_the_table_and_no_section():
    report = build_report(Evidence(judgements({})))
    assert report.mark_events.empty
    assert "marked moments" not in text_of(report).lower()


@pytest.mark.parametrize(
    ("given", "sentence"),
    [
        ({"marks": MARKS[:0]}, "No viewer has marked a moment."),
        ({"clips": CLIPS.assign(has_log=False)}, "No clip has a game log"),
        ({"events": EVENTS.assign(at_ms=10**7)}, "check their offsets"),
        ({"marks": MARKS.assign(viewer="V0")}, "No event can be tested"),
        ({"marks": MARKS.assign(polarity="humanlike")}, "No event can be tested"),
    ],
)
def test_the_section_says_what_is_lacking(given, sentence):
    assert sentence in text_of(report_on(**given))


def test_pseudonyms_hide_a_human_player_and_change_no_number():
    clips = CLIPS.replace({"player": {"Ann Lee": "Zed Quux"}}).where(CLIPS["clip"] == "C1", CLIPS, axis=0)
    plain, hidden = report_on(clips=clips), report_on(clips=clips, pseudonyms=True)
    assert all(name in text_of(plain) and name not in text_of(hidden) for name in ("Ann Lee", "Zed Quux"))
    assert hidden.mark_events.equals(plain.mark_events)


@pytest.mark.parametrize("pseudonyms", [False, True])
def test_filters_reach_the_marks(pseudonyms):
    assert report_on(contexts=("day",), pseudonyms=pseudonyms).mark_events["clips"].max() == 3
    experts = report_on(judge_groups=("experts",), pseudonyms=pseudonyms)
    assert set(experts.mark_events["viewers"]) == {2}
    assert experts.marked.clips["viewers"].max() <= 2
