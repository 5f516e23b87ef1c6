"""How other answers go with humanness, and how confidence goes with being right."""

from collections.abc import Iterator
from itertools import chain, product

import numpy as np
import pandas as pd

from analysis.stats.engine import correlation
from analysis.stats.engine.inference import holm
from analysis.stats.engine.tidy import Row, tidy
from analysis.stats.questions.occasions import by_occasion
from judging.formats.evidence import Evidence
from judging.measures import CONFIDENCE, Measure, in_order
from judging.questions.specs import CHOICE

COLUMNS = {"measure": "str", "humanness": "str", **correlation.COLUMNS, "p_holm": "float64"}
CONFIDENCE_COLUMNS = {
    "measure": "str",
    **dict.fromkeys(("accuracy", "when_right", "when_wrong"), "float64"),
    **correlation.COLUMNS,
}
LEVEL_COLUMNS = {"measure": "str", "low": "float64", "high": "float64", "n": "int64", "accuracy": "float64"}
#: A scale of confidence with more levels in use than this is cut into BANDS equal bands.
MAX_LEVELS, BANDS = 7, 5


def correlations(evidence: Evidence) -> pd.DataFrame:
    """Each other measure against each measure of humanness. Holm's family is one measure of humanness."""
    used = in_order(evidence.used_measures.values())
    others = [m for m in used if not (m.humanness or m.score or m.key == CONFIDENCE)]
    pairs = list(product(_of_humanness(evidence), others))
    if not pairs:
        return tidy([], COLUMNS)
    answers = by_occasion(evidence.judgements, {measure.key for pair in pairs for measure in pair})
    rows = [
        {"measure": other.key, "humanness": human.key} | _correlation(both[other.key], human.points(both[human.key]))
        for human, other in pairs
        if len(both := answers[[human.key, other.key]].dropna())
    ]
    table = tidy(rows, COLUMNS)
    for _, family in table.dropna(subset="p").groupby("humanness"):
        table.loc[family.index, "p_holm"] = holm(family["p"].to_numpy())
    return table


def confidence(evidence: Evidence) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for the choices and for each measure of humanness, and one for each of their levels of confidence."""
    rows: list[Row] = []
    levels: list[Row] = []
    scale = next((m for m in (*evidence.measures.values(), *evidence.other_questions) if m.key == CONFIDENCE), None)
    if scale and scale.is_numeric and not scale.humanness:
        for key, sure, right in chain(_confident_choices(evidence), _confident_answers(evidence)):
            row: Row = {"measure": key, "accuracy": right.mean()}
            row |= {"when_right": sure[right == 1].mean(), "when_wrong": sure[right == 0].mean()}
            rows.append(row | _correlation(sure, right))
            levels += [{"measure": key} | level for level in _levels(sure, right, scale)]
    return tidy(rows, CONFIDENCE_COLUMNS), tidy(levels, LEVEL_COLUMNS)


def _of_humanness(evidence: Evidence) -> list[Measure]:
    return [measure.in_results for measure in in_order(evidence.used_measures.values()) if measure.has_verdict]


def _confident_answers(evidence: Evidence) -> Iterator[tuple[str, pd.Series, pd.Series]]:
    """Each measure's confidences, and 1 or 0 for a right or wrong answer. The middle of a scale is neither."""
    if not (measures := _of_humanness(evidence)):
        return
    answers = by_occasion(evidence.judgements, [CONFIDENCE, *(measure.key for measure in measures)])
    sure = answers[CONFIDENCE].fillna(_confidence_in_match(_with_clips_of_trials(evidence), answers.index))
    side = np.where(answers.index.get_level_values("kind") == "human", 1, -1)
    for measure in measures:
        lean = (measure.points(answers[measure.key]) - measure.span / 2).round(9) * side
        if (usable := sure.notna() & (lean.abs() > 0)).any():
            yield measure.key, sure[usable], (lean[usable] > 0).astype("float64")


def _confident_choices(evidence: Evidence) -> Iterator[tuple[str, pd.Series, pd.Series]]:
    """The same for choices between a human and a bot, with the bot as the player. A tie is neither right nor wrong."""
    rows = evidence.choices
    rows = rows[((rows["a_kind"] == "human") != (rows["b_kind"] == "human")) & (rows["choice"] != "tie")]
    human_first = (rows["a_kind"] == "human").to_numpy()
    bot = np.where(human_first, rows["b"], rows["a"])
    occasions = pd.MultiIndex.from_arrays([rows["judge"], rows["trial"], bot], names=["judge", "match", "player"])
    right = pd.Series(human_first == (rows["choice"] == "a").to_numpy(), index=occasions, dtype="float64")
    sure = _confidence_in_match(evidence.answers, occasions)
    if (usable := sure.notna().to_numpy()).any():
        yield CHOICE, sure[usable], right[usable]


def _with_clips_of_trials(evidence: Evidence) -> pd.DataFrame:
    """The answers, with those about a trial repeated for each clip that was rated in it, whose `match` is the clip."""
    answers, judgements = evidence.answers, evidence.judgements
    if "trial" not in judgements:
        return answers
    shown = judgements[["judge", "trial", "match"]].dropna().drop_duplicates().astype("str")
    said = answers[["judge", "match", "question", "number"]].astype({"judge": "str", "match": "str"})
    by_clip = shown.merge(said.rename(columns={"match": "trial"}), on=["judge", "trial"])
    return pd.concat([said, by_clip.groupby(["judge", "match", "question"], as_index=False)[["number"]].mean()])


def _confidence_in_match(answers: pd.DataFrame, occasions: pd.Index) -> pd.Series:
    """What each judge said of the whole match, which stands for every player in it."""
    given = answers[answers["question"] == CONFIDENCE].dropna(subset="number")
    known = dict(zip(zip(given["judge"], given["match"], strict=True), given["number"], strict=True))
    return pd.Series([known.get(occasion[:2]) for occasion in occasions], index=occasions, dtype="float64")


def _levels(sure: pd.Series, right: pd.Series, scale: Measure) -> Iterator[Row]:
    band = sure if sure.nunique() <= MAX_LEVELS else ((sure - scale.low) * BANDS // scale.span).clip(upper=BANDS - 1)
    for _, rows in pd.DataFrame({"sure": sure, "right": right}).groupby(band.to_numpy()):
        yield {"low": rows["sure"].min(), "high": rows["sure"].max(), "n": len(rows), "accuracy": rows["right"].mean()}


def _correlation(x: pd.Series, y: pd.Series) -> Row:
    judge, player = (pd.factorize(x.index.get_level_values(name))[0] for name in ("judge", "player"))
    return correlation.clustered_correlation(x.to_numpy(dtype=float), y.to_numpy(dtype=float), judge, player)
