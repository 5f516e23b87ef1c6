"""The published table that is most like this study, next to the study's own numbers."""

from collections.abc import Iterator

from analysis.reports.document import Block, Paragraph, SideBySide, table
from analysis.reports.published_tables import published_table
from analysis.reports.results import Results
from analysis.reports.sections import ranked_rows
from analysis.reports.sections.scores import humanness_cells
from analysis.reports.wording import number
from analysis.stats.constants import Scoring
from judging.measures import FPA, RATING, STANDARD_MEASURES, TPA

CONTEST_2008, COMPARISON, CONTEST_2014 = "botprize-2008-table-3", "botprize-2008-table-4", "botprize-2014-table-1"
BY_PROTOCOL = {"botprize-2008": CONTEST_2008, "comparison": COMPARISON}


def blocks(results: Results) -> Iterator[Block]:
    if STANDARD_MEASURES.keys().isdisjoint(results.about.measures):
        return
    name = _fitting_table(results)
    paper = published_table(name)
    text = f"The table marked “Published” is not a result of this analysis. It is {paper.citation}."
    if name == CONTEST_2014 and results.about.scoring is Scoring.STANDARD:
        text += " Its FPA and H follow the botprize-2014 scoring, so only its TPA is on the same footing as ours."
    yield Paragraph(text, introduces_table=True)
    heads = [*paper.columns[:2], *(f">{head}" for head in paper.columns[2:])]
    ours = _own_votes(results) if name == CONTEST_2014 else _own_ratings(results)
    note = "Ratings are pooled means, as in the paper." if name != CONTEST_2014 else ""
    if note and not results.measure(RATING.key).is_standard:
        note += " They are moved onto its scale of 0 to 4."
    # If this study is the paper's own data, the names in the published table would reveal who has each pseudonym.
    hidden = results.about.options.pseudonyms
    theirs = [["(a person)", *row[1:]] if hidden and row[1] == "human" else row for row in paper.rows]
    yield SideBySide([table("This analysis", heads, ours, note), table(f"Published: {paper.caption}", heads, theirs)])


def _fitting_table(results: Results) -> str:
    if not results.humanness.empty or not (ratings := ranked_rows.ranked_scores(results, RATING)):
        return CONTEST_2014
    if results.about.study and results.about.study.protocol in BY_PROTOCOL:
        return BY_PROTOCOL[results.about.study.protocol]
    return CONTEST_2008 if ranked_rows.of_kind(ratings, "human") else COMPARISON


def _own_ratings(results: Results) -> list[list[str]]:
    asked = results.measure(RATING.key)
    rows = sorted(ranked_rows.of_measure(results.scores, asked), key=lambda row: -asked.points(row["pooled_mean"]))
    return [[row["player"], row["kind"], number(asked.moved_to(RATING, row["pooled_mean"]))] for row in rows]


def _own_votes(results: Results) -> list[list[str]]:
    if ranked := ranked_rows.ranked_humanness(results):
        return [humanness_cells(results, row) for row in ranked]
    return [
        humanness_cells(results, row | {"fpa": None, "tpa": None, "h": None} | {measure.key: row["mean"]})
        for measure in (FPA, TPA)
        for row in ranked_rows.ranked_scores(results, measure)
    ]
