import pytest

from judging.models import Study
from judging.protocols import PROTOCOLS
from tests.factories import empty_study, running_study
from tests.pages import soup, text_of

ADD = "/admin/judging/study/add/"


def link(page, words):
    return next(each["href"] for each in soup(page).select("#content a") if words in each.text)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_an_empty_home_leads_to_a_previewed_ballot_in_five_submissions(organiser, protocol):
    address = link(organiser.get("/admin/"), "New study")
    form = soup(organiser.get(address)).select_one("#content form")
    assert {field["name"] for field in form.select("[required]")} == {"name", "protocol"}
    assert form.select_one(f"[value={protocol}]").find_parent("label").svg
    overview = organiser.post(address, {"name": "Cup", "protocol": protocol}, follow=True)
    page, submissions = soup(organiser.get(link(overview, "Preview"), follow=True)), 1
    while not page.select("#ballot"):
        page = soup(organiser.post(page.select_one("#continue")["action"], follow=True))
        submissions += 1
        assert submissions <= 5


@pytest.mark.parametrize(
    ("name", "slugs"),
    [
        ("Copa de Otoño", {"copa-de-otono", "copa-de-otono-2"}),
        ("人間らしさの実験", {"study", "study-2"}),
        ("実験２", {"study-2", "study-2-2"}),
        ("x" * 200, {"x" * 40, "x" * 40 + "-2"}),
    ],
)
def test_a_slug_is_made_from_the_name_and_is_never_taken(organiser, name, slugs):
    for _ in slugs:
        organiser.post(ADD, {"name": name, "protocol": "comparison"})
    assert set(Study.objects.values_list("slug", flat=True)) == slugs


def test_the_form_of_an_earlier_release_still_makes_its_study(organiser):
    sent = {"name": "Cup", "slug": "own", "protocol": "comparison", "margin": 0.7, "time_zone": "Asia/Tokyo"}
    assert organiser.post(ADD, sent | {"is_sealed": "on", "debrief": "", "_save": "Save"}).url == "/admin/studies/own/"
    assert Study.objects.filter(**sent, is_sealed=True).exists()
    assert "already exists" in text_of(organiser.post(ADD, sent))


def test_a_study_with_no_protocol_comes_back_as_typed(organiser):
    page = organiser.post(ADD, {"name": "Cup"})
    assert "Choose what you want to find out" in text_of(page)
    assert soup(page).select_one("[name=name]")["value"] == "Cup"


@pytest.mark.parametrize("slip", [{"slug": "no good"}, {"margin": 80}, {"protocol": "third-person"}])
def test_refused_settings_come_back_as_typed_in_the_frame_of_the_stored_study(organiser, slip):
    sent = {"name": "Typed", "slug": "cup", "protocol": "botprize-2008", "margin": 0.8, "time_zone": "UTC"}
    page = soup(organiser.post(f"/admin/judging/study/{empty_study().pk}/change/", sent | slip))
    assert page.select(".errornote")
    assert page.select_one("[name=name]")["value"] == "Typed"
    assert "Winter Cup" in page.h1.text
    assert Study.objects.get().name == "Winter Cup"


def test_a_locked_setting_says_why(organiser):
    page = soup(organiser.get(f"/admin/judging/study/{running_study().pk}/change/"))
    assert "locked when the first round opened" in page.select_one("[name=margin][disabled]").parent.text


def test_deleting_a_study_asks_first_and_leads_home(organiser):
    address = link(organiser.get(f"/admin/judging/study/{empty_study().pk}/change/"), "Delete")
    assert "cannot be undone" in text_of(organiser.get(address))
    assert (organiser.post(address, {"post": "yes"}).url, Study.objects.count()) == ("/admin/", 0)
