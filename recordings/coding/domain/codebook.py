"""A study's factors, and the themes that may become factors."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef
from django.utils.text import slugify

from botprize.base.errors import InputError, StudyError
from judging.domain import audit, studies
from judging.domain.actors import Actor
from judging.domain.validation import require_valid
from judging.models import Study
from recordings.coding.domain import counted_remarks, suggestions, tag_outcomes
from recordings.coding.domain.counted_remarks import CountedRemarks
from recordings.coding.domain.tag_outcomes import Status
from recordings.models import Factor, Mark, Suggestion, Tag
from recordings.tagging.codebook import standard_factors
from recordings.think_aloud.domain import think_aloud_settings

MAX_FACTORS = 60
#: A theme is suggested as a factor once this many judges have raised it, as in Hirono and Thawonmas.
JUDGES_FOR_A_FACTOR = 2


@dataclass(frozen=True)
class Entry:
    factor: Factor
    #: How many judges made a remark that counts and has a reviewed tag with it.
    judges: int

    @property
    def is_recurring(self) -> bool:
        return self.judges >= JUDGES_FOR_A_FACTOR


def factors_of(study: Study) -> list[Factor]:
    think_aloud_settings.settings_of(study)
    return list(study.factors.all())


def renamed(study: Study) -> dict[str, str]:
    """The name of each factor that has been renamed since its key was made, by that key."""
    standard = {factor.key: factor.name for factor in standard_factors()}
    named = study.factors.values_list("key", "name")
    return {key: name for key, name in named if name != standard.get(key) and _key_for(name) != key}


def entries(study: Study, *, only_by: User | None = None, themes_only: bool = False) -> list[Entry]:
    """List the factors. With `only_by`, count only that blind coder's tags, to reveal nothing of the others'."""
    factors = [factor for factor in factors_of(study) if not (themes_only and factor.adopted)]
    tags = Tag.objects.filter(factor__in=factors, coding__current=True, coding__utterance=OuterRef("pk"))
    tagged = CountedRemarks(study).utterances.filter(Exists(tags)).annotate(judge=F("recording__assignment__judge"))
    raised = defaultdict(set)
    for utterance in counted_remarks.each_with_labels(tagged):
        if only_by:
            own = (coding for coding in tag_outcomes.coder_codings(utterance) if coding.coder_id == only_by.pk)
            labels = [label for coding in own for label in tag_outcomes.labels_of(coding)]
        else:
            labels = [label for label, status in tag_outcomes.outcome(utterance) if status is Status.REVIEWED]
        for label in labels:
            raised[label.factor].add(vars(utterance)["judge"])
    return [Entry(factor, len(raised[factor.key])) for factor in factors]


def uses(study: Study) -> dict[int, tuple[int, int]]:
    """How many coders' tags and how many viewers' marks each factor has, by its id. One in use can only be merged."""
    tags, marks = (
        dict(rows.filter(factor__study=study).order_by().values_list("factor").annotate(Count("pk")))
        for rows in (Tag.objects.filter(coding__current=True), Mark.objects.all())
    )
    return {pk: (tags.get(pk, 0), marks.get(pk, 0)) for pk in tags.keys() | marks.keys()}


def merge_targets(factor: Factor, factors: Iterable[Factor]) -> list[Factor]:
    return [other for other in factors if other != factor and (other.adopted or not factor.adopted)]


@transaction.atomic
def add_factor(study: Study, name: str, description: str, *, adopted: bool, by: Actor, key: str = "") -> Factor:
    """Add a factor or, with `adopted` false, propose a theme. Without a `key`, one is made from the name."""
    studies.lock(study)
    existing = factors_of(study)
    if len(existing) >= MAX_FACTORS:
        raise InputError(f"A codebook holds at most {MAX_FACTORS} factors and themes. Merge some.")
    if key in {factor.key for factor in existing}:
        raise InputError(f"The codebook already has the key “{key}”. Choose another.")
    stem = key or _key_for(name)
    keys = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    key = next(key for key in keys if key not in {factor.key for factor in existing})
    factor = Factor(study=study, key=key, adopted=adopted)
    _describe(factor, name, description)
    _changed(factor, "added" if adopted else "proposed", by)
    return factor


@transaction.atomic
def describe_factor(factor: Factor, name: str, description: str, *, by: Actor) -> None:
    studies.lock(factor.study)
    _describe(factor, name, description)
    _changed(factor, "changed", by)


@transaction.atomic
def adopt_theme(theme: Factor, *, by: Actor) -> None:
    studies.lock(theme.study)
    if _present(theme).adopted:
        raise StudyError(f"“{theme.name}” has already been adopted.")
    theme.adopted = True
    theme.save(update_fields=["adopted"])
    _changed(theme, "adopted", by)


@transaction.atomic
def remove_factor(factor: Factor, *, into: Factor | None = None, by: Actor) -> None:
    """Remove a factor. People's tags are never dropped: any that use it must go `into` another."""
    studies.lock(factor.study)
    tags = Tag.objects.filter(factor=factor)
    if into == factor:
        raise InputError("Choose another factor to merge it into.")
    if _present(factor).adopted and into and not _present(into).adopted:
        raise StudyError(
            f"“{into.name}” is only a proposed theme, so the report would count the tags of “{factor.name}” as "
            "verdicts with no factor. Adopt the theme first."
        )
    marks = Mark.objects.filter(factor=factor)
    if into is None and (tags.filter(coding__current=True).exists() or marks.exists()):
        raise StudyError(f"Some tags or marks use “{factor.name}”. Merge it into another factor instead.")
    tags.update(factor=into)
    marks.update(factor=into)
    Suggestion.objects.filter(factor=factor).update(factor=into)
    _changed(factor, "removed", by, into=into.pk if into else None)
    factor.delete()


def _key_for(name: str) -> str:
    return slugify(name, allow_unicode=True).replace("-", "_")[:80] or "factor"


def _present(factor: Factor) -> Factor:
    if found := Factor.objects.filter(pk=factor.pk).first():
        return found
    raise StudyError(f"“{factor.name}” has been removed from the codebook.")


def _describe(factor: Factor, name: str, description: str) -> None:
    factor.name, factor.description = " ".join(name.split()), " ".join(description.split())
    others = Factor.objects.filter(study=factor.study).exclude(pk=factor.pk)
    if factor.name.casefold() in {other.name.casefold() for other in others}:
        raise InputError(f"The codebook already has “{factor.name}”. Use that one, or choose another name.")
    require_valid(factor)
    factor.save()


def _changed(factor: Factor, action: str, by: Actor, **details: object) -> None:
    audit.record(f"factor.{action}", factor, study_id=factor.study_id, by=by, **details)
    if factor.adopted:
        suggestions.request_suggestions(factor.study_id, delay=5)
