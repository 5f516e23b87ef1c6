"""What the pages tell someone who has not read the manual."""

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from judging.absolute_urls import private_path
from judging.domain.access import team
from judging.domain.actors import OPERATOR
from judging.domain.participants import attendance
from tests.factories import empty_study, running_study
from tests.judging.admin.test_import_page import confirm, upload
from tests.pages import soup, text_of
from tests.recordings.crowds import clip_study

S = "/admin/studies/cup/"


@pytest.fixture(autouse=True)
def _media(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


def test_pages_that_unblind_say_so_and_paper_has_a_way_in(organiser):
    running_study()
    for page in "control/", "schedule/", "ballots/", "changes/replan/", "crew/":
        assert "out of the judges' sight" in text_of(organiser.get(S + page))
    for page in "ballots/", "rounds/1/paper/":
        assert "“Enter from paper”" in text_of(organiser.get(S + page))
    assert "without the clock" in text_of(organiser.get(f"{S}control/?round=2"))


def test_crew_are_told_whom_to_ask_about_an_absence(organiser, client):
    name = User.objects.get().username
    client.force_login(team.invite(running_study(), "sam", "crew", by=OPERATOR).user)
    assert f"Ask {name}." in text_of(client.get(f"{S}control/"))


def test_a_confederate_is_promised_no_time_that_is_not_set_and_no_match_while_absent(client):
    person = running_study().participants.filter(role="human").first()
    assert "marked “now”" in text_of(client.get(private_path(person)))
    attendance.set_absent(person, True, by=OPERATOR)
    page = text_of(client.get(private_path(person)))
    assert ("marked as absent" in page, "You are Player" in page) == (True, False)


def test_a_crowd_study_speaks_of_viewers_and_not_of_rounds(organiser):
    root = f"/admin/studies/{clip_study(is_open=False).slug}/"
    for action, button in ("open", "Let viewers in"), ("close", "Shut viewers out"), ("open", "Let viewers in again"):
        assert button in soup(organiser.get(root)).select_one(".next-step").text
        assert "round 1" not in text_of(organiser.post(f"{root}rounds/1/{action}/", follow=True)).lower()
    assert "judge, human" not in text_of(organiser.get(f"{root}roster/"))
    page = soup(organiser.post(f"{root}viewers/invite/", {"name": "<i>Eve"}, follow=True))
    assert page.select(".messagelist [data-copy]")
    assert not page.select(".messagelist i")


def test_a_study_of_imports_alone_is_not_called_preparing(organiser):
    study = empty_study()
    confirm(organiser, upload(organiser, b"judge,player,kind,rating\nAda,ICE,bot,0", "a.csv").url, {})
    assert study.state_label == "Imported"


def test_an_unreadable_upload_is_not_answered_with_a_flag(organiser):
    running_study()
    file = SimpleUploadedFile("talk.srt", "1\n00:00:01,000 --> 00:00:02,000\n山田、".encode("shift_jis"))
    page = text_of(organiser.post(f"{S}recordings/upload/", {"file": file}, follow=True))
    assert ("UTF-8" in page, "--encoding" in page) == (True, False)
