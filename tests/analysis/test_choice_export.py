import io
import json
import zipfile

import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

import botprize
from analysis.datasets import study_data
from analysis.domain import results
from analysis.domain.publication_package import publication_package
from botprize.base.errors import InputError
from judging.domain.actors import OPERATOR
from judging.domain.importing import import_trials, imports
from judging.domain.participants import erasure
from judging.domain.voting import ballot_questions
from judging.formats.evidence import CHOICE_COLUMNS
from judging.formats.judgements.reader import read_files
from judging.models import Choice, Match, Seat, Study
from judging.questions.specs import CLIP_CHOICE, CLIP_RATING, CLIP_REASON
from tests.factories import empty_study, open_round
from tests.pages import soup, text_of
from tests.recordings.crowds import join, pick, trial_study

pytestmark = pytest.mark.django_db

TABLE = """judge,trial,a,b,a_kind,b_kind,a_clip,b_clip,choice,context,judge_group,reason
Kim,t1,Zoë,ICE,human,bot,Zoë-1,1,a,arena,experts,Dodged
Lee,t1,ICE,Zoë,bot,human,1,Zoë-1,tie,arena,,
Kim,t1,Zoë,AMIS,human,bot,Zoë-1,1,b,arena,experts,Dodged
Kim,t2,AMIS,ICE,bot,bot,,,a,,experts,
Lee,t3,AMIS,Zoë,bot,human,2,Zoë-2,b,,,
"""


@pytest.fixture
def load(tmp_path):
    def load(content=TABLE, name="choices.csv", **options):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return imports.import_files("cup", [tmp_path / name], by=OPERATOR, **options)

    return load


def exported(api, name="choices", **query):
    return b"".join(api.get(f"/api/v1/studies/cup/{name}.csv", query).streaming_content).decode().replace("\r", "")


def frame(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


def test_an_import_is_exported_as_it_came(api, load, monkeypatch):
    monkeypatch.setattr(import_trials, "_ROWS_IN_A_RUN", 1)
    record = load()
    assert (record.study.protocol, imports.summary(record)) == ("side-by-side", "Imported 5 choices into “cup”.")
    assert exported(api) == TABLE
    assert (Match.objects.count(), Seat.objects.count()) == (4, 9)
    assert len(frame(exported(api, context="arena"))) == 3
    monkeypatch.setattr(results, "LARGE", 4)
    assert results.is_large(record.study)


def test_unknown_sides_survive_storing_and_go_with_their_import(api, load, tmp_path):
    study = load().study
    record = load("judge,winner,loser,winner_kind,loser_kind\nMia,ICE,AMIS,bot,bot", "more.csv")
    (tmp_path / "export.csv").write_text(exported(api), encoding="utf-8")
    assert not read_files(tmp_path / "export.csv").knows_sides
    imports.remove_import(record, by=OPERATOR)
    assert exported(api) == TABLE
    assert not study.participants.filter(name="Mia").exists()


def test_choices_are_checked_against_the_study_and_can_be_replaced(load):
    load()
    header, *lines = TABLE.splitlines()
    with pytest.raises(InputError, match="would count twice"):
        load("\n".join([header, *reversed(lines)]), "sorted.csv")
    with pytest.raises(InputError, match="but a bot in the study"):
        load("a,b,a_kind,b_kind,choice\nICE,AMIS,human,bot,a", "other.csv")
    assert "in 1 of its choices" in load(f"{header}\n{lines[0]}", "part.csv").caveats[0]
    load(f"{header}\n{lines[1]}", replace=True)
    assert Choice.objects.count() == 2


def test_an_import_that_is_stopped_stores_nothing(load):
    def stop(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load(progress=stop)
    assert (Choice.objects.count(), Study.objects.count()) == (0, 0)


def test_a_withdrawal_takes_a_judges_choices_and_a_players_name(api, load):
    people = load().study.participants
    assert erasure.own_data(people.get(name="Lee"))["ballots"][0]["choices"] == [{"a": 1, "b": 2, "choice": "tie"}]
    for name in "Lee", "Zoë":
        erasure.erase(people.get(name=name))
    assert list(frame(exported(api))["judge"]) == ["Kim"] * 3
    assert "Zoë" not in exported(api)


def test_the_import_page_previews_choices_and_the_overview_offers_them(organiser):
    empty_study()
    upload = SimpleUploadedFile("pairs.csv", b"judge,x,y,won\nKim,Ada,ICE,ICE\nLee,ICE,Ada,ICE\n")
    url = organiser.post(reverse("organise:import", args=["cup"]), {"file": upload}).url
    chosen = {"column-2": "a", "column-3": "b", "column-4": "choice", "humans": ["Ada"]}
    page = organiser.post(url, chosen)
    assert "2 choices by 2 judges" in text_of(page)
    assert [cell.text for cell in soup(page).select("#rows td")][:5] == ["Kim", "1", "Ada", "ICE", "ICE"]
    done = organiser.post(url, chosen | {"import": soup(page).select_one("[name=import]")["value"]}, follow=True)
    download = organiser.get(soup(done).select_one("[href$='choices.csv']")["href"])
    assert b"Lee,2,ICE,Ada,bot,human,,,a," in b"".join(download.streaming_content)


def test_a_trials_pick_is_a_choice_and_its_ratings_count_for_their_clips(api, client):
    study = trial_study(is_open=False)
    ballot_questions.set_questions(study, (CLIP_CHOICE, CLIP_RATING, CLIP_REASON), by=OPERATOR)
    open_round(study, 1)
    pick(client, join(client, study), choice=2, rating_1=0, rating_2=4, reason="Smooth")
    trial = Match.objects.get(kind=Match.Kind.TRIAL, assignments__ballots__isnull=False)
    clips = [seat.clip_name for seat in trial.seats.all()]
    choices, ratings = frame(exported(api)), frame(exported(api, "judgements"))
    assert list(choices) == [*CHOICE_COLUMNS, "reason"]
    assert choices[["trial", "a_clip", "b_clip", "choice", "reason"]].to_numpy().tolist() == [
        [trial.key, *clips, "b", "Smooth"]
    ]
    assert ratings[["match", "trial"]].to_numpy().tolist() == [[clip, trial.key] for clip in clips]
    evidence = study_data.study_evidence(study, by=OPERATOR)
    assert evidence.answers.empty
    assert not evidence.other_questions


def test_the_packages_command_gives_the_report_and_names_nobody(load, tmp_path):
    study = load().study
    with zipfile.ZipFile(io.BytesIO(publication_package(study, by=OPERATOR))) as package:
        files = {name: package.read(name).decode() for name in package.namelist()}
        path = package.extract("choices.csv", tmp_path / "public")
    assert json.loads(files["settings.json"])["command"] == "botprize analyse choices.csv --margin 0.8"
    assert "`a_clip`" in files["dictionary.md"]
    assert not [word for word in ("Zoë", "Kim", "Dodged") if word in "".join(files.values())]
    again = botprize.analyse(botprize.read_judgements(path))
    pd.testing.assert_frame_equal(again["wins"], results.study_report(study, by=OPERATOR)["wins"])
