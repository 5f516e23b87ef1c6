import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.utils import timezone

from botprize.base.errors import InputError, StudyError
from judging.domain import studies
from judging.domain.actors import OPERATOR
from judging.domain.participants import consent, questionnaires
from judging.models import Ballot, Consent
from recordings.clips.domain import crowds
from recordings.clips.domain.viewers import admission
from recordings.models import Chunk, ThinkAloud, Viewing
from tests.factories import assignment_of, cast, running_study
from tests.pages import filled_ballot, soup, text_of
from tests.recordings.crowds import clip_study, finish, join, start_form
from tests.recordings.factories import STUCK, code, coder_of, configure, deliver, run_jobs, transcript


@pytest.fixture(autouse=True)
def _media(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


@pytest.fixture
def study():
    study = running_study("comparison", debrief="Both were bots.")
    configure(study, capture="microphone")
    return study


@pytest.fixture
def link(study):
    return f"/j/{assignment_of(study).judge.link_token}/"


def go_on(client, link, **fields):
    action, shown = start_form(client.get(link))
    return client.post(action, shown | fields, follow=True)


def test_nothing_is_taken_before_consent_and_each_choice_is_kept_with_its_version(client, study, link):
    ballot = filled_ballot(client.get(link), rating_1=1, rating_2=2)
    consent.publish_text(study, "We study <bots>.", by=OPERATOR)
    assert "We study <bots>." in text_of(client.post(link, ballot))
    assert "not agreed" in text_of(go_on(client, link, recorded="on"))
    assert not Ballot.objects.exists()
    page = soup(go_on(client, link, takes_part="on"))
    assert (bool(page.select("#ballot")), page.select("#recorder")) == (True, [])

    consent.publish_text(study, "A new text.", by=OPERATOR)
    assert "A new text." in text_of(client.post(link, ballot, follow=True))
    go_on(client, link, takes_part="on", recorded="on")
    kept = list(Consent.objects.values_list("text__version", "takes_part", "recorded"))
    assert (Ballot.objects.count(), kept) == (1, [(1, False, False), (1, True, False), (2, True, True)])


def test_recording_and_quoting_obey_consent(study, organiser):
    judge = assignment_of(study).judge
    consent.publish_text(study, "Text.", by=OPERATOR)
    consent.record_consent(judge, 1, takes_part=True, recorded=False, quoted=True)
    for record in lambda: deliver(assignment_of(study), b"sound"), lambda: transcript(study):
        with pytest.raises(StudyError, match="not agreed to be recorded"):
            record()
    consent.record_consent(judge, 1, takes_part=True, recorded=True, quoted=True)
    code(transcript(study), 0, coder_of(study), STUCK)
    assert "stuck on the wall" in organiser.get("/admin/studies/cup/report/?format=text").text
    consent.record_consent(judge, 1, takes_part=True, recorded=True, quoted=False)
    report = organiser.get("/admin/studies/cup/report/?format=text").text
    assert ("stuck on the wall" in report, "Remarks by factor" in report) == (False, True)


@pytest.mark.parametrize(("years", "is_let_in"), [("2.5", True), ("1", False)])
def test_a_question_screens_once_and_feeds_the_analysis(client, study, link, years, is_let_in):
    question = questionnaires.add_question(study, questionnaires.STANDARD["experience"] | {"least": 2}, by=OPERATOR)
    name = f"question-{question.pk}"
    assert "Enter a number" in text_of(go_on(client, link, **{name: "many"}))
    go_on(client, link, **{name: years})
    page = client.post(link, {"step": "before", name: "9"}, follow=True)
    assert (bool(soup(page).select("#ballot")), assignment_of(study).judge.experience) == (is_let_in, float(years))


def test_a_viewer_gets_no_clip_before_consent_and_no_code_before_the_last_question(client):
    study = clip_study(clips_each=1, completion_code="C0DE42")
    studies.change_study(study, {"debrief": "Half were bots."}, by=OPERATOR)
    consent.publish_text(study, "Text.", by=OPERATOR)
    asked = questionnaires.add_question(study, questionnaires.STANDARD["age"] | {"when": "after"}, by=OPERATOR)
    link = join(client, study)
    assert not Viewing.objects.exists()
    go_on(client, link, takes_part="on")
    go_on(client, link)
    assert "C0DE42" not in finish(client, link).text
    ending = text_of(go_on(client, link, **{f"question-{asked.pk}": "25–34"}))
    assert ("C0DE42" in ending, "Half were bots." in ending) == (True, True)


def test_a_screened_out_viewer_frees_their_place(client):
    study = clip_study(quota=1)
    asked = questionnaires.add_question(
        study, questionnaires.STANDARD["age"] | {"refused": "Under 18", "is_required": True}, by=OPERATOR
    )
    assert "different background" in text_of(go_on(client, join(client, study), **{f"question-{asked.pk}": "Under 18"}))
    assert admission.has_place(crowds.crowd_of(study))


def test_a_participants_download_has_their_own_data_and_no_players_name(client, study, link):
    cast(assignment_of(study), 1, 2, reason="Mine")
    cast(assignment_of(study, "Juniper1"), 1, 2, reason="Theirs")
    deliver(assignment_of(study), b"my voice")
    archive = zipfile.ZipFile(io.BytesIO(client.get(link.replace("/j/", "/me/") + "data.zip").getvalue()))
    data, sound, _readme = map(archive.read, archive.namelist())
    assert ([ballot["reason"] for ballot in json.loads(data)["ballots"]], sound, b"Bolthead" in data) == (
        ["Mine"],
        b"my voice",
        False,
    )


def test_audio_expires_on_its_day_and_the_transcript_stays(study, django_capture_on_commit_callbacks, tmp_path):
    written = transcript(study)
    deliver(assignment_of(study), b"my voice")
    today = timezone.localdate()
    with pytest.raises(InputError, match="tomorrow"):
        configure(study, audio_expires_on=today)
    configure(study, audio_expires_on=today + timedelta(days=1))
    run_jobs("expire")
    assert Chunk.objects.count() == 2
    ThinkAloud.objects.update(audio_expires_on=today)
    with django_capture_on_commit_callbacks(execute=True):
        run_jobs("expire")
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"my voice" in path.read_bytes()]
    assert (Chunk.objects.count(), written.utterances.count()) == (1, 2)


def test_the_public_package_has_no_name_or_reason_and_explains_each_column(study, organiser):
    cast(assignment_of(study), 1, 2, reason="Planted")
    archive = zipfile.ZipFile(io.BytesIO(organiser.get("/admin/studies/cup/package.zip").getvalue()))
    table, dictionary, settings = (
        archive.read(name).decode("utf-8-sig") for name in ("judgements.csv", "dictionary.md", "settings.json")
    )
    assert all(f"`{column}`" in dictionary for column in table.splitlines()[0].split(","))
    assert ("Juniper" in table, "Planted" in table, "Bolthead0" in table, json.loads(settings)["margin"]) == (
        False,
        False,
        True,
        0.8,
    )


def test_a_seal_holds_for_everyone_until_the_study_closes(api):
    study = running_study(is_sealed=True)
    cast(assignment_of(study), 1, 2)
    with pytest.raises(StudyError, match="seal holds"):
        studies.change_study(study, {"is_sealed": False}, by=OPERATOR)
    assert b"Bolthead" not in api.get("/api/v1/studies/cup/judgements.csv").getvalue()
    studies.close_study(study, by=OPERATOR)
    assert b"Bolthead" in api.get("/api/v1/studies/cup/judgements.csv").getvalue()
