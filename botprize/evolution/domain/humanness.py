"""The expert's scores, and those that are inferred from them."""

from collections.abc import Iterable
from typing import NamedTuple

from botprize.evolution.algorithm import inference
from botprize.evolution.models import Individual, Review, Run


class Score(NamedTuple):
    value: float
    is_inferred: bool


def scores_of(run: Run, individuals: Iterable[Individual]) -> dict[int, Score]:
    """By id. It is empty until the expert has scored somebody, and a later score replaces an earlier."""
    reviews = Review.objects.filter(generation__run=run).values_list("scores", flat=True)
    given = {int(pk): score for scores in reviews for pk, score in scores.items()}
    if not given:
        return {}
    scored = [(tuple(each.genes), given[each.pk]) for each in run.individuals.filter(pk__in=given)]
    return {
        each.pk: Score(given[each.pk], is_inferred=False)
        if each.pk in given
        else Score(inference.inferred_score(run.genome, tuple(each.genes), scored), is_inferred=True)
        for each in individuals
    }
