"""Answers that are no rows of the judgement table: numbers about the whole match, and options."""

from collections.abc import Iterator

import pandas as pd

from analysis.stats import scores
from analysis.stats.engine.sample import Sample
from analysis.stats.engine.tidy import Row, tidy
from judging.formats.evidence import Evidence
from judging.questions.specs import QuestionSpec

MATCH_COLUMNS = {
    name: scores.COLUMNS[name]
    for name in ("measure", "n", "judges", "mean", "pooled_mean", "ci_low", "ci_high", "status", "sd")
}
OPTION_COLUMNS = {**dict.fromkeys(("measure", "player", "kind", "option"), "str"), "n": "int64", "share": "float64"}


def match_scores(evidence: Evidence) -> pd.DataFrame:
    """One row for each question, scored as if all matches were one player."""
    rows = evidence.answers.dropna(subset="number").rename(columns={"question": "measure", "number": "value"})
    if rows.empty:
        return tidy([], MATCH_COLUMNS)
    numeric = {question.key: question for question in evidence.other_questions if question.is_numeric}
    return scores.scores(Sample(rows, numeric))[list(MATCH_COLUMNS)]


def option_counts(evidence: Evidence) -> pd.DataFrame:
    """One row for each question, player and option, chosen or not. A question about the match has no player."""
    offered: dict[str, list[QuestionSpec]] = {}
    for question in evidence.other_questions:
        if question.options:
            offered.setdefault(question.key, []).append(question)
    return tidy((row for key, asked in offered.items() for row in _counts(evidence, key, asked)), OPTION_COLUMNS)


def _counts(evidence: Evidence, key: str, asked: list[QuestionSpec]) -> Iterator[Row]:
    options = list(dict.fromkeys(option for question in asked for option in question.options))
    answers = evidence.answers[(evidence.answers["question"] == key) & evidence.answers["text"].isin(options)]
    for (player, kind), rows in answers.astype({"player": "str", "kind": "str"}).groupby(["player", "kind"]):
        counts = rows["text"].value_counts()
        for option in options:
            n = counts.get(option, 0)
            yield {
                "measure": key,
                "player": player or None,
                "kind": kind or None,
                "option": option,
                "n": n,
                "share": n / len(rows),
            }
