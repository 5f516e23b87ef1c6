"""Choosing a ballot's questions, on the Questions page and through the API."""

import pandas as pd
import pytest

from botprize.base.errors import StudyError
from judging.domain import next_steps, studies
from judging.domain.actors import OPERATOR
from judging.domain.importing import imports
from judging.domain.voting import ballot_questions
from judging.formats.judgements.reader import from_frame
from judging.models import BallotQuestion, Study
from tests.factories import ask, assignment_of, cast, empty_study, rostered_study, running_study
from tests.pages import soup, text_of
from tests.questions import EVERY_TYPE, SCALE, SLIDER

PAGE, API = "/admin/studies/cup/ballot-questions/", "/api/v1/studies/cup/questions/"
AIM = {"text": "How good is their aim?", "key": "Aim", "about": "player", "low": 1, "high": 5, "required": "on"}


def keys(ballot="live"):
    return [question.key for question in ballot_questions.asked_on(Study.objects.get(), ballot)]


def shown(organiser):
    return {"shown": soup(organiser.get(PAGE)).select_one("[name=shown]")["value"]}


def press(organiser, path, **fields):
    """Send a form from a fresh page, and return the text of the page that follows."""
    return text_of(organiser.post(PAGE + path, shown(organiser) | fields, follow=True, headers={"Referer": PAGE}))


def test_an_organiser_builds_a_ballot_and_takes_it_all_back(organiser):
    empty_study()
    assert "in place of the earlier “rating”" in press(organiser, "live/preset/", preset="seven-points")
    press(organiser, "live/preset/", preset="skill-and-fun")
    press(organiser, "live/add/?type=scale", **AIM)
    press(organiser, "live/aim/up/")
    press(organiser, "live/skill/remove/")
    assert keys() == ["rating", "aim", "fun", "reason"]

    said = press(organiser, "live/aim/change/?type=slider", **AIM | {"key": "accuracy", "high": 100})
    assert "How good is their aim? A slider from 1 to 100, about each player." in said
    assert "Short name: accuracy" in said
    assert keys() == ["rating", "accuracy", "fun", "reason"]
    press(organiser, "live/standard/")
    assert (keys(), BallotQuestion.objects.count()) == (["rating", "reason"], 0)


def test_a_refused_question_keeps_what_was_typed(organiser):
    empty_study()
    for slip, advice in ({"high": 50}, "Use a slider"), ({"key": "rating"}, "Two questions have the key “rating”"):
        page = organiser.post(f"{PAGE}live/add/?type=scale", AIM | slip)
        assert (advice in text_of(page), soup(page).select_one("[name=text]")["value"]) == (True, AIM["text"])
    assert "Add one first" in press(organiser, "live/rating/remove/")
    assert keys() == ["rating", "reason"]


def test_a_second_click_changes_nothing_and_a_stale_page_overwrites_nothing(organiser):
    empty_study()
    stale = shown(organiser)
    assert [organiser.post(f"{PAGE}live/add/", stale | AIM).status_code for _ in "12"] == [302, 302]
    fresh = shown(organiser)
    for _ in "12":
        organiser.post(f"{PAGE}live/reason/up/", fresh)
    assert keys() == ["rating", "reason", "aim"]
    assert "Someone has changed the questions" in press(organiser, "live/standard/", **stale)
    assert keys() == ["rating", "reason", "aim"]


def test_each_ballot_locks_at_its_own_first_answer(organiser):
    study = running_study("botprize-2014")
    stale = shown(organiser)
    cast(assignment_of(study), 1)
    assert not soup(organiser.get(PAGE)).select("#live-questions form, #live-questions a")
    assert "locked when the first answer came" in press(organiser, "live/preset/", preset="confidence", **stale)
    press(organiser, "clip/preset/", preset="confidence")
    assert (keys("live"), keys("clip")) == (["fpa", "reason"], ["tpa", "confidence", "reason"])


def test_imported_answers_hold_their_scale_and_nothing_else(db):
    study = empty_study()
    rows = pd.DataFrame({"judge": ["A", "B"], "player": "Ice", "kind": "bot", "rating": [0, 4]})
    imports.import_evidence(study, from_frame(rows), {"hash": "a.csv"}, by=OPERATOR)
    with pytest.raises(StudyError, match="imported answers to “rating”, from 0 to 4"):
        ask(study, SCALE)
    ask(study, SCALE | {"low": 0, "high": 4}, SLIDER)
    assert keys() == ["rating", "skill"]


def test_own_questions_survive_a_change_of_protocol_or_prevent_it(db):
    study = ask(empty_study(), SCALE, SLIDER)
    studies.change_study(study, {"protocol": "comparison"}, by=OPERATOR)
    assert keys() == ["rating", "skill"]
    with pytest.raises(StudyError, match="Go back to the standard questions first"):
        studies.change_study(study, {"protocol": "botprize-2014"}, by=OPERATOR)


def test_a_question_that_names_a_player_is_pointed_out(db):
    study = ask(rostered_study(), SCALE | {"low_label": "like Bolthead1"})
    assert next_steps.names_shown_to_judges(study) == ["Bolthead1"]


def test_the_api_takes_and_gives_questions_as_a_design_file_has_them(api):
    study = running_study()
    assert [(each["key"], each.get("high")) for each in api.get(API).json()] == [("rating", 4), ("reason", None)]
    stored = api.put(API, EVERY_TYPE, format="json").json()
    assert all(sent.items() <= read.items() for sent, read in zip(EVERY_TYPE, stored, strict=True))
    assert api.put(API, stored, format="json").json() == stored
    for wrong in [], {"key": "rating"}, [SCALE | {"hihg": 5}], [None]:
        assert api.put(API, wrong, format="json").status_code == 400

    api.put(API, [SCALE], format="json")
    cast(assignment_of(study), 1, 7)
    assert [api.put(API, sent, format="json").status_code for sent in ([SCALE], [SLIDER])] == [200, 409]


@pytest.mark.parametrize(
    ("protocol", "choices"),
    [
        ("botprize-2008", {"three-party", "pick", "ranking"}),
        ("comparison", {"pick", "ranking"}),
        ("one-opponent", set()),
    ],
)
def test_a_choice_is_offered_only_where_it_can_be_made(organiser, protocol, choices):
    empty_study(protocol)
    offered = {button["value"] for button in soup(organiser.get(PAGE)).select("[name=preset]")}
    assert offered & {"three-party", "pick", "ranking"} == choices
