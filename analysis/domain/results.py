from collections.abc import Iterator
from typing import TYPE_CHECKING

from judging.domain.actors import Actor
from judging.models import Study

if TYPE_CHECKING:
    from analysis.reports.report import Report


def study_report(study: Study, *, by: Actor, scoring: str = "standard", margin: float | None = None) -> "Report":
    from analysis import datasets
    from analysis.reports.build import build_report

    evidence = datasets.study_evidence(study, by=by)
    return build_report(evidence, scoring=scoring, margin=margin, study=datasets.study_facts(study))


def study_csv(study: Study, *, by: Actor, for_spreadsheet: bool) -> Iterator[bytes]:
    from analysis import datasets
    from judging.formats.export import csv_chunks

    return csv_chunks(datasets.judgement_table(study, by=by), for_spreadsheet=for_spreadsheet)
