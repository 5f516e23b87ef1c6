"""One report on several studies."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from django.db.models import QuerySet

from analysis.domain import results
from analysis.reports.inputs.options import NO_OPTIONS, Options
from botprize.base.errors import InputError
from botprize.base.progress import Progress, silent
from judging.domain.access import rights
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.models import Study

if TYPE_CHECKING:
    from analysis.reports.report import Report


def analysable(by: Actor) -> QuerySet[Study]:
    return rights.studies_of(by, Right.ANALYSE).order_by("name", "slug")


def check(studies: Sequence[Study], *, by: Actor) -> None:
    """Refuse studies that cannot be in one report."""
    for study in studies:
        rights.require(study, Right.ANALYSE, by=by)
    if twice := [study for study, count in Counter(studies).items() if count > 1]:
        raise InputError(f"The study “{twice[0].slug}” is named twice, and would count twice. Name each study once.")
    simulated, real = ([study.slug for study in studies if study.simulated == kind] for kind in (True, False))
    if simulated and real:
        raise InputError(f"“{simulated[0]}” is simulated and “{real[0]}” is real, so they cannot be in one report.")
    by_id = {study.pk: study for study in studies}
    for study in studies:
        if study.pilot_of_id in by_id:
            raise InputError(
                f"“{study.slug}” is a pilot of “{by_id[study.pilot_of_id].slug}”, and its answers are no part of that "
                "study's results. Leave one of them out."
            )


def report_on(
    studies: Sequence[Study],
    *,
    by: Actor,
    scoring: str = "standard",
    margin: float | None = None,
    options: Options = NO_OPTIONS,
    base_url: str = "",
    progress: Progress = silent,
) -> "Report":
    """Compute the report on these studies, with each as a context. For one study it is that study's own report."""
    from analysis.reports.across.build import StudyData, build_joint_report

    check(studies, by=by)
    if len(studies) == 1:
        return results.study_report(
            studies[0], by=by, scoring=scoring, margin=margin, options=options, base_url=base_url, progress=progress
        )
    read = [
        StudyData(
            study.slug,
            data,
            margin=study.margin,
            is_pilot=study.is_pilot,
            is_sealed=study.is_under_seal,
            facts_under=partial(results.facts_of, study, data.evidence),
        )
        for study in studies
        for data in [results.report_data(study, by=by, options=options, base_url=base_url)]
    ]
    return build_joint_report(read, scoring=scoring, margin=margin, options=options, progress=progress)
