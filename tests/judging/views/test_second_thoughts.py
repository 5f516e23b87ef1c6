"""What a judge is told when the contest moves on under their page."""

import pytest

from judging.domain import publication, studies
from judging.domain.actors import OPERATOR
from judging.domain.contest_day import clocks, matches
from judging.domain.participants import attendance, consent, roster
from judging.domain.schedule import practice
from judging.domain.voting import ballots
from judging.models import Ballot
from tests.factories import assignment_of, cast, close_round, main_answers, open_round, running_study, scheduled_study
from tests.pages import filled_ballot, soup, text_of


@pytest.fixture
def own(db):
    return assignment_of(running_study())


@pytest.fixture
def link(own):
    return f"/j/{own.judge.link_token}/"


def notice_on(client, page):
    return client.get(soup(page).select_one("#live")["data-url"]).json()["notice"]


def test_an_unsent_ballot_says_that_its_round_has_closed_and_offers_the_present_one(client, own, link):
    study, page = own.judge.study, client.get(link)
    assert notice_on(client, page) is None
    close_round(study, 1)
    assert notice_on(client, page)["url"] == link
    open_round(study, 2)
    notice = notice_on(client, page)
    assert (notice["text"].startswith("Round 1 has closed"), notice["link"]) == (True, "Go to round 2")
    assert filled_ballot(client.get(notice["url"]))["match"] == assignment_of(study, number=2).match.key


def test_a_round_that_begins_beside_an_open_one_is_offered_too(client, own, link):
    study, page = own.judge.study, client.get(link)
    open_round(study, 2)
    assert "Round 2 has begun" in notice_on(client, page)["text"]
    assert notice_on(client, client.get(link)) is None
    clocks.start(study.rounds.get(number=2), by=OPERATOR)
    assert "still for the players of round 1" in text_of(client.get(link))


def test_a_ballot_on_a_called_off_match_gets_a_word_and_the_replay_says_what_it_is(client, own, link):
    page = client.get(link)
    matches.replay_match(own.match, "Bolthead0 crashed.", now=True, by=OPERATOR)
    assert notice_on(client, page)["link"] == "Go to the replay"
    after = client.post(link, filled_ballot(page, rating_1=1, rating_2=2), follow=True)
    assert "that match was called off" in soup(after).select_one("#receipt").text
    assert (bool(soup(after).select("#replay")), soup(after).select("#ballot [checked]")) == (True, [])
    assert "Bolthead" not in after.text


def test_a_stale_form_warns_before_it_replaces_a_newer_ballot_and_says_so_after(client, link):
    stale = client.get(link)
    first = client.post(link, filled_ballot(client.get(link), rating_1=4, rating_2=3), follow=True)
    assert "replaces" not in text_of(first)
    assert notice_on(client, client.get(soup(first).select_one("a[href*=correct]")["href"])) is None
    assert "from another page" in notice_on(client, stale)["text"]
    said = text_of(client.post(link, filled_ballot(stale, rating_1=0, rating_2=1), follow=True))
    assert "It replaces your earlier ballot" in said
    assert "4 for Player 1; 3 for Player 2." in said


def test_a_phone_ballot_after_a_paper_one_does_not_make_the_judge_late(client, organiser, own, link):
    page = client.get(link)
    ballots.enter_paper_ballot(own, main_answers(own, 4, 4), nonce="paper", by=OPERATOR)
    said = text_of(client.post(link, filled_ballot(page, rating_1=0, rating_2=1), follow=True))
    assert ("Your paper ballot for round 1 counts" in said, "late" in said.split(), "Correct" in said) == (
        True,
        False,
        False,
    )
    room, overview, listed = (
        text_of(organiser.get(f"/admin/studies/cup/{path}")) for path in ("control/", "", "ballots/")
    )
    assert ("Voted on paper" in room, "Late" in room, "1 late" in overview, "Late" in listed) == (
        True,
        False,
        False,
        False,
    )


def test_declining_after_answering_says_that_the_answers_stay_and_offers_withdrawal(client, own, link):
    consent.publish_text(own.judge.study, "May we?", by=OPERATOR)
    choices, form = f"/me/{own.judge.link_token}/consent/", {"step": "consent", "version": 1}
    assert not soup(client.post(link, form, follow=True)).select("#kept")
    client.post(link, form | {"takes_part": "on"})
    cast(own, 1, 2)
    kept = soup(client.post(choices, form, follow=True)).select_one("#kept")
    assert "still stored, and still count" in kept.text
    assert soup(client.get(kept.a["href"])).select("details[open] [name=erase]")


def test_a_replaced_judge_can_withdraw_but_not_vote_and_is_then_not_told_that_their_ballots_are_safe(client, db):
    own = assignment_of(running_study("comparison"))
    link, token = f"/j/{own.judge.link_token}/", own.judge.link_token
    correction = filled_ballot(client.get(link), rating_1=0, rating_2=0)
    cast(own, 1, 2)
    roster.replace_judge(own.judge, "Successor", by=OPERATOR)
    assert "Another judge has taken your place" in text_of(client.post(link, correction))
    assert Ballot.objects.count() == 1
    client.post(f"/me/{token}/", {"erase": "on"})
    said = text_of(client.get(link))
    assert (Ballot.objects.count(), "safe" in said, "erased" in said) == (0, False, True)


def test_an_absent_judge_is_told_so_and_their_page_notices_their_return(client, db):
    study = scheduled_study()
    judge = assignment_of(study).judge
    attendance.substitute(judge, "Newcomer", round_=None, by=OPERATOR)
    page = client.get(f"/j/{judge.link_token}/")
    assert soup(page).h1.text == "You are marked as absent"
    attendance.set_absent(judge, False, by=OPERATOR)
    assert client.get(soup(page).select_one("[hx-get]")["hx-get"])["HX-Refresh"] == "true"
    assert soup(client.get(f"/j/{judge.link_token}/")).h1.text == "You have no further match at the moment"


def test_a_waiting_page_notices_a_new_consent_text(client, db):
    study = scheduled_study()
    poll = soup(client.get(f"/j/{assignment_of(study).judge.link_token}/")).select_one("[hx-get]")["hx-get"]
    consent.publish_text(study, "May we?", by=OPERATOR)
    assert client.get(poll)["HX-Refresh"] == "true"


def test_nobody_waits_for_a_practice_round_that_was_skipped(client, own, link):
    study = own.judge.study
    practice.add_practice_round(study, by=OPERATOR)
    human = study.participants.filter(role="human").first()
    assert "Practice" not in text_of(client.get(f"/c/{human.link_token}/"))
    close_round(study, 1)
    assert soup(client.get(link)).h1.text == "Waiting for round 2"
    for number in 2, 3:
        open_round(study, number)
        close_round(study, number)
    assert soup(client.get(link)).h1.text == "Thank you"


def test_the_reveal_covers_a_late_ballot_and_takes_a_two_as_neither_right_nor_wrong(client, own, link):
    study = own.judge.study
    close_round(study, 1)
    cast(own, *(4 if seat.player.kind == "human" else 2 for seat in ballots.seats_to_judge(own)))
    studies.close_study(study, by=OPERATOR)
    publication.set_published(study, True, by=OPERATOR)
    revealed = soup(client.get(link)).select_one("#revealed")
    assert (revealed.h2.text, revealed.text.count("late, not counted")) == ("You were right about 1 of 1", 2)
    assert "✗" not in revealed.text
