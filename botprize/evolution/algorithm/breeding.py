"""Breeds the next generation, by elitism, roulette-wheel selection, uniform crossover and mutation.

Each generation draws from a generator of its own, and only through `random()`, whose sequence Python keeps from one
version to the next. So a run depends on its seed, results and reviews alone, however often it is restarted.
"""

from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from random import Random
from statistics import NormalDist

from botprize.base.errors import InputError
from botprize.evolution.algorithm.genomes import Genes, Genome

KEPT = 5
MAX_POPULATION = 1_000
#: A rating counts this many average matches beside an individual's own. That suits a game in which genes explain about
#: a quarter of the variance in one match's fitness.
AVERAGE_MATCHES = 3

#: The locked genes: the values that crossover and mutation must not change, by the gene's index.
Locks = Mapping[int, float]


@dataclass(frozen=True)
class Settings:
    population: int
    seed: int
    #: The chance that a gene of a child mutates.
    mutation_rate: float = 0.1
    #: The standard deviation of a mutation, as a share of the gene's range.
    mutation_size: float = 0.15

    def __post_init__(self) -> None:
        if not KEPT < self.population <= MAX_POPULATION:
            raise InputError(f"The best {KEPT} are kept, so give a population from {KEPT + 1} to {MAX_POPULATION:,}.")
        if not (0 <= self.mutation_rate <= 1 and 0 <= self.mutation_size <= 1):
            raise InputError("The rate and the size of mutation are shares. Give each from 0 to 1.")


@dataclass(frozen=True)
class Member:
    genes: Genes
    #: None until the member has played its match.
    fitness: float | None = None
    #: If the member is one of the best five, kept from the previous generation, its index in that generation.
    kept_from: int | None = None
    #: If members have played different numbers of matches, they are ranked by this and not by fitness.
    rating: float | None = None


def first_generation(genome: Genome, settings: Settings) -> list[Member]:
    chance = _chance(settings, "genes", 1)
    return [
        Member(tuple(gene.bounded(gene.low + chance.random() * gene.span) for gene in genome.genes))
        for _ in range(settings.population)
    ]


def match_seeds(settings: Settings, purpose: str, generation: int, count: int) -> list[int]:
    """Return different seeds, which everyone plays, so that no individual wins by a luckier start."""
    chance, seeds = _chance(settings, purpose, generation), dict[int, None]()
    while len(seeds) < count:
        seeds[int(chance.random() * 2**31)] = None
    return list(seeds)


def rating(fitness: float, matches: int, average: float) -> float:
    """Draw a mean fitness towards the average, so that one lucky match does not outrank many good ones."""
    return (fitness * matches + average * AVERAGE_MATCHES) / (matches + AVERAGE_MATCHES)


def locks_of(genome: Genome, best: Genes, humanlike: Iterable[str]) -> Locks:
    return {at: best[at] for block in humanlike for at in genome.places[block]}


def ranking(members: Sequence[Member]) -> list[int]:
    """Return the members' indices, fittest first. In a tie the earlier member comes first."""
    merits = [(member.fitness or 0) if member.rating is None else member.rating for member in members]
    return sorted(range(len(members)), key=lambda place: -merits[place])


def breed(
    genome: Genome,
    settings: Settings,
    generation: int,
    parents: Sequence[Member],
    locks: Locks,
    appeal: Sequence[float] | None = None,
) -> list[Member]:
    """Return the best five and the children who make up `generation`. Once all have played, `survivors` trims them.

    If the locks change one of the five, it must play again, and one child fewer is bred. `appeal` multiplies each
    parent's chance of selection.
    """
    chance = _chance(settings, "genes", generation)
    kept = [_kept(parents, place, locks) for place in ranking(parents)[:KEPT]]
    factors = appeal or [1] * len(parents)
    shares = [(parent.fitness or 0) * factor for parent, factor in zip(parents, factors, strict=True)]
    wheel = list(accumulate(shares if any(shares) else factors if any(factors) else [1] * len(parents)))

    def child() -> Member:
        pair = [parents[min(bisect(wheel, chance.random() * wheel[-1]), len(wheel) - 1)].genes for _ in range(2)]
        crossed = [pair[chance.random() < 0.5][at] for at in range(len(genome.genes))]
        return Member(_locked(_mutated(genome, settings, crossed, chance), locks))

    return kept + [child() for _ in range(settings.population - sum(member.fitness is None for member in kept))]


def survivors(members: Sequence[Member], population: int) -> list[int]:
    """Return the indices of the members who remain after the worst children make room for the kept five."""
    worst_first = [place for place in reversed(ranking(members)) if members[place].kept_from is None]
    dropped = set(worst_first[: len(members) - population])
    return [place for place in range(len(members)) if place not in dropped]


def _kept(parents: Sequence[Member], place: int, locks: Locks) -> Member:
    genes = _locked(parents[place].genes, locks)
    return Member(genes, parents[place].fitness if genes == parents[place].genes else None, place)


def _mutated(genome: Genome, settings: Settings, genes: Sequence[float], chance: Random) -> list[float]:
    def step() -> float:
        return NormalDist().inv_cdf(chance.random() or 0.5) * settings.mutation_size

    return [
        gene.bounded(value + step() * gene.span) if chance.random() < settings.mutation_rate else value
        for gene, value in zip(genome.genes, genes, strict=True)
    ]


def _locked(genes: Sequence[float], locks: Locks) -> Genes:
    return tuple(locks.get(at, value) for at, value in enumerate(genes))


def _chance(settings: Settings, purpose: str, generation: int) -> Random:
    return Random(f"{settings.seed} {purpose} {generation}")
