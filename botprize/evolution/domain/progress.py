"""How far a run has come, measured only by matches that had no part in choosing their players."""

from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

from django.db.models import Avg, F, Q

from botprize.evolution.domain import matches
from botprize.evolution.models import Run, Stage


@dataclass(frozen=True)
class Gain:
    """The mean fitness of the first generation and of the winner, on the same fresh seeds."""

    seeds: int
    first_generation: float
    winner: float
    difference: float
    #: The ends of the difference's 95% interval, by the paired t distribution.
    low: float
    high: float


def gain(run: Run) -> Gain | None:
    """None until the measurement is complete, so that nobody is tempted to stop it at a lucky moment."""
    if run.state != Run.State.FINISHED or not run.fresh_seeds:
        return None
    # Imported here, because it takes a second that every command would otherwise spend.
    from scipy import stats

    measured = matches.fitnesses(matches.of_run(run).filter(stage=Stage.MEASUREMENT))
    before, after = measured[::2], measured[1::2]
    differences = [new - old for old, new in zip(before, after, strict=True)]
    count, difference = len(differences), fmean(differences)
    margin = float(stats.t.ppf(0.975, count - 1)) * stdev(differences) / count**0.5
    return Gain(count, fmean(before), fmean(after), difference, difference - margin, difference + margin)


def history(run: Run) -> list[dict[str, Any]]:
    """A row for each generation that has ended, with the mean fitness on its seeds of the `new` and of the `kept`."""
    is_new = Q(generation=F("individual__generation"))
    played = matches.of_run(run).filter(stage=Stage.BREEDING).order_by().values("generation")
    means = played.annotate(new=Avg("fitness", filter=is_new), kept=Avg("fitness", filter=~is_new))
    by_number = {row["generation"]: {"new": row["new"], "kept": row["kept"]} for row in means}
    ended = run.generations.exclude(best=None).values("number", "spreads", locked=F("review__humanlike"))
    return [{**row, **by_number[row["number"]]} for row in ended]
