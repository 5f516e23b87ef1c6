"""Filters, pseudonyms and the provenance."""

from dataclasses import replace

import pandas as pd
import pytest

from analysis.reports.build import build_report
from analysis.reports.formats import render
from analysis.reports.inputs.options import Options
from analysis.reports.inputs.report_data import StudyFacts
from botprize.base.errors import InputError
from judging.formats.evidence import Evidence
from tests.analysis.studies import hits, judgements, r_study, remarks

HIDDEN = Options(pseudonyms=True)


def two_maps():
    day, night = (
        judgements({"A": [1, 2]}, match="M1", context="day"),
        judgements({"A": [4, 3]}, match="M2", context="night"),
    )
    return pd.concat([day.assign(round="1"), night.assign(round="2")]).assign(judge_group=["new", "old"] * 2)


@pytest.mark.parametrize(
    ("options", "mean", "outside"),
    [
        (Options(contexts=("day",)), 1.5, 2),
        (Options(rounds=("2",), judge_groups=("new", "old")), 3.5, 2),
        (Options(("day",), (), ("old",)), 2, 3),
    ],
)
def test_a_filter_keeps_its_rows_counts_the_rest_and_is_in_the_settings(options, mean, outside):
    report = build_report(Evidence(two_maps()), options=options)
    assert (list(report.scores["mean"]), report.about.left_out) == ([mean], {"judgements outside the filters": outside})
    assert next(options.phrases()).encode() in render(report, "text")


def test_hits_and_remarks_follow_the_filter_by_their_match():
    evidence = Evidence(two_maps(), hits(("J0", "A", "bot", 1)))
    spoken = remarks(("J0", "A", "items", "botlike"), heard=[("J0", "A")])
    kept, dropped = (build_report(evidence, remarks=spoken, options=Options(rounds=(n,))) for n in "12")
    assert (list(kept.scores["measure"]), kept.remarks["reviewed"].sum()) == (["rating", "fpa"], 1)
    assert (list(dropped.scores["measure"]), dropped.remarks["reviewed"].sum()) == (["rating"], 0)


@pytest.mark.parametrize(
    ("table", "options", "fix"),
    [
        (two_maps(), Options(contexts=("Day",)), "Choose from “day” and “night”"),
        (two_maps(), Options(("day",), ("2",)), "Leave one of them out"),
        (judgements({"A": [1]}), Options(rounds=("1",)), "drop that filter"),
    ],
)
def test_a_filter_that_keeps_nothing_is_refused(table, options, fix):
    with pytest.raises(InputError, match=fix):
        build_report(Evidence(table), options=options)


@pytest.mark.parametrize("format_name", ["text", "json", "latex"])
def test_pseudonyms_leave_no_persons_name_anywhere(format_name):
    names = {"J0": "Odile Quill", "J1": "田中", "J2": "Xenija"}
    table = judgements(
        {"Bolt": [1, 0, 1], "Xenija": [1, 1, None], "Ulla": [1]}, humans=["Xenija", "Ulla"], measure="tpa"
    )
    table = table.assign(judge=table["judge"].map(names), match="Ulla's game", notes="Tuned by Odile Quill")
    evidence = Evidence(table, hits(("Xenija", "Bolt", "bot", 1)), caveats=('"ulla" is nearly "Ulla".',))
    spoken = remarks(("Osric", "Bolt", "items", "botlike"), heard=[("Osric", "Bolt")])
    spoken.tags["text"] = "Is that Odile, XENIJA or 田中さん?"
    study = StudyFacts("Ulla's cup", "comparison", "Ask Osric.", 0.8, margin_locked=True, closed=True)
    report = build_report(evidence, study=study, remarks=spoken, options=replace(HIDDEN, effects=True))
    text = render(report, format_name).decode().lower()
    assert not [name for name in ("odile", "quill", "田中", "xenija", "ulla", "osric", "example.org") if name in text]
    assert "bolt" in text


def test_pseudonyms_change_no_number_and_do_not_follow_the_names():
    table = r_study("3_unbalanced").judgements
    backwards = dict(zip(sorted(set(table["judge"])), sorted(set(table["judge"]), reverse=True), strict=True))
    renamed = table.assign(judge=table["judge"].map(backwards)).iloc[::-1]
    plain, hidden, other = (
        build_report(Evidence(t), options=o) for t, o in ((table, Options()), (table, HIDDEN), (renamed, HIDDEN))
    )
    pd.testing.assert_frame_equal(plain.comparisons, hidden.comparisons)
    columns = [report.sample.judge_names[report.sample.judge[row]] for report, row in ((hidden, 0), (other, -1))]
    assert columns[0] == columns[1]


def test_the_hash_follows_the_data_and_not_their_order_or_types():
    table = r_study("2_paired").judgements
    same = table.iloc[::-1].astype({"judge": "category"}).assign(experience=float("nan"))
    hashes = [build_report(Evidence(t)).about.data_hash for t in (table, same, table.iloc[1:])]
    assert hashes[0] == hashes[1] != hashes[2]


def test_the_contests_scoring_has_no_effects():
    with pytest.raises(InputError, match="Use the standard scoring"):
        build_report(Evidence(two_maps()), scoring="botprize-2014", options=Options(effects=True))
