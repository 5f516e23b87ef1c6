"""The one place that says who is behind an alias."""

from django.core.exceptions import PermissionDenied
from django.db.models import Prefetch, QuerySet

from judging.domain.actors import Actor
from judging.models import Assignment, Import, Match, Seat, Study


def require_sight(study: Study, *, by: Actor) -> None:
    """Refuse anyone who may not know this study's players. Organisers may in every phase, and nobody else in any."""
    if not by.organises:
        raise PermissionDenied(f"Only organisers may see who plays in {study.slug}.")


def counted_matches(study: Study) -> QuerySet[Match]:
    """The study's matches, without those of an import that has not finished."""
    return study.matches.exclude(source__state__in=[Import.State.LOADING, Import.State.ABANDONED])


def revealed_matches(study: Study, *, by: Actor) -> QuerySet[Match]:
    """Matches in playing order, with each seat's player and each judge loaded."""
    require_sight(study, by=by)
    return (
        counted_matches(study)
        .select_related("round", "context")
        .prefetch_related(
            Prefetch("seats", Seat.objects.select_related("player")),
            Prefetch("assignments", Assignment.objects.select_related("judge").order_by("judge_id")),
        )
        .order_by("round__number", "station", "pk")
    )
