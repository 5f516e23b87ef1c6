"""The five tables of choices, against the reference answers, the oracle that defines them, and choix."""

import json
import runpy

import choix
import numpy as np
import pandas as pd
import pytest

from analysis.reports.build import build_report
from analysis.reports.wording import records
from analysis.stats.choices import side, strengths, wins
from analysis.stats.choices.choice_sample import ChoiceSample, between_players
from analysis.stats.engine import blocks, limits
from judging.formats.evidence import CHOICE_COLUMNS, Evidence
from tests.analysis.studies import CHOICE_STUDIES, choice_study, choices, judgements, read_choices
from tests.reference import reference_file

TABLES = ("wins", "pairs", "strengths", "differences", "side")
oracle = runpy.run_path(str(CHOICE_STUDIES / "oracle.py"))


def tables_of(table, margin=0.8):
    sample = ChoiceSample.of(between_players(table))
    ranked, differences = strengths.strengths(sample)
    found = wins.wins(sample, margin), wins.pairs(sample), ranked, differences, [side.side(sample)]
    return dict(zip(TABLES, found, strict=True))


def assert_same(found, expected):
    for name in TABLES:
        wanted = [expected[name]] if name == "side" else expected[name]
        for ours, theirs in zip(found[name], wanted, strict=True):
            for key in theirs.keys() - {"parts"}:
                value = theirs[key]
                close = pytest.approx(value, rel=1e-6, abs=1e-9) if isinstance(value, float) else value
                assert ours.get(key) == close, (name, key, theirs)
            assert all(np.isfinite(value) for value in ours.values() if isinstance(value, float))
            assert ours.get("p") != 0


def assert_as_expected(path):
    report = build_report(Evidence(judgements({}), choices=read_choices(path)))
    expected = json.loads(path.with_name("expected.json").read_text())
    assert_same({name: records(report[name]) for name in TABLES}, expected)


@pytest.mark.parametrize("name", ["1_fixed_pairs", "2_crowd", "3_three_party", "4_rankings"])
def test_synthetic_studies_give_the_reference_answers(name):
    assert_as_expected(CHOICE_STUDIES / name / "choices.csv")


@pytest.mark.parametrize("name", ["three-party", "tone-mapping"])
def test_published_studies_give_the_reference_answers(name):
    assert_as_expected(reference_file(f"choices/{name}/choices.csv"))


def random_design(random):
    """A table so small that it often has one judge, one clip, no human, or players who never win or never meet."""
    players, rows = random.integers(2, 7), random.choice([1, 3, 8, 20, 60])
    a, b = random.integers(players, size=(2, rows))
    if random.random() < 0.25:
        b = a ^ 1
    lead = random.normal(0, random.choice([0, 1, 10]), players + 1)
    answers = np.where(lead[a] - lead[b] + random.logistic(size=rows) > 0, "a", "b")
    answers = np.where(random.random(rows) < random.choice([0, 0, 0.3, 1]), "tie", answers)
    kinds = np.where(random.random(players + 1) < random.choice([0, 0.4, 0.4]), "human", "bot")
    clips = np.array(["", "x", "y", "z"])[random.choice(4, random.integers(1, 5), replace=False)]
    judge = random.integers(random.choice([1, 2, 4, 12]), size=rows)
    columns = judge, range(rows), a, b, kinds[a], kinds[b], *random.choice(clips, (2, rows)), answers, ""
    return pd.DataFrame(dict(zip(CHOICE_COLUMNS, columns, strict=True))).astype("str")


@pytest.mark.slow
def test_small_and_degenerate_designs_agree_with_the_oracle():
    random, statuses = np.random.default_rng(17), set()
    for _ in range(120):
        table, margin = random_design(random), random.choice([0.3, 0.8, 1])
        if (table["a"] != table["b"]).any():
            found = tables_of(table, margin)
            assert_same(found, oracle["plain"](oracle["analyse"](table, margin)))
            statuses |= {row["status"] for rows in found.values() for row in rows}
    degenerate = {"one_judge", "one_clip", "zero_variance", "no_humans", "separated", "disconnected", "confounded"}
    assert statuses == {"ok", *degenerate}


def test_the_sparse_arithmetic_of_large_studies_gives_the_same_answers(monkeypatch):
    monkeypatch.setattr(blocks, "MAX_ENTRIES", 10)
    monkeypatch.setattr(blocks, "DENSE_FROM", 0.5)
    monkeypatch.setattr(strengths, "BATCH", 7)
    assert_as_expected(CHOICE_STUDIES / "2_crowd" / "choices.csv")


def test_categorical_columns_with_unused_categories_give_the_same_answers():
    table = choice_study("2_crowd").choices
    kept = (table["a"] != "alpha") & (table["b"] != "alpha")
    assert tables_of(table.astype("category")[kept]) == tables_of(table[kept])


@pytest.mark.parametrize("name", ["2_crowd", "4_rankings"])
def test_strengths_are_those_of_choix(name):
    table = choice_study(name).choices
    players = sorted({*table["a"], *table["b"]})
    # Counting every comparison twice changes no strength, and turns a tie into one win each.
    won = []
    for a, b, answer in zip(table["a"].map(players.index), table["b"].map(players.index), table["choice"], strict=True):
        won += {"a": [(a, b)] * 2, "b": [(b, a)] * 2, "tie": [(a, b), (b, a)]}[answer]
    theirs = dict(zip(players, choix.ilsr_pairwise(len(players), won, tol=1e-12), strict=True))
    assert {row["player"]: row["strength"] for row in tables_of(table)["strengths"]} == pytest.approx(theirs, abs=1e-8)


def test_a_unanimous_crowd_has_a_p_above_zero():
    (pair,) = tables_of(choices({("A", "H"): "a" * 1200}).choices)["pairs"]
    assert 0 < pair["p"] < 1e-300


def test_beyond_the_limit_on_players_only_the_ranking_is_missing(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RANKED_PLAYERS", 4)
    report = build_report(choice_study("2_crowd"))
    assert set(report.strengths["status"]) == {"too_many_players"}
    assert (len(report.wins), len(report.pairs), len(report.differences)) == (3, 10, 0)
    assert "There is no ranking: it would have 5 players" in report.warnings["message"].iloc[0]
