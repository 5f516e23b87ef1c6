"""The report of forced choices, alone and beside ratings."""

import io
import json
from dataclasses import replace

import openpyxl
import pandas as pd
import pypdf
import pytest

from analysis.domain import results
from analysis.reports.build import apply_options, build_report
from analysis.reports.formats import render
from analysis.reports.inputs.options import Options
from analysis.reports.inputs.report_data import ReportData, StudyFacts
from analysis.reports.outline import describe
from judging.formats.choices.pair_table import NO_JUDGES
from judging.formats.evidence import ANSWER_COLUMNS, Evidence
from judging.measures import CONFIDENCE
from judging.models import Study
from judging.questions.specs import CLIP_RATING
from tests.analysis.studies import choice_study, choices, judgements, remarks

MIXED = "aabaabbaba"
SURE = replace(CLIP_RATING, key=CONFIDENCE, humanness=False)
RATINGS = judgements({"A": [1, 2, 3, 2], "H": [4, 3, 3, 4]}, humans="H")


def text(evidence, **settings):
    return " ".join(render(build_report(evidence, **settings), "text").decode().split())


def confidences(trials, numbers):
    rows = [(*trial, "", "", CONFIDENCE, number, "", "", "", "") for trial, number in zip(trials, numbers, strict=True)]
    return {"answers": pd.DataFrame(rows, columns=list(ANSWER_COLUMNS)), "other_questions": (SURE,)}


def test_choices_alone_lead_with_the_shares_and_say_nothing_of_ratings():
    report = build_report(choice_study("2_crowd"))
    document = describe(report)
    assert [section.title for section in document.sections] == [
        "The answer",
        "For a paper",
        "Methods",
        "References",
        "Choices between a bot and a human",
        "The ranking from the choices",
        "Who beat whom",
        "The side shown first",
        "BibTeX",
    ]
    headline, figure, _, shares, rest = document.sections[0].blocks
    assert ("with a tie as half a win" in headline.text, "ended in a tie" in rest.text) == (True, True)
    assert [estimate.remark for estimate in figure.estimates] == [row[3] for row in shares.rows]
    assert [row[0] for row in shares.rows] == ["alpha", "beta", "gamma"]
    assert [column.title for column in shares.columns][3:] == ["Verdict", "Won / all", "Ties", "Viewers"]
    assert not [word for word in ("rating", "judge") if word in render(report, "text").decode()]


def test_a_ranking_is_one_trial_of_several_comparisons():
    said = "16 viewers answered 96 trials of 3 bots and the humans, pooled as “human”, which gave 576"
    assert said in text(choice_study("4_rankings"))


def test_choices_stand_beside_ratings_and_change_none_of_their_results():
    study = StudyFacts("Cup", "botprize-2008", "", margin=0.8, margin_locked=False, closed=False)
    both = replace(choices({("A", "H"): MIXED}), judgements=RATINGS, simulated=True)
    report, alone = build_report(both, study=study), build_report(Evidence(RATINGS), study=study)
    assert report.relative.equals(alone.relative)
    assert report.about.data_hash != alone.about.data_hash
    assert "choices" not in json.loads(render(alone, "json"))["about"]
    said = text(both, study=study)
    order = [
        "simulated",
        "provisional",
        "judges chose A over a human in 60.0%",
        "10 judges",
        "In the ratings, A scored",
    ]
    assert sorted(order, key=said.index) == order


def test_the_hash_follows_the_choices_and_not_their_order():
    given = choices({("A", "H"): MIXED})
    tables = given.choices, given.choices[::-1].astype("category"), given.choices.assign(choice="a")
    first, reordered, changed = (build_report(replace(given, choices=table)).about.data_hash for table in tables)
    assert first == reordered != changed


def test_the_margin_moves_the_verdict():
    given = choices({("A", "H"): "ab" * 25})
    verdicts = [build_report(given, margin=margin).wins["verdict"].item() for margin in (0.6, 0.8)]
    assert verdicts == ["non_inferior", "inconclusive"]
    assert "shown to exceed 30%" in text(given, margin=0.6)


@pytest.mark.parametrize(
    ("evidence", "said"),
    [
        (choices({("A", "H"): MIXED, ("B", "H"): "aaa"}), "B won every comparison, and so is separated"),
        (choices({("A", "H"): MIXED, ("B", "H"): "bbb"}), "B lost every comparison, and so is separated"),
        (
            choices({("A", "B"): MIXED, ("A", "C"): MIXED, ("X", "H"): MIXED, ("X", "A"): "aaa"}),
            "X won every comparison with a ranked player",
        ),
        (replace(choices({("A", "H"): MIXED}), caveats=(NO_JUDGES,)), "an unknown number of judges answered 10 trials"),
        (choices({("A", "H"): "aaaa"}), "There is no ranking, because the players are separated"),
        (choices({("A", "H"): MIXED, ("B", "C"): MIXED}), "B and C are disconnected"),
        (choices({("A", "H"): MIXED, ("A", "B"): MIXED}), "No human was compared with B"),
        (choices({("A", "B"): MIXED}), "No bot was compared with a human"),
        (choices({("A", "H"): MIXED}, clips={"A": 1}), "one side has only one clip"),
        (choices({("A", "H"): "t"}), "there is only one judge"),
        (choices({("A", "H"): MIXED}), "No pair of players was judged in both orders"),
        (replace(choices({("A", "H"): "aa", ("H", "A"): "aa"}), knows_sides=False), "do not say who was shown first"),
        (choices({("A", "H"): "aaab" * 9, ("H", "A"): "abaa" * 9}), "favoured the player shown first"),
        (choices({("A", "A"): "ab"}), "Left out: 2 comparisons of a player with itself"),
    ],
)
def test_what_limits_a_result_is_said_in_words(evidence, said):
    assert said in text(evidence)


@pytest.mark.slow
def test_every_format_has_the_results_with_names_as_text():
    name = "=<b>{a}_$x&"
    report = build_report(choices({(name, "H"): MIXED, ("B", "H"): MIXED[1:], (name, "B"): "tab"}))
    assert json.loads(render(report, "json"))["wins"][0]["share"] == 0.6
    page = render(report, "html").decode()
    assert name not in page
    assert "1. =&lt;b&gt;{a}_$x&amp;" in page
    assert r"\textless{}b\textgreater{}\{a\}\_\$x\&" in render(report, "latex").decode()
    cell = openpyxl.load_workbook(io.BytesIO(render(report, "xlsx")))["wins"]["A2"]
    assert (cell.value, cell.data_type) == (name, "s")
    pages = pypdf.PdfReader(io.BytesIO(render(report, "pdf"))).pages
    assert f"chose {name} over" in pages[0].extract_text()
    assert "Figure 3." in "".join(page.extract_text() for page in pages)


@pytest.mark.parametrize("sealed", [False, True])
def test_no_name_survives_pseudonyms(sealed):
    given = choices(
        {("Bolt", "Hilda"): MIXED, ("Hilda", "Bolt"): MIXED}, humans=["Hilda"], clips={"Hilda": 3, "Bolt": 2}
    )
    table = given.choices.assign(judge="Judith" + given.choices["judge"], reason="Like Hilda")
    rated = judgements({"Hilda": [3]}, humans=["Hilda"], match="Hilda take 0").assign(trial="Hilda's trial")
    given = replace(given, choices=table, judgements=rated, **confidences([table.iloc[0, :2]], [3]))
    options = Options(pseudonyms=True, sealed=sealed)
    hidden = apply_options(ReportData(given), options).evidence
    everything = text(given, options=options) + hidden.choices.to_csv() + hidden.judgements.to_csv()
    assert [name for name in ("Hilda", "Judith", "Bolt") if name in everything] == ([] if sealed else ["Bolt"])
    assert hidden.judgements["match"].item() == hidden.choices["b_clip"].iloc[0]
    open_report, hidden_report = build_report(given), build_report(given, options=options)
    assert hidden_report.wins["ci_low"].item() == pytest.approx(open_report.wins["ci_low"].item())
    assert hidden_report.confidence["n"].item() == 1


def test_pseudonyms_do_not_follow_the_order_of_the_rows():
    given = choice_study("2_crowd")
    forwards, backwards = (
        apply_options(ReportData(replace(given, choices=table)), Options(pseudonyms=True)).evidence.choices
        for table in (given.choices, given.choices[::-1])
    )
    assert forwards.equals(backwards.sort_index())


def test_a_filter_keeps_its_choices_and_their_remarks():
    given = choices({("A", "H"): MIXED})
    given = replace(given, choices=given.choices.assign(context=["day", "night"] * 5))
    spoken = remarks(*[(f"J{j}", "A", "items", "botlike") for j in range(3)])
    spoken = replace(spoken, tags=spoken.tags.assign(match=given.choices["trial"][:3], kind=""))
    report = build_report(given, remarks=spoken, options=Options(("day",)))
    assert (report.wins["n"].item(), report.about.left_out) == (5, {"choices outside the filters": 5})
    assert (report.remarks["reviewed"].sum(), set(report.remarks["kind"])) == (2, {"bot"})


def test_ratings_of_clips_find_the_remarks_and_the_confidence_of_their_trial():
    rated = RATINGS.assign(match=RATINGS["player"] + "-clip", trial="M1", context="day")
    given = Evidence(rated, **confidences([(f"J{j}", "M1") for j in range(4)], range(4)))
    given = replace(given, answers=given.answers.assign(context="day"))
    report = build_report(given, remarks=remarks(("J0", "A", "items", "botlike")), options=Options(("day",)))
    assert (report.remarks["reviewed"].sum(), report.confidence["n"].item()) == (1, 6)


def test_confidence_is_set_against_choosing_the_human():
    given = choices({("A", "H"): "bbat", ("H", "A"): "ab", ("A", "B"): "ab"})
    given = replace(given, **confidences(given.choices[["judge", "trial"]].to_numpy(), [4, 3, 1, 0, 2, 2, 0, 0]))
    row = build_report(given).confidence.iloc[0]
    assert row[["measure", "n", "accuracy", "when_right", "when_wrong"]].tolist() == ["choice", 5, 0.6, 3, 1.5]
    assert "is right if it is the human" in text(given)


def test_effects_are_said_not_to_cover_choices():
    assert "and not for choices" in text(choices({("A", "H"): MIXED}), options=Options(effects=True))


def test_the_standings_give_the_shares_and_then_the_strengths(monkeypatch):
    monkeypatch.setattr(results, "study_report", lambda *_, **__: build_report(choice_study("3_three_party")))
    monkeypatch.setattr(Study, "is_published", True)
    rows = results.published_standings(Study())
    assert [row["title"] for row in rows] == [results.WINS] * 4 + [results.STRENGTHS] * 4
    assert (rows[0]["player"], rows[0]["score"], rows[5]["kind"]) == ("persona", 71 / 101, "human")
