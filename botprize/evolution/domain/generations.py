"""Ends one generation and breeds the next. Callers hold the run's lock."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from botprize.evolution.algorithm import breeding, inferred_answers
from botprize.evolution.algorithm.breeding import Member
from botprize.evolution.domain import expert_scores, matches, play_offs
from botprize.evolution.models import Generation, Individual, Review, Run, Stage


def current(run: Run) -> Generation:
    return run.generations.get(number=run.generation)


def latest_review(run: Run) -> Review | None:
    return Review.objects.filter(generation__run=run).select_related("generation__best").last()


def locked_blocks(run: Run) -> list[str]:
    review = latest_review(run)
    return list(review.humanlike) if review else []


def store(run: Run, members: Sequence[Member], parents: Sequence[Individual]) -> None:
    """Store the run's current generation. A member that already has a fitness keeps its existing row."""
    seeds = breeding.match_seeds(run.settings, "match", run.generation, run.matches_each)
    sources = [(member, None if member.kept_from is None else parents[member.kept_from]) for member in members]
    newcomers = Individual.objects.bulk_create(
        Individual(run=run, generation=run.generation, genes=member.genes, seed=seeds[0], revision_of=source)
        for member, source in sources
        if member.fitness is None
    )
    unchanged = [source for member, source in sources if source and member.fitness is not None]
    run.generations.create(number=run.generation).members.add(*unchanged, *newcomers)
    players = [*unchanged, *newcomers] if run.replays_kept else newcomers
    matches.schedule(run, Stage.BREEDING, [(player, seed) for seed in seeds for player in players])


def end(run: Run) -> None:
    """Once every member has played: drop the worst, then hold the play-off, pause for the expert or breed."""
    generation = current(run)
    played = list(generation.members.all())
    entrants = [
        replace(member, kept_from=place if each.generation < run.generation or each.revision_of_id else None)
        for place, (each, member) in enumerate(zip(played, matches.as_members(run, played), strict=True))
    ]
    staying = [played[place] for place in breeding.survivors(entrants, run.population)]
    generation.members.set(staying)
    generation.best = matches.ranked(run, staying)[0]
    generation.mean_fitness = fmean(each.fitness or 0 for each in staying)
    generation.spreads = run.genome.spreads(each.genes for each in staying)
    generation.save()
    if run.generation == run.last_generation:
        play_offs.begin(run)
    elif run.generation % run.review_every:
        breed(run)
    else:
        run.state = Run.State.REVIEWING
        run.save(update_fields=["state"])


def breed(run: Run) -> None:
    parents, review = list(current(run).members.all()), latest_review(run)
    reviewed = review and review.generation.best
    locks = breeding.locks_of(run.genome, reviewed.genes, review.humanlike) if review and reviewed else {}
    scores = expert_scores.scores_of(run, parents)
    appeal = [inferred_answers.appeal(scores[each.pk].value, run.score_weight) for each in parents] if scores else None
    members = matches.as_members(run, parents)
    run.generation, run.state = run.generation + 1, Run.State.EVALUATING
    run.save(update_fields=["generation", "state"])
    store(run, breeding.breed(run.genome, run.settings, run.generation, members, locks, appeal), parents)
