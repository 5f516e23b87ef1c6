from dataclasses import replace

import pytest

from analysis.reports.build import build_report
from analysis.reports.formats import render
from analysis.reports.inputs.options import Options
from analysis.reports.inputs.report_data import StudyFacts
from botprize.base.errors import InputError
from judging.formats.evidence import Evidence
from tests.analysis.studies import hits, judgements
from tests.judging.formats.test_layouts import read

STUDY = StudyFacts("Spring", "botprize-2008", "Play fair.", margin=0.5, margin_locked=True, closed=True)
THREE_QUARTERS = Evidence(judgements({"A": [3, 3, 2, 3] * 4, "H": [4, 3, 4, 4] * 4}, humans="H"))


def warnings(report):
    return " ".join(report.warnings["message"])


def test_a_sound_closed_study_has_no_warnings():
    assert build_report(THREE_QUARTERS, study=STUDY).warnings.empty


def test_a_closed_study_with_its_one_ballot_excluded_says_so():
    report = build_report(Evidence(judgements({}), left_out={"ballots of excluded judges": 1}), study=STUDY)
    assert "Left out: 1 ballot of excluded judges." in warnings(report)
    assert b"No judgement counts" in render(report, "text")
    assert b"judgements yet" not in render(report, "text")


def test_the_answer_says_why_a_ratio_has_no_interval():
    evidence = Evidence(judgements({"A": [1, 2, 0], "H": [0, 4, 1]}, humans="H"))
    assert b"(unbounded)" not in render(report := build_report(evidence), "html")
    assert b"too uncertain to give the ratio an interval" in render(report, "html")


def test_pseudonyms_withhold_the_names_of_unread_columns():
    evidence = replace(THREE_QUARTERS, caveats=('Columns not read: "Ada".',))
    assert "Ada" not in warnings(build_report(evidence, options=Options(pseudonyms=True)))


def test_pseudonyms_withhold_names_that_the_reader_left_out():
    content = "Email,Group,A,B,Ada's attention check\nAdalbert,x,0,4,2\nAdalbert,x,1,3,2"
    evidence = read(content, where={"Group": ["x", "Adam"]}, humans="B")
    assert " ".join(evidence.caveats).count("Ada") == 3
    assert "Ada" not in warnings(build_report(evidence, options=Options(pseudonyms=True)))


def test_the_margin_is_the_one_given_else_the_studys_else_the_convention():
    reports = [build_report(THREE_QUARTERS, **given) for given in ({"margin": 1, "study": STUDY}, {"study": STUDY}, {})]
    assert [report.about.margin for report in reports] == [1, 0.5, 0.8]
    assert [report.relative["verdict"][0] for report in reports] == ["inferior", "non_inferior", "inconclusive"]


def test_only_a_departure_from_a_locked_margin_is_a_warning():
    assert "margin of 0.6, not the 0.5" in warnings(build_report(THREE_QUARTERS, margin=0.6, study=STUDY))
    assert not warnings(build_report(THREE_QUARTERS, margin=0.5, study=STUDY))
    assert not warnings(build_report(THREE_QUARTERS, margin=0.6, study=replace(STUDY, margin_locked=False)))


@pytest.mark.parametrize("margin", [0, -0.2, 80, float("nan"), float("inf"), "0.8"])
def test_a_margin_that_is_not_a_share_is_refused(margin):
    with pytest.raises(InputError, match="above 0 and at most 1"):
        build_report(THREE_QUARTERS, margin=margin)


def test_an_unknown_scoring_is_told_the_known_ones():
    with pytest.raises(InputError, match="standard or botprize-2014"):
        build_report(THREE_QUARTERS, scoring="2014")


def test_what_the_source_left_out_or_cautioned_is_repeated():
    evidence = replace(THREE_QUARTERS, left_out={"ballots that came late": 1200}, caveats=("Mind the clips.",))
    assert warnings(build_report(evidence)) == "Mind the clips. Left out: 1,200 ballots that came late."


def test_a_row_without_its_interval_is_given_a_reason():
    assert "score of A: there is only one judge" in warnings(build_report(Evidence(judgements({"A": [2]}))))


def test_the_contests_scoring_needs_hits():
    with pytest.raises(InputError, match="judging-gun log"):
        build_report(THREE_QUARTERS, scoring="botprize-2014")


def test_the_contests_scoring_weighs_every_wrong_hit_and_claims_no_more():
    # Reliabilities are 1/3 and 1, so the weights are 1/4 and 3/4. Half of P's hits on A were wrong, and none of Q's.
    shots = hits(("P", "A", "bot", 1), ("P", "A", "bot", 0), ("P", "Q", "human", 1), ("Q", "A", "bot", 0))
    report = build_report(Evidence(judgements({"A": [1, 0]}, measure="tpa"), shots), scoring="botprize-2014")
    fpa = (1 / 4 + 1 / 4 * 1 / 2) / 3
    assert report.humanness[["fpa", "tpa", "h"]].to_numpy().tolist() == [pytest.approx([fpa, 0.5, (fpa + 0.5) / 2])]
    assert report.scores["ci_low"].isna().all()
    assert report.relative.empty
    assert report.comparisons.empty


@pytest.mark.parametrize(("scoring", "fpa"), [("standard", 0), ("botprize-2014", 1 / 3)])
def test_hits_alone_make_a_report(scoring, fpa):
    shots = hits(("P", "A", "bot", 1), ("P", "A", "bot", 0), ("P", "A", "bot", 0))
    report = build_report(Evidence(judgements({}), shots), scoring=scoring)
    assert list(report.scores["mean"]) == pytest.approx([fpa])
    assert b"first-person votes" in render(report, "text")


def test_the_contests_scoring_refuses_reliabilities_that_cancel():
    shots = hits(("P", "A", "bot", 1), ("Q", "A", "bot", 0))
    with pytest.raises(InputError, match="reliabilities"):
        build_report(Evidence(judgements({}), shots), scoring="botprize-2014")
