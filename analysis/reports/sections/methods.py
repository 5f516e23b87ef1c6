"""A methods section that describes only the methods that were applied to these data."""

from collections.abc import Iterator

import numpy as np

from analysis.reports import wording
from analysis.reports.document import Block, Paragraph
from analysis.reports.results import Results
from analysis.reports.sections import ranked_rows
from analysis.reports.sections.choices import methods as choice_methods
from analysis.reports.wording import counted, listed
from analysis.stats.engine.sample import Sample
from judging.measures import RATING, Measure

TESTS = {
    "two_way": "a t-test clustered by judge and by match, where judges shared matches",
    "paired": "a paired t-test on judges' means, where both bots had the same judges",
    "welch": "Welch's t-test on judges' means, where the bots shared no judge",
    "cluster": "a t-test clustered by judge, where the bots shared some judges",
}
CONTEST = (
    "A judge's reliability is (right − wrong) / hits, and w is its share of the sum over the J judges. With h the "
    "share of a judge's hits on a player that were wrong, or 0 with none, FPA = (mean of h + sum of w·h) / (J + 1). "
    "TPA is the plain share of “human” votes."
)
#: A sentence for each optional method. It is included if the table and column in its key have any value.
OPTIONAL_METHODS = {
    ("comparisons", "v"): (
        "Wilcoxon's signed-rank test on the shared judges' differences stands beside it, exact up to 50 judges."
    ),
    ("relative", "ratio"): (
        "Relative humanness is a bot's score over the mean score of the humans who had two or more judges in the same "
        "context, and over several contexts the ratio of the means. Its interval is Fieller's. A bot is non-inferior "
        "if that lies wholly above the margin of {margin:g}."
    ),
    ("groups", "t"): "Humans and bots were compared as groups, each player weighing the same, with the same variance.",
    ("humanness", "h"): "Humanness (H) is the mean of a player's first-person and third-person scores.",
    ("judges", "d_prime"): "A judge's d′ uses the rates (x + ½) / (n + 1). No judge was weighted by accuracy.",
    ("reliability", "items"): (
        "A score of several items is their mean, with reversed items turned round, wherever a judge answered at least "
        "half of them for a player in a match. Cronbach's alpha uses the cases in which all were answered."
    ),
    ("correlations", "t"): (
        "Correlations with humanness are Pearson's, between a judge's answers on the same player in the same match. "
        "Their intervals and tests come from a jackknife of Fisher's z over both judges and players."
    ),
    ("confidence", "t"): (
        "Confidence was correlated with being right, with a jackknife of Fisher's z over both judges and players."
    ),
    ("effects", "t"): (
        "Effects of context and experience come from a GEE on judges' means that allows for the player, clustered by "
        "judge, with the bias-reduced covariance, a t reference and Holm's correction."
    ),
    ("remark_tests", "p"): (
        "Remarks were compared by an exact sign-flip test on each judge's humanlike less botlike count of reviewed "
        "tags, with Holm's correction over the factors."
    ),
    ("mark_events", "p"): (
        "Game events before botlike marks had to pass two one-sided tests, with Holm's correction over the events: "
        "random circular shifts of all the marks together within stretches of each clip, and a t-test over viewers."
    ),
}


def blocks(results: Results) -> Iterator[Block]:
    if results.sample is None:
        yield Paragraph(f"{CONTEST} {_software(results)}")
        return
    design = [_design(results, results.sample, measure) for measure in ranked_rows.measures(results)]
    optional = [text for (name, column), text in OPTIONAL_METHODS.items() if results[name][column].notna().any()]
    yield from choice_methods.blocks(results)
    if design:
        yield Paragraph(" ".join([f"In all, {'; '.join(design)}.", *_on_scores(results, results.sample)]))
    if design or optional or results.about.choices:
        yield Paragraph(
            " ".join([*_on_tests(results), *optional, _software(results)]).format(margin=results.about.margin)
        )


def _design(results: Results, sample: Sample, measure: Measure) -> str:
    scores = ranked_rows.of_measure(results.scores, measure)
    players = [counted(len(rows), kind) for kind in ("bot", "human") if (rows := ranked_rows.of_kind(scores, kind))]
    judges = np.count_nonzero(np.bincount(sample.judge[sample.rows_of(measure.key)]))
    contexts = {key.context for key in sample.by_context.number if key.measure == measure.key} - {""}
    given = counted(sum(row["n"] for row in scores), wording.noun(measure))
    where = f" in {len(contexts)} contexts" if len(contexts) > 1 else ""
    return f"{counted(int(judges), 'judge')} gave {given} on {listed(players)}{where}"


def _on_scores(results: Results, sample: Sample) -> Iterator[str]:
    if not results.about.measures.get(RATING.key, RATING).is_standard:
        yield "Ratings are given here on the scale that was asked. The workbook and the JSON have them on 0–4."
    yield "A player's score is the mean of the judges' means."
    if results.scores["ci_low"].isna().all():
        return
    cells, number = sample.pooled
    two_way = {key.measure for key, cell in number.items() if (test := cells.test({cell: 1})) and test.two_way}
    measures = listed(
        f"{wording.noun(measure)}s" for measure in ranked_rows.measures(results) if measure.key in two_way
    )
    by_match = f", and by match as well where several judges saw a player in the same matches ({measures})"
    yield (
        "Its interval is Korn and Graubard's, from a variance clustered by judge (CR2, with Bell–McCaffrey degrees of "
        f"freedom){by_match if two_way else ''}. Intervals are 95% and tests are two-sided."
    )


def _on_tests(results: Results) -> Iterator[str]:
    primary = results.comparisons[results.comparisons["primary"]].dropna(subset="p")
    used = set(primary.dropna(subset="t")["method"])
    tests = [text for method, text in TESTS.items() if method in used]
    if primary["t"].isna().any():
        tests.append("an exact sign-flip test, where the difference did not vary between judges")
    if tests:
        yield f"The design chose the test of each pair of bots: {'; '.join(tests)}."
    if primary["measure"].duplicated().any():
        yield "Holm's correction runs over one measure's pairs."


def _software(results: Results) -> str:
    return f"The analysis was made with botprize {results.about.version}."
