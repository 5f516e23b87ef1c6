"""A study's report, export and plan, from the admin and the API."""

import io

import pandas as pd
import pytest
from django.contrib.auth.models import User

import botprize
from analysis.reports.formats import FORMATS
from judging.models import Ballot, Study
from tests import factories
from tests.pages import soup

API, ADMIN = "/api/v1/studies/cup/", "/admin/studies/cup/"


@pytest.fixture
def study(db):
    study = factories.running_study()
    factories.open_round(study, 2)
    for judge in range(3):
        for number in (1, 2):
            assignment = factories.assignment_of(study, f"Juniper{judge}", number)
            factories.cast(assignment, judge, 4 - number, reason="Hazelwood1 waved")
    return study


def exported(response):
    return b"".join(response.streaming_content).decode("utf-8-sig")


def judged(api, **asked):
    return sum(row["n"] for row in api.get(f"{API}report", asked).json()["scores"])


def test_the_api_and_the_admin_give_the_same_report(study, api, organiser):
    assert (
        api.get(f"{API}report").json()
        == api.get(f"{API}report/").json()
        == organiser.get(f"{ADMIN}report/?format=json").json()
    )


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_is_a_download_even_before_the_first_ballot(name, api, organiser):
    factories.empty_study()
    for response in (api.get(f"{API}report", {"format": name}), organiser.get(f"{ADMIN}report/", {"format": name})):
        assert (response.status_code, response["Content-Type"]) == (200, FORMATS[name].media_type)
    assert f"cup{FORMATS[name].suffix}" in response["Content-Disposition"]


@pytest.mark.parametrize("asked", [{"format": "docx"}, {"margin": 80}, {"round": 9}, {"scoring": "botprize-2014"}])
def test_the_api_refuses_what_it_cannot_give(study, api, asked):
    assert api.get(f"{API}report", asked).status_code == 400


def test_results_are_for_organisers_only(study, client):
    assert client.get(f"{API}report").status_code == 401
    assert client.get("/admin/planner/").status_code == 302
    client.force_login(User.objects.create_user("guest"), "django.contrib.auth.backends.ModelBackend")
    assert all(
        client.get(page).status_code in (302, 403) for page in ("/admin/planner/?pilot=cup", f"{ADMIN}report/options/")
    )


def test_the_options_page_offers_the_studys_rounds_and_they_filter(study, api, organiser):
    page = organiser.get(f"{ADMIN}report/options/").text
    assert (page.count('name="round"'), page.count('name="context"')) == (3, 0)
    assert [judged(api, round=rounds) for rounds in ([1], [1, 2])] == [6, 12]
    assert exported(organiser.get(f"{ADMIN}judgements.csv?round=2")).count("\n") == 7


@pytest.mark.slow
def test_excluded_ballots_can_be_put_back_wholly_or_as_a_check(study, api):
    assert "none to put back" in api.get(f"{API}report", {"effects": True, "format": "text"}).text
    Ballot.objects.filter(assignment__judge__name="Juniper0").update(excluded_because="Peeked")
    assert [judged(api), judged(api, include_excluded=True)] == [8, 12]
    checked, everything = (api.get(f"{API}report", {option: True}).json() for option in ("effects", "include_excluded"))
    assert {row["player"]: row["restored_mean"] for row in checked["restored"]} == {
        row["player"]: row["mean"] for row in everything["scores"]
    }
    assert "that an organiser excluded" in str(everything["warnings"])


def test_an_export_under_pseudonyms_names_nobody_and_gives_the_reports_names_and_hash(study, api):
    text, report = exported(api.get(f"{API}judgements.csv?pseudonyms=true")), api.get(f"{API}report?pseudonyms=true")
    assert not [name for name in ("Juniper", "Hazelwood") if name in text + report.text]
    again = botprize.analyse(pd.read_csv(io.StringIO(text)))
    assert again.about.data_hash == report.json()["about"]["data_hash"]
    assert list(again.scores["player"]) == [row["player"] for row in report.json()["scores"]]


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("pilot=cup", "How many judges"),
        ("effect=0.5", "You need 34 judges"),
        ("difference=0.15&sd=0.6&clip_sd=0.1", "each line of the table"),
        ("difference=1&pilot=cup", "starts from the pilot"),
        ("margin=0.8&side_by_side=on&pairs=3", "Trials in all"),
        ("share=0.6&pilot=cup", "The pilot has no choices"),
        ("difference=1", "needs the SD"),
        ("effect=big", "Enter a number"),
    ],
)
def test_the_planner_answers_or_says_what_it_needs(study, organiser, query, shown):
    assert shown in organiser.get(f"/admin/planner/?{query}").text


def test_players_can_be_left_out_and_ordered_on_the_page_in_the_api_and_in_an_export(study, api, organiser):
    first, second, *_ = players = sorted({row["player"] for row in api.get(f"{API}report").json()["scores"]})
    assert f'name="without" value="{first}"' in organiser.get(f"{ADMIN}report/options/").text
    asked = {"without": [first], "order": [second, first]}
    report = api.get(f"{API}report", asked).json()
    typed = asked | {"format": "json", "order": f"{second}\r\n\r\n{first} "}
    assert organiser.get(f"{ADMIN}report/", typed).json() == report
    assert sorted({row["player"] for row in report["scores"]}) == players[1:]
    assert f",{first}," not in exported(organiser.get(f"{ADMIN}judgements.csv", asked))
    assert api.get(f"{API}report", {"without": "Nobody"}).status_code == 400
    for address in ("report/", "judgements.csv"):
        refused = soup(organiser.get(f"{ADMIN}{address}", {"without": first, "order": "Nobody"}))
        assert "Nearest to it" in refused.select_one("details[open]").text
        assert refused.select_one("[name=without][checked]")["value"] == first
        assert refused.select_one("[name=order]").text.strip() == "Nobody"


def test_in_a_sealed_study_players_are_typed_by_their_pseudonyms(study, organiser):
    Study.objects.update(is_sealed=True)
    page = organiser.get(f"{ADMIN}report/", {"without": "Nobody"})
    assert soup(page).select_one("textarea[name=without]").text.strip() == "Nobody"
    assert not [name for name in ("Juniper", "Hazelwood", "Bolthead") if name in page.text]
    assert "The analyst left out Bot 01." in organiser.get(f"{ADMIN}report/", {"without": "Bot 01"}).text
