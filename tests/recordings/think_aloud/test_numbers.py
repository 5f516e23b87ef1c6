from unittest.mock import patch

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from judging.domain.actors import OPERATOR
from recordings.coding.domain import remarks
from recordings.models import Recording, RecordingNumber, recording_numbers
from recordings.models.recording_numbers import issue_numbers
from recordings.think_aloud.domain import recordings
from tests.factories import empty_study
from tests.pages import soup
from tests.recordings.factories import signed_in, transcript


def test_coders_and_the_export_know_a_recording_by_one_short_number(study, coder, client):
    made = [transcript(study, f"Remark {n}.") for n in range(3)]
    numbers = sorted(recording.number for recording in made)
    listed = soup(signed_in(client, coder).get("/review/")).select(".worklist a")
    assert ([link.text for link in listed], numbers[-1] < 1000) == ([f"Recording {n}" for n in numbers], True)
    made[0].save()
    exported = {row.recording: row.recording_number for row in remarks.remarks_of(study, by=OPERATOR)}
    assert exported == {recording.key: recording.number for recording in made}


def test_an_organiser_finds_the_recording_that_a_coder_names(study, recording, organiser):
    transcript(study, "Other words.")
    for typed, found in (f" {recording.number}", [str(recording)]), ("0", []), ("twelve", []):
        page = soup(organiser.get("/admin/studies/cup/recordings/", {"number": typed}))
        assert [link.text for link in page.select("#recordings td:first-child a")] == found


def test_numbers_do_not_follow_the_order_of_arrival(db):
    study = empty_study()
    numbers = [Recording.objects.create(study=study).number for _ in range(20)]
    assert sorted(numbers) not in (numbers, numbers[::-1])


def test_a_deleted_recordings_number_is_not_given_again_even_when_the_short_ones_run_out(study, recording):
    recordings.delete_upload(recording, by=OPERATOR)
    numbers = issue_numbers(study.pk, 1000)
    assert (len(set(numbers)), set(range(1, 1000)) - set(numbers)) == (1000, {recording.number})


def test_of_two_recordings_that_draw_one_number_at_once_the_second_draws_again(study, recording):
    with patch.object(recording_numbers, "_unused", side_effect=[[recording.number], [1234]]):
        assert transcript(study, "Other words.").number == 1234


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_an_upgrade_numbers_the_recordings_that_are_there():
    study, executor = empty_study(), MigrationExecutor(connection)
    for _ in range(20):
        Recording.objects.create(study=study)
    executor.migrate([("recordings", "0014_side_by_side")])
    MigrationExecutor(connection).migrate(executor.loader.graph.leaf_nodes())
    numbers = list(Recording.objects.values_list("number", flat=True))
    assert numbers != sorted(numbers) == sorted(RecordingNumber.objects.values_list("number", flat=True))
