"""Leases matches to game servers, and records their results."""

from dataclasses import asdict
from datetime import timedelta
from statistics import fmean

from django.db import transaction
from django.utils import timezone

from botprize.base.errors import StudyError
from botprize.evolution.algorithm.fitness import Result
from botprize.evolution.domain import generations, matches, play_offs, runs
from botprize.evolution.models import Individual, Match, Run, Stage
from judging.domain import audit
from judging.domain.actors import Actor

LEASE_SECONDS = 600
MAX_LEASE_SECONDS = 24 * 3600


@transaction.atomic
def claim(run: Run, count: int, seconds: int = LEASE_SECONDS) -> list[Match]:
    """Lease matches that no other server holds. If no result comes in time, they can be claimed again."""
    runs.lock(run)
    now = timezone.now()
    free = list(matches.awaiting(run).exclude(leased_until__gt=now)[:count])
    Match.objects.filter(pk__in=[each.pk for each in free]).update(leased_until=now + timedelta(seconds=seconds))
    return free


@transaction.atomic
def record_result(individual: Individual, result: Result, *, match_id: int | None = None, by: Actor) -> Match:
    """Store a match's first result, whoever holds the lease. A stage ends when its last result comes in."""
    runs.lock(run := individual.run)
    match = _match_meant(individual, result) if match_id is None else matches.find(individual, match_id)
    if match.result == asdict(result):
        return match
    if match.result:
        stored = ", ".join(f"{name} {value:g}" for name, value in match.result.items())
        raise StudyError(f"Individual {individual.pk} already has another result, which stands: {stored}.")
    match.result, match.fitness, match.leased_until = asdict(result), result.fitness, None
    match.save(update_fields=["result", "fitness", "leased_until"])
    individual.result = individual.matches.earliest("pk").result
    individual.fitness = fmean(matches.fitnesses(matches.counted(run).filter(individual=individual)))
    individual.save(update_fields=["result", "fitness"])
    if not matches.awaiting(run).exists():
        _end_stage(run, by)
    return match


def _match_meant(individual: Individual, result: Result) -> Match:
    """A result that names no match is for the individual's next, unless it repeats the last and claimed no other."""
    awaited, played = individual.matches.filter(fitness=None).first(), individual.matches.exclude(fitness=None)
    if awaited and (awaited.leased_until or not played or played.latest("pk").result != asdict(result)):
        return awaited
    return played.latest("pk")


def _end_stage(run: Run, by: Actor) -> None:
    if run.stage == Stage.BREEDING:
        audit.record("generation.ended", run, study_id=None, by=by, generation=run.generation)
        generations.end(run)
    elif run.stage == Stage.PLAY_OFF:
        play_offs.choose_winner(run)
    else:
        play_offs.finish(run)
