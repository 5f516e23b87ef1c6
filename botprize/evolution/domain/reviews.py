"""What the expert is shown, and what their answers do."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field

from django.db import transaction
from django.utils.translation import gettext as _

from botprize.base.errors import InputError, StudyError
from botprize.evolution.algorithm import inferred_answers
from botprize.evolution.domain import generations, runs
from botprize.evolution.models import Individual, Review, Run
from judging.domain import audit
from judging.domain.actors import Actor

MAX_MARKS = 200
MAX_NOTE = 300


@dataclass(frozen=True)
class Mark:
    at_ms: int
    note: str = ""


@dataclass(frozen=True)
class Answers:
    humanlike: Collection[str]
    scores: Mapping[int, int] = field(default_factory=dict)
    marks: Sequence[Mark] = ()
    #: Whether the expert was shown suggested answers.
    were_suggested: bool = False


def shown_at_review(run: Run) -> list[Individual]:
    """Return the individuals that the expert is shown: the best, and then the others that they may score."""
    if run.state != Run.State.REVIEWING:
        return []
    generation = generations.current(run)
    members = list(generation.members.all())
    best = [each.pk for each in members].index(generation.best_id or 0)
    places = inferred_answers.most_unlike(run.genome, [tuple(each.genes) for each in members], best, run.to_score)
    return [members[place] for place in places]


def suggestions(run: Run) -> dict[str, inferred_answers.Suggestion]:
    if not run.suggests or not (best := runs.best_of(run)):
        return {}
    reviews = Review.objects.filter(generation__run=run)
    earlier = reviews.values_list("generation__number", "generation__best__genes", "humanlike")
    return inferred_answers.suggestions(
        run.genome, best.genes, [inferred_answers.EarlierReview(*row) for row in earlier]
    )


@transaction.atomic
def submit_review(run: Run, answers: Answers, *, generation: int | None = None, by: Actor) -> Review:
    """Lock the humanlike blocks, unlock all others, and breed.

    Naming the `generation` makes a repeat harmless, and keeps a delayed one from being taken for the next review.
    """
    runs.lock(run)
    said = _as_stored(run, answers)
    if earlier := Review.objects.filter(generation__run=run, generation__number=generation or 0).first():
        if all(getattr(earlier, name) == value for name, value in said.items()):
            return earlier
        raise StudyError(_("Generation %(number)d already has another review, which stands.") % {"number": generation})
    if runs.next_review(run) is None:
        raise StudyError(_("No more reviews are needed for this run."))
    if run.state != Run.State.REVIEWING or generation not in (None, run.generation):
        if run.state == Run.State.REVIEWING:
            refusal = _("The run is reviewing generation %(number)d, so that review is not due.")
        else:
            refusal = _("The run is evaluating generation %(number)d, so that review is not due.")
        raise StudyError(refusal % {"number": run.generation})
    reviewed = generations.current(run)
    if outsiders := set(answers.scores) - set(reviewed.members.values_list("pk", flat=True)):
        numbers = {"id": min(outsiders), "number": run.generation}
        raise InputError(_("Individual %(id)d is not in generation %(number)d, and cannot be scored.") % numbers)
    _check_marks(answers.marks, reviewed.best.video_ms if reviewed.best else 0)
    suggested = suggestions(run) if answers.were_suggested else {}
    review = Review.objects.create(
        generation=reviewed, suggested={block: each.is_humanlike for block, each in suggested.items()}, **said
    )
    audit.record("run.reviewed", run, study_id=None, by=by, generation=run.generation)
    generations.breed(run)
    return review


def _as_stored(run: Run, answers: Answers) -> dict[str, object]:
    blocks = list(run.genome.places)
    if unknown := set(answers.humanlike) - set(blocks):
        raise InputError(f"There is no block “{min(unknown)}”. Choose from {', '.join(blocks)}.")
    if any(score not in range(inferred_answers.TOP_SCORE + 1) for score in answers.scores.values()):
        raise InputError(f"Give each score as a whole number from 0 to {inferred_answers.TOP_SCORE}.")
    return {
        "humanlike": [block for block in blocks if block in answers.humanlike],
        "scores": {str(pk): score for pk, score in answers.scores.items()},
        "marks": [asdict(mark) for mark in sorted(answers.marks, key=lambda mark: mark.at_ms)],
    }


def _check_marks(marks: Sequence[Mark], clip_ms: int) -> None:
    if len(marks) > MAX_MARKS or any(len(mark.note) > MAX_NOTE for mark in marks):
        limits = {"marks": MAX_MARKS, "note": MAX_NOTE}
        raise InputError(_("Give at most %(marks)d marks, each with a note of %(note)d characters or fewer.") % limits)
    # A time that was rounded may lie just past the end.
    if clip_ms and any(mark.at_ms > clip_ms + 1000 for mark in marks):
        raise InputError(_("A mark lies past the end of the clip."))
