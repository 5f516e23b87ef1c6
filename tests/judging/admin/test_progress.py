from datetime import timedelta

import pytest
from django.db.models import F

from judging.domain import progress
from judging.domain.actors import OPERATOR
from judging.domain.voting.counting import Counted
from judging.models import Ballot
from tests.factories import assignment_of, cast, close_round, open_round, running_study
from tests.pages import soup
from tests.recordings.crowds import answer, clip_study, join, pick, trial_study

S = "/admin/studies/cup/"


def words(page, selector):
    return " ".join(soup(page).select_one(selector).get_text(" ").split())


def test_the_pictures_hold_only_ballots_that_count(db):
    study = running_study()
    for judge in "Juniper0", "Juniper1", "Juniper2":
        cast(assignment_of(study, judge), 1, 2)
    Ballot.objects.update(received_at=F("received_at") - timedelta(hours=1))
    cast(assignment_of(study, "Juniper1"), 3, 4, nonce="correction")
    Ballot.objects.filter(assignment__judge__name="Juniper2").update(excluded_because="A crash")
    totals = progress.timeline(Counted(study)).totals
    assert (totals[0], totals[-2], totals[-1]) == (1, 1, 2)
    assert [count.judged for count in progress.balance(Counted(study), is_live=True, by=OPERATOR)] == [0, 0, 1, 1, 1, 1]


def test_a_judge_who_also_plays_is_not_counted_as_judging_themselves(db):
    study = running_study("botprize-2014")
    cast(assignment_of(study), *[1] * 10)
    judged = {count.name: count.judged for count in progress.balance(Counted(study), is_live=True, by=OPERATOR)}
    assert (judged["Juniper0"], max(judged.values())) == (0, 1)


def test_the_overview_tells_a_missed_round_from_an_awaited_one(organiser):
    study = running_study()
    cast(assignment_of(study), 1, 2)
    close_round(study, 1)
    open_round(study, 2)
    said = words(organiser.get(S), "#missing")
    assert "1 received 3 awaited now 2 never sent 3 in rounds not yet opened" in said
    assert "Juniper1 is awaited in round 2, and missed round 1" in said


def test_under_a_seal_no_count_stands_beside_a_name_or_a_kind(organiser):
    cast(assignment_of(running_study(is_sealed=True)), 1, 2)
    balance = soup(organiser.get(S)).select_one(".balance")
    assert {name.text for name in balance.select("th")} == {"A player"}
    assert not balance.select(".human, .bot")


@pytest.mark.parametrize(("make", "respond", "judged"), [(clip_study, answer, 1), (trial_study, pick, 2)])
def test_a_crowds_answers_are_drawn(organiser, client, settings, tmp_path, make, respond, judged):
    settings.MEDIA_ROOT = tmp_path
    respond(client, join(client, make()))
    page = organiser.get(S)
    assert "1 ballot counts" in words(page, "#over-time")
    assert "1 at work" in words(page, ".chart-key")
    assert sum(int(cell.text) for cell in soup(page).select(".balance td:last-child")) == judged


def test_the_frequent_poll_leaves_the_pictures_out(organiser):
    running_study()
    polled = soup(organiser.get(S, headers={"HX-Request": "true", "HX-Trigger": "standing"}))
    assert [bool(polled.select(part)) for part in ("#missing", "#rounds", "#progress")] == [True, True, False]
