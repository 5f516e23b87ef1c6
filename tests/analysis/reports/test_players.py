"""Leaving players out, and setting their order."""

from dataclasses import replace

import pandas as pd
import pytest

import botprize
from analysis.reports.build import build_report
from analysis.reports.document import BarFigure, IntervalFigure, MapFigure, Table
from analysis.reports.formats import render
from analysis.reports.inputs.options import Options
from analysis.reports.inputs.report_data import Marks, Registered, StudyFacts
from analysis.reports.outline import describe
from botprize.base.errors import InputError
from judging.formats.evidence import Evidence
from tests.analysis.studies import choices, hits, judgements, remarks

RATINGS = {
    "Ash": [0, 1, 0, 2],
    "Birch": [2, 1, 3, 3],
    "Cedar": [4, 2, 3, 4],
    "Hilda": [4, 3, 4, 4],
    "Ivo": [3, 2, 3, 1],
}
HUMANS = ("Hilda", "Ivo")
TABLE = judgements(RATINGS, humans=HUMANS)
PICKS = choices(
    {("Ash", "Birch"): "abbb", ("Birch", "Cedar"): "abbt", ("Ash", "Cedar"): "babb"}
    | {(bot, "Hilda"): "abab" for bot in ("Ash", "Birch", "Cedar")},
    humans=HUMANS,
).choices


@pytest.mark.parametrize("player", ["Birch", "Hilda"])
def test_leaving_a_player_out_gives_the_results_of_data_that_never_held_them(player):
    report = build_report(Evidence(TABLE, choices=PICKS), options=Options(without=(player,)))
    rest = Evidence(TABLE[TABLE["player"] != player], choices=PICKS[(PICKS["a"] != player) & (PICKS["b"] != player)])
    expected = build_report(rest)
    for name in set(report) - {"warnings"}:
        pd.testing.assert_frame_equal(report[name], expected[name])
    assert report.about.left_out == {"judgements of the omitted players": 4, "choices with an omitted player": 12}
    assert f"The analyst left out {player}." in " ".join(describe(report).notices)


def test_hits_remarks_and_marks_go_too_but_what_the_player_said_as_a_judge_stays():
    evidence = Evidence(TABLE, hits(("Hilda", "Ash", "bot", 1), ("J0", "Hilda", "human", 1)))
    spoken = remarks(("Hilda", "Ash", "items", "botlike"), ("J0", "Hilda", "items", "botlike"), heard=[("J0", "Hilda")])
    columns = ["viewer", "clip", "at_ms", "polarity", "factor", "note"]
    marks = Marks(
        pd.DataFrame([("J0", "c1", 900, "botlike", "", "")], columns=columns),
        pd.DataFrame([("c1", 100, "jump")], columns=["clip", "at_ms", "event"]),
        pd.DataFrame(
            [("c1", "Hilda", "human", 5000, 1, True), ("c2", "Ash", "bot", 5000, 1, False)],
            columns=["clip", "player", "kind", "duration_ms", "viewers", "has_log"],
        ),
    )
    report = build_report(evidence, remarks=spoken, marks=marks, options=Options(without=("Hilda",)))
    assert list(report.scores.query("measure == 'fpa'")["player"]) == ["Ash"]
    assert set(report.remarks["player"].dropna()) == {"Ash"}
    assert (len(report.marked.marks), list(report.marked.clips["clip"])) == (0, ["c2"])


def test_a_preregistered_study_says_that_the_analysis_departs_from_its_plan():
    registered = Registered("ab", "2026-01-01", 1, "ab", matches=True, changes=())
    study = StudyFacts("Cup", "comparison", "", 0.8, margin_locked=True, closed=True, preregistration=registered)
    text = render(build_report(Evidence(TABLE), study=study, options=Options(without=("Ash",))), "text").decode()
    assert "departs from the pre-registered one: it leaves out Ash" in " ".join(text.split())


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"without": "birch"}, 'No player called "birch" was judged. Nearest to it: "Birch".'),
        ({"order": "Ash, Ceder"}, 'Nearest to it: "Cedar"'),
        ({"without": "J0"}, "No player called"),
        ({"order": ["Ash", "Birch", "Ash"]}, '"Ash" twice'),
        ({"without": list(RATINGS)}, "nothing is left"),
    ],
)
def test_a_slip_is_refused(asked, message):
    with pytest.raises(InputError, match=message):
        botprize.analyse(TABLE, **asked)


def test_a_name_may_hold_a_comma():
    report = botprize.analyse(judgements({"A, B": [1], "A": [2], "B": [3]}), without="A, B")
    assert list(report.scores["player"]) == ["A", "B"]


def test_under_pseudonyms_a_real_name_works_and_is_shown_nowhere():
    options = Options(pseudonyms=True, without=("Hilda",), order=("Ivo",))
    report = build_report(Evidence(TABLE), options=options)
    assert list(report.scores.query("kind == 'human'")["mean"]) == [2.25]
    text = (render(report, "json") + render(report, "text")).decode()
    assert not [name for name in HUMANS if name in text]
    again = build_report(Evidence(TABLE), options=report.about.options)
    assert again.about.data_hash == report.about.data_hash


def test_under_a_seal_only_pseudonyms_work_and_a_refusal_names_no_real_player():
    sealed = Options(pseudonyms=True, sealed=True)
    assert len(build_report(Evidence(TABLE), options=replace(sealed, without=("Bot 01",))).scores) == 4
    with pytest.raises(InputError, match="sealed") as refusal:
        build_report(Evidence(TABLE), options=replace(sealed, without=("Birch",)))
    assert [name for name in RATINGS if name in str(refusal.value)] == ["Birch"]


def lists_of_players(block):
    match block:
        case Table():
            cells = ([cell.rpartition(". ")[2] for cell in column] for column in zip(*block.rows, strict=True))
            return [column for column in cells if set(column) <= set(RATINGS)][:1]
        case IntervalFigure():
            return [[estimate.label for estimate in block.estimates]]
        case BarFigure():
            return [[bar.label for bar in block.bars]]
        case MapFigure():
            return [block.rows, block.columns]
    return []


def test_the_order_holds_where_bots_are_columns():
    spoken = remarks(("J0", "Ash", "items", "botlike"), ("J0", "Cedar", "items", "humanlike"))
    report = build_report(Evidence(TABLE), remarks=spoken, options=Options(order=("Cedar",)))
    text = render(report, "latex").decode()
    assert text.index("Cedar: ") < text.index("Ash: ")


def test_the_order_holds_in_every_table_and_figure_and_changes_no_result():
    order, evidence = ("Ash", "Birch", "Cedar"), Evidence(TABLE, choices=PICKS)
    report, plain = build_report(evidence, options=Options(order=order)), build_report(evidence)
    blocks = [block for section in describe(report).sections for block in section.blocks]
    found = [(block.caption, names) for block in blocks for names in lists_of_players(block)]
    assert len(found) > 12
    for caption, names in found:
        bots = [name for name in dict.fromkeys(names) if name in order]
        assert bots == sorted(bots), caption
    for name in report:
        pd.testing.assert_frame_equal(report[name], plain[name])
    assert "Cedar scored highest" in " ".join(render(report, "text").decode().split())
