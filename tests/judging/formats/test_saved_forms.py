"""Each reference study, saved in each form that can hold it, is read as its clean file is."""

import csv
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

import botprize
from judging.formats.judgements.options import ReadOptions
from judging.formats.judgements.reader import read_files
from tests.judging.formats import saving

pytestmark = pytest.mark.slow

STUDIES = sorted(Path(__file__).parents[2].glob("data/statistics/*/data.csv"))
SYNONYMS = ["Rater", "Game", "Character", "Player type", " MEASURE", "Score", "Condition"]


def long(study, header=None, vote=int, rating=int):
    rows = [[*row[:5], (rating if row[4] == "rating" else vote)(int(row[5])), row[6]] for row in study.values.tolist()]
    return [header or list(study.columns), *rows]


def wide(study, shift=0):
    """The row's labels, the players, and a row for each judge and match: more where a player was judged twice."""
    labels, players = ["judge", "match", "context", "measure"], sorted(set(study["player"]))
    rows, seen = {}, Counter()
    for row in study.to_dict("records"):
        key = tuple(row[label] for label in labels)
        seen[key, row["player"]] += 1
        value = int(row["value"]) + shift * (row["measure"] == "rating")
        rows.setdefault((key, seen[key, row["player"]]), dict.fromkeys(players, ""))[row["player"]] = value
    return labels, players, [[*key, *values.values()] for (key, _), values in rows.items()]


def sheet(labels, players, rows):
    return [[*labels, *players], *rows]


def joined(rows):
    return [*rows[:9], [], rows[0], *rows[9:]]


LONG_FORMS = {
    "tabs in UTF-16": lambda s: saving.text(long(s), "\t", "utf-16"),
    "decimal commas": lambda s: b"sep=;\r\n" + saving.text(long(s, None, *["{},0".format] * 2), ";", "cp1252"),
    "quoted with a mark": lambda s: saving.text(long(s), encoding="utf-8-sig", quoting=csv.QUOTE_ALL),
    "titled and joined": lambda s: saving.text([["Spring study"], [], *joined(long(s))]),
    "pandas index": lambda s: s.to_csv().encode(),
    "synonyms and words": lambda s: saving.text(long(s, SYNONYMS, ["bot", "Human"].__getitem__)),
    "letters": lambda s: saving.text(long(s, vote="BH".__getitem__)),
    "yes and no": lambda s: saving.text(long(s, vote=["no", "yes"].__getitem__)),
    "xlsx": lambda s: saving.xlsx([["Spring study"], [], *joined(long(s, SYNONYMS, bool))], Notes=[["Read me"]]),
    "ods": lambda s: saving.ods(long(s)),
    "zip": lambda s: saving.zipped(**{"responses.csv": saving.text(long(s))}),
}
WIDE_FORMS = {
    "wide": lambda s: saving.text(sheet(*wide(s, 1)), ";"),
    "wide xlsx": lambda s: saving.openpyxl_xlsx(sheet(*wide(s, 1))),
    "Google Forms": lambda s: saving.text(saving.google_forms(*wide(s, 1))),
    "Qualtrics": lambda s: saving.text(saving.qualtrics(*wide(s, 1))),
    "Qualtrics xlsx": lambda s: saving.xlsx(saving.qualtrics(*wide(s, 1), import_ids=False)),
    "LimeSurvey": lambda s: saving.text(saving.limesurvey(*wide(s, 1)), encoding="utf-8-sig"),
    "LimeSurvey, text only": lambda s: saving.text(saving.limesurvey(*wide(s, 1), heading="{text}")),
}


def in_order(judgements):
    return sorted(judgements.to_numpy().tolist())


def humans_of(study):
    return sorted(set(study.loc[study["kind"] == "human", "player"]))


@pytest.mark.parametrize("form", LONG_FORMS)
@pytest.mark.parametrize("path", STUDIES, ids=lambda path: path.parent.name)
def test_a_long_form_needs_no_option_and_adds_no_warning(save, path, form):
    evidence = read_files(save(LONG_FORMS[form](pd.read_csv(path, dtype=str))))
    pd.testing.assert_frame_equal(evidence.judgements, read_files(path).judgements)
    assert (evidence.caveats, evidence.left_out) == ((), {})


@pytest.mark.parametrize("form", WIDE_FORMS)
@pytest.mark.parametrize("path", STUDIES, ids=lambda path: path.parent.name)
def test_a_wide_form_on_another_scale_holds_the_same_judgements(save, path, form):
    study = pd.read_csv(path, dtype=str)
    evidence = read_files(save(WIDE_FORMS[form](study)), ReadOptions(humans=humans_of(study), scale="1-5"))
    assert in_order(evidence.judgements) == in_order(read_files(path).judgements)


@pytest.mark.parametrize("path", STUDIES, ids=lambda path: path.parent.name)
def test_a_survey_gives_the_clean_files_result(save, path):
    study = pd.read_csv(path, dtype=str)
    survey = botprize.read_judgements(save(WIDE_FORMS["Qualtrics"](study)), humans=humans_of(study), scale=(1, 5))
    result, expected = botprize.analyse(survey), botprize.analyse(botprize.read_judgements(path))
    for name in ("scores", "comparisons", "relative", "humanness", "judges", "agreement"):
        on_the_asked_scale = [column for column in expected[name] if column.startswith(("scale_", "raw_"))]
        pd.testing.assert_frame_equal(*(each[name].drop(columns=on_the_asked_scale) for each in (result, expected)))
    ratings = result["scores"].query("measure == 'rating'")
    assert list(ratings["raw_mean"]) == pytest.approx(list(ratings["mean"] + 1))


def test_ratings_between_the_points_can_be_filtered_and_analysed(save):
    table = botprize.read_judgements(save("judge,A,B\nx,2,7\ny,3,6\nz,1,1"), humans="B", scale="1-7")
    scores = botprize.analyse(table[table["judge"] != "z"]).scores.set_index("player")["mean"]
    assert scores.to_dict() == pytest.approx({"A": 1, "B": 11 / 3})
