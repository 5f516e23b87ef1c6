"""Spares the expert work, by reasoning from what they have already said about similar individuals."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from botprize.evolution.algorithm.genomes import Genes, Genome

TOP_SCORE = 4
NEUTRAL = TOP_SCORE / 2
#: At this distance a score counts about a third as much as a twin's.
REACH = 0.25
#: How hard an inferred score is pulled to the middle, so that a stranger to all the scored gets no verdict.
DOUBT = 0.1
#: An earlier answer is suggested for a block that has moved no further than this.
ALIKE = 0.15


@dataclass(frozen=True)
class Verdict:
    """An earlier review."""

    generation: int
    genes: Genes
    humanlike: Collection[str]


@dataclass(frozen=True)
class Suggestion:
    is_humanlike: bool
    #: That of the review which it repeats.
    generation: int


def inferred_score(genome: Genome, genes: Genes, scored: Sequence[tuple[Genes, int]]) -> float:
    weights = [math.exp(-((genome.distance(genes, other) / REACH) ** 2)) for other, _ in scored]
    pull = sum(weight * (score - NEUTRAL) for weight, (_, score) in zip(weights, scored, strict=True))
    return NEUTRAL + pull / (sum(weights) + DOUBT)


def appeal(score: float, weight: float) -> float:
    """What a score does to a share of the wheel: from 1 - weight for a sure bot to 1 + weight for a human."""
    return 1 + weight * (score - NEUTRAL) / NEUTRAL


def most_unlike(genome: Genome, population: Sequence[Genes], first: int, count: int) -> list[int]:
    """The places of `first` and of those furthest from all chosen so far, whose scores say most about the rest."""
    chosen = [first]
    while len(chosen) < count:
        gaps = [min(genome.distance(genes, population[place]) for place in chosen) for genes in population]
        if not max(gaps):
            break
        chosen.append(gaps.index(max(gaps)))
    return chosen


def suggestions(genome: Genome, genes: Genes, earlier: Sequence[Verdict]) -> dict[str, Suggestion]:
    """For each block, the latest answer that was given when it was much as it is now."""
    return {
        block: Suggestion(block in verdict.humanlike, verdict.generation)
        for verdict in sorted(earlier, key=lambda verdict: verdict.generation)
        for block in genome.places
        if genome.distance(genes, verdict.genes, block) <= ALIKE
    }
