"""Loads a study's archive under new row ids. The ids and links that people see stay as they were."""

import json
import zipfile
from collections import defaultdict
from contextlib import ExitStack
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import DataError, IntegrityError, models, transaction

from botprize.archives import container, study_tables
from botprize.archives.study_export import KIND
from judging.domain import audit
from judging.domain.actors import Actor
from judging.errors import InputError
from judging.models import Study
from judging.protocols import PROTOCOLS
from recordings import storage

BATCH = 900
Row = dict[str, Any]


def import_study(path: Path, *, by: Actor) -> Study:
    with container.verified(path, KIND) as archive, ExitStack() as saved:
        try:
            _check_study(json.loads(archive.read("tables/judging.study.jsonl")), path)
            media = {
                name.removeprefix("media/"): _save(archive, name, saved)
                for name in archive.namelist()
                if name.startswith("media/")
            }
            with transaction.atomic():
                study = Loader(archive, media).load()
                audit.record("study.imported", study, study_id=study.pk, by=by)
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
    return study


def _check_study(row: Row, path: Path) -> None:
    if Study.objects.filter(slug=row["slug"]).exists():
        raise InputError(f"There is already a study “{row['slug']}” here. Import {path} into another data folder.")
    if row["protocol"] not in PROTOCOLS:
        raise InputError(f"{path} uses the protocol “{row['protocol']}”, which this release lacks. Upgrade first.")


def _save(archive: zipfile.ZipFile, name: str, saved: ExitStack) -> str:
    with archive.open(name) as member:
        return saved.enter_context(storage.saved(File(member), PurePosixPath(name).suffix))


class Loader:
    def __init__(self, archive: zipfile.ZipFile, media: dict[str, str]) -> None:
        self._archive, self._media = archive, media | {"": ""}
        #: For each model, the new id of each archived one.
        self._ids: defaultdict[str, dict[int, int]] = defaultdict(dict)

    def load(self) -> Study:
        for old_id, username in json.loads(self._archive.read("coders.json")).items():
            coder, _ = User.objects.get_or_create(username=username, defaults={"password": "!"})
            self._ids["auth.user"][int(old_id)] = coder.pk
        tables = {name for name in self._archive.namelist() if name.startswith("tables/")}
        for label in study_tables.PATHS:
            # An archive from an earlier release lacks later tables and columns, which keep their defaults.
            if (name := f"tables/{label}.jsonl") in tables:
                tables.remove(name)
                self._load_table(label, name)
        if tables:
            raise KeyError(min(tables))
        [study_id] = self._ids["judging.study"].values()
        return Study.objects.get(pk=study_id)

    def _load_table(self, label: str, name: str) -> None:
        model = study_tables.model_of(label)
        with self._archive.open(name) as lines:
            rows = map(json.loads, lines)
            # A replay refers to an earlier match, which must be stored before it.
            while batch := list(islice(rows, 1 if label == "judging.match" else BATCH)):
                old_ids = [row.pop("id") for row in batch]
                made = model._default_manager.bulk_create(model(**self._renumbered(label, row)) for row in batch)
                self._ids[label].update(zip(old_ids, (each.pk for each in made), strict=True))

    def _renumbered(self, label: str, row: Row) -> Row:
        for field in study_tables.model_of(label)._meta.fields:
            if row.get(field.attname) is None:
                continue
            if isinstance(field, models.ForeignKey):
                row[field.attname] = self._ids[field.related_model._meta.label_lower][row[field.attname]]
            elif isinstance(field, models.FileField):
                row[field.attname] = self._media[row[field.attname]]
        if label == "recordings.job":
            row["subject_id"] = self._ids[study_tables.JOB_SUBJECTS[row["kind"]]][row["subject_id"]]
        if label == "judging.auditentry":
            # Its ids are those of the installation that it came from.
            row["details"] |= {"from_archive": True}
        return row
