"""Small files whose players, contexts or judges are many."""

import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from analysis.reports.build import build_report
from analysis.reports.inputs.options import Options
from analysis.reports.outline import describe
from analysis.stats import sensitivity
from analysis.stats.engine.sample import Sample
from analysis.stats.relative_verdicts import relative
from botprize.base.errors import InputError
from judging.formats.evidence import Evidence
from tests.analysis.studies import r_study

pytestmark = pytest.mark.slow


def ratings(*, bots, humans, contexts, judges):
    """Every judge rates every player in every context, which is one shared match."""
    levels = {"context": range(contexts), "player": range(bots + humans), "judge": range(judges)}
    table = pd.MultiIndex.from_product(levels.values(), names=list(levels)).to_frame(index=False)
    table["kind"] = np.where(table["player"] < bots, "bot", "human")
    table["value"] = np.random.default_rng(1).integers(1, 5, len(table))
    names = {name: name + table[name].astype(str) for name in levels}
    return table.assign(**names, match=names["context"], measure="rating")


def peak_megabytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def test_memory_does_not_grow_with_the_square_of_players_by_contexts():
    sample = Sample(ratings(bots=1, humans=39, contexts=100, judges=3))
    # One matrix of these 4,000 cells would take 128 MB.
    assert peak_megabytes(lambda: relative(sample)) < 20


def test_the_command_analyses_thousands_of_contexts_and_refuses_their_effects(installation):
    ratings(bots=1, humans=4, contexts=2_500, judges=3).to_csv(installation.folder / "many.csv", index=False)
    report = json.loads(installation.run("analyse", "many.csv", "--format", "json").stdout)
    assert len(report["relative"]) == 2_501
    refused = installation.run("analyse", "many.csv", "--effects", check=False)
    assert refused.returncode
    assert "2,504 terms for players and contexts, and the limit is 2,000" in refused.stderr


def test_a_report_of_many_contexts_draws_them_together_and_says_so():
    document = describe(build_report(Evidence(ratings(bots=2, humans=1, contexts=111, judges=2))))
    [figure] = (figure for figure in document.figures.values() if "relative humanness by" in figure.caption)
    assert [estimate.group for estimate in figure.estimates] == ["All contexts"] * 2
    assert "222 results for single contexts" in figure.caption


@pytest.mark.parametrize(
    ("sizes", "options", "message"),
    [
        ({"bots": 1_001, "contexts": 1}, Options(), "500,500 pairs"),
        ({"bots": 50, "contexts": 41}, Options(effects=True), "2,050 means from one judge"),
    ],
)
def test_work_that_must_grow_with_a_square_is_refused_before_any_is_done(sizes, options, message):
    with pytest.raises(InputError, match=message):
        build_report(Evidence(ratings(**sizes, humans=0, judges=2)), options=options, progress=pytest.fail)


def test_judges_are_left_out_a_few_at_a_time_with_the_same_result(monkeypatch):
    sample = Sample(r_study("3_unbalanced").judgements)
    at_once = sensitivity.leave_one_out(sample)
    monkeypatch.setattr(sensitivity, "MAX_MEANS_AT_ONCE", 5)
    pd.testing.assert_frame_equal(sensitivity.leave_one_out(sample), at_once)
