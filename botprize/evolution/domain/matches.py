"""Schedules a run's matches, and ranks individuals by those that they have played."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from django.db.models import Count, QuerySet

from botprize.base.errors import InputError
from botprize.evolution.algorithm import breeding
from botprize.evolution.algorithm.breeding import Member
from botprize.evolution.models import Individual, Match, Run, Stage


def of_run(run: Run) -> QuerySet[Match]:
    return Match.objects.filter(individual__run=run)


def find(individual: Individual, pk: int) -> Match:
    if match := individual.matches.filter(pk=pk).first():
        return match
    raise InputError(f"Individual {individual.pk} has no match {pk}. Give the `match` that you claimed.")


def awaiting(run: Run) -> QuerySet[Match]:
    return of_run(run).filter(fitness=None).prefetch_related("individual__run")


def counted(run: Run) -> QuerySet[Match]:
    """The matches that make up individuals' fitness."""
    return of_run(run).exclude(fitness=None).exclude(stage=Stage.MEASUREMENT)


def fitnesses(played: QuerySet[Match]) -> list[float]:
    return [fitness for fitness in played.values_list("fitness", flat=True) if fitness is not None]


def counts(run: Run, individuals: Iterable[Individual]) -> dict[int, int]:
    """How many matches each individual's fitness rests on, by id."""
    played = counted(run).filter(individual__in=list(individuals)).order_by()
    return dict(played.values_list("individual").annotate(Count("pk")))


def schedule(run: Run, stage: Stage, pairings: Iterable[tuple[Individual, int]]) -> None:
    """Have each individual play the seed that is paired with it."""
    Match.objects.bulk_create(
        Match(individual=individual, generation=run.generation, stage=stage, seed=seed) for individual, seed in pairings
    )


def as_members(run: Run, individuals: Sequence[Individual]) -> list[Member]:
    """The individuals as the algorithm sees them, once the current generation has played."""
    if not run.replays_kept:
        return [Member(tuple(each.genes), each.fitness) for each in individuals]
    average = fmean(fitnesses(of_run(run).filter(generation=run.generation, stage=Stage.BREEDING)))
    played = counts(run, individuals)
    return [
        Member(tuple(each.genes), each.fitness, rating=breeding.rating(each.fitness or 0, played[each.pk], average))
        for each in individuals
    ]


def ranked(run: Run, individuals: Sequence[Individual]) -> list[Individual]:
    return [individuals[place] for place in breeding.ranking(as_members(run, individuals))]
