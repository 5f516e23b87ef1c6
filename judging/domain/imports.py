"""Loading files into a study, all or nothing.

SQLite has one writer, so a long transaction would hold up the judges. Rows are written in short ones instead, under
an import record, and nothing reads them until that record is complete.
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from django.db import transaction
from django.db.models import Model, QuerySet

from judging.domain import audit, studies
from judging.domain.actors import Actor
from judging.domain.import_rows import BATCH, RowWriter
from judging.errors import InputError
from judging.formats.evidence import Evidence
from judging.formats.judgements import read_files
from judging.models import Assignment, Ballot, Context, Hit, Import, Match, Participant, Study

Progress = Callable[[int, int], None]


def import_files(slug: str, paths: Sequence[Path], *, by: Actor, progress: Progress | None = None) -> Import:
    """Load the files into the study with this slug, which is made if there is none."""
    evidence = read_files(paths)
    files = {_digest(path): path.name for path in paths}
    if study := Study.objects.filter(slug=slug).first():
        return import_evidence(study, evidence, files, by=by, progress=progress)
    study = Study(slug=slug, name=slug, protocol=_likely_protocol(evidence), simulated=evidence.simulated)
    studies.create_study(study, by=by)
    try:
        return import_evidence(study, evidence, files, by=by, progress=progress)
    except BaseException:
        if not study.imports.exists():
            studies.delete_study(study, by=by)
        raise


def import_evidence(
    study: Study, evidence: Evidence, files: Mapping[str, str], *, by: Actor, progress: Progress | None = None
) -> Import:
    """Store evidence that was read from `files`, which are names by digest."""
    record = _begin(study, evidence, files)
    try:
        for abandoned in study.imports.filter(state=Import.State.ABANDONED):
            _discard(abandoned)
        writer = RowWriter(record, evidence, progress)
        writer.write()
        with writer.batch():
            studies.lock_unclosed(study)
            record.state = Import.State.COMPLETE
            record.save(update_fields=["state"])
            audit.record("judgements.imported", record, study_id=study.pk, by=by)
    except BaseException:
        _discard(record)
        raise
    return record


@transaction.atomic
def _begin(study: Study, evidence: Evidence, files: Mapping[str, str]) -> Import:
    studies.lock_unclosed(study)
    if evidence.simulated != study.simulated:
        data, other = ("simulated", "real") if evidence.simulated else ("real", "simulated")
        raise InputError(f"These data are {data} and “{study.slug}” is {other}. Import them into a new study.")
    _refuse_repeats(study, evidence, files)
    # An import that was killed leaves its record loading. One that is still alive stops at its next batch.
    study.imports.filter(state=Import.State.LOADING).update(state=Import.State.ABANDONED)
    return Import.objects.create(study=study, files=files, left_out=evidence.left_out, caveats=evidence.caveats)


def _refuse_repeats(study: Study, evidence: Evidence, files: Mapping[str, str]) -> None:
    for earlier in study.imports.filter(state=Import.State.COMPLETE):
        for digest in files.keys() & earlier.files.keys():
            raise InputError(
                f"{files[digest]} was imported into “{study.slug}” on {earlier.created_at:%Y-%m-%d}, as "
                f"{earlier.files[digest]}. Leave it out, or its judgements would count twice."
            )
    played_here = set(study.matches.filter(source=None).values_list("key", flat=True))
    logged = study.matches.filter(source__state=Import.State.COMPLETE, hits__isnull=False)
    known = (played_here & set(evidence.judgements["match"].unique())) | (
        set(logged.values_list("imported_name", flat=True).distinct()) & set(evidence.hits["match"].unique())
    )
    if known:
        raise InputError(
            f"{', '.join(files.values())}: “{study.slug}” already holds the match “{min(known)}”, whose judgements "
            "would count twice. Import into a new study."
        )


def _discard(record: Import) -> None:
    Import.objects.filter(pk=record.pk).update(state=Import.State.ABANDONED)
    rows: list[QuerySet[Model]] = [
        Ballot.objects.filter(assignment__match__source=record),
        Hit.objects.filter(match__source=record),
        Assignment.objects.filter(match__source=record),
        Match.objects.filter(source=record),
        Participant.objects.filter(source=record),
        Context.objects.filter(source=record),
    ]
    for remaining in rows:
        while batch := list(remaining.values_list("pk", flat=True)[:BATCH]):
            remaining.model._default_manager.filter(pk__in=batch).delete()
    Import.objects.filter(pk=record.pk).delete()


def _likely_protocol(evidence: Evidence) -> str:
    return "botprize-2008" if (evidence.judgements["measure"] == "rating").any() else "botprize-2014"


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
