"""A study with questions of its own: its report, its exports, and importing those again."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest

import botprize
from analysis.domain import results
from analysis.domain.publication_package import publication_package
from analysis.reports.formats import render
from analysis.reports.inputs.options import Options
from judging.domain.actors import OPERATOR
from judging.domain.importing import imports
from judging.domain.voting import ballot_questions, ballots
from judging.formats.judgements.options import ReadOptions
from judging.models import Assignment, Study
from judging.questions.answers import MATCH, Blank
from tests import factories

pytestmark = pytest.mark.django_db
SEVEN = {"type": "scale", "low": 1, "high": 7}
QUESTIONS = [
    {"key": "rating", "text": "How human?", "reversed": True, **SEVEN},
    {"key": "fun", "type": "slider", "text": "As fun as Hazelwood0?", "low": -50, "high": 50, "cant_tell": True},
    {"key": "cheats", "type": "vote", "text": "Who would cheat so?"},
    {"key": "alive", "text": "Alive?", "score": "life", "humanness": True, **SEVEN},
    {"key": "stiff", "text": "Stiff?", "score": "life", "humanness": True, "reversed": True, **SEVEN},
    {"key": "style", "type": "options", "text": "Which style?", "options": ["Rush", "Camp", "Roam"]},
    {"key": "reason", "text": "Why?"},
    {"key": "confidence", "text": "How sure?", "about": "match", **SEVEN},
]
FROM_JUDGEMENTS = (
    "scores",
    "comparisons",
    "relative",
    "groups",
    "agreement",
    "reliability",
    "score_items",
    "correlations",
)


@pytest.fixture
def study():
    study, random = factories.ask(factories.scheduled_study(), *QUESTIONS), np.random.default_rng(0)
    for number in (1, 2, 3):
        factories.open_round(study, number)
    for count, assignment in enumerate(Assignment.objects.filter(judge__study=study).order_by("pk")):
        answers = {Blank(MATCH, "confidence"): 1 + count % 7}
        for number, seat in enumerate(ballots.seats_to_judge(assignment), start=1):
            given = {key: int(random.integers(1, 8)) for key in ("rating", "alive", "stiff")}
            given |= {"fun": int(random.integers(-50, 51)) if count else None, "cheats": count % 2}
            given |= {"style": "Camp" if seat.player.kind == "bot" else "Rush", "reason": f"On {seat.player.name}"}
            answers |= {Blank(number, key): value for key, value in given.items()}
        ballots.submit_ballot(assignment, answers, nonce="form")
    return study


def exported(study, export=results.study_csv, **options):
    content = b"".join(export(study, by=OPERATOR, for_spreadsheet=False, options=Options(**options)))
    return pd.read_csv(io.BytesIO(content), keep_default_na=False)


def assert_same(one, other):
    for name in FROM_JUDGEMENTS:
        pd.testing.assert_frame_equal(one[name], other[name])
    assert one.about.data_hash == other.about.data_hash


def test_the_export_is_analysed_and_imported_with_no_option(study, tmp_path):
    table, path = exported(study), tmp_path / "export.csv"
    assert list(table.columns)[7:13] == ["low", "high", "score", "reversed", "humanness", "is_vote"]
    assert (table["reason"] == "On " + table["player"]).all()
    table.to_csv(path, index=False)
    report = results.study_report(study, by=OPERATOR)
    assert_same(report, botprize.analyse(botprize.read_judgements(path)))
    copy = imports.import_files("copy", [path], by=OPERATOR).study
    assert_same(report, results.study_report(copy, by=OPERATOR))
    pd.testing.assert_frame_equal(exported(copy), table.drop(columns="round"))


def test_the_package_reproduces_the_numbers_and_holds_no_name_or_free_text(study, tmp_path):
    package = zipfile.ZipFile(io.BytesIO(publication_package(study, by=OPERATOR)))
    package.extractall(tmp_path)
    report = results.study_report(study, by=OPERATOR, options=Options(pseudonyms=True))
    assert_same(report, botprize.analyse(botprize.read_judgements(tmp_path / "judgements.csv")))
    text = b"".join([*map(package.read, package.namelist()), render(report, "text")]).decode()
    assert not any(secret in text for secret in ("Juniper", "Hazelwood", "On Bolthead"))
    assert set(pd.read_csv(tmp_path / "answers.csv")["question"]) == {"confidence", "style", "fun"}


def test_the_other_answers_are_counted_and_exported(study):
    report, answers = results.study_report(study, by=OPERATOR), exported(study, results.answers_csv)
    sure = answers[answers["question"] == "confidence"].astype({"number": "int64"})
    assert list(report.match_scores["mean"]) == pytest.approx([sure.groupby("judge")["number"].mean().mean()])
    assert list(report.option_counts.query("player == 'Bolthead0'")["n"]) == [0, 3, 0]
    assert report.about.left_out == {"answers of “can't tell” to “fun”": 2}
    assert list(answers.query("cant_tell == 'yes'")["question"]) == ["fun", "fun"]
    rated = (
        exported(study)
        .query("measure == 'rating' and value != 4")
        .merge(sure, on=["judge", "match"], suffixes=("", "_"))
    )
    right = (rated["value"] < 4) == (rated["kind"] == "human")
    assert report.confidence["when_right"][0] == pytest.approx(rated["number"][right].mean())
    assert "Camp: 3 (100%)" in render(report, "text").decode()
    assert set(exported(study, results.answers_csv, rounds=("2",))["round"]) == {2}


def test_the_answers_route_marks_what_may_be_quoted_and_keeps_the_seal(study, api):
    def download():
        return pd.read_csv(io.BytesIO(b"".join(api.get("/api/v1/studies/cup/answers.csv").streaming_content)))

    study.consent_texts.create(version=1, text="May we quote you?")
    assert set(download().query("question == 'reason'")["may_quote"]) == {"no"}
    Study.objects.update(is_sealed=True)
    sealed = download()
    assert "reason" not in set(sealed["question"])
    assert not any(name in sealed.to_csv() for name in ("Juniper", "Hazelwood", "Bolthead"))


def test_the_standings_are_on_the_scale_that_was_asked(study, monkeypatch):
    monkeypatch.setattr(Study, "is_published", True)
    rows = pd.DataFrame(results.published_standings(study))
    rated = rows[rows["title"] == "Ratings (“How human?”), from 1 (human) to 7 (bot)"]
    means = exported(study).query("measure == 'rating'").groupby("player")["value"].mean()
    assert list(rated["score"]) == pytest.approx(sorted(means))
    assert set(rows["measure"]) == {"rating", "life", "fun", "cheats"}


@pytest.fixture
def load(tmp_path):
    def load(slug, rows, columns="rating", **options):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.csv"
        path.write_text(
            f"judge,player,kind,{columns}\n" + "".join(f"{path.stem}-{n},X,bot,{row}\n" for n, row in enumerate(rows))
        )
        return imports.import_files(slug, [path], ReadOptions(**options), by=OPERATOR)

    return load


def test_a_new_study_takes_the_files_scale_and_then_keeps_it(load):
    study = load("new", [1, 2, 7], scale="1-7").study
    load("new", [-3], scale="-3-3")
    assert exported(study)[["value", "low", "high"]].to_numpy().tolist() == [[v, 1, 7] for v in (1, 2, 7, 1)]
    with pytest.raises(botprize.InputError, match="read from 0 to 4, but in “new” it runs from 1 to 7"):
        load("new", [0, 4])


def test_five_points_are_still_stored_on_0_to_4(load):
    study = load("new", [1, 2, 5], scale="1-5").study
    load("new", ["5,1,5"], columns="rating,low,high")
    assert (list(exported(study)["value"]), "low" in exported(study)) == ([0, 1, 4, 4], False)
    with pytest.raises(botprize.InputError, match="read from 1 to 7, but in “new” it runs from 0 to 4"):
        load("new", [2], scale="1-7")


def test_a_refused_or_removed_import_leaves_no_question(load):
    with pytest.raises(botprize.InputError, match="“rating” fall between the points"):
        load("new", ["2.5,1,7"], columns="rating,low,high")
    assert not Study.objects.exists()
    study = factories.scheduled_study()
    with pytest.raises(botprize.InputError, match="“fun” fall between the points"):
        load(study.slug, ["2,2.5"], columns="rating,fun", scales={"fun": "1-7"})
    record = load(study.slug, ["2,3"], columns="rating,fun", scales={"fun": "1-7"})
    assert ballot_questions.measures_of(record.study)["fun"].ends == (1, 7)
    with pytest.raises(botprize.InputError, match="“fun” is read from 1 to 5"):
        load(study.slug, ["2,3"], columns="rating,fun", scales={"fun": "1-5"})
    imports.remove_import(record, by=OPERATOR)
    assert ballot_questions.questions_of(Study.objects.get(pk=study.pk)) == study.protocol_spec.questions
