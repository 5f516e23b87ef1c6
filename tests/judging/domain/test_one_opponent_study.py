"""A study of one opponent a match, through what the other live protocols have."""

from judging.domain import publication, studies
from judging.domain.actors import OPERATOR
from judging.domain.contest_day import matches
from judging.domain.participants import attendance
from judging.domain.schedule import practice, replanning, schedules
from judging.models import Assignment, Seat
from tests.factories import assignment_of, cast, close_round, open_round, running_study, scheduled_study
from tests.pages import filled_ballot, text_of


def test_a_study_runs_from_a_swap_through_incidents_to_its_report(organiser, client, api):
    study = scheduled_study("one-opponent", release=False)
    bots = Seat.objects.filter(match__round__number=1, player__role="bot").values_list("pk", flat=True)
    schedules.swap_seats(study, *bots, by=OPERATOR)
    schedules.release_schedule(study, by=OPERATOR)
    practice.add_practice_round(study, by=OPERATOR)
    assert Assignment.objects.filter(match__round__number=0).count() == 4
    open_round(study, 1)
    study.refresh_from_db()
    for page in "", "schedule/", "crew/", "control/", "changes/", "rounds/1/paper/", "ballots/":
        assert organiser.get(f"/admin/studies/cup/{page}").status_code == 200, page

    matches.replay_match(assignment_of(study, "Juniper1").match, "Crash", now=True, by=OPERATOR)
    link = f"/j/{assignment_of(study).judge.link_token}/"
    assert "How human did your opponent seem?" in text_of(ballot := client.get(link))
    assert "was received" in text_of(client.post(link, filled_ballot(ballot, rating_1=3), follow=True))
    attendance.substitute(study.participants.get(name="Hazelwood0"), "Newcomer", round_=None, by=OPERATOR)
    attendance.set_absent(study.participants.get(name="Bolthead0"), True, by=OPERATOR)
    close_round(study, 1)
    replanning.accept(study, replanning.propose(study, by=OPERATOR).fingerprint, by=OPERATOR)
    for round_ in study.rounds.filter(number__gt=1):
        open_round(study, round_.number)
        for own in Assignment.objects.filter(match__round=round_):
            cast(own, own.pk % 2 + (3 if own.match.seats.get().player.role == "human" else 0))

    studies.close_study(study, by=OPERATOR)
    publication.set_published(study, True, by=OPERATOR)
    kinds = [row.kind for row in publication.reveal_to(study.participants.get(name="Juniper0"))]
    assert sorted(kinds) == ["bot", "bot", "human", "human"]
    report = api.get("/api/v1/studies/cup/report/").json()
    assert sum(row["n"] for row in report["scores"]) == 16
    assert "Bolthead1" in {row["player"] for row in report["relative"]}


def test_judges_pages_differ_in_nothing_but_name_and_station_whoever_the_opponent_is(db, client):
    running_study("one-opponent")
    pages = {
        text_of(client.get(f"/j/{own.judge.link_token}/"))
        .replace(f"Match {own.match.station}", "")
        .replace(own.judge.name, "")
        for own in Assignment.objects.filter(match__round__number=1)
    }
    assert len(pages) == 1
