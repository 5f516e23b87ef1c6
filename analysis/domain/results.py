from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from django.conf import settings

from analysis.reports.options import NO_OPTIONS, Options
from judging.domain.actors import Actor
from judging.models import Study

if TYPE_CHECKING:
    from analysis.reports.report import Report


def study_report(
    study: Study,
    *,
    by: Actor,
    scoring: str = "standard",
    margin: float | None = None,
    options: Options = NO_OPTIONS,
    base_url: str = "",
    progress: Callable[[str], object] = str,
) -> "Report":
    """`base_url` is the server's address, under which quotes link to their audio."""
    from analysis import datasets, remark_data
    from analysis.reports.build import build_report

    evidence = datasets.study_evidence(study, by=by, include_excluded=options.include_excluded)
    check = options.effects and datasets.has_exclusions(evidence)
    with_excluded = datasets.study_evidence(study, by=by, include_excluded=True) if check else None
    remarks = remark_data.study_remarks(study, by=by, base_url=base_url or settings.PUBLIC_URL)
    return build_report(
        evidence,
        scoring=scoring,
        margin=margin,
        study=datasets.study_facts(study),
        remarks=remarks,
        options=options,
        with_excluded=with_excluded,
        progress=progress,
    )


def study_csv(study: Study, *, by: Actor, for_spreadsheet: bool, options: Options = NO_OPTIONS) -> Iterator[bytes]:
    from analysis import datasets
    from judging.formats.export import csv_chunks

    return csv_chunks(datasets.judgement_table(study, by=by, options=options), for_spreadsheet=for_spreadsheet)


def filter_choices(study: Study, *, by: Actor) -> dict[str, list[str]]:
    from analysis import datasets

    return datasets.filter_choices(study, by=by)
