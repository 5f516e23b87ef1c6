"""Stores an imported archive's rows under new primary keys. The ids and links that people see stay as they were."""

import json
import time
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.db import models, transaction

from botprize import job_kinds
from botprize.archives import study_tables
from botprize.base.errors import StudyError
from botprize.base.progress import Progress
from judging.domain.voting import ballot_questions
from judging.domain.write_backoff import BATCH, WriteBackoff
from judging.measures import CONFIDENCE
from judging.models import Ballot, BallotAnswer, Study
from recordings.clips.domain import standard_questions
from recordings.clips.domain.viewers import viewings
from recordings.jobs import job_queue
from recordings.models import Job, Viewing
from recordings.models.recording_numbers import issue_numbers
from recordings.storage import media_files
from recordings.think_aloud.domain import speakers

#: A worker clears away an import that has shown no sign of life for this long.
ABANDON_AFTER_SECONDS = 15 * 60
JOBS = "recordings.job"
#: Columns that earlier releases stored, and that are now worked out from other rows.
DROPPED_COLUMNS = {"recordings.viewer": ["answers"]}
Row = dict[str, Any]


class SupersededError(StudyError):
    """A later import of the same study has cleared this one's rows away."""


class RowLoader:
    def __init__(self, archive: zipfile.ZipFile, study: Study, *, archived_id: int, progress: Progress) -> None:
        self._archive, self._study, self._progress = archive, study, progress
        #: For each model that others refer to, the new id of each archived row.
        self._ids: defaultdict[str, dict[int, int]] = defaultdict(dict, {"judging.study": {archived_id: study.pk}})
        self._referred_to = study_tables.referred_to()
        self._backoff = WriteBackoff()
        self.new_coders: list[int] = []
        self._lacks_said_by = False
        #: The settings by which an earlier release's crowd chose its questions.
        self._asking: dict[str, str] = {}
        self._sizes = {
            member.filename.removeprefix("tables/").removesuffix(".jsonl"): member.file_size
            for member in archive.infolist()
            if member.filename.startswith("tables/")
        }
        self._bytes_read, self._bytes = 0, sum(member.file_size for member in archive.infolist())

    @contextmanager
    def batch(self) -> Iterator[None]:
        self._backoff.pause()
        with transaction.atomic():
            if not Study.with_arriving.select_for_update().filter(pk=self._study.pk).exclude(name="").exists():
                raise SupersededError("Another import of this study began meanwhile, and has taken over.")
            yield

    def load_data(self) -> None:
        self._postpone_abandonment()
        if unknown := self._sizes.keys() - study_tables.PATHS.keys():
            raise KeyError(min(unknown))
        for old_id, username in json.loads(self._archive.read("coders.json")).items():
            coder, is_new = User.objects.get_or_create(username=username, defaults={"password": "!"})
            if is_new:
                self.new_coders.append(coder.pk)
            self._ids["auth.user"][int(old_id)] = coder.pk
        for label in study_tables.PATHS:
            if label not in ("judging.study", JOBS):
                self._load_table(label)
        if self._lacks_said_by:
            speakers.recover_speakers(self._study)
        if self._asking:
            self._recover_questions()

    def load_jobs(self) -> None:
        """Load the jobs. They come last, because a worker may take one as soon as it is committed."""
        self._load_table(JOBS)
        Job.objects.filter(kind=job_kinds.ABANDON_IMPORT, subject_id=self._study.pk).delete()

    def bring_up_to_date(self) -> None:
        """Apply to the imported study the fixes that an upgrade applies to a database."""
        viewings.take_accepted_answers(Viewing.objects.filter(viewer__participant__study=self._study))

    def _recover_questions(self) -> None:
        """Do for an earlier release's crowd what the migration to questions does in a database."""
        questions = standard_questions.with_settings(self._study.protocol_spec.questions, self._asking)
        with self.batch():
            ballot_questions.store(self._study, questions)
        sure = Ballot.objects.filter(
            assignment__match__study=self._study, assignment__viewing__confidence__isnull=False
        )
        rows = iter(list(sure.values_list("pk", "assignment__viewing__confidence")))
        while batch := list(islice(rows, BATCH)):
            with self.batch():
                BallotAnswer.objects.bulk_create(
                    BallotAnswer(ballot_id=pk, key=CONFIDENCE, number=n) for pk, n in batch
                )

    def _load_table(self, label: str) -> None:
        # An archive from an earlier release lacks later tables and columns, which keep their defaults.
        if label not in self._sizes:
            return
        model = study_tables.model_of(label)
        self_references = [field.attname for field in model._meta.fields if field.related_model is model]
        postponed: list[tuple[int, str, int]] = []
        with self._archive.open(f"tables/{label}.jsonl") as lines:
            while batch := list(islice(lines, BATCH)):
                self._advance(f"Loading {model._meta.verbose_name_plural}", sum(map(len, batch)))
                rows = [json.loads(line) for line in batch]
                postponed += [
                    (row["id"], name, row.pop(name)) for row in rows for name in self_references if row.get(name)
                ]
                self._store(label, rows)
        for old_id, name, old_target in postponed:
            model._base_manager.filter(pk=self._ids[label][old_id]).update(**{name: self._ids[label][old_target]})

    def _store(self, label: str, rows: list[Row]) -> None:
        model, old_ids = study_tables.model_of(label), [row.pop("id") for row in rows]
        self._lacks_said_by |= label == "recordings.utterance" and "said_by" not in rows[0]
        if label == "recordings.recording" and "number" not in rows[0]:
            with self.batch():
                numbers = issue_numbers(self._study.pk, len(rows))
            rows = [row | {"number": number} for row, number in zip(rows, numbers, strict=True)]
        with ExitStack() as saved:
            made = [model(**self._renumbered(label, row, saved)) for row in rows]
            with self.batch():
                model._base_manager.bulk_create(made)
        if label in self._referred_to:
            self._ids[label].update(zip(old_ids, (each.pk for each in made), strict=True))

    def _renumbered(self, label: str, row: Row, saved: ExitStack) -> Row:
        if label == "recordings.crowd":
            self._asking = {name: row.pop(name) for name in standard_questions.BY_SETTING if name in row}
        for name in DROPPED_COLUMNS.get(label, ()):
            row.pop(name, None)
        for field in study_tables.model_of(label)._meta.fields:
            if isinstance(field, models.ForeignKey) and row.get(field.attname) is not None:
                row[field.attname] = self._ids[field.related_model._meta.label_lower][row[field.attname]]
            elif isinstance(field, models.FileField) and row.get(field.attname):
                row[field.attname] = self._save(f"media/{row[field.attname]}", saved)
        if label == "judging.match" and "kind" not in row:
            # Earlier releases told the kinds of match apart by these two columns.
            row["kind"] = "live" if row["round_id"] else "imported" if row["source_id"] else "clip"
        if label == JOBS:
            row["subject_id"] = self._ids[study_tables.job_subjects()[row["kind"]]][row["subject_id"]]
        if label == "judging.auditentry":
            # Its ids are those of the installation that it came from.
            row["details"] |= {"from_archive": True}
        return row

    def _save(self, name: str, saved: ExitStack) -> str:
        self._advance("Loading media", self._archive.getinfo(name).file_size)
        with self._archive.open(name) as member:
            return saved.enter_context(media_files.saved(File(member), PurePosixPath(name).suffix))

    def _advance(self, stage: str, size: int) -> None:
        if time.monotonic() - self._postponed_at > ABANDON_AFTER_SECONDS / 10:
            self._postpone_abandonment()
        self._progress(stage, self._bytes_read / self._bytes)
        self._bytes_read += size

    def _postpone_abandonment(self) -> None:
        job_queue.request(
            job_kinds.ABANDON_IMPORT, self._study.pk, study_id=None, delay=ABANDON_AFTER_SECONDS, restart=True
        )
        self._postponed_at = time.monotonic()
