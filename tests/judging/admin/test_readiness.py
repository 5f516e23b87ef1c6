import pytest

from judging.domain import readiness
from judging.domain.actors import OPERATOR
from judging.domain.participants import attendance, consent, questionnaires
from recordings.clips.domain import crowds
from recordings.models import Clip
from tests.factories import ask, empty_study, scheduled_study
from tests.pages import soup
from tests.recordings.crowds import clip_study
from tests.recordings.factories import configure

S = "/admin/studies/cup/"


@pytest.fixture(autouse=True)
def models(db, settings, tmp_path, monkeypatch):
    """An empty folder of models."""
    settings.MEDIA_ROOT = tmp_path
    for module in "speech.whisper_models.location", "tagging.encoders.store":
        monkeypatch.setattr(f"recordings.{module}.models_folder", lambda: tmp_path)
    monkeypatch.delenv("BOTPRIZE_ENCODER", raising=False)
    return tmp_path


def keys(study):
    return [concern.key for concern in readiness.concerns(study)]


def test_an_empty_study_lacks_what_its_protocol_needs():
    assert keys(empty_study()) == ["no_judges", "no_humans", "no_bots", "no_schedule"]
    assert keys(empty_study("botprize-2014", "b")) == ["no_judges", "no_bots", "no_schedule", "no_tagging_model"]
    assert keys(empty_study("third-person", "c"))[:4] == ["no_humans", "no_bots", "no_clips", "no_completion_code"]


def test_a_ready_study_opens_without_a_question(organiser):
    scheduled_study()
    page = soup(organiser.get(S))
    assert "Everything is ready" in page.select_one("#readiness").text
    assert not page.select("[action$='/open/'][data-confirm]")


def test_the_overview_the_buttons_and_the_api_give_one_list_that_blocks_nothing(organiser, api):
    study = ask(scheduled_study(), {"key": "fun", "type": "scale", "text": "Fun?", "low": 1, "high": 5})
    configure(study, capture="microphone")
    attendance.set_absent(study.participants.get(name="Hazelwood0"), True, by=OPERATOR)
    listed = api.get("/api/v1/studies/cup/readiness/").json()
    expected = ["absent", "no_humanness_question", "no_consent_text", "no_speech_model", "no_tagging_model"]
    assert [each["key"] for each in listed] == expected
    overview, control = soup(organiser.get(S)), soup(organiser.get(f"{S}control/"))
    buttons = [*overview.select("[action$='/open/']"), *control.select("[action$='/open/'], [action$='/start/']")]
    for concern, item in zip(listed, overview.select("#readiness li"), strict=True):
        assert concern["message"] in item.text
        assert concern["url"].endswith(item.a["href"])
        assert organiser.get(item.a["href"]).status_code == 200
        assert all(concern["message"] in button["data-confirm"] for button in buttons)
    organiser.post(buttons[0]["action"])
    assert not soup(organiser.get(S)).select("#readiness, [action$='/open/'][data-confirm]")


def test_a_model_is_missed_only_where_it_is_needed_and_absent(models):
    study = scheduled_study()
    consent.publish_text(study, "Text.", also_recorded="voice", by=OPERATOR)
    configure(study, model="tiny", language="de")
    assert keys(study) == ["no_speech_model"]
    (models / "whisper-tiny").mkdir()
    assert keys(study) == []


def test_clips_that_fail_or_are_too_few_are_listed():
    study = clip_study(is_open=False, completion_code="C0DE", checks=3, is_paused=True)
    questionnaires.add_question(study, questionnaires.STANDARD["age"], by=OPERATOR)
    first, second, third, _ = Clip.objects.all()
    Clip.objects.filter(pk=first.pk).update(is_practice=True)
    Clip.objects.filter(pk=second.pk).update(video="")
    crowds.remake(third)
    expected = ["clips_being_made", "clips_failed", "player_without_clips", "no_screen_out_code", "too_many_checks"]
    assert keys(study) == [*expected, "paused", "no_tagging_model"]
    Clip.objects.filter(pk=third.pk).update(is_retired=True)
    assert "player_with_one_clip" in keys(study)
