"""What a report needs to know of a study, beyond its judgements."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StudyFacts:
    name: str
    protocol: str
    #: What the judges were told. The report quotes it.
    instructions: str
    margin: float
    margin_locked: bool
    #: Results are provisional until the study closes.
    closed: bool
