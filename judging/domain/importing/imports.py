"""Loading files into a study, all or nothing.

SQLite has one writer, so a long transaction would hold up the judges. Rows are written in short ones instead, under
an import record, and nothing reads them until that record is complete.
"""

from collections.abc import Collection, Sequence
from pathlib import Path

from django.db import transaction

from botprize.base.errors import InputError, StudyError
from botprize.base.progress import Progress, silent
from judging.domain import audit, studies
from judging.domain.actors import Actor
from judging.domain.importing import import_scales, import_states
from judging.domain.importing.import_checks import Files, checked, repeated_in
from judging.domain.importing.import_rows import RowWriter, appears_in
from judging.domain.voting.counting import Counted
from judging.domain.write_backoff import delete_in_batches
from judging.formats.evidence import Evidence
from judging.formats.judgements import fingerprints
from judging.formats.judgements.merging import merge
from judging.formats.judgements.options import ReadOptions
from judging.formats.judgements.reader import (
    DEFAULT_OPTIONS,
    Note,
    apply_names_and_kinds,
    sheets_with_layouts,
)
from judging.formats.tables.decoding import read_bytes
from judging.models import Assignment, Ballot, Choice, Context, Hit, Import, Judgement, Match, Participant, Study


def import_files(
    slug: str,
    paths: Sequence[Path],
    options: ReadOptions = DEFAULT_OPTIONS,
    *,
    by: Actor,
    replace: bool = False,
    progress: Progress = silent,
    note: Note | None = None,
) -> Import:
    """Load the files into the study with this slug, which is made if there is none.

    With `replace`, they take the place of earlier imports of the same answers, or of files with the same names.
    """
    files: fingerprints.Files = {}
    prints: fingerprints.Files = {}
    parts = []
    existing = Study.objects.filter(slug=slug).first()
    for path in paths:
        content = read_bytes(path)
        files |= fingerprints.of_file(content, path.name, options)
        for sheet, layout in sheets_with_layouts(content, str(path), options, note):
            parts.append(import_scales.read_for_study(existing, sheet, layout, options))
            prints |= fingerprints.of_answer_columns(sheet, layout)
    parts = apply_names_and_kinds(parts, options)
    evidence, prints = merge(parts), prints | fingerprints.of_judgements(parts)
    if study := studies.find_study(slug) if replace else Study.objects.filter(slug=slug).first():
        replacing = _earlier_imports_of(study, files | prints) if replace else []
        return import_evidence(study, evidence, files, prints, replacing=replacing, by=by, progress=progress)
    study = Study(slug=slug, name=slug, protocol=_likely_protocol(evidence), simulated=evidence.simulated)
    studies.create_study(study, by=by)
    try:
        import_scales.take_rating_scale(study, evidence, by=by)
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
    replacing: Collection[Import] = (),
    by: Actor,
    progress: Progress = silent,
) -> Import:
    """Store evidence that was read from `files`, with their `fingerprints`. The first import locks the margin.

    The imports that it is `replacing` stop counting at the instant that it starts to.
    """
    record, evidence = _begin(study, evidence, files, prints or {}, replacing)
    try:
        _delete_uncounted_rows(study)
        fit = import_scales.fit(study, evidence, str(record), replacing)
        writer = RowWriter(record, evidence, fit.rows(evidence), progress)
        writer.write()
        with transaction.atomic():
            studies.lock_unclosed(study)
            import_states.require("store", record)
            final = import_scales.fit(study, evidence, str(record), replacing)
            if final.rating.ends != fit.rating.ends:
                raise StudyError("The study's rating scale was changed during this import. Run it again.")
            import_scales.adopt(study, final.questions, by=by)
            if replacing:
                kept = [other for other in Counted(study).imports if other not in replacing]
                writer.update_details(study.participants.filter(source__in=replacing).exclude(appears_in(kept)))
            record.state = Import.State.COMPLETE
            record.save(update_fields=["state"])
            for earlier in replacing:
                _mark_removed(earlier, by=by, replaced_by=record.pk)
            audit.record("judgements.imported", record, study_id=study.pk, by=by)
    except BaseException:
        _discard(record)
        raise
    for earlier in replacing:
        _delete_rows(earlier)
    return record


def remove_import(record: Import, *, by: Actor) -> None:
    """Take an import's answers out of the study, with the people and contexts that appear only in it."""
    study = record.study
    with transaction.atomic():
        studies.lock_unclosed(study)
        _mark_removed(record, by=by)
        import_scales.forget_unused(study, by=by)
        # A running import may have tied its rows to people who are about to be deleted.
        _abandon_unfinished(study)
    _delete_uncounted_rows(study)


def row_counts(record: Import) -> tuple[int, int]:
    """Return how many judgements and how many hits the import has stored."""
    return Judgement.objects.filter(seat__match__source=record).count(), Hit.objects.filter(
        match__source=record
    ).count()


def choice_count(record: Import) -> int:
    return Choice.objects.filter(a__match__source=record).count()


def summary(record: Import) -> str:
    (judgements, hits), choices = row_counts(record), choice_count(record)
    stored = [f"{choices:,} choices"] if choices else []
    if judgements or hits or not choices:
        stored.append(f"{judgements:,} judgements and {hits:,} hits")
    return f"Imported {', '.join(stored)} into “{record.study.slug}”."


def _earlier_imports_of(study: Study, files: Files) -> list[Import]:
    found = []
    for earlier in Counted(study).imports:
        known = earlier.files | earlier.fingerprints
        given = {known[key] for key in repeated_in(earlier, files)} | set(files.values()) & set(known.values())
        if given and len(earlier.files) > len(given):
            raise InputError(
                f"{earlier} were imported together, so they are replaced together. Give them all, "
                "or remove that import on the study's Import page."
            )
        found += [earlier] if given else []
    if not found:
        raise InputError(
            f"“{study.slug}” has no import of these files to replace. Leave out --replace, "
            "or choose the import on the study's Import page."
        )
    return found


def _begin(
    study: Study, evidence: Evidence, files: Files, prints: Files, replacing: Collection[Import]
) -> tuple[Import, Evidence]:
    # The checks read much, so they run outside the lock, and again if the study's imports changed meanwhile.
    before = Counted(study).imports
    to_store = checked(study, evidence, files, prints, replacing)
    with transaction.atomic():
        studies.lock_unclosed(study)
        for earlier in replacing:
            import_states.require("remove", earlier)
        if Counted(study).imports != before:
            to_store = checked(study, evidence, files, prints, replacing)
        _abandon_unfinished(study)
        record = study.imports.create(
            files=files,
            fingerprints=prints,
            left_out=evidence.left_out,
            caveats=to_store.caveats,
            knows_sides=evidence.knows_sides,
        )
    return record, to_store


def _abandon_unfinished(study: Study) -> None:
    """Mark unfinished imports as abandoned. They may have been killed. A running one stops at its next batch."""
    study.imports.filter(state=Import.State.LOADING).update(state=Import.State.ABANDONED)


def _mark_removed(record: Import, *, by: Actor, **details: int) -> None:
    """Stop the import from counting, and pass the people and contexts that it shares to another import."""
    import_states.require("remove", record)
    record.state, record.caveats, record.fingerprints = Import.State.REMOVED, [], {}
    record.save(update_fields=["state", "caveats", "fingerprints"])
    for other in Counted(record.study).imports:
        Participant.objects.filter(appears_in([other]), source=record).update(source=other)
        Context.objects.filter(source=record, matches__source=other).update(source=other)
    audit.record("import.removed", record, study_id=record.study_id, by=by, **details)


def _delete_uncounted_rows(study: Study) -> None:
    """Delete the rows of imports that do not count, which includes any whose deletion was cut short."""
    for abandoned in study.imports.filter(state=Import.State.ABANDONED):
        _discard(abandoned)
    for removed in study.imports.filter(state=Import.State.REMOVED):
        _delete_rows(removed)


def _discard(record: Import) -> None:
    Import.objects.filter(pk=record.pk).update(state=Import.State.ABANDONED)
    _delete_rows(record)
    Import.objects.filter(pk=record.pk).delete()


def _delete_rows(record: Import) -> None:
    delete_in_batches(
        Ballot.objects.filter(assignment__match__source=record),
        Hit.objects.filter(match__source=record),
        Assignment.objects.filter(match__source=record),
        Match.objects.filter(source=record),
        Participant.objects.filter(source=record),
        Context.objects.filter(source=record),
    )


def _likely_protocol(evidence: Evidence) -> str:
    if evidence.judgements.empty and evidence.hits.empty and not evidence.choices.empty:
        return "side-by-side"
    return (
        "botprize-2008" if any(not measure.is_vote for measure in evidence.used_measures.values()) else "botprize-2014"
    )
