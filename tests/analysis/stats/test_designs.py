"""Designs that R's six studies leave out, and properties that must hold for any table."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from analysis.reports.build import build_report
from analysis.reports.formats import render
from analysis.reports.inputs.options import Options
from analysis.stats.bot_comparisons import comparisons
from analysis.stats.engine.inference import sign_flip_p
from analysis.stats.engine.sample import Sample
from analysis.stats.humanness import humanness
from analysis.stats.relative_verdicts import relative
from analysis.stats.scores import scores
from judging.formats.evidence import JUDGEMENT_COLUMNS, Evidence
from tests.analysis.studies import judgements, r_study

TABLES = (scores, comparisons, relative, humanness)
quickly = settings(max_examples=40, deadline=None, derandomize=True, database=None)


@st.composite
def tables(draw):
    """Tables so small and uneven that every degenerate case turns up."""
    measures = draw(st.sampled_from([["rating"], ["fpa", "tpa"]]))
    contexts = draw(st.sampled_from([[""], ["x"], ["x", "y"], ["", "x"]]))
    columns = (["J1", "J2", "J3"], ["", "M1", "M2"], ["A", "B", "H"], measures, range(5), contexts)
    rows = draw(st.lists(st.tuples(*map(st.sampled_from, columns)), min_size=1, max_size=40))
    return pd.DataFrame(
        [
            (judge, match, player, "human" if player == "H" else "bot", measure, v if measure == "rating" else v % 2, c)
            for judge, match, player, measure, v, c in rows
        ],
        columns=list(JUDGEMENT_COLUMNS),
    )


@quickly
@given(tables())
def test_no_table_holds_an_infinity_a_p_of_zero_or_an_unexplained_gap(table):
    sample = Sample(table)
    with np.errstate(divide="raise", invalid="raise"):
        results = [make(sample) for make in TABLES]
    for result in results:
        assert not np.isinf(result.select_dtypes("float")).any(axis=None)
        tested = result[result["method"] != "wilcoxon"] if "method" in result else result
        assert tested.loc[tested["status"] == "ok", ["ci_low", "ci_high"]].notna().all(axis=None)
        assert not (result["ci_low"] > result["ci_high"]).any()
    assert not (results[1]["p"] <= 0).any()


@settings(quickly, max_examples=30)
@given(tables())
def test_any_table_makes_a_whole_report_with_no_nan_in_its_words(table):
    table["experience"] = table["judge"].map({"J1": 1, "J2": 2, "J3": 5})
    report = build_report(Evidence(table), options=Options(effects=True), with_excluded=Evidence(table.iloc[:9]))
    render(report, "json")
    assert not re.search(r"\b(nan|inf|None)\b", render(report, "text").decode())
    assert not (report.agreement["value"] > 1 + 1e-9).any()


def test_the_hashed_path_of_a_vast_study_gives_the_same_numbers(monkeypatch):
    table = r_study("4_votes").judgements
    dense = relative(Sample(table))
    monkeypatch.setattr("analysis.stats.engine.clustering.MAX_DENSE", 0)
    pd.testing.assert_frame_equal(relative(Sample(table)), dense)


@quickly
@given(tables())
def test_a_scores_interval_holds_the_score_and_stays_on_the_scale(table):
    for row in scores(Sample(table)).dropna(subset="ci_low").itertuples():
        assert 0 <= row.ci_low <= row.mean <= row.ci_high <= (4 if row.measure == "rating" else 1)


@quickly
@given(tables())
def test_neither_the_order_of_rows_nor_categorical_columns_change_a_result(table):
    shuffled = table.sample(frac=1, random_state=0).astype(dict.fromkeys(table.columns.drop("value"), "category"))
    for make in TABLES:
        pd.testing.assert_frame_equal(make(Sample(table)), make(Sample(shuffled)))


@pytest.mark.parametrize("differences", [[1, -2, 3, 0, 0.5], [1, 1, -1, 2], [-1, -1, -3]])
def test_the_sign_flip_p_agrees_with_scipys_permutation_test(differences):
    expected = stats.permutation_test([differences], np.mean, permutation_type="samples").pvalue
    assert sign_flip_p(np.array(differences, dtype=float)) == pytest.approx(expected)


@pytest.mark.parametrize("judges", [30, 2000])
def test_a_constant_difference_has_a_p_above_zero_however_many_judges_agree(judges):
    base = list(itertools.islice(itertools.cycle([0, 1, 3]), judges))
    primary = comparisons(Sample(judgements({"A": [value + 1 for value in base], "B": base}))).iloc[0]
    assert primary["status"] == "zero_variance"
    assert 0 < primary["p"] <= 2**-29
    assert np.isnan(primary["t"])


def test_rows_that_name_no_match_are_not_taken_to_share_one():
    a, b = [4, 3, 3, 1, 2], [1, 2, 0, 1, 1]
    primary = comparisons(Sample(judgements({"A": a, "B": b}))).iloc[0]
    assert (primary["method"], primary["status"]) == ("paired", "ok")
    assert primary["p"] == pytest.approx(stats.ttest_rel(a, b).pvalue)


def test_one_shared_match_gives_an_interval_but_never_a_pass():
    values = {"A": [4, 4, 3, 4] * 5, "H": [2, 3, 2, 2] * 5}
    apart, together = (relative(Sample(judgements(values, humans="H", match=match))).iloc[0] for match in ("", "M1"))
    assert (apart["status"], apart["verdict"]) == ("ok", "non_inferior")
    assert (together["status"], together["verdict"]) == ("one_match", "inconclusive")
    assert together["ci_low"] == pytest.approx(apart["ci_low"])


@pytest.mark.parametrize(
    ("contexts", "rows"), [([""], [None]), (["x"], ["x"]), (["x", "y"], ["x", "y", None]), (["", "x"], ["x", None])]
)
def test_each_named_context_has_a_row_and_a_missing_context_means_all_of_them(contexts, rows):
    table = pd.concat(judgements({"A": [1, 2], "H": [3, 4]}, humans="H", context=name) for name in contexts)
    assert [None if pd.isna(name) else name for name in relative(Sample(table))["context"]] == rows


def test_a_human_with_one_judge_is_no_yardstick():
    row = relative(Sample(judgements({"A": [1, 2], "G": [0], "H": [3, 4]}, humans="GH"))).iloc[0]
    assert (row["human_mean"], row["humans"]) == (3.5, 1)


def test_a_player_with_one_kind_of_vote_has_no_h():
    table = pd.concat([judgements({"A": [1, 0], "B": [1, 1]}, measure="fpa"), judgements({"A": [1, 1]}, measure="tpa")])
    assert humanness(Sample(table))[["player", "h"]].to_numpy().tolist() == [["A", 0.75]]
