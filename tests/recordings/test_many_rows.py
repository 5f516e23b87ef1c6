"""Studies with more rows than SQLite binds variables. The limit is lowered here to that of its oldest builds."""

import sqlite3
from contextlib import contextmanager

import pytest
from django.db import connection
from django.db.models import F

from judging.domain.actors import OPERATOR
from judging.models import Match
from recordings.coding.domain import remarks, tag_outcomes
from recordings.jobs import job_queue
from recordings.models import Coding, Job, Recording, Utterance
from recordings.think_aloud.domain import speakers
from tests.factories import assignment_of
from tests.recordings.factories import signed_in

LIMIT, ROWS = 999, 1_100


@contextmanager
def few_variables():
    if connection.vendor != "sqlite":
        yield
        return
    before = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, LIMIT)
    try:
        yield
    finally:
        connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, before)


@pytest.fixture
def reasons(study, coder):
    fields = {"study": study, "assignment": assignment_of(study), "origin": "reason", "duration_ms": 1}
    made = Recording.objects.bulk_create(Recording(number=n, **fields) for n in range(ROWS))
    said = Utterance.objects.bulk_create(Utterance(recording=r, start_ms=0, end_ms=1, text="Stuck.") for r in made)
    Coding.objects.bulk_create(Coding(utterance=utterance, coder=coder) for utterance in said)
    Job.objects.bulk_create(Job(kind="transcribe", subject_id=recording.pk, study=study) for recording in made)
    return made


@pytest.mark.slow
def test_many_recordings_are_read_listed_and_deleted(study, reasons, client, coder, api):
    with few_variables():
        assert len(list(remarks.remarks_of(study, by=OPERATOR))) == ROWS
        assert len(tag_outcomes.with_labels(Utterance.objects.all())) == ROWS
        assert len(job_queue.jobs_of("transcribe", [recording.pk for recording in reasons])) == ROWS
        assert speakers.speakers_of(reasons) == {}
        assert signed_in(client, coder).get("/review/").status_code == 200
        assert api.get("/api/v1/studies/cup/remarks.csv").getvalue().count(b"Stuck.") == ROWS
        assert study.recordings.all().delete()[1]["recordings.Coding"] == ROWS


def test_a_long_list_matches_just_what_a_short_one_does(study):
    match, other = Match.objects.all()[:2]
    unknown = [f'é"{number}' for number in range(ROWS)]
    with few_variables():
        assert list(Match.objects.filter(key__in=[*unknown, match.key, None])) == [match]
        assert match not in Match.objects.exclude(pk__in=[*range(-ROWS, 0), str(match.pk)])
        assert other in Match.objects.filter(pk__in=[*range(-200, 0), F("pk")])
