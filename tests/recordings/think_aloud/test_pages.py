import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from recordings.models import Recording
from tests.factories import assignment_of
from tests.pages import soup, text_of
from tests.recordings.factories import AIM, STUCK, code, configure, outcome, transcript, vtt

S = "/admin/studies/cup/"


def test_uploads_are_tied_by_their_names_once_the_organiser_agrees(study, organiser):
    files = [SimpleUploadedFile(f"Juniper{n} round 2.vtt", vtt(f"Hello {n}.")) for n in range(2)]
    organiser.post(f"{S}recordings/upload/", {"file": files})
    offered = soup(organiser.get(f"{S}recordings/")).select("#tie [selected]")
    assert not Recording.objects.exclude(assignment=None)
    organiser.post(f"{S}recordings/tie/", {option.parent["name"]: option["value"] for option in offered})
    assert [r.assignment for r in Recording.objects.all()] == [assignment_of(study, f"Juniper{n}", 2) for n in range(2)]


def test_a_bad_upload_is_named(study, organiser):
    page = organiser.post(f"{S}recordings/upload/", {"file": SimpleUploadedFile("<b>.mp3", b"")}, follow=True)
    assert "<b>.mp3" in text_of(page)


def test_an_oversized_request_is_refused_by_its_header(study, organiser, client):
    assert organiser.post(f"{S}recordings/upload/", CONTENT_LENGTH=str(5 * 10**9)).status_code == 413
    assert client.post("/admin/login/", CONTENT_LENGTH=str(10**8)).status_code == 413


def test_the_original_comes_back_unchanged(recording, organiser):
    original = organiser.get(f"{S}recordings/{recording.key}/parts/{recording.parts.get().pk}/")
    assert original.getvalue() == vtt("Player 1 is stuck on the wall.", "Nice shot.")


def test_a_reviewed_upload_cannot_be_deleted(study, recording, coder, organiser):
    spare = transcript(study, "Wrong file.")
    code(recording, 0, coder)
    for each in recording, spare:
        organiser.post(f"{S}recordings/{each.key}/delete/")
    assert list(Recording.objects.all()) == [recording]


def test_a_new_coder_chooses_a_password_and_lands_on_the_worklist(recording, organiser, client):
    organiser.post(f"{S}team/invite/", {"username": "merlin", "role": "coder"})
    form = soup(organiser.get(f"{S}team/")).select_one(".invitation code").text
    landed = client.post(form, {"new_password1": "over the hills", "new_password2": "over the hills"}, follow=True)
    assert str(recording) in text_of(landed)
    assert not soup(organiser.get(f"{S}team/")).select(".invitation")


def test_disagreements_are_measured_and_settled_without_names(study, coder, colleague, organiser):
    configure(study, double_coding=True)
    recording = transcript(study, *["Stuck again."] * 4)
    for index, (one, other) in enumerate([([STUCK], [AIM]), ([STUCK], [STUCK]), ([], []), ([], [])]):
        code(recording, index, coder, *one)
        code(recording, index, colleague, *other)
    page = organiser.get(f"{S}coding/disagreements/")
    assert "Combat-movement locus 4 75% 0.50" in text_of(page)
    assert "Bolthead" not in page.text
    [form] = soup(page).select(".dispute")
    answer = {"seen": form.select_one("[name=seen]")["value"], "keep": form.select_one("[name=keep]")["value"]}
    organiser.post(form["action"], answer)
    assert outcome(recording) == {STUCK: "reviewed"}
    assert "75% 0.50" in text_of(organiser.get(f"{S}coding/disagreements/"))


@pytest.mark.parametrize("page", ["recordings/", "coding/"])
def test_lists_cost_the_same_queries_however_long(study, organiser, page, django_assert_max_num_queries):
    allowed = 25
    for numbers in range(2), range(2, 12):
        for number in numbers:
            transcript(study, f"Hello {number}.")
        with django_assert_max_num_queries(allowed) as queries:
            assert organiser.get(S + page).status_code == 200
        allowed = len(queries)


def test_the_report_counts_reviewed_remarks_under_the_player(study, recording, coder, organiser):
    code(recording, 0, coder, STUCK)
    behind = assignment_of(study).match.seats.get(alias="Player 1").player.name
    counted = [row for row in organiser.get(f"{S}report/?format=json").json()["remarks"] if row["reviewed"]]
    assert [(row["player"], row["factor"], row["polarity"]) for row in counted] == [(behind, *STUCK[:2])]


def test_refused_settings_keep_what_was_typed(study, organiser):
    sent = {"capture": "off", "engine": "faster-whisper", "glossary": "shock rifle", "audio_expires_on": "2001-01-01"}
    page = organiser.post("/admin/studies/cup/recordings/settings/", sent)
    assert ("from tomorrow on" in text_of(page), soup(page).textarea.text.strip()) == (True, "shock rifle")
