"""Tables about viewers. The one for payment has panel ids and no answers; the others have answers and no ids."""

from typing import Any

from django.db.models import Count, F, Q, QuerySet

from judging.domain import identities, rights
from judging.domain.actors import Actor
from judging.domain.rights import Right
from judging.models import Role, Study
from recordings.domain import admission, crowds
from recordings.models import Mark, Viewer, Viewing

Table = tuple[list[str], list[tuple[Any, ...]]]


def viewers_of(study: Study, *, by: Actor) -> QuerySet[Viewer]:
    rights.require(study, Right.ORGANISE, by=by)
    return Viewer.objects.filter(participant__study=study).select_related("participant", "panel")


def standing(study: Study) -> dict[str, int | None]:
    crowd = crowds.crowd_of(study)
    joined = Viewer.objects.filter(participant__study=study, participant__role=Role.VIEWER)
    at_work = admission.viewers_at_work(crowd).count()
    return {
        "quota": crowd.quota,
        "finished": admission.finished_viewers(study).count(),
        "at_work": at_work,
        "dropped_out": joined.filter(finished_at=None).count() - at_work,
        "excluded": joined.exclude(participant__excluded_because="").count(),
    }


def payments(study: Study, *, by: Actor) -> Table:
    skipped = Count("viewings", filter=Q(viewings__state=Viewing.State.UNPLAYABLE))
    paid = viewers_of(study, by=by).filter(panel__isnull=False).annotate(skipped=skipped).order_by("panel__person")
    rows = [
        (
            v.panel.person,
            v.panel.panel_study,
            v.panel.session,
            _payment(v, v.skipped),
            v.answers,
            v.skipped,
            " ".join(v.flags),
        )
        for v in paid
    ]
    return ["participant_id", "study_id", "session_id", "payment", "answers", "skipped", "flags"], rows


def _payment(viewer: Viewer, skipped: int) -> str:
    """Whether an exclusion or much skipping withholds pay is for the organiser, under the panel's terms."""
    if not (viewer.finished_at and viewer.answers):
        return "unfinished"
    return "decide" if viewer.participant.excluded_because or skipped >= viewer.answers else "pay"


def viewings(study: Study, *, by: Actor) -> Table:
    identities.require_sight(study, by=by)
    own = ["state", "given_at", "answered_at", "watched_ms", "confidence", "passed_check"]
    columns = _about_viewing("") | {name: F(name) for name in own} | {"clip_ms": F("clip__duration_ms")}
    return list(columns), list(Viewing.objects.filter(clip__match__study=study).values_list(*columns.values()))


def marks(study: Study, *, by: Actor) -> Table:
    identities.require_sight(study, by=by)
    own = {"at_ms": F("at_ms"), "polarity": F("polarity"), "factor": F("factor__key"), "note": F("note")}
    columns = _about_viewing("viewing__") | own
    rows = Mark.objects.filter(viewing__clip__match__study=study).order_by("viewing", "at_ms")
    return list(columns), list(rows.values_list(*columns.values()))


def _about_viewing(path: str) -> dict[str, F]:
    return {
        "judge": F(f"{path}viewer__participant__name"),
        "match": F(f"{path}clip__match__key"),
        "player": F(f"{path}clip__match__seats__player__name"),
        "excluded_because": F(f"{path}viewer__participant__excluded_because"),
    }


TABLES = {"payments": payments, "viewings": viewings, "marks": marks}
