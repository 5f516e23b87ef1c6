import json
from pathlib import Path

import pytest
from django.core.management import call_command

from analysis.domain import results
from analysis.reports.build import build_report
from analysis.reports.formats import render
from botprize.base.errors import InputError, StudyError
from judging.domain import studies
from judging.domain.actors import OPERATOR
from judging.domain.importing import imports
from judging.formats.judgements.options import ReadOptions
from judging.formats.judgements.reader import read_files
from judging.models import Judgement, Participant, Study
from tests.factories import rostered_study
from tests.reference import reference_file

pytestmark = [pytest.mark.django_db, pytest.mark.slow]
STUDIES = sorted(Path(__file__).parents[2].glob("data/statistics/*/data.csv"))
HEADER = "judge,match,player,kind,measure,value\n"


def numbers(report):
    tables = json.loads(render(report, "json"))
    return {name: tables[name] for name in ("scores", "comparisons", "relative", "humanness")}


def imported(*paths, slug="cup", **options):
    return imports.import_files(slug, paths, by=OPERATOR, **options).study


def table(tmp_path, rows):
    path = tmp_path / "votes.csv"
    path.write_text(HEADER + rows, "utf-8")
    return path


@pytest.mark.parametrize("path", STUDIES, ids=lambda path: path.parent.name)
def test_a_file_its_import_and_that_studys_export_give_one_result(path, tmp_path):
    study = imported(path)
    export = tmp_path / "export.csv"
    export.write_bytes(b"".join(results.study_csv(study, by=OPERATOR, for_spreadsheet=False)))
    expected = numbers(build_report(read_files([path])))
    assert numbers(results.study_report(study, by=OPERATOR)) == expected
    assert numbers(build_report(read_files([export]))) == expected


@pytest.mark.parametrize("scoring", ["standard", "botprize-2014"])
def test_the_2014_contest_scores_the_same_in_a_study_as_in_its_files(scoring):
    paths = [reference_file(f"botprize-2014/{name}") for name in ("FPAdata.csv", "TPAdata.csv")]
    from_files = build_report(read_files(paths), scoring=scoring)
    from_study = results.study_report(imported(*paths), by=OPERATOR, scoring=scoring)
    assert numbers(from_study) == numbers(from_files)
    assert from_study.about.left_out == from_files.about.left_out


@pytest.mark.parametrize("for_spreadsheet", [False, True])
def test_awkward_names_come_back_as_they_were(tmp_path, for_spreadsheet):
    names = ["NA", "007", "Zoë", "=1+1"]
    study = imported(table(tmp_path, "".join(f"j,m,{name},bot,rating,2\n" for name in names)))
    export = tmp_path / "export.csv"
    export.write_bytes(b"".join(results.study_csv(study, by=OPERATOR, for_spreadsheet=for_spreadsheet)))
    assert list(read_files([export]).judgements["player"]) == names


def test_an_interrupted_import_leaves_nothing_behind():
    def interrupt(stage, fraction):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        imported(STUDIES[4], progress=interrupt)
    assert not any(model.objects.exists() for model in (Study, Participant, Judgement))


def test_rows_do_not_count_while_they_are_being_written():
    study, seen = rostered_study(), []

    def look(stage, fraction):
        seen.append(len(b"".join(results.study_csv(study, by=OPERATOR, for_spreadsheet=False)).splitlines()))

    imported(STUDIES[4], progress=look)
    assert set(seen) == {1}


def test_the_same_file_twice_is_refused():
    imported(STUDIES[0])
    with pytest.raises(InputError, match="count twice"):
        imported(STUDIES[0])
    assert Judgement.objects.count() == 50


def test_a_file_that_calls_the_rosters_bot_a_human_is_refused_whole(tmp_path):
    study = rostered_study()
    with pytest.raises(InputError, match="Bolthead0"):
        imported(table(tmp_path, "j,m,Other,bot,rating,1\nj,m,Bolthead0,human,rating,2\n"))
    assert (study.participants.count(), study.imports.count()) == (9, 0)


def test_the_first_import_locks_the_margin():
    study = rostered_study()
    studies.change_study(study, {"margin": 0.7}, by=OPERATOR)
    imported(STUDIES[0])
    with pytest.raises(StudyError, match="locked when the first judgements were imported"):
        studies.change_study(study, {"margin": 0.5}, by=OPERATOR)
    assert results.study_report(study, by=OPERATOR).about.study.margin_locked


def test_the_same_judgements_sorted_otherwise_are_refused(tmp_path):
    imported(table(tmp_path, "j,m,A,bot,rating,1\nj,m,B,bot,rating,2\n"))
    with pytest.raises(InputError, match="count twice"):
        imported(table(tmp_path, "j,m,B,bot,rating,2.0\nj,m,A,bot,rating,1\n"))


def test_a_longer_export_and_a_name_like_one_in_the_study_are_pointed_out(tmp_path):
    imported(table(tmp_path, "j,m,Xenija,human,rating,1\n"))
    imported(table(tmp_path, "k,m,Xenjia,human,rating,1\n"))
    study = imported(table(tmp_path, "j,m,Xenija,human,rating,1\nl,m,Xenjia,human,rating,2\n"))
    _, near, longer = (" ".join(record.caveats) for record in study.imports.all())
    assert '"Xenija" and "Xenjia"' in near
    assert "in 1 of its judgements" in longer


def test_ratings_between_the_points_are_refused_not_rounded(tmp_path):
    with pytest.raises(InputError, match="between the points"):
        imports.import_files("cup", [table(tmp_path, "j,m,A,bot,rating,2.5\n")], ReadOptions(scale="1-7"), by=OPERATOR)
    assert not Study.objects.exists()


def test_the_command_takes_reading_options_and_ends_on_the_whole(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("botprize.installation.database.prepare", lambda: None)
    monkeypatch.setattr("judging.domain.importing.import_rows.BATCH", 1)
    (path := tmp_path / "wide.csv").write_text("Who,Q1,Q2\nx,5,1\n")
    options = ["--column", "judge=Who", "--player", "Q1=Ada", "--player", "Q2", "--human", "Ada", "--scale", "1-5"]
    call_command("import_judgements", str(path), "--study", "cup", *options)
    assert capsys.readouterr().err.splitlines()[-1] == "Stored all 2 rows."
    assert dict(Judgement.objects.values_list("seat__player__name", "value")) == {"Ada": 4, "Q2": 0}


def stored(study):
    return sorted(
        Judgement.objects.filter(seat__match__study=study).values_list(
            "seat__player__name", "seat__player__role", "value"
        )
    )


@pytest.mark.parametrize("delimiter", [",", ";"])
def test_the_same_answers_are_refused_whatever_the_other_columns_are_read_as(tmp_path, delimiter):
    imported(path := table(tmp_path, "j,m,A,bot,rating,1\nk,m,A,bot,rating,2\n"))
    path.write_text(path.read_text().replace(",", delimiter))
    with pytest.raises(InputError, match="--replace"):
        imported(path, options=ReadOptions(columns={"context": "match", "value": "value"}))


def test_a_wide_sheet_is_refused_where_it_shares_a_column_with_an_earlier_import_and_only_there(tmp_path):
    (path := tmp_path / "wide.csv").write_text("Judge,Q1,Q2,Q3\nx,0,4,3\n")

    def reading(*columns):
        others = tuple({"Q1", "Q2", "Q3"} - {*columns})
        return ReadOptions(players=dict.fromkeys(columns, ""), ignore=others, humans=())

    imported(path, options=reading("Q1", "Q2"))
    with pytest.raises(InputError, match="count twice"):
        imported(path, options=reading("Q2", "Q3"))
    assert len(stored(imported(path, options=reading("Q3")))) == 3


def test_a_corrected_file_replaces_its_import_with_its_kinds_and_is_logged(tmp_path):
    imported(table(tmp_path, "j,m,A,bot,rating,1\nj,m,Typo,bot,rating,2\n"))
    study = imported(table(tmp_path, "j,m,A,human,rating,3\n"), replace=True)
    assert (stored(study), study.participants.count()) == ([("A", "human", 3)], 2)
    assert list(study.log.values_list("action", flat=True)[:2]) == ["judgements.imported", "import.removed"]


def test_a_replacement_that_is_interrupted_leaves_the_earlier_import_whole(tmp_path):
    def interrupt(stage, fraction):
        raise KeyboardInterrupt

    study = imported(table(tmp_path, "j,m,A,bot,rating,1\n"))
    with pytest.raises(KeyboardInterrupt):
        imported(table(tmp_path, "j,m,A,human,rating,3\n"), replace=True, progress=interrupt)
    assert (stored(study), study.imports.get().state) == ([("A", "bot", 1)], "complete")


def test_replacing_refuses_to_drop_a_file_that_was_not_given_or_to_replace_nothing(tmp_path):
    (other := tmp_path / "other.csv").write_text(HEADER + "k,m,A,bot,rating,2\n")
    imported(path := table(tmp_path, "j,m,A,bot,rating,1\n"), other)
    with pytest.raises(InputError, match="replaced together"):
        imported(path, replace=True)
    with pytest.raises(InputError, match="no import of these files"):
        imported(STUDIES[0], replace=True)


def test_removing_an_import_keeps_the_people_that_another_shares_and_the_margin_locked(tmp_path):
    imported(table(tmp_path, "j,m,A,bot,rating,1\nj,m,B,bot,rating,2\n"))
    study = imported(table(tmp_path, "k,m,A,bot,rating,4\n"))
    first, second = study.imports.all()
    imports.remove_import(first, by=OPERATOR)
    assert (stored(study), sorted(person.name for person in study.participants.all())) == (
        [("A", "bot", 4)],
        ["A", "k"],
    )
    with pytest.raises(StudyError, match="already been removed"):
        imports.remove_import(first, by=OPERATOR)
    imports.remove_import(second, by=OPERATOR)
    assert (study.participants.count(), study.margin_locked) == (0, True)
    assert len(stored(imported(table(tmp_path, "k,m,A,human,rating,4\n")))) == 1
