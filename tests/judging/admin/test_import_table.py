"""The Import page's table, the words of its messages, and the scale that it assumes."""

import ast
import re
from pathlib import Path

import pytest

import judging.formats
from judging.domain import actors
from judging.domain.importing import imports
from judging.models import Judgement
from tests.factories import empty_study
from tests.judging.admin.test_import_page import confirm, upload
from tests.pages import soup, text_of

FLAG = re.compile(r"(?<![\w-])--[a-z]")
LONG = "judge,player,kind,rating\n"


def preview(organiser, text):
    return upload(organiser, text.encode(), "answers.csv").url


def chosen(page):
    return [(each.select_one("[selected]") or each.option).text for each in soup(page).select("#file select")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("rater,bot,kind,rating,mood\nAda,ICE,bot,0,fine", ["Judge", "Player", "Is human or bot", "Rating", "Ignore"]),
        ("judge,ICE (bot),Bo (human)\nAda,0,4", ["Judge", "Answers on ICE", "Answers on Bo"]),
        ("judge,a,b,choice\nAda,ICE,Bo,a", ["Judge", "First player", "Second player", "Which was chosen"]),
        ("Who,player,rating\nAda,ICE,0\nAda,Bo,4\nCy,ICE,1\nCy,Bo,3", ["Judge", "Player", "Rating"]),
        ("judge,rating,mood\nAda,0,fine", ["Judge", "Rating", "Choose…"]),
    ],
)
def test_the_table_is_shown_under_what_each_column_is_read_as(organiser, text, expected):
    empty_study()
    page = organiser.get(preview(organiser, text))
    assert chosen(page) == expected
    assert [cell.text for cell in soup(page).select("#file tbody tr")[0].select("td")] == text.split("\n")[1].split(",")


@pytest.mark.parametrize(
    ("text", "sent", "advice"),
    [
        (f"{LONG}Ada,ICE,bot,6", {}, "1-5 under “Rating scale”"),
        (f"{LONG}Ada,ICE,bot,3", {}, "state it with “Rating scale”"),
        (f"{LONG}Ada,ICE,bot,maybe so", {}, "under “What answers mean”"),
        (f"{LONG}Ada,ICE,bot,0", {"scales": "fun = wide"}, "“Scales of other questions”: "),
        (f"{LONG}Ada,ICE,bot,0", {"where": "mood = fine"}, "which “Only rows where” names"),
        (f"{LONG}Ada,ICE,bot,0", {"column-1": "judge", "column-2": "judge"}, "both chosen as “Judge”"),
        (f"{LONG}Ada,ICE,bot,0", {"mapping": '{"ignore": ["mood"]}'}, "which the saved mapping names"),
        ("player,kind,rating\nICE,bot,0", {}, "tick “Each row is a different judge”"),
        ("judge,player,kind,vote\nAda,ICE,bot,human", {}, "Under “The answers are”"),
        ("a,b,choice,a_kind,b_kind\nICE,Bo,a,bot,human", {}, "“Judge” above the table"),
    ],
)
def test_messages_name_the_pages_own_controls(organiser, text, sent, advice):
    empty_study()
    shown = text_of(organiser.post(preview(organiser, text), sent))
    assert advice in shown
    assert not FLAG.search(shown)


def test_an_unreadable_roster_is_not_answered_with_a_flag(organiser):
    empty_study()
    shown = text_of(upload(organiser, b"Ada\x81\x8d, judge", "roster.csv", "roster"))
    assert 'Save the table as "CSV UTF-8"' in shown
    assert not FLAG.search(shown)


def test_no_message_of_the_reader_spells_a_flag_itself():
    spelt = []
    for path in Path(judging.formats.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        docstrings = [node.value for node in nodes if isinstance(node, ast.Expr)]
        texts = [str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
        spelt += [path.name] * any(map(FLAG.search, texts))
    assert sorted(spelt) == ["mappings.py", "option_names.py"]


def rated_from_one(organiser, high):
    study = empty_study()
    asked = {"text": "How human?", "key": "rating", "about": "player", "low": 1, "high": high, "required": "on"}
    assert organiser.post("/admin/studies/cup/ballot-questions/live/rating/change/", asked).status_code == 302
    return study


def stored():
    return sorted(Judgement.objects.values_list("value", flat=True))


@pytest.mark.parametrize("ratings", [[1, 7], [2, 4]])
def test_ratings_with_no_scale_are_taken_to_be_on_the_studys(organiser, ratings):
    rated_from_one(organiser, 7)
    url = preview(organiser, LONG + "Ada,ICE,bot,{}\nAda,Bo,human,{}".format(*ratings))
    assert "the study's own is assumed: 1 (bot) to 7 (human)" in text_of(organiser.get(url))
    confirm(organiser, url, {})
    assert stored() == ratings


def test_the_command_assumes_the_studys_scale_too(organiser, tmp_path):
    rated_from_one(organiser, 7)
    (path := tmp_path / "answers.csv").write_text("judge,player,kind,measure,value\nAda,ICE,bot,rating,6")
    imports.import_files("cup", [path], by=actors.OPERATOR)
    assert stored() == [6]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (f"{LONG}Ada,ICE,bot,8", "from 1 to 7, or state another scale"),
        ("judge,player,kind,value\nAda,ICE,bot,1\nAda,Bo,human,2", "could be ratings or votes"),
        ('judge,"ICE (1 = bot, 5 = human)","Bo (1 = bot, 5 = human)"\nAda,1,5', "state another scale"),
    ],
)
def test_the_studys_scale_is_not_forced_on_a_file(organiser, text, fault):
    rated_from_one(organiser, 7)
    assert fault in text_of(organiser.get(preview(organiser, text)))


def test_ratings_from_zero_still_fit_a_study_of_five_points(organiser):
    rated_from_one(organiser, 5)
    confirm(organiser, preview(organiser, f"{LONG}Ada,ICE,bot,0\nAda,Bo,human,4"), {})
    assert stored() == [1, 5]


def test_choices_are_kept_with_the_upload_and_votes_are_shown_in_words(organiser):
    empty_study()
    url = preview(organiser, "judge,player,kind,vote\nAda,ICE,bot,human\nBo,ICE,bot,human\nAda,Cy,human,bot")
    organiser.post(url, {"measure": "fpa"})
    page = soup(organiser.get(url))
    assert "ICE bot Vote after playing 2 Always human" in page.select_one("#players").get_text(" ", strip=True)
    assert "Vote after playing Bot" in page.select_one("#rows").get_text(" ", strip=True)
