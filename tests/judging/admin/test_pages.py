import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from judging.models import Ballot, Study
from tests.factories import assignment_of, cast, empty_study, running_study, scheduled_study
from tests.pages import soup, text_of

PAGES = ["", "roster/", "schedule/", "timetable/", "links/", "crew/", "ballots/"]
S = "/admin/studies/cup/"


@pytest.mark.parametrize("build", [empty_study, scheduled_study, running_study])
@pytest.mark.parametrize("protocol", ["botprize-2008", "comparison", "botprize-2014"])
def test_every_page_opens_at_every_stage(organiser, build, protocol):
    build(protocol)
    assert {organiser.get(S + page).status_code for page in [*PAGES, "judgements.csv"]} == {200}
    assert organiser.get(f"{S}report/", follow=True).status_code == 200


def test_pages_cost_the_same_queries_at_any_size(organiser):
    def queries(size):
        cast(assignment_of(running_study(sizes=(size,) * 3, slug=f"of-{size}")), 1, 2)
        counts = {}
        for page in PAGES:
            with CaptureQueriesContext(connection) as made:
                organiser.get(f"/admin/studies/of-{size}/{page}")
            counts[page] = len(made)
        return counts

    assert queries(3) == queries(7)


def test_staff_who_do_not_organise_see_no_study(client, db):
    running_study()
    client.force_login(User.objects.create_user("helper", is_staff=True), "django.contrib.auth.backends.ModelBackend")
    assert {client.get(S + page).status_code for page in [*PAGES, "report/", "judgements.csv"]} == {404}


def test_an_uploaded_roster_keeps_its_names(organiser):
    study = empty_study()
    file = SimpleUploadedFile("roster.csv", "Name;Role\r\nZoë;judge\r\n007;bot\r\nNA;human\r\n".encode("cp1252"))
    organiser.post(f"{S}roster/", {"file": file})
    assert list(study.participants.values_list("name", flat=True)) == ["Zoë", "007", "NA"]


def test_a_roster_with_a_name_twice_comes_back_as_typed(organiser):
    study = empty_study()
    page = organiser.post(f"{S}roster/", {"pasted": "Ann, judge\nAnn, bot"})
    assert "Ann" in soup(page).select_one(".errornote").text
    assert "Ann, judge\nAnn, bot" in soup(page).textarea.text
    assert not study.participants.exists()


def test_times_are_set_in_the_studys_zone_and_shown_to_judges_and_crew(organiser, client):
    study = scheduled_study(time_zone="Asia/Tokyo")
    organiser.post(f"{S}timetable/space/", {"first_start": "2027-01-09T14:00", "minutes": 12, "pause": 3})
    assert "Round 2 · Sat 9 Jan, 14:15 JST · 12 minutes" in text_of(organiser.get(f"{S}crew/"))
    assert "14:00 JST 12 minutes" in text_of(client.get(f"/j/{assignment_of(study).judge.link_token}/"))


def test_the_overview_says_who_still_owes_a_ballot(organiser):
    cast(assignment_of(running_study()), 1, 2)
    assert "1 of 3 Juniper1, Juniper2" in text_of(organiser.get(S))


def test_the_overview_warns_when_the_instructions_name_a_bot(organiser):
    scheduled_study(instructions="Try to spot Bolthead1.")
    assert "Judges can read “Bolthead1”" in text_of(organiser.get(S))


def test_an_exclusion_needs_a_reason(organiser):
    assignment = assignment_of(running_study())
    cast(assignment, 1, 2)
    url = f"{S}ballots/{assignment.pk}/exclude/"
    assert "Give a reason" in text_of(organiser.post(url, {"reason": " "}, follow=True))
    organiser.post(url, {"reason": "The game crashed"})
    assert Ballot.objects.get().excluded_because == "The game crashed"


def test_a_locked_margin_survives_the_settings_form_and_another_is_owned_up_to(organiser):
    study = running_study()
    cast(assignment_of(study), 1, 2)
    settings = {"name": "Renamed", "slug": "cup", "margin": 0.5, "time_zone": "UTC"}
    organiser.post(f"/admin/judging/study/{study.pk}/change/", settings)
    assert Study.objects.values_list("name", "margin").get() == ("Renamed", 0.8)
    warnings = organiser.get(f"{S}report/?format=json&margin=0.5").json()["warnings"]
    assert any("0.5" in row["message"] and "0.8" in row["message"] for row in warnings)


def test_five_wrong_passwords_lock_one_account_and_not_the_venue(client, db):
    for name in "first", "second":
        User.objects.create_superuser(name, password="correct horse")

    def attempt(name, password):
        return client.post("/admin/login/", {"username": name, "password": password}).status_code

    assert [attempt("first", "guess") for _ in range(5)] == [200, 200, 200, 200, 429]
    assert (attempt("first", "correct horse"), attempt("second", "correct horse")) == (429, 302)
