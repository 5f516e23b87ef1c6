"""Scores that are the mean of several items, and how well their items hang together."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.stats.constants import Status
from analysis.stats.engine.correlation import pearson
from analysis.stats.engine.inference import Floats
from analysis.stats.engine.reliability import cronbach_alpha
from analysis.stats.engine.tidy import Row, tidy
from analysis.stats.questions.occasions import by_occasion
from judging.formats.evidence import Evidence
from judging.formats.judgements.merging import spread_properties, stack_judgements
from judging.measures import ItemScore, in_order

COLUMNS = {"measure": "str", "items": "int64", "n": "int64", "alpha": "float64", "status": "str"}
ITEM_COLUMNS = {"measure": "str", "item": "str", "reversed": "bool", "item_rest": "float64", "alpha_without": "float64"}


def with_scores(evidence: Evidence) -> Evidence:
    """Add a judgement for each score on each occasion on which at least half of its items were answered."""
    if not (scores := list(_scores(evidence))):
        return evidence
    tables, left_out = [evidence.judgements], Counter(evidence.left_out)
    for score in scores:
        items = _items(evidence, score)
        enough = 2 * items.count(axis="columns") >= len(score.items)
        left_out += Counter({f"scores of “{score.key}” with under half of the items answered": int((~enough).sum())})
        tables.append(items[enough].mean(axis="columns").rename("value").reset_index().assign(measure=score.key))
    return replace(
        evidence,
        judgements=spread_properties(stack_judgements(tables)),
        measures={**evidence.measures, **{score.key: score for score in scores}},
        left_out=dict(left_out),
    )


def reliability(evidence: Evidence) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each score, and one for each item. Both use the occasions on which every item was answered."""
    scores: list[Row] = []
    items: list[Row] = []
    for score in _scores(evidence):
        table = _items(evidence, score).dropna().to_numpy(dtype=float)
        alpha = _alpha(table)
        status = (
            Status.TOO_FEW_ANSWERS if min(table.shape) < 2 else Status.ZERO_VARIANCE if alpha is None else Status.OK
        )
        scores.append(
            {"measure": score.key, "items": len(score.items), "n": len(table), "alpha": alpha, "status": status.value}
        )
        for column, item in enumerate(score.items):
            rest = np.delete(table, column, axis=1)
            items.append(
                {
                    "measure": score.key,
                    "item": item,
                    "reversed": evidence.measures[item].reversed,
                    "item_rest": pearson(table[:, column], rest.sum(axis=1)) if len(table) > 1 else None,
                    "alpha_without": _alpha(rest),
                }
            )
    return tidy(scores, COLUMNS), tidy(items, ITEM_COLUMNS)


def _alpha(table: Floats) -> float | None:
    return cronbach_alpha(table) if min(table.shape) > 1 else None


def _scores(evidence: Evidence) -> Iterator[ItemScore]:
    """An item that nobody answered is no part of its score, since an export would not show that it was asked."""
    used = in_order(evidence.used_measures.values())
    for key in dict.fromkeys(measure.score for measure in used if measure.score):
        first, *_ = items = [measure for measure in used if measure.score == key]
        keys = tuple(item.key for item in items)
        yield ItemScore(key=key, low=first.low, high=first.high, humanness=first.humanness, items=keys)


def _items(evidence: Evidence, score: ItemScore) -> pd.DataFrame:
    """The answers by occasion, with the reversed items turned round."""
    table = by_occasion(evidence.judgements, score.items)
    return pd.DataFrame({item: evidence.measures[item].moved_to(score, table[item]) for item in score.items})
