"""Slips, second thoughts and stale pages on contest day."""

from datetime import UTC, datetime

import pytest
from django.test import Client

from analysis.datasets import study_data
from botprize.base.errors import StudyError
from judging.domain.access import team
from judging.domain.actors import OPERATOR
from judging.domain.contest_day import matches
from judging.domain.participants import attendance, roster
from judging.domain.schedule import practice, replanning
from judging.domain.voting import ballots, exclusions
from judging.formats.similar_names import likely_meant
from judging.models import Assignment, Ballot
from tests.factories import assignment_of, cast, close_round, main_answers, open_round, running_study, scheduled_study
from tests.pages import soup, text_of
from tests.recordings.factories import signed_in

pytestmark = pytest.mark.django_db
S = "/admin/studies/cup/"


def counted(study):
    return list(study_data.judgement_table(study, by=OPERATOR)["value"])


def replan(study):
    replanning.accept(study, replanning.propose(study, by=OPERATOR).fingerprint, by=OPERATOR)


def press(client, path, fields=None):
    return text_of(client.post(S + path, fields or {}, follow=True))


def buttons(client, path):
    return [button.text.strip() for button in soup(client.get(S + path)).select("#content button")]


@pytest.mark.parametrize("protocol", ["botprize-2008", "botprize-2014"])
@pytest.mark.parametrize("replay", ["later", ""])
def test_a_void_match_cannot_count_beside_the_match_that_a_replan_put_in_its_place(organiser, protocol, replay):
    study = running_study(protocol)
    cast(crashed := assignment_of(study), 0, 0)
    key = crashed.match.key
    press(organiser, f"matches/{key}/void/", {"reason": "A crash.", "replay": replay})
    attendance.set_absent(study.participants.get(name="Juniper1"), True, by=OPERATOR)
    for _ in range(2):
        replan(study)
    assert "Count it again" not in buttons(organiser, "control/?round=1")
    assert "takes its place" in press(organiser, f"matches/{key}/restore/")
    assert counted(study) == []
    assert crashed.match.replays.get().assignments.filter(judge=crashed.judge)


def test_a_void_match_counts_again_once_its_replay_is_void_or_was_dropped(organiser):
    study = running_study()
    cast(first := assignment_of(study), 1, 2)
    fresh = matches.replay_match(first.match, "In error.", now=True, by=OPERATOR)
    matches.void_match(fresh, "The first was fine.", by=OPERATOR)
    matches.restore_match(first.match, by=OPERATOR)
    with pytest.raises(StudyError, match=f"match {first.match.station} of round 1 takes its place"):
        matches.restore_match(fresh, by=OPERATOR)
    matches.replay_match(first.match, "Again.", now=False, by=OPERATOR)
    attendance.set_absent(first.judge, True, by=OPERATOR)
    replan(study)
    assert "counts again" in press(organiser, f"matches/{first.match.key}/restore/")
    assert "counts already" in press(organiser, f"matches/{first.match.key}/restore/")
    assert counted(study) == [1, 2]


def test_a_void_match_does_not_come_back_while_its_players_are_in_another():
    study = scheduled_study()
    void, other = (assignment_of(study, judge).match for judge in ("Juniper0", "Juniper1"))
    freed, leaver = (match.seats.get(player__role="human").player for match in (void, other))
    matches.void_match(void, "No machine.", by=OPERATOR)
    attendance.substitute(leaver, freed.name, round_=void.round, by=OPERATOR)
    with pytest.raises(StudyError, match="already in match"):
        matches.restore_match(void, by=OPERATOR)


@pytest.mark.parametrize(("move", "fields"), [("start", {}), ("open", {"first": "yes"}), ("pause", {}), ("close", {})])
def test_a_stale_screen_does_not_reopen_a_closed_round(organiser, move, fields):
    study = running_study()
    close_round(study, 1)
    assert "Round 1 has been closed" in press(organiser, f"rounds/1/{move}/", fields)
    assert study.rounds.first().state == "closed"
    assert "Round 1 is open" in press(organiser, "rounds/1/open/")


def test_crew_enter_a_paper_ballot_but_neither_see_nor_replace_a_stored_one():
    study = running_study()
    crew = signed_in(Client(), team.invite(study, "roadie", "crew", by=OPERATOR).user)
    cast(voted := assignment_of(study), 3, 1, reason="Planted reason")
    links = [link["href"] for link in soup(crew.get(f"{S}control/")).select("a[href$='/enter/'][href*=ballots]")]
    assert len(links) == 2
    paper = {"nonce": "paper", "rating-1": 3, "rating-2": 1, "reason": "Planted reason"}
    assert [crew.post(links[0], paper).status_code for _ in range(2)] == [302, 302]
    page = crew.get(f"{S}ballots/{voted.pk}/enter/")
    assert ("Planted" in page.text, soup(page).select("[checked]")) == (False, [])
    assert "Only an organiser can replace it" in press(crew, f"ballots/{voted.pk}/enter/", paper)
    assert list(Ballot.objects.order_by("pk").values_list("from_paper", flat=True)) == [False, True]


def test_a_paper_form_that_was_overtaken_by_the_phone_says_so_and_keeps_what_was_typed(organiser):
    study = running_study()
    cast(own := assignment_of(study), 1, 2)
    path, paper = f"{S}ballots/{own.pk}/enter/", {"nonce": "paper", "rating-1": 4, "rating-2": 4}
    refused = organiser.post(path, paper | {"replaces": ""})
    assert ("has arrived" in refused.text, len(soup(refused).select("[checked]")), counted(study)) == (True, 2, [1, 2])
    organiser.post(path, paper | {"replaces": soup(refused).select_one("[name=replaces]")["value"]})
    assert counted(study) == [4, 4]


def test_accepting_a_late_correction_does_not_lift_an_exclusion(organiser):
    study = running_study()
    cast(own := assignment_of(study), 1, 2)
    close_round(study, 1)
    cast(own, 3, 4, nonce="late")
    exclusions.exclude_ballot(own, "They were told.", by=OPERATOR)
    assert "still does not count" in press(organiser, f"ballots/{own.pk}/accept/", {"reason": "Wi-Fi."})
    assert "1 of 3 , 1 excluded" in text_of(organiser.get(S))
    exclusions.restore_ballot(own, by=OPERATOR)
    assert counted(study) == [3, 4]


def test_a_practice_round_comes_before_round_one_and_can_be_removed_until_it_is_used(organiser):
    study = scheduled_study()
    press(organiser, "changes/practice/")
    press(organiser, "timetable/space/", {"first_start": "2027-01-09T10:00", "minutes": 10, "pause": 5})
    assert [f"{round_.starts_at:%H:%M}" for round_ in study.rounds.all()] == ["09:45", "10:00", "10:15", "10:30"]
    assert "is removed" in press(organiser, "changes/practice/remove/")
    assert "no practice round now" in press(organiser, "changes/practice/remove/")
    assert "no longer in this study" in press(organiser, "rounds/0/start/")
    practice.add_practice_round(study, by=OPERATOR)
    open_round(study, 0)
    cast(assignment_of(study, number=0), 1, 2)
    assert "Remove the practice round" not in buttons(organiser, "changes/")
    assert "so it cannot be removed" in press(organiser, "changes/practice/remove/")


def test_a_skipped_practice_round_does_not_take_over_the_control_room_or_the_next_step(organiser):
    study = scheduled_study()
    practice.add_practice_round(study, by=OPERATOR)
    assert "Open practice round" in buttons(organiser, "control/")
    open_round(study, 1)
    close_round(study, 1)
    assert ("Open round 2" in buttons(organiser, "control/"), buttons(organiser, "")[0]) == (True, "Open round 2")


def test_the_timetable_takes_its_own_times_on_the_night_that_the_clocks_go_back(organiser):
    study = scheduled_study(time_zone="Europe/London")
    press(organiser, "timetable/space/", {"first_start": "2027-10-31T01:10", "minutes": 25, "pause": 5})
    times = [datetime(2027, 10, 31, hour, minute, tzinfo=UTC) for hour, minute in ((0, 10), (0, 40), (1, 10))]
    shown = {field["name"]: field["value"] for field in soup(organiser.get(f"{S}timetable/")).select("[name^=round-]")}
    assert "The times are saved" in press(organiser, "timetable/", shown)
    assert ("01:10 BST" in (sheet := text_of(organiser.get(f"{S}crew/"))), "01:10 GMT" in sheet) == (True, True)
    assert [round_.starts_at for round_ in study.rounds.all()] == times
    press(organiser, "timetable/", shown | {"round-3-starts_at": "2027-10-31T01:20"})
    assert study.rounds.last().starts_at == datetime(2027, 10, 31, 1, 20, tzinfo=UTC)
    assert "skip this time" in press(organiser, "timetable/", shown | {"round-1-starts_at": "2027-03-28T01:30"})


def test_a_typo_in_a_substitutes_name_makes_no_judge_unless_it_is_meant(organiser):
    study = running_study()
    roster.add_latecomer(study, "Marguerite", "judge", by=OPERATOR)
    form = {"leaver": "Juniper0", "name": "Margeurite", "round": ""}
    refused = organiser.post(f"{S}changes/substitute/", form)
    assert "Did you mean “Marguerite”?" in text_of(refused)
    assert soup(refused).select_one("#id_name")["value"] == "Margeurite"
    assert "is not on the roster" in press(organiser, "changes/substitute/", form | {"name": "Ben", "is_new": "false"})
    assert not study.participants.filter(name__in=["Margeurite", "Ben"])
    assert "who is new to the roster" in press(organiser, "changes/substitute/", form | {"is_new": "on"})
    press(organiser, "changes/substitute/", {"leaver": "Margeurite", "name": "Marguerite", "round": ""})
    assert "Removed Margeurite" in press(organiser, f"roster/{study.participants.get(name='Margeurite').pk}/remove/")
    assert Assignment.objects.filter(judge__name="Marguerite").count() == 3


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("ada", "Ada"), ("Adda", "Ada"), ("Zoe Quill", "Zoë Quill"), ("Quill", "Zoë Quill"), ("Jugde 3", "Judge 3")]
    + [(new, None) for new in ("Judge 4", "Guest D", "Ben")],
)
def test_a_slip_is_told_from_the_next_name_of_a_series(typed, meant):
    assert likely_meant(typed, ["Ada", "Zoë Quill", "Judge 3", "Guest C"]) == meant


def test_a_replaced_judge_can_be_given_their_slot_back_without_playing_a_game_twice():
    study = running_study("comparison")
    cast(first := assignment_of(study), 1, 2)
    successor = roster.replace_judge(first.judge, "In error", by=OPERATOR)
    back = roster.replace_judge(successor, "Juniper0", by=OPERATOR)
    assert (back, back.is_absent, successor.assignments.count()) == (first.judge, False, 0)
    assert sorted(back.assignments.values_list("match__round__number", flat=True)) == [1, 2]


def test_a_void_match_takes_no_paper_ballot():
    own = assignment_of(running_study())
    matches.void_match(own.match, "A crash.", by=OPERATOR)
    with pytest.raises(StudyError, match="void"):
        ballots.enter_paper_ballot(own, main_answers(own, 4, 4), nonce="paper", by=OPERATOR)


def test_a_poll_from_another_window_does_not_use_up_a_refusal(organiser):
    running_study()
    organiser.post(f"{S}rounds/2/close/")
    organiser.get(f"{S}control/", headers={"HX-Request": "true"})
    assert "Round 2 is not open" in text_of(organiser.get(S))
