"""Comparisons over several studies. Each is made within a study, since judges and humans differ between them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations

import pandas as pd

from analysis.stats import bot_comparisons, group_comparisons
from analysis.stats.constants import Status
from analysis.stats.engine.cell_means import Cells
from analysis.stats.engine.cross_products import Contrast
from analysis.stats.engine.sample import Key, Sample
from analysis.stats.engine.tidy import Row, tidy
from judging.measures import Measure

#: In each study or context, the cells of the two sides of a comparison.
Strata = list[tuple[list[int], list[int]]]


def comparisons(judgements: pd.DataFrame, measures: Mapping[str, Measure]) -> pd.DataFrame:
    """The `comparisons` table of judgements that have a column `study`. Two bots are compared where both were judged.

    In one such study the rows are the study's own. In several, the primary test is of the mean of their differences.
    """
    by_study = Sample(judgements.assign(context=judgements["study"]), measures)
    rows = (row for key in by_study.measures for row in _pairs(judgements, measures, by_study, key))
    return bot_comparisons.with_holm(tidy(rows, bot_comparisons.COLUMNS))


def groups(sample: Sample, measures: Iterable[str]) -> pd.DataFrame:
    """The `groups` table, as the mean of humans − bots over the contexts in which both kinds were judged."""
    return tidy(
        (row for measure in measures for row in _humans_against_bots(sample, measure)), group_comparisons.COLUMNS
    )


def _pairs(judgements: pd.DataFrame, measures: Mapping[str, Measure], by_study: Sample, measure: str) -> Iterator[Row]:
    cells, number = by_study.by_context
    played = defaultdict(set)
    for key in number:
        if key.measure == measure and by_study.kind[key.player] == "bot":
            played[key.player].add(key.context)
    pooled: dict[tuple[str, ...], Sample] = {}
    for a, b in combinations(played, 2):
        if not (shared := tuple(sorted(played[a] & played[b]))):
            yield {"measure": measure, "a": a, "b": b, "primary": True, "status": Status.NO_SHARED_STUDY.value}
            continue
        if shared not in pooled:
            there = judgements["study"].isin(shared) & (judgements["measure"] == measure)
            pooled[shared] = Sample(judgements[there], measures)
        primary, *others = bot_comparisons.compare(pooled[shared], Key(measure, a), Key(measure, b))
        if len(shared) > 1:
            strata = [([number[Key(measure, a, study)]], [number[Key(measure, b, study)]]) for study in shared]
            kept = {name: primary.get(name) for name in ("measure", "a", "b", "primary", "pairs", "d_z")}
            primary = kept | {"method": "cluster"} | group_comparisons.gap_between(cells, *_sides(cells, strata))
        yield from (primary, *others)


def _humans_against_bots(sample: Sample, measure: str) -> Iterator[Row]:
    cells, number = sample.by_context
    contexts: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for key, cell in number.items():
        if key.measure == measure:
            contexts[key.context][sample.kind[key.player] == "bot"].append(cell)
    if strata := [sides for sides in contexts.values() if all(sides)]:
        humans, bots = _sides(cells, strata)
        players = {cell: key.player for key, cell in number.items()}
        yield {
            "measure": measure,
            "humans": len({players[cell] for cell in humans}),
            "bots": len({players[cell] for cell in bots}),
            "human_mean": cells.estimate(humans),
            "bot_mean": cells.estimate(bots),
            **group_comparisons.gap_between(cells, humans, bots),
        }


def _sides(cells: Cells, strata: Strata) -> tuple[Contrast, Contrast]:
    """Each stratum weighs the same. Cells with one judge would leave no test, so they are used only if need be."""

    def testable(side: list[int]) -> list[int]:
        return [cell for cell in side if cells.judges.count[cell] > 1]

    narrowed = [(testable(first), testable(second)) for first, second in strata]
    used = [sides for sides in narrowed if all(sides)] or strata
    first, second = ({cell: 1 / len(used) / len(sides[i]) for sides in used for cell in sides[i]} for i in (0, 1))
    return first, second
