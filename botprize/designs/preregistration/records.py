"""Recording a pre-registration, and comparing the study with it."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.utils import timezone

from analysis.reports.inputs.report_data import Registered
from botprize.base.errors import StudyError
from botprize.designs.describing import describe
from botprize.designs.preregistration import fingerprint
from botprize.designs.preregistration.changes import changes_between
from botprize.designs.preregistration.document import write_document
from botprize.designs.schema import Values
from judging.domain import audit, studies
from judging.domain.actors import Actor
from judging.models import Import, Preregistration, Study


@dataclass(frozen=True)
class Standing:
    """The design as it is now, beside the latest that was recorded."""

    study: Study
    form: Values
    latest: Preregistration | None

    @property
    def sha256(self) -> str:
        return fingerprint.hash_of(self.form)

    @property
    def is_recorded(self) -> bool:
        return self.latest is not None and self.latest.sha256 == self.sha256

    @property
    def changes(self) -> list[str]:
        return changes_between(self.latest.design, self.form) if self.latest else []

    @property
    def draft(self) -> str:
        return write_document(self.study.name, self.form, "This is a draft, which has not been recorded.")


def standing_of(study: Study) -> Standing:
    return Standing(study, fingerprint.registered_form(describe(study)), study.preregistrations.last())


def why_not(study: Study) -> str:
    """Why no pre-registration can be recorded now, or "" if one can."""
    if study.is_pilot:
        return "A pilot is not pre-registered. Pre-register the study itself."
    if study.closed_at:
        return studies.CLOSED
    if studies.has_answers(study) or study.imports.filter(state=Import.State.REMOVED).exists():
        return "A pre-registration comes before the first answer, and this study has had answers."
    return ""


@transaction.atomic
def record(study: Study, *, by: Actor, shown: str | None = None) -> Preregistration:
    """Record the design as a new version, unless the latest is the same. `shown` is the hash that the sender saw."""
    studies.lock(study)
    now = standing_of(study)
    if shown not in (None, now.sha256):
        raise StudyError("The design has changed since you read the document. Read it again, then record it.")
    if now.latest and now.is_recorded:
        return now.latest
    if reason := why_not(study):
        raise StudyError(reason)
    at, version = timezone.now(), now.latest.version + 1 if now.latest else 1
    standing = f"This is version {version}, recorded on {at:%Y-%m-%d at %H:%M} UTC, before the study's first answer."
    document = write_document(study.name, now.form, standing)
    made = study.preregistrations.create(
        version=version, design=now.form, sha256=now.sha256, document=document, recorded_at=at
    )
    audit.record("preregistration.recorded", made, study_id=study.pk, by=by, sha256=made.sha256)
    return made


def for_report(study: Study, **kwargs: Any) -> Registered | None:
    if (latest := study.preregistrations.last()) is None:
        return None
    now = standing_of(study)
    return Registered(
        sha256=latest.sha256,
        recorded_on=f"{latest.recorded_at:%Y-%m-%d}",
        version=latest.version,
        sha256_now=now.sha256,
        matches=now.is_recorded,
        changes=tuple(now.changes),
    )
