"""Written reasons: counted always, and sorted by factor on request."""

import os
from pathlib import Path

import pytest

import botprize
from analysis.reports.build import build_report
from analysis.reports.formats import render
from analysis.reports.inputs.options import Options
from judging.formats.evidence import Evidence
from recordings.tagging import tagger
from recordings.tagging.tags import Tag
from tests.analysis.studies import choices, judgements

AIM, PATH = "Its aim was too good for Hilda", "It walked like a person"


@pytest.fixture
def read(monkeypatch):
    """Stands in for the tagger, and lists the texts that it was given."""
    seen = []

    class Tagger:
        def __init__(self, **settings):
            pass

        def suggest(self, texts):
            seen.extend(texts)
            return [[Tag("attack", "botlike", None) if text == AIM else Tag(None, "humanlike", None)] for text in texts]

    monkeypatch.setattr(tagger, "Tagger", Tagger)
    return seen


def votes():
    table = judgements({"Ash": [0, 1, 0], "Hilda": [1, 1, 0]}, humans=["Hilda"], measure="tpa")
    return table.assign(reason=[AIM, AIM, PATH, "", "動きが人間らしくて自然でした", PATH])


def said(report):
    return " ".join(render(report, "text").decode().split())


def test_reasons_are_counted_but_not_read_unless_that_is_asked(read):
    report = build_report(Evidence(votes()))
    assert "came with 4 written reasons. To have a model sort them by factor, use --tag-reasons." in said(report)
    assert (read, len(report.reasons)) == ([], 0)


@pytest.mark.parametrize("pseudonyms", [False, True])
def test_tagged_reasons_are_marked_as_a_models_and_never_quoted(read, pseudonyms):
    report = build_report(Evidence(votes()), options=Options(tag_reasons=True, pseudonyms=pseudonyms))
    rows = report.reasons.fillna("").set_index(["player", "factor"])
    assert (rows.loc[("Ash", "attack"), "botlike"], rows.loc[("", ""), "humanlike"]) == (2, 1)
    assert set(rows["status"]) == {"model_labelled"}
    text = said(report)
    assert all(words in text for words in ("model-labelled and not reviewed", "1 of 2 cases", "in English: 1 reason"))
    assert not [words for words in (AIM, PATH) if words in text + render(report, "json").decode()]


def test_a_reason_about_two_players_is_not_given_to_the_one_who_remains(read):
    report = build_report(Evidence(votes()), options=Options(tag_reasons=True, without=("Hilda",)))
    assert report.about.reasons.given == 3
    assert report.reasons.query("player == 'Ash'")["humanlike"].sum() == 0


def test_the_reason_for_a_ranking_counts_once(read):
    evidence = choices({("A", "B"): "ab", ("A", "H"): "ab"})
    ranked = evidence.choices.assign(trial="1", reason=[AIM, ""] * 2)
    report = build_report(Evidence(evidence.judgements, choices=ranked), options=Options(tag_reasons=True))
    assert (report.about.reasons.given, report.reasons["botlike"].sum()) == (1, 1)
    assert "No one player" in said(report)


def test_asking_where_there_are_no_reasons_says_so(read):
    assert "no written reasons" in said(botprize.analyse(judgements({"A": [1]}), tag_reasons=True))


@pytest.mark.slow
def test_the_reasons_of_the_2014_crowd():
    path = Path(os.environ.get("BOTPRIZE_REFERENCE_DATA", ""), "botprize-2014", "TPAdata.csv")
    if not path.exists():
        pytest.skip("Set BOTPRIZE_REFERENCE_DATA to the folder that holds botprize-2014.")
    facts = botprize.analyse(botprize.read_judgements(path), tag_reasons=True).about.reasons
    assert facts.given == 228  # Of the 232 votes, four have none.
    assert facts.with_factor > 100
    assert facts.like_the_vote > 0.6 * facts.beside_votes
