from datetime import UTC, datetime

import pytest

from analysis.datasets import study_data
from botprize.base.errors import InputError, StudyError
from judging.domain.actors import OPERATOR
from judging.domain.contest_day import clocks, matches
from judging.domain.participants import attendance, roster
from judging.domain.schedule import plans, practice, replanning, schedules, timetable
from judging.domain.voting import ballots, judge_page
from judging.models import Assignment, Ballot
from tests.factories import assignment_of, cast, close_round, main_answers, open_round, running_study, scheduled_study
from tests.pages import filled_ballot

pytestmark = pytest.mark.django_db


def counted(study):
    return list(study_data.judgement_table(study, by=OPERATOR)["value"])


def person(study, name):
    return study.participants.get(name=name)


def line_up(study, **filters):
    return plans.as_plan(schedules.scheduled_matches(study, by=OPERATOR).filter(**filters))


def test_a_clock_pauses_extends_resumes_and_ends_with_its_round():
    study = scheduled_study()
    round_ = study.rounds.first()
    with pytest.raises(StudyError, match="Round 1 is not open"):
        clocks.pause(round_, by=OPERATOR)
    clocks.start(round_, by=OPERATOR)
    clocks.pause(round_, by=OPERATOR)
    paused = clocks.reading(round_)
    clocks.extend(round_, 2, by=OPERATOR)
    assert clocks.reading(round_) == clocks.Reading(paused.left_ms + 120_000, is_running=False)
    clocks.start(round_, by=OPERATOR)
    assert (round_.state, clocks.reading(round_).is_running, clocks.reading(round_).left_ms > 600_000) == (
        "open",
        True,
        True,
    )
    close_round(study, 1)
    open_round(study, 1)
    assert clocks.reading(study.rounds.first()) is None


def test_a_message_that_names_a_player_is_not_sent():
    with pytest.raises(InputError, match="Bolthead1"):
        clocks.announce(running_study(), "bolthead1 has crashed", by=OPERATOR)


def test_a_timetable_keeps_its_steps_across_a_change_of_the_clocks():
    study = scheduled_study(time_zone="Europe/London")
    timetable.space_rounds(study, datetime(2027, 3, 28, 0, 15, tzinfo=study.zone), minutes=25, pause=5, by=OPERATOR)
    starts = [round_.starts_at for round_ in study.rounds.all()]
    assert [f"{start.astimezone(study.zone):%H:%M %Z}" for start in starts] == ["00:15 GMT", "00:45 GMT", "02:15 BST"]
    assert starts[2] == datetime(2027, 3, 28, 1, 15, tzinfo=UTC)


@pytest.mark.parametrize("sizes", [(3, 3, 3), (5, 2, 3)])
def test_practice_books_nobody_twice_and_never_counts(sizes):
    study = scheduled_study(sizes=sizes)
    before = schedules.check_schedule(study, by=OPERATOR)
    practice.add_practice_round(study, by=OPERATOR)
    booked = [name for match in line_up(study, round__number=0) for name in match.judges + match.seats]
    assert len(booked) == len(set(booked)) > 0
    open_round(study, 0)
    cast(assignment_of(study, booked[0], 0), 1, 2)
    assert (counted(study), schedules.check_schedule(study, by=OPERATOR)) == ([], before)


@pytest.mark.parametrize(("now", "number"), [(True, 1), (False, 4)])
def test_a_replay_counts_in_place_of_its_void_match(now, number):
    study = running_study()
    first = assignment_of(study)
    cast(first, 0, 0)
    fresh = matches.replay_match(first.match, "A bot crashed.", now=now, by=OPERATOR)
    assert (fresh.round.number, {seat.player for seat in fresh.seats.all()}) == (
        number,
        {seat.player for seat in first.match.seats.all()},
    )
    assert first.match.key not in [match.key for match in judge_page.agenda_of(first.judge).matches]
    if not now:
        open_round(study, number)
    cast(Assignment.objects.get(match=fresh), 3, 4)
    assert (counted(study), Ballot.objects.count()) == ([3, 4], 2)
    with pytest.raises(StudyError, match="stays void"):
        matches.restore_match(first.match, by=OPERATOR)


@pytest.mark.parametrize("leaver", ["Juniper0", "Hazelwood0", "Bolthead0"])
def test_a_substitute_takes_only_unplayed_matches(leaver):
    study = running_study()
    clocks.start(study.rounds.first(), by=OPERATOR)
    played = line_up(study, round__number=1)
    assert attendance.substitute(person(study, leaver), "Newcomer", round_=None, by=OPERATOR) == 2
    later = [name for match in line_up(study, round__number__gt=1) for name in match.judges + match.seats]
    assert (line_up(study, round__number=1), later.count("Newcomer"), leaver in later) == (played, 2, False)


def test_a_substitute_cannot_be_in_two_places():
    study = running_study()
    with pytest.raises(StudyError, match="already in match"):
        attendance.substitute(person(study, "Hazelwood0"), "Hazelwood1", round_=study.rounds.last(), by=OPERATOR)


def test_a_replan_keeps_what_was_played_and_gives_a_latecomer_every_bot():
    study = running_study()
    for judge in "Juniper0", "Juniper1":
        cast(assignment_of(study, judge), 1, 2)
    close_round(study, 1)
    played = line_up(study, round__number=1)
    attendance.set_absent(person(study, "Juniper2"), True, by=OPERATOR)
    stale = replanning.propose(study, by=OPERATOR)
    roster.add_latecomer(study, "Late", "judge", by=OPERATOR)
    with pytest.raises(StudyError, match="has changed"):
        replanning.accept(study, stale.fingerprint, by=OPERATOR)
    proposal = replanning.propose(study, by=OPERATOR)
    replanning.accept(study, proposal.fingerprint, by=OPERATOR)
    assert (proposal.unplayable, line_up(study)) == (2, played + proposal.proposed.matches)
    for judge in "Juniper0", "Juniper1", "Late":
        met = sorted(
            name for match in line_up(study) if judge in match.judges for name in match.seats if "Bolt" in name
        )
        assert met == ["Bolthead0", "Bolthead1", "Bolthead2"]


def test_an_accepted_late_ballot_and_a_paper_one_count_and_are_logged():
    study = running_study()
    late, absent = assignment_of(study), assignment_of(study, "Juniper1")
    cast(late, 0, 0)
    close_round(study, 1)
    cast(late, 1, 2, nonce="again")
    with pytest.raises(InputError, match="reason"):
        ballots.accept_late_ballot(late, " ", by=OPERATOR)
    ballots.accept_late_ballot(late, "The Wi-Fi failed.", by=OPERATOR)
    ballots.enter_paper_ballot(absent, main_answers(absent, 4, 4), nonce="paper", by=OPERATOR)
    assert counted(study) == [1, 2, 4, 4]
    assert list(study.log.values_list("action", "actor")[:2]) == [
        ("ballot.entered_from_paper", "command"),
        ("ballot.accepted", "command"),
    ]


def test_a_practice_round_added_after_the_timetable_comes_before_the_first_round():
    study = scheduled_study()
    timetable.space_rounds(study, datetime(2030, 1, 1, 10, tzinfo=UTC), minutes=10, pause=5, by=OPERATOR)
    practice.add_practice_round(study, by=OPERATOR)
    assert study.rounds.get(number=0).starts_at == datetime(2030, 1, 1, 9, 45, tzinfo=UTC)


def test_a_replayed_practice_match_stays_practice():
    study = scheduled_study()
    practice.add_practice_round(study, by=OPERATOR)
    assert (
        matches.replay_match(assignment_of(study, number=0).match, "A crash.", now=False, by=OPERATOR).round.number == 0
    )


def test_a_phone_that_comes_back_does_not_undo_the_paper_ballot():
    study = running_study()
    own = assignment_of(study)
    ballots.enter_paper_ballot(own, main_answers(own, 4, 4), nonce="paper", by=OPERATOR)
    assert (cast(own, 0, 0).state, counted(study)) == ("late", [4, 4])


def test_a_ballot_on_a_void_match_counts_once_the_match_is_restored(client):
    study = running_study()
    own = assignment_of(study)
    link = f"/j/{own.judge.link_token}/"
    ballot = filled_ballot(client.get(link), rating_1=1, rating_2=2)
    matches.void_match(own.match, "In error.", by=OPERATOR)
    assert (client.post(link, ballot).status_code, counted(study)) == (302, [])
    matches.restore_match(own.match, by=OPERATOR)
    assert counted(study) == [1, 2]
