"""Starts, ends and deletes runs, and reads their current state."""

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from botprize.arena.bot_loader import read_built_in
from botprize.base.errors import InputError
from botprize.evolution import job_kinds
from botprize.evolution.algorithm import breeding
from botprize.evolution.algorithm.genomes import Genome
from botprize.evolution.domain import generations, play_offs
from botprize.evolution.models import Individual, Run, Stage
from judging.domain import audit, links
from judging.domain.access import tokens
from judging.domain.actors import Actor
from judging.domain.validation import require_valid
from judging.models import ApiToken
from recordings.models import Job


def require_organiser(actor: Actor) -> None:
    if not actor.organises:
        raise PermissionDenied("A run belongs to no study, so it needs someone who organises every study.")


def runs_of(actor: Actor) -> QuerySet[Run]:
    return Run.objects.all() if actor.organises else Run.objects.filter(slug=actor.run_slug)


def find_run(slug: str) -> Run:
    if run := Run.objects.filter(slug=slug).first():
        return run
    raise InputError(f"There is no run “{slug}”. Start one in the admin, under Tools, or by API.")


@transaction.atomic
def start_run(run: Run, genome: Genome, *, by: Actor) -> Run:
    run.described_genome, run.expert_token = genome.description(), links.new_token()
    require_valid(run)
    if not 0 <= run.score_weight <= 1:
        raise InputError("Give a score_weight from 0 to 1.")
    if run.fresh_seeds == 1:
        raise InputError("One fresh seed gives no interval. Give 2 or more, or 0 for no measurement.")
    # The presets are the arena's bots. Only its own game server knows the opponents of another game.
    if run.preset and run.opponent:
        read_built_in(run.opponent)
    first_generation = breeding.first_generation(genome, run.settings)
    try:
        run.save()
    except IntegrityError:
        raise InputError(f"There is already a run “{run.slug}”. Choose another slug.") from None
    generations.store(run, first_generation, [])
    audit.record("run.started", run, study_id=None, by=by, seed=run.seed)
    return run


def lock(run: Run) -> None:
    """Reload the run and lock its row until the transaction ends."""
    run.refresh_from_db(from_queryset=Run.objects.select_for_update(no_key=True))


def best_of(run: Run) -> Individual | None:
    """The winner or, until there is one, the best so far. It is always among the kept five."""
    if run.winner:
        return run.winner
    if run.replays_kept or run.matches_each > 1 or run.stage != Stage.BREEDING:
        # Until a generation ends, a lead may rest on fewer matches than the others have played.
        ended = run.generations.exclude(best=None).last()
        return ended.best if ended else None
    return run.individuals.exclude(fitness=None).order_by("-fitness", "pk").first()


def first_best(run: Run) -> Individual | None:
    return run.generations.get(number=1).best


def individual_file(individual: Individual) -> dict[str, object]:
    genome = individual.run.genome
    return {
        "format": "botprize-individual",
        "version": 1,
        "bot": genome.bot,
        "run": individual.run.slug,
        "id": individual.pk,
        "genes": {gene.name: value for gene, value in zip(genome.genes, individual.genes, strict=True)},
    }


@transaction.atomic
def replace_expert_link(run: Run, *, by: Actor) -> None:
    run.expert_token = links.new_token()
    run.save(update_fields=["expert_token"])
    audit.record("expert_link.replaced", run, study_id=None, by=by)


@transaction.atomic
def issue_token(run: Run, label: str, *, by: Actor) -> str:
    """Return a new token for a game server, which can play this run's matches and do nothing else."""
    lock(run)
    return tokens.issue_token(label, run_slug=run.slug, by=by)


def tokens_of(run: Run) -> QuerySet[ApiToken]:
    return ApiToken.objects.filter(run_slug=run.slug, revoked_at=None).order_by("pk")


@transaction.atomic
def end_breeding(run: Run, *, by: Actor) -> None:
    """Make the current generation the last. A review that is due is passed over, as nothing would be bred from it."""
    lock(run)
    if run.last_generation == run.generation:
        return
    run.last_generation = run.generation
    run.save(update_fields=["last_generation"])
    audit.record("run.ended", run, study_id=None, by=by, generation=run.generation)
    if run.state == Run.State.REVIEWING:
        play_offs.begin(run)


@transaction.atomic
def delete_run(run: Run, *, by: Actor) -> None:
    lock(run)
    audit.record("run.deleted", run, study_id=None, by=by)
    Job.objects.filter(kind=job_kinds.REVIEW_CLIP, subject_id__in=run.individuals.values("pk")).delete()
    # A later run may take the same slug.
    for token in tokens_of(run):
        tokens.revoke_token(token, by=by)
    run.delete()


def next_review(run: Run) -> int | None:
    """Return the generation after which the run next pauses for a review, or is paused now. None if it ends first."""
    due = run.generation + -run.generation % run.review_every
    return None if run.last_generation and due >= run.last_generation else due
