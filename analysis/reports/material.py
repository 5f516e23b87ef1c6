"""Everything that a report or an export is made from."""

from dataclasses import dataclass

from analysis.reports.facts import Marks, Remarks, StudyFacts
from judging.formats.evidence import Evidence


@dataclass(frozen=True, eq=False)
class Material:
    #: Its last tags are not derived yet.
    evidence: Evidence
    study: StudyFacts | None = None
    remarks: Remarks | None = None
    #: The same evidence with what an organiser excluded put back, where there is any and a check is asked for.
    with_excluded: Evidence | None = None
    marks: Marks | None = None
