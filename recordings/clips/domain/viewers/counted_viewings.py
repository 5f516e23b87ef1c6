"""Which viewings count. Every page, counter, payment, export and report asks here.

A viewing is *answered* if its ballot came in time or was accepted: that is the viewer's progress, and what they are
paid for. It *counts* in the results if, besides, neither the ballot nor the viewer is excluded.
"""

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from judging.domain.voting import counting
from judging.models import Study
from recordings.models import Viewing

ANSWERED = Q(state=Viewing.State.ANSWERED)
#: `Viewing.length_ms`, for a query.
LENGTH = Coalesce("trial_ms", "clip__duration_ms")
SKIPPED = Q(state=Viewing.State.UNPLAYABLE)


def counts(path: str = "") -> Exists:
    """Whether a viewing counts, which it does exactly when its ballot does. `path` leads to it, as in "viewing__"."""
    return counting.has_counted_ballot(f"{path}assignment")


def counted_viewings(study: Study) -> QuerySet[Viewing]:
    return Viewing.objects.filter(counts(), clip__match__study=study)


def number_of(condition: Q | Exists, *, per: str) -> Coalesce:
    """How many viewings meet the condition, for each row of the outer query. `per` leads to it, as in "viewer"."""
    own = Viewing.objects.filter(condition, **{per: OuterRef("pk")}).order_by().values(per)
    return Coalesce(Subquery(own.annotate(number=Count("pk")).values("number")), 0)
