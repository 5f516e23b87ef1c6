import pytest

from analysis.domain import results
from botprize.archives.study_export import export_study
from botprize.archives.study_import import import_study
from botprize.base.errors import InputError, StudyError
from botprize.designs import pilots
from judging.domain import actors, studies
from judging.domain.access import team
from judging.domain.actors import OPERATOR
from judging.models import Study
from judging.protocols import PROTOCOLS
from tests.botprize.designs.making import study_with_clips
from tests.factories import ask, assignment_of, cast, empty_study, open_round, rostered_study
from tests.pages import soup, text_of
from tests.recordings.crowds import crowd_link, finish, join

SEVEN = {"key": "rating", "text": "Human?", "low": 1, "high": 7}


def answered_pilot(study):
    pilot = pilots.start_pilot(study, by=OPERATOR)
    for number, values in enumerate([(1, 4), (2, 3), (0, 4)], start=1):
        cast(assignment_of(pilot, f"Pilot judge {number}"), *values)
    return pilot


@pytest.mark.parametrize("protocol", [key for key, each in PROTOCOLS.items() if each.has_live_matches])
def test_a_live_pilot_opens_with_judges_and_a_schedule(api, protocol):
    rostered_study(protocol, (1, 2, 2))
    made = api.post("/api/v1/studies/cup/pilots/", {"judges": 2}, format="json").data
    assert (made["slug"], made["state"], made["is_pilot"], made["pilot_of"]) == ("cup-pilot-1", "running", True, "cup")
    links = api.get("/api/v1/studies/cup-pilot-1/links/").data["results"]
    assert [link["name"] for link in links] == ["Pilot judge 1", "Pilot judge 2"]
    assert soup(api.get(links[0]["url"])).select("#ballot")
    assert api.post("/api/v1/studies/cup/pilots/").status_code == 409


def test_a_pilot_that_cannot_run_is_not_made():
    with pytest.raises(InputError, match="cannot be scheduled"):
        pilots.start_pilot(empty_study(), by=OPERATOR)
    with pytest.raises(StudyError, match="needs clips"):
        pilots.start_pilot(empty_study("third-person", slug="clips"), by=OPERATOR)
    assert Study.objects.count() == 2


def test_a_pilot_locks_nothing_and_ends_in_the_planner(organiser):
    study = rostered_study("comparison")
    pilot = answered_pilot(study)
    studies.change_study(ask(study, SEVEN), {"margin": 0.7}, by=OPERATOR)
    assert not studies.has_answers(study)
    assert "This is a pilot of Winter Cup" in text_of(organiser.get("/admin/studies/cup-pilot-1/roster/"))
    end = f"/admin/studies/cup/pilots/{pilot.pk}/end/"
    overview = organiser.post(end, follow=True)
    assert "ended with 3 ballots" in text_of(overview)
    assert "already ended" in text_of(organiser.post(end, follow=True))
    planner = soup(overview).find("a", string="Plan the study's size from it")["href"]
    assert soup(organiser.get(f"{planner}&difference=1")).select(".plan")
    assert organiser.post("/admin/studies/cup/pilots/").url == "/admin/studies/cup-pilot-2/"
    assert Study.objects.get(slug="cup-pilot-2").margin == 0.7


def test_a_pilots_results_say_so():
    pilot = answered_pilot(rostered_study("comparison"))
    assert "come from a pilot" in " ".join(results.study_report(pilot, by=OPERATOR).warnings["message"])
    header, first, *_ = b"".join(results.study_csv(pilot, by=OPERATOR, for_spreadsheet=False)).decode().splitlines()
    assert dict(zip(header.split(","), first.split(","), strict=True))["pilot"] == "yes"


def test_the_team_has_the_same_roles_in_a_pilot_for_as_long_as_in_the_study():
    study = rostered_study("comparison")
    organiser = team.invite(study, "kestrel", "organiser", by=OPERATOR).user
    pilot = pilots.start_pilot(study, by=actors.for_user(organiser))
    later = team.invite(study, "linnet", "analyst", by=OPERATOR)
    assert actors.for_user(later.user).roles == {study.pk: "analyst", pilot.pk: "analyst"}
    team.remove(later, by=OPERATOR)
    assert actors.for_user(later.user).roles == {}


def test_someone_who_took_the_pilot_is_turned_away_from_the_study(client):
    study = study_with_clips()
    finish(client, join(client, pilots.start_pilot(study, by=OPERATOR), "?PROLIFIC_PID=early"))
    open_round(study, 1)
    for send in client.get, client.post:
        assert "took part in an earlier run" in text_of(send(crowd_link(study, "?PROLIFIC_PID=early")))
    assert join(client, study, "?PROLIFIC_PID=fresh")
    assert study.participants.filter(role="viewer").count() == 1


def test_a_study_is_deleted_with_its_pilots_unless_they_hold_answers():
    answered_pilot(kept := rostered_study("comparison"))
    with pytest.raises(StudyError, match="whose pilot does"):
        studies.delete_study(kept, by=OPERATOR)
    pilots.start_pilot(spare := rostered_study("comparison", slug="spare"), by=OPERATOR)
    studies.delete_study(spare, by=OPERATOR)
    assert sorted(Study.objects.values_list("slug", flat=True)) == ["cup", "cup-pilot-1"]


def test_an_archived_pilot_stays_a_pilot_of_no_study(tmp_path):
    pilot = pilots.start_pilot(rostered_study("comparison"), by=OPERATOR)
    export_study(pilot, tmp_path / "pilot.zip")
    studies.delete_study(pilot, by=OPERATOR)
    back = import_study(tmp_path / "pilot.zip", by=OPERATOR)
    assert (back.is_pilot, back.pilot_of) == (True, None)


def test_a_new_pilot_shows_its_link_for_viewers(organiser):
    study = study_with_clips()
    page = organiser.post("/admin/studies/fun/pilots/", follow=True)
    assert soup(page).select_one("#pilot-links a")["href"].endswith(crowd_link(study.pilots.get()))
