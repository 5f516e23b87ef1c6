"""A clip ballot with an organiser's own questions, and the crowd's settings that earlier releases chose them by."""

import hashlib
import json
import zipfile

import pytest
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from analysis.domain import results
from analysis.reports.formats import render
from botprize.archives.study_export import export_study
from botprize.archives.study_import import import_study
from judging.domain.actors import OPERATOR
from judging.domain.voting import ballot_questions
from judging.models import Ballot, BallotAnswer, BallotQuestion, Judgement, Study
from recordings.clips.domain import crowds
from recordings.models import Utterance, Viewer
from tests.factories import ask, running_study
from tests.pages import filled_ballot, soup, text_of
from tests.questions import SCALE, SLIDER, WHY
from tests.recordings.crowds import add_ready_clips, answer, clip_study, join

OLD_SETTINGS = {"rating": "optional", "confidence": "required", "reason": "no"}


@pytest.fixture(autouse=True)
def _media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"


def test_a_clip_study_does_without_the_vote(db, client):
    link = join(client, ask(clip_study(clips_each=3, uniform_from=2), SCALE, SLIDER, WHY))
    assert "Is this player" not in text_of(client.get(link))
    form = filled_ballot(client.get(link), rating_1=3, skill_1=5, reason_1="It never misses.")
    assert [client.post(link, form).status_code for _ in "12"] == [302, 302]
    assert client.post(link, form | {"rating-1": 5, "skill-1": 3}).status_code == 409
    assert dict(Judgement.objects.values_list("measure", "value")) == {"rating": 3, "skill": 5}
    assert Utterance.objects.get().text == "It never misses."
    report = results.study_report(Study.objects.get(), by=OPERATOR)
    assert dict(zip(report.scores["measure"], report.scores["raw_mean"], strict=True)) == {"rating": 3, "skill": 5}
    assert b"vote" not in render(report, "text").partition(b"For a paper")[0]

    for skill, is_flagged in (5, True), (6, False):
        client.post(link, filled_ballot(client.get(link), rating_1=3, skill_1=skill))
        assert ("uniform" in Viewer.objects.get().flags) == is_flagged


def test_the_crowds_released_settings_add_and_remove_questions(api):
    study = ask(clip_study(), {"key": "tpa", "text": "Which?"}, SCALE, WHY)
    settings = api.patch("/api/v1/studies/cup/crowd/", OLD_SETTINGS, format="json").json()
    assert settings.items() >= OLD_SETTINGS.items()
    study.refresh_from_db()
    asked = [(each.key, each.high, each.required) for each in ballot_questions.questions_of(study)]
    assert asked == [("tpa", 1, True), ("rating", 7, False), ("confidence", 5, True)]


def answered_with_the_old_settings(client):
    study = running_study("botprize-2014")
    crowds.change_crowd(study, OLD_SETTINGS, by=OPERATOR)
    add_ready_clips(study, 1)
    answer(client, link := join(client, study), rating_1=4, confidence=2)
    return link, ballot_questions.questions_of(study)


def assert_as_before(client, link, questions):
    assert ballot_questions.questions_of(Study.objects.get()) == questions
    assert list(BallotAnswer.objects.values_list("ballot", "key", "number")) == [
        (Ballot.objects.get().pk, "confidence", 2)
    ]
    assert {field["name"] for field in soup(client.get(link)).select("[type=radio]")} == {
        "vote-1",
        "rating-1",
        "confidence",
    }
    sent_before = {"match": Ballot.objects.get().assignment.match.key, "vote-1": "bot", "rating-1": 4, "confidence": 2}
    assert (client.post(link, sent_before).status_code, Ballot.objects.count()) == (302, 1)


@pytest.mark.slow
def test_an_upgrade_turns_a_crowds_settings_into_questions(transactional_db, client):
    link, questions = answered_with_the_old_settings(client)
    before = [("recordings", "0011_sound_track_and_language")]
    MigrationExecutor(connection).migrate(before)
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE recordings_crowd SET rating = %s, confidence = %s, reason = %s", [*OLD_SETTINGS.values()]
        )
    BallotAnswer.objects.all().delete()
    BallotQuestion.objects.all().delete()
    Study.objects.update(questions_revision="")
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())
    assert_as_before(client, link, questions)


@pytest.mark.parametrize("is_from_an_earlier_release", [False, True])
def test_an_archive_has_its_questions_or_gets_them(db, client, tmp_path, is_from_an_earlier_release):
    with transaction.atomic():
        link, questions = answered_with_the_old_settings(client)
        export_study(Study.objects.get(), tmp_path / "study.zip")
        transaction.set_rollback(True)
    if is_from_an_earlier_release:
        rewrite_without_questions(tmp_path / "study.zip")
    import_study(tmp_path / "study.zip", by=OPERATOR)
    assert_as_before(client, link, questions)


def rewrite_without_questions(path):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members.pop("manifest.json"))
    del members["tables/judging.ballotquestion.jsonl"], members["tables/judging.ballotanswer.jsonl"]
    study, crowd = (json.loads(members[f"tables/{label}.jsonl"]) for label in ("judging.study", "recordings.crowd"))
    del study["questions_revision"]
    members["tables/judging.study.jsonl"] = json.dumps(study).encode()
    members["tables/recordings.crowd.jsonl"] = json.dumps(crowd | OLD_SETTINGS).encode()
    manifest["sha256"] = {name: hashlib.sha256(content).hexdigest() for name, content in members.items()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (*members.items(), ("manifest.json", json.dumps(manifest))):
            archive.writestr(name, content)
