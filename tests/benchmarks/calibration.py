"""How often the tests reject a true null, and the intervals hold the true value, in each design on offer.

Run with `python -m tests.benchmarks.calibration [STUDIES]`. The default of 2,000 studies a design takes some minutes,
and gives a rate of 5% a standard error of 0.5 points.

A judgement cuts a normal variable at fixed thresholds, so the true scores are known exactly. The variable sums the
player's level, the judge's leniency, the judge's taste for that player, the player's form in that match, and noise.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import product

import numpy as np
import pandas as pd
from scipy import optimize, stats

from analysis.stats.bot_comparisons import comparisons
from analysis.stats.constants import DEFAULT_MARGIN, SIGNIFICANCE
from analysis.stats.effects import effects
from analysis.stats.engine.sample import Sample
from analysis.stats.engine.sign_flip_tests import integer_sign_flip_p
from analysis.stats.group_comparisons import groups, perspectives
from analysis.stats.humanness import humanness
from analysis.stats.relative_verdicts import relative
from analysis.stats.scores import scores
from tests.benchmarks import choice_calibration

LENIENCY, TASTE, FORM, NOISE = 0.5, 0.5, 0.4, 0.8
SPREAD = float(np.sqrt(LENIENCY**2 + TASTE**2 + FORM**2 + NOISE**2))
THRESHOLDS = {"rating": [-1.2, -0.4, 0.4, 1.2], "fpa": [0], "tpa": [0]}
HUMAN_LEVEL = 0.5
BOTS, HUMANS = ["B0", "B1"], ["H0", "H1"]

Random = np.random.Generator
#: judge, match, player, measure
Rows = Iterable[tuple[str, str, str, str]]
#: A statistic's name, and whether this study counts towards its rate.
Outcome = tuple[str, bool]


def duels(random: Random, n: int = 5) -> Rows:
    for judge, game in product(range(n), repeat=2):
        for player in (f"H{(judge + game) % n}", f"B{(judge + 2 * game) % n}"):
            yield f"J{judge}", f"M{judge}-{game}", player, "rating"


def comparison(judges: int, games: int) -> Callable[[Random], Rows]:
    return lambda _: [
        (f"J{j}", f"M{j}-{g}", p, "rating") for j, g, p in product(range(judges), range(games), BOTS + HUMANS)
    ]


def uneven(random: Random) -> Rows:
    for judge, player in product(range(14), BOTS + HUMANS):
        games = random.integers(1, 5) * (random.random() < 0.7)
        yield from ((f"J{judge}", f"M{judge}-{game}", player, "rating") for game in range(games))


def separate_judges(random: Random) -> Rows:
    for player, judges in zip(BOTS + HUMANS, (8, 14, 10, 10), strict=True):
        yield from (
            (f"J{player}-{j}", f"M{j}-{game}-{player}", player, "rating") for j in range(judges) for game in (0, 1)
        )


def crowd(viewers: int, clips: int) -> Callable[[Random], Rows]:
    def rows(random: Random) -> Rows:
        for viewer in range(viewers):
            for clip in random.choice(4 * clips, 6, replace=False):
                yield f"V{viewer}", f"C{clip}", (BOTS + HUMANS)[clip % 4], "tpa"

    return rows


def free_for_all(random: Random) -> Rows:
    for judge, match, player in product(range(4), range(10), [*BOTS, "H0", "H1", "H2", "H3"]):
        if player != f"H{judge}" and random.random() < 0.75:
            yield f"H{judge}", f"M{match}", player, "fpa"
    yield from crowd(60, 6)(random)


DESIGNS: dict[str, Callable[[Random], Rows]] = {
    "`botprize-2008`: 5 judges, humans and bots": duels,
    "`comparison`: 16 judges × 2 games": comparison(16, 2),
    "`comparison`: 5 judges × 10 games": comparison(5, 10),
    "14 judges, uneven work, 30% missing": uneven,
    "Separate judges: 8 and 14": separate_judges,
    "`botprize-2014` FPA: 4 judges × 10 matches": free_for_all,
    "`third-person`: 200 viewers, 3 clips a player": crowd(200, 3),
    "`third-person`: 200 viewers, 6 clips a player": crowd(200, 6),
    "`third-person`: 60 viewers, 20 clips a player": crowd(60, 20),
}


def true_score(level: float, measure: str) -> float:
    return float(stats.norm.sf(THRESHOLDS[measure], level, SPREAD).sum())


def level_at_the_margin(measure: str) -> float:
    wanted = DEFAULT_MARGIN * true_score(HUMAN_LEVEL, measure)
    return float(optimize.brentq(lambda level: true_score(level, measure) - wanted, -5, 5))


def seemings(random: Random, table: pd.DataFrame) -> np.ndarray:
    """Everything in the normal variable but the player's level."""

    def effect(sd: float, *columns: str) -> np.ndarray:
        codes = pd.factorize(sum((table[name] + "|" for name in columns[1:]), table[columns[0]] + "|"))[0]
        return random.normal(0, sd, codes.max() + 1)[codes]

    steady = effect(LENIENCY, "judge") + effect(TASTE, "judge", "player") + effect(FORM, "match", "player")
    return steady + random.normal(0, NOISE, len(table))


def judged(table: pd.DataFrame, seeming: np.ndarray) -> pd.DataFrame:
    is_rating = table["measure"].to_numpy() == "rating"
    return table.assign(value=np.where(is_rating, np.searchsorted(THRESHOLDS["rating"], seeming), seeming > 0))


def table_of(rows: Rows) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=["judge", "match", "player", "measure"])
    return table.assign(kind=np.where(table["player"].str.startswith("H"), "human", "bot"), context="")


def covers(row: pd.Series, truth: float) -> bool:
    """A missing interval claims nothing, so it is not wrong."""
    return not (row["ci_low"] > truth or row["ci_high"] < truth)


def one_study(random: Random, design: Callable[[Random], Rows], levels: dict[str, float]) -> Iterator[Outcome]:
    """Every bot is exactly at the margin. For the groups' null, the same judges see the bots at the humans' level."""
    table = table_of(design(random))
    measure, seeming = table["measure"][0], seemings(random, table)
    sample = Sample(judged(table, seeming + np.where(table["kind"] == "bot", levels[measure], HUMAN_LEVEL)))
    alike = Sample(judged(table, seeming + HUMAN_LEVEL))
    pairs = comparisons(sample)
    pair = pairs[(pairs["measure"] == measure) & (pairs["a"] == "B0") & (pairs["b"] == "B1")]
    for name, p in zip(np.where(pair["primary"], "primary", pair["method"]), pair["p"], strict=True):
        yield name, p < SIGNIFICANCE
    yield "groups", groups(alike)["p"][0] < SIGNIFICANCE
    ratio, truth = relative(sample).iloc[0], true_score(levels[measure], measure)
    yield "pass", ratio["verdict"] == "non_inferior"
    yield "ratio", covers(ratio, DEFAULT_MARGIN)
    yield "score", covers(scores(sample).iloc[0], truth)
    if len(h := humanness(sample)):
        yield "h", covers(h.iloc[0], truth)
        yield "perspectives", perspectives(sample, h)["p"][0] < SIGNIFICANCE


def one_study_of_effects(random: Random, judges: int) -> Iterator[Outcome]:
    table = table_of(comparison(judges, 2)(random))
    experience = random.integers(0, 10, judges)[pd.factorize(table["judge"])[0]]
    table = table.assign(context=table["match"].str[-1], experience=experience)
    found = effects(judged(table, seemings(random, table))).drop_duplicates("effect")
    yield from zip(found["effect"], found["p"] < SIGNIFICANCE, strict=True)


def one_study_of_remarks(random: Random, judges: int) -> Iterator[Outcome]:
    """Some judges talk ten times as much as others, and each leans their own way on each bot."""
    said = random.poisson(random.lognormal(0.5, 1, judges), (2, judges))
    balance = 2 * random.binomial(said, random.beta(1, 1, (2, judges))) - said
    yield "remarks", integer_sign_flip_p(balance[0] - balance[1]) < SIGNIFICANCE


def rates(studies: int, study: Callable[..., Iterator[Outcome]], *arguments: object) -> defaultdict[str, str]:
    random, outcomes = np.random.default_rng(2008), defaultdict(list)
    for _ in range(studies):
        for name, outcome in study(random, *arguments):
            outcomes[name].append(outcome)
    return defaultdict(lambda: "–", {name: f"{np.mean(found):.1%}" for name, found in outcomes.items()})


def main(studies: int = 2_000) -> None:
    levels = {measure: level_at_the_margin(measure) for measure in THRESHOLDS}
    columns = {
        "primary": "Primary test",
        "groups": "Humans against bots",
        "wilcoxon": "Wilcoxon",
        "row_student": "t on rows",
    }
    columns |= {"pass": "False pass", "score": "Score's coverage", "ratio": "Ratio's coverage"}
    print(f"| Design | {' | '.join(columns.values())} |\n|---|{'---|' * len(columns)}")
    further = []
    for name, design in DESIGNS.items():
        found = rates(studies, one_study, design, levels)
        print(f"| {name} | {' | '.join(found[column] for column in columns)} |", flush=True)
        if "h" in found:
            further.append(f"With a crowd of 60: H's coverage {found['h']}, FPA against TPA {found['perspectives']}")
    print("\n| Judges | Effect of context | Effect of experience | Remarks, one factor |\n|---|---|---|---|")
    for judges in (5, 16):
        found = rates(studies, one_study_of_effects, judges) | rates(studies, one_study_of_remarks, judges)
        print(f"| {judges} | {found['context']} | {found['experience']} | {found['remarks']} |", flush=True)
    print("", *further, "", sep="\n")
    choice_calibration.main(studies)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
