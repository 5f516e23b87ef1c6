"""Ends a run: a play-off decides the winner, and fresh seeds then measure its gain. Callers hold the run's lock."""

from itertools import cycle

from botprize.evolution.algorithm import breeding
from botprize.evolution.domain import matches
from botprize.evolution.models import Individual, Run, Stage


def begin(run: Run) -> None:
    """Once the last generation has ended, have its best five play the same fresh seeds."""
    run.state, run.stage = Run.State.EVALUATING, Stage.PLAY_OFF
    run.save(update_fields=["state", "stage"])
    finalists = _ranked_members(run)[: breeding.KEPT]
    seeds = breeding.match_seeds(run.settings, Stage.PLAY_OFF, 0, run.play_off_matches)
    matches.schedule(run, Stage.PLAY_OFF, [(finalist, seed) for seed in seeds for finalist in finalists])
    if not seeds:
        choose_winner(run)


def choose_winner(run: Run) -> None:
    """Once the play-off has been played, name the winner and have its gain measured."""
    finalists = list(run.individuals.filter(matches__stage=Stage.PLAY_OFF).distinct())
    winner = (matches.ranked(run, finalists) or _ranked_members(run))[0]
    run.winner, run.stage = winner, Stage.MEASUREMENT
    run.save(update_fields=["winner", "stage"])
    seeds = breeding.match_seeds(run.settings, Stage.MEASUREMENT, 0, run.fresh_seeds)
    # The first generation's members take the seeds in turn. Each seed's two matches are stored in this order.
    first_generation = cycle(run.individuals.filter(generation=1))
    pairings = [(player, seed) for seed in seeds for player in (next(first_generation), winner)]
    matches.schedule(run, Stage.MEASUREMENT, pairings)
    if not seeds:
        finish(run)


def finish(run: Run) -> None:
    run.state = Run.State.FINISHED
    run.save(update_fields=["state"])


def _ranked_members(run: Run) -> list[Individual]:
    return matches.ranked(run, list(run.generations.get(number=run.generation).members.all()))
