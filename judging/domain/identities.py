"""The one place that says who is behind an alias."""

from django.db.models import Prefetch, QuerySet

from judging.domain import rights
from judging.domain.actors import Actor
from judging.domain.rights import Right
from judging.models import Assignment, Import, Match, Seat, Study
from judging.models.matches import PRACTICE


def require_sight(study: Study, *, by: Actor) -> None:
    """Refuse anyone who may not know this study's players. Judges and coders never may."""
    rights.require(study, Right.RUN, Right.INSPECT, Right.REPORT_PLAY, by=by)


def counted_matches(study: Study) -> QuerySet[Match]:
    """The study's matches, without those of an import that has not finished."""
    return study.matches.exclude(source__state__in=[Import.State.LOADING, Import.State.ABANDONED])


def scored_matches(study: Study) -> QuerySet[Match]:
    """Those whose answers count: not void, and not for practice."""
    return counted_matches(study).filter(voided_because="").exclude(round__number=PRACTICE)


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
