"""A live ballot with an organiser's own questions, as a browser without scripts sends it."""

import hashlib
import json

import pytest

from botprize.base.errors import InputError
from judging.domain import publication, studies
from judging.domain.actors import OPERATOR
from judging.domain.participants import erasure
from judging.domain.voting import ballots
from judging.domain.voting.counting import Counted
from judging.models import Ballot, BallotAnswer, Hit, Judgement, Study
from judging.questions.answers import Blank
from tests.factories import ask, assignment_of, running_study
from tests.pages import filled_ballot, soup, text_of
from tests.questions import EVERY_TYPE, FILLED_IN, SCALE, SLIDER

pytestmark = pytest.mark.django_db


def link_of(study):
    return f"/j/{assignment_of(study).judge.link_token}/"


def send(client, study, fields):
    return client.post(link_of(study), filled_ballot(client.get(link_of(study))) | fields)


def shown_values(page):
    form = soup(page).select_one("#ballot")
    shown = {field["name"]: field["value"] for field in form.select("[type=number], [checked]")}
    return shown | {field["name"]: field.text.removeprefix("\n") for field in form.select("textarea")}


def test_every_type_is_stored_shown_on_the_receipt_and_filled_in_for_a_correction(client):
    study = ask(running_study(), *EVERY_TYPE)
    assert set(shown_values(client.get(link_of(study))).values()) == {""}
    assert send(client, study, FILLED_IN).status_code == 302

    stored = Judgement.objects.values_list("seat__position", "measure", "value")
    assert set(stored) == {(1, "rating", 7), (1, "skill", 0), (2, "rating", 1)}
    others = {(each.seat and each.seat.position, each.key, each.value) for each in BallotAnswer.objects.all()}
    assert others == {
        (1, "style", "Rusher"), (1, "reason", "Quick.\nToo quick."), (2, "style", "<b>Camper</b>"), (2, "skill", None),
        (None, "mood", -1),
    }  # fmt: skip
    receipt = " ".join(soup(client.get(link_of(study))).select_one("#receipt").get_text(" ").split())
    assert "How skilled? Player 1: 0 Player 2: Can't tell" in receipt
    assert "Player 2: <b>Camper</b>" in receipt
    assert "Your mood? -1: Worse" in receipt

    own = assignment_of(study)
    correction = client.get(f"{link_of(study)}correct/{own.match.key}/")
    assert shown_values(correction) == FILLED_IN | {"reason-1": "Quick.\nToo quick."}
    client.post(link_of(study), filled_ballot(correction) | FILLED_IN)
    assert Ballot.objects.count() == 1
    assert len(erasure.own_data(own.judge)["ballots"][0]["other_answers"]) == 5
    erasure.erase(own.judge)
    assert not BallotAnswer.objects.exists()


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        ({"rating-1": "0"}, "Choose a number from 1 to 7."),
        ({"rating-1": "cant-tell"}, "Choose a number from 1 to 7."),
        ({"skill-1": ""}, "Choose a number from 0 to 100."),
        ({"skill-1": "50.5"}, "Choose a number from 0 to 100."),
        ({"skill-1": "101"}, "Choose a number from 0 to 100."),
        ({"style-2": "Sniper"}, "Choose an answer."),
        ({"reason-2": "x" * 2_001}, "at most 2000 characters"),
        ({"skill-3": "5"}, "Those answers do not fit this ballot."),
    ],
)
def test_a_slip_stores_nothing_and_keeps_the_other_answers(client, slip, advice):
    page = send(client, ask(running_study(), *EVERY_TYPE), FILLED_IN | slip)
    assert advice in text_of(page)
    assert (shown_values(page)["skill-2"], shown_values(page)["mood"]) == ("cant-tell", "-1")
    assert not Ballot.objects.exists()


def test_exchanging_two_questions_values_is_a_correction_even_from_the_same_form(client):
    study = ask(running_study(), SCALE, SLIDER)
    form = filled_ballot(client.get(link_of(study)), rating_2=1, skill_2=1)
    for rating, skill in (3, 5), (5, 3), (3, 5):
        client.post(link_of(study), form | {"rating-1": rating, "skill-1": skill})
    # The third is the first again, delayed, and must not undo the correction.
    counted = Counted(study).judgements().filter(seat__position=1)
    assert (Ballot.objects.count(), dict(counted.values_list("measure", "value"))) == (2, {"rating": 5, "skill": 3})


def test_a_form_that_the_first_release_stored_is_still_a_repeat(client):
    study = running_study()
    own = assignment_of(study)
    form = {"match": own.match.key, "nonce": "n", "rating-1": 4, "rating-2": 0, "reason": "So."}
    client.post(link_of(study), form)
    as_released = json.dumps([own.match.key, own.judge.link_token, "n", [[1, 4], [2, 0]], "So."])
    assert Ballot.objects.get().submission_id == hashlib.sha256(as_released.encode()).hexdigest()


def test_answers_to_questions_that_have_since_changed_are_not_stored(client):
    study = ask(running_study(), SCALE)
    stale, own = filled_ballot(client.get(link_of(study)), rating_1=1, rating_2=2), assignment_of(study)
    assert own.judge.study.questions_revision
    ask(Study.objects.get(), SCALE | {"low_label": "a person", "high_label": "a bot", "reversed": True})

    page = client.post(link_of(study), stale)
    assert ("The questions have changed" in text_of(page), "1: a person" in text_of(page)) == (True, True)
    # This judge's request read the questions just before they changed.
    with pytest.raises(InputError, match="The questions have changed"):
        ballots.submit_ballot(own, {Blank(1, "rating"): 1, Blank(2, "rating"): 2}, nonce="n")
    assert not Ballot.objects.exists()
    assert client.post(link_of(study), filled_ballot(page, rating_1=7, rating_2=6)).status_code == 302


def test_a_player_who_was_not_met_needs_no_answer_and_one_who_was_needs_all(client):
    study = ask(running_study("botprize-2014"), {"key": "fpa", "text": "Which?"}, SLIDER)
    assert "Choose a number from 0 to 100." in text_of(send(client, study, {"vote-1": "bot", "vote-2": ""}))
    assert send(client, study, {"vote-1": "bot", "skill-1": 9, "vote-2": "", "skill-2": ""}).status_code == 302
    assert Judgement.objects.count() == 2


@pytest.mark.parametrize(
    ("fields", "hits"), [({"skill-1": 9}, 1), ({"vote-1": "bot"}, 0), ({"vote-1": "cant-tell"}, 0)]
)
def test_only_an_answer_to_the_vote_overrules_the_gun(client, fields, hits):
    optional = {"required": False, "cant_tell": True}
    study = ask(running_study("botprize-2014"), {"key": "fpa", "text": "Which?"} | optional, SLIDER | optional)
    own = assignment_of(study)
    shooter, target = own.match.seats.get(player=own.judge), ballots.seats_to_judge(own)[0]
    Hit.objects.create(match=own.match, shooter=shooter, target=target, voted_human=True, at=1)
    assert send(client, study, fields).status_code == 302
    assert Counted(study).hits().count() == hits


ITEMS = [
    {"key": key, "type": "scale", "text": "?", "low": 1, "high": 5, "score": "alive", "humanness": True} | more
    for key, more in (("warm", {}), ("stiff", {"reversed": True}))
]


@pytest.mark.parametrize(
    ("questions", "fields", "said", "said_human"),
    [
        ([SLIDER, SCALE], {"skill-1": 0, "rating-1": 5, "skill-2": 0, "rating-2": 4}, ["5", "4"], [True, None]),
        ([SCALE | {"reversed": True}], {"rating-1": 1, "rating-2": 5}, ["1", "5"], [True, False]),
        ([SCALE | {"cant_tell": True}], {"rating-1": "cant-tell", "rating-2": 1}, ["Can't tell", "1"], [None, False]),
        (
            [SCALE | {"cant_tell": True}, SLIDER | {"humanness": True}],
            {"rating-1": "cant-tell", "skill-1": 90, "rating-2": 1, "skill-2": 90},
            ["Can't tell", "1"],
            [None, False],
        ),
        (ITEMS, {"warm-1": 4, "stiff-1": 1, "warm-2": 1, "stiff-2": 4}, ["4.5", "1.5"], [True, False]),
        ([SLIDER], {"skill-1": 99, "skill-2": 1}, ["–", "–"], [None, None]),
    ],
)
def test_the_reveal_marks_only_what_was_said_of_humanness(client, questions, fields, said, said_human):
    study = ask(running_study(), *questions)
    send(client, study, fields)
    studies.close_study(study, by=OPERATOR)
    publication.set_published(study, True, by=OPERATOR)
    revealed = publication.reveal_to(assignment_of(study).judge)
    assert [row.answer for row in revealed] == said
    assert [None if row.is_right is None else row.is_right == (row.kind == "human") for row in revealed] == said_human


def test_paper_asks_every_question_and_its_answers_are_entered_and_listed(organiser):
    study = ask(running_study(), *EVERY_TYPE)
    paper = " ".join(
        soup(organiser.get("/admin/studies/cup/rounds/1/paper/")).select_one(".paper").get_text(" ").split()
    )
    assert "1: a bot … 7: a person Player 1 1 2 3 4 5 6 7" in paper
    assert "Write a whole number from 0 to 100." in paper
    assert [question["text"] in paper for question in EVERY_TYPE] == [True] * 5

    path = f"/admin/studies/cup/ballots/{assignment_of(study).pk}/enter/"
    assert {field["name"] for field in soup(organiser.get(path)).select(".panel [name]")} > FILLED_IN.keys()
    assert organiser.post(path, FILLED_IN | {"nonce": "n"}).status_code == 302
    listed = text_of(organiser.get("/admin/studies/cup/ballots/"))
    assert "rating 1 ; skill Can't tell ; style <b>Camper</b> The match: mood -1: Worse" in listed


def test_a_duel_can_ask_which_of_the_two_was_the_human(client, organiser):
    study = running_study()
    organiser.post("/admin/studies/cup/ballot-questions/live/preset/", {"preset": "three-party"})
    organiser.post("/admin/studies/cup/ballot-questions/live/rating/remove/")
    assert "Which of the two was the human? Circle one. Player 1 Player 2" in text_of(
        organiser.get("/admin/studies/cup/rounds/1/paper/")
    )
    own = assignment_of(study)
    human = own.match.seats.get(player__role="human").position
    send(client, study, {"choice": 3 - human})
    correction = client.get(f"{link_of(study)}correct/{own.match.key}/")
    assert shown_values(correction)["choice"] == str(3 - human)
    receipt = text_of(client.post(link_of(study), filled_ballot(correction, choice=human), follow=True))
    assert f"which said: Player {3 - human}." in receipt
    assert list(Counted(study).choices().values_list("outcome", flat=True)) == ["ab"[human - 1]]

    studies.close_study(study, by=OPERATOR)
    publication.set_published(study, True, by=OPERATOR)
    revealed = publication.reveal_to(assignment_of(study).judge)
    assert {(row.kind, row.answer, row.is_right) for row in revealed} == {
        ("human", "More human", True),
        ("bot", "", None),
    }
