"""Loading files into a study, all or nothing.

SQLite has one writer, so a long transaction would hold up the judges. Rows are written in short ones instead, under
an import record, and nothing reads them until that record is complete.
"""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from django.db import transaction
from django.db.models import Model, QuerySet

from judging.domain import audit, studies
from judging.domain.actors import Actor
from judging.domain.import_checks import Files, checked
from judging.domain.import_rows import BATCH, RowWriter
from judging.formats.decoding import read_bytes
from judging.formats.evidence import Evidence
from judging.formats.judgements import AS_THEY_ARE, Note, read_parts, settle
from judging.formats.merging import Part, merge, row_hashes
from judging.formats.options import ReadOptions
from judging.formats.synonyms import ANSWER_ROLES
from judging.models import Assignment, Ballot, Context, Hit, Import, Judgement, Match, Participant, Study

Progress = Callable[[int, int], None]


def import_files(
    slug: str,
    paths: Sequence[Path],
    options: ReadOptions = AS_THEY_ARE,
    *,
    by: Actor,
    progress: Progress | None = None,
    note: Note | None = None,
) -> Import:
    """Load the files into the study with this slug, which is made if there is none."""
    files, parts = {}, []
    for path in paths:
        content = read_bytes(path)
        files[digest(content, options)] = path.name
        parts += read_parts(content, str(path), options, note)
    parts = settle(parts, options)
    evidence, prints = merge(parts), fingerprints(parts)
    if study := Study.objects.filter(slug=slug).first():
        return import_evidence(study, evidence, files, prints, by=by, progress=progress)
    study = Study(slug=slug, name=slug, protocol=_likely_protocol(evidence), simulated=evidence.simulated)
    studies.create_study(study, by=by)
    try:
        return import_evidence(study, evidence, files, prints, by=by, progress=progress)
    except BaseException:
        if not study.imports.exists():
            studies.delete_study(study, by=by)
        raise


def import_evidence(
    study: Study,
    evidence: Evidence,
    files: Files,
    prints: Files | None = None,
    *,
    by: Actor,
    progress: Progress | None = None,
) -> Import:
    """Store evidence that was read from `files`, with their `fingerprints`. The first import locks the margin."""
    record = _begin(study, evidence, files, prints or {})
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


def digest(content: bytes, options: ReadOptions) -> str:
    """Identify what was read. Another sheet, question or column of answers of the same file is another import."""
    answers = sorted(column for role, column in options.columns.items() if role in ANSWER_ROLES)
    chosen = [*options.sheets, *options.questions, *options.players, *answers]
    return hashlib.sha256(content + "\0".join(chosen).encode(errors="replace")).hexdigest()


def fingerprints(parts: Sequence[Part]) -> dict[str, str]:
    """Identify each part's judgements, in whatever form and order they were saved."""
    return {
        hashlib.sha256(np.sort(row_hashes(evidence.judgements)).tobytes()).hexdigest(): Path(source).name
        for source, evidence in parts
        if len(evidence.judgements)
    }


def summary(record: Import) -> str:
    judgements = Judgement.objects.filter(seat__match__source=record).count()
    hits = Hit.objects.filter(match__source=record).count()
    return f"Imported {judgements:,} judgements and {hits:,} hits into “{record.study.slug}”."


def _begin(study: Study, evidence: Evidence, files: Files, prints: Files) -> Import:
    # The checks read much, so they run outside the lock, and again if another import ended meanwhile.
    complete = study.imports.filter(state=Import.State.COMPLETE)
    before = complete.count()
    caveats = checked(study, evidence, files, prints).caveats
    with transaction.atomic():
        studies.lock_unclosed(study)
        if complete.count() != before:
            caveats = checked(study, evidence, files, prints).caveats
        # An import that was killed leaves its record loading. One that is still alive stops at its next batch.
        study.imports.filter(state=Import.State.LOADING).update(state=Import.State.ABANDONED)
        return study.imports.create(files=files, fingerprints=prints, left_out=evidence.left_out, caveats=caveats)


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
