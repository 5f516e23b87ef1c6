"""Loads a study's archive, whole or not at all.

SQLite has one writer, so the rows are stored in many short transactions. Until the last of them, the new study is
marked as being imported (`is_arriving`), which hides it and its rows from every page and query.
"""

import hashlib
import json
import zipfile
from collections.abc import Callable
from pathlib import Path

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError

from botprize import job_kinds
from botprize.archives import checksummed_zip, study_tables
from botprize.archives.study_export import KIND
from botprize.archives.study_import_rows import Row, RowLoader, SupersededError
from botprize.base.errors import InputError
from botprize.base.progress import Progress, silent
from judging.domain import audit
from judging.domain.actors import Actor
from judging.domain.write_backoff import delete_in_batches
from judging.models import Study
from judging.protocols import PROTOCOLS
from recordings.models import Job


def import_study(
    path: Path, *, by: Actor, progress: Progress = silent, on_imported: Callable[[Study], object] = id
) -> Study:
    """Import the archive. `on_imported` is called within the last transaction, which makes the study visible."""
    progress("Checking the archive", 0)
    with checksummed_zip.verified(path, KIND) as archive:
        try:
            row = json.loads(archive.read("tables/judging.study.jsonl"))
            _check_study(row, path)
            return _load(archive, row, by, progress, on_imported)
        except InputError:
            raise
        except IntegrityError as error:
            raise InputError(
                f"{path} clashes with a study that is already here, perhaps itself renamed: {error}."
            ) from None
        except (KeyError, TypeError, ValueError, ValidationError, DataError) as error:
            raise InputError(
                f"{path} does not fit this release ({error!r}). If it is from a newer one, upgrade."
            ) from None


def discard_unfinished(study: Study) -> None:
    """Remove what an import has stored so far. If it is still running, it stops at its next batch."""
    unfinished = Study.with_arriving.filter(pk=study.pk, is_arriving=True)
    # An empty name tells an import that is still running that its rows are being removed.
    if not unfinished.update(name=""):
        return
    delete_in_batches(*(study_tables.rows_of(label, study) for label in reversed(study_tables.PATHS)))
    Job.objects.filter(kind=job_kinds.ABANDON_IMPORT, subject_id=study.pk).delete()


def _check_study(row: Row, path: Path) -> None:
    if Study.objects.filter(slug=row["slug"]).exists():
        raise InputError(f"There is already a study “{row['slug']}” here. Import {path} into another data folder.")
    if row["protocol"] not in PROTOCOLS:
        raise InputError(f"{path} uses the protocol “{row['protocol']}”, which this release lacks. Upgrade first.")


def _load(
    archive: zipfile.ZipFile, row: Row, by: Actor, progress: Progress, on_imported: Callable[[Study], object]
) -> Study:
    # Every try at one study uses the same temporary slug, so that a later try finds what a killed one has left.
    working_slug = "arriving-" + hashlib.sha256(row["slug"].encode()).hexdigest()[:32]
    for earlier in Study.with_arriving.filter(slug=working_slug):
        discard_unfinished(earlier)
    archived_id = row["id"]
    fields = row | {"id": None, "slug": working_slug, "name": row["slug"], "is_arriving": True}
    # A pilot's study is not in its archive, and that id may be another study's here.
    study = Study.with_arriving.create(**fields | {"pilot_of_id": None})
    loader = RowLoader(archive, study, archived_id=archived_id, progress=progress)
    try:
        loader.load_data()
        with loader.batch():
            loader.load_jobs()
            study.slug, study.name, study.is_arriving = row["slug"], row["name"], False
            study.save(update_fields=["slug", "name", "is_arriving"])
            loader.bring_up_to_date()
            audit.record("study.imported", study, study_id=study.pk, by=by)
            on_imported(study)
    except SupersededError:
        raise
    except BaseException:
        discard_unfinished(study)
        User.objects.filter(pk__in=loader.new_coders).delete()
        raise
    return Study.objects.get(pk=study.pk)
