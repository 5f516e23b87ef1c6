"""How a report words a study's own questions."""

from dataclasses import replace

import pytest

from analysis.reports.build import build_report
from analysis.reports.document import IntervalFigure
from analysis.reports.formats import render
from analysis.reports.outline import describe
from judging.formats.judgements.reader import from_frame
from tests.analysis.own_questions import ITEMS, own_table

HOSTILE = "<script>fun</script> {margin} *x* \\input $a^$?"


def report_on(*keys, **changes):
    table = own_table(judges=3)
    evidence = from_frame(table[table["measure"].isin(keys)])
    measures = {key: replace(measure, **changes) for key, measure in evidence.measures.items()}
    return build_report(replace(evidence, measures=measures))


def prose(report):
    return " ".join(render(report, "text").decode().split())


def test_prose_and_figures_use_the_scale_and_the_words_that_were_asked():
    report = report_on("rating", text="How alive?", low_label="dead", high_label="alive")
    best = report.scores.query("kind == 'bot'")["raw_mean"].max()
    assert "In the ratings (“How alive?”)," in prose(report)
    assert f"with {best:.2f} on a scale from 1 (dead) to 7 (alive)" in prose(report)
    figure = next(each for each in describe(report).figures.values() if isinstance(each, IntervalFigure))
    assert (figure.bottom, figure.top, figure.estimates[0].value) == (
        1,
        7,
        pytest.approx(report.scores["raw_mean"].max()),
    )


def test_on_a_reversed_scale_the_lowest_bot_leads():
    assert "Drone led the 3 bots" in prose(report_on("human_chance", reversed=True))


def test_five_items_take_no_more_figures_than_one_question():
    assert len(describe(report_on(*ITEMS)).figures) == len(describe(report_on("human_chance")).figures)


def test_a_study_with_no_measure_of_humanness_claims_none():
    text = prose(report_on("fun"))
    assert "there is no ratio to the humans and no verdict" in text
    assert not any(words in text for words in ("more human", "Published", "contest"))


@pytest.mark.parametrize(
    ("format_name", "markup"),
    [("html", b"<script>fun"), ("latex", b"\\input $a"), ("pdf", b"<script>"), ("xlsx", b"<script>")],
)
def test_a_questions_words_stay_text(format_name, markup):
    content = render(report_on("fun", text=HOSTILE, low_label=HOSTILE), format_name)
    assert len(content) > 1000
    assert markup not in content
