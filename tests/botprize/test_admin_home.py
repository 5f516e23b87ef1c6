import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from botprize.admin_site import home
from botprize.designs import pilots
from judging.domain.access import team
from judging.domain.actors import OPERATOR
from tests.factories import assignment_of, cast, empty_study, running_study, scheduled_study
from tests.pages import soup, text_of
from tests.recordings.factories import signed_in

PASSWORD = "correct horse"


def member(study, role):
    return signed_in(Client(), team.invite(study, role, role, by=OPERATOR).user)


def cards(client, query=""):
    return [" ".join(card.text.split()) for card in soup(client.get(f"/admin/{query}")).select(".study-card")]


def test_a_card_gives_the_state_the_progress_and_the_next_step(organiser):
    cast(assignment_of(running_study()), 1, 2)
    [card] = cards(organiser)
    assert all(words in card for words in ("Running", "1 of 9 ballots are in", "Round 1 is open and has 1 of 3"))


@pytest.mark.parametrize("role", ["organiser", "analyst", "crew", "coder"])
def test_a_member_sees_only_their_study_and_is_offered_only_what_they_may_open(db, role):
    client = member(running_study(), role)
    User.objects.update(is_staff=True)
    empty_study(slug="other")
    page = soup(client.get("/admin/"))
    assert len(page.select(".study-card")) == 1
    assert ("ballots are in" in page.text) == (role != "coder")
    for link in page.select(".site-header a, .study-card a"):
        assert client.get(link["href"], follow=True).status_code == 200, link


def test_a_pilot_is_shown_with_its_study(organiser):
    pilot = pilots.start_pilot(scheduled_study(), judges=2, by=OPERATOR)
    [card] = cards(organiser)
    assert pilot.name in card


def test_studies_beyond_a_page_cost_no_queries(organiser, monkeypatch):
    monkeypatch.setattr(home, "STUDIES_A_PAGE", 2)
    counts = []
    for batch in "ab":
        for number in range(3):
            empty_study(slug=f"{batch}{number}")
        with CaptureQueriesContext(connection) as made:
            organiser.get("/admin/")
        counts.append(len(made))
    assert (counts[0], len(cards(organiser, "?page=3"))) == (counts[1], 2)


def test_the_tour_is_only_of_simulated_studies_and_only_for_their_organisers(organiser):
    study = running_study(slug="demo-contest")
    assert not soup(organiser.get("/admin/")).select("#tour")
    study.simulated = True
    study.save()
    tour = soup(organiser.get("/admin/")).select_one("#tour[open]")
    assert "Simulated" in tour.text
    assert [organiser.get(link["href"]).status_code for link in tour.select("a")] == [200, 200]
    assert not soup(member(study, "analyst").get("/admin/")).select("#tour")


@pytest.mark.parametrize("address", ["/admin/login/", "/review/login/"])
@pytest.mark.parametrize(
    ("is_staff", "wanted", "landing"),
    [
        (True, "", "/admin/"),
        (True, "/admin/planner/", "/admin/planner/"),
        (True, "https://example.org/", "/admin/"),
        (False, "", "/review/"),
        (False, "/admin/", "/review/"),
    ],
)
def test_either_address_signs_anyone_in_and_leads_to_their_work(client, db, address, is_staff, wanted, landing):
    User.objects.create_user("robin", password=PASSWORD, is_staff=is_staff)
    page = client.post(address, {"username": "robin", "password": PASSWORD, "next": wanted}, follow=True)
    assert (page.status_code, page.request["PATH_INFO"]) == (200, landing)


def test_signing_out_leads_to_the_one_sign_in_page(organiser):
    page = organiser.post("/admin/logout/", follow=True)
    assert text_of(page) == text_of(organiser.get("/review/login/"))


def test_an_account_can_be_given_a_permission(organiser):
    robin = User.objects.create_user("robin")
    path = f"/admin/auth/user/{robin.pk}/change/"
    [box] = (label.input for label in soup(organiser.get(path)).select("label") if "Can add study" in label.text)
    organiser.post(path, {"username": "robin", "is_active": "on", box["name"]: box["value"]})
    assert User.objects.get(username="robin").has_perm("judging.add_study")
