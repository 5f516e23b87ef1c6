"""Runs the analysis: evidence in, report out."""

from dataclasses import replace
from numbers import Real

import pandas as pd

from analysis.reports import cautions
from analysis.reports.facts import Remarks, StudyFacts
from analysis.reports.report import About, BotDetails, Report
from analysis.stats import comparisons, contest_2014, humanness, relative, scores
from analysis.stats import remarks as remark_stats
from analysis.stats.sample import Sample
from analysis.stats.tidy import tidy
from analysis.stats.vocabulary import DEFAULT_MARGIN, Scoring
from judging.errors import InputError
from judging.formats.evidence import Evidence
from judging.formats.last_tags import BY_BOTS, ON_UNKNOWN, with_last_tags

Tables = dict[str, pd.DataFrame]


def build_report(
    evidence: Evidence,
    *,
    scoring: str = "standard",
    margin: float | None = None,
    study: StudyFacts | None = None,
    remarks: Remarks | None = None,
) -> Report:
    """Analyse evidence whose last tags are not derived yet. The margin defaults to the study's, else to 0.8."""
    chosen, margin = _scoring(scoring), _margin(margin, study)
    if chosen is Scoring.STANDARD:
        evidence = with_last_tags(evidence)
        tables = _standard_tables(evidence, margin)
    else:
        evidence = _for_contest_scoring(evidence)
        tables = _contest_tables(evidence)
    tables |= _remark_tables(remarks, tables["scores"])
    about = About(
        scoring=chosen,
        margin=margin,
        study=study,
        simulated=evidence.simulated,
        provisional=study is not None and not study.closed,
        left_out={reason: int(count) for reason, count in evidence.left_out.items() if count},
        bots=_bot_details(evidence.judgements),
    )
    messages = dict.fromkeys(cautions.messages(tables, about, evidence))
    return Report(
        **tables,
        warnings=tidy(({"message": text} for text in messages), {"message": "str"}),
        about=about,
        spoken=remarks,
    )


def _scoring(name: str) -> Scoring:
    try:
        return Scoring(name)
    except ValueError:
        raise InputError(f"There is no scoring called “{name}”. Choose {' or '.join(Scoring)}.") from None


def _margin(given: object, study: StudyFacts | None) -> float:
    if given is None:
        return study.margin if study else DEFAULT_MARGIN
    if isinstance(given, Real) and 0 < float(given) <= 1:
        return float(given)
    raise InputError(
        f"The margin is a share of the humans' score, and {given!r} is not one. "
        "Give a number above 0 and at most 1, such as 0.8 for 80%."
    )


def _standard_tables(evidence: Evidence, margin: float) -> Tables:
    sample = Sample(evidence.judgements)
    return {
        "scores": scores.scores(sample),
        "comparisons": comparisons.comparisons(sample),
        "relative": relative.relative(sample, margin),
        "humanness": humanness.humanness(sample),
    }


def _for_contest_scoring(evidence: Evidence) -> Evidence:
    """Check that there are hits to score, and count what this scoring passes over."""
    hits, scored = evidence.hits, len(contest_2014.scored_hits(evidence.hits))
    if not scored:
        raise InputError(
            "The botprize-2014 scoring needs every judging-gun hit by the human judges, and there are none here: a "
            "judgement table, or one changed after it was read, holds last tags only. Give the judging-gun log, such "
            "as FPAdata.csv, or use the standard scoring."
        )
    by_humans = int((hits["judge_kind"] == "human").sum())
    passed_over = {
        BY_BOTS: len(hits) - by_humans,
        ON_UNKNOWN: by_humans - scored,
        "first-person votes that are not hits": int((evidence.judgements["measure"] == "fpa").sum()),
    }
    return replace(evidence, left_out=evidence.left_out | passed_over)


def _contest_tables(evidence: Evidence) -> Tables:
    table = contest_2014.contest_scores(evidence.hits, evidence.judgements)
    return {
        "scores": table,
        "comparisons": tidy([], comparisons.COLUMNS),
        "relative": tidy([], relative.COLUMNS),
        "humanness": contest_2014.contest_humanness(table),
    }


def _remark_tables(remarks: Remarks | None, scores: pd.DataFrame) -> Tables:
    if remarks is None:
        return {"remarks": tidy([], remark_stats.COLUMNS), "remark_tests": tidy([], remark_stats.TEST_COLUMNS)}
    tags, heard = remarks.tags, remarks.heard
    known = {
        player: kind
        for table in (scores, heard, tags)
        if "kind" in table
        for player, kind in zip(table["player"], table["kind"], strict=True)
        if kind
    }
    kinds = {player: known.get(player, "") for player in (*heard["player"], *tags["player"]) if player}
    factors = list(dict.fromkeys(filter(None, (*remarks.factors, *tags["factor"]))))
    return {
        "remarks": remark_stats.remark_counts(tags, factors, kinds),
        "remark_tests": remark_stats.remark_tests(tags, heard, factors, kinds),
    }


def _bot_details(judgements: pd.DataFrame) -> tuple[BotDetails, ...]:
    if not (given := [name for name in ("version", "notes") if name in judgements]):
        return ()
    bots = judgements.loc[judgements["kind"] == "bot", ["player", *given]].drop_duplicates()
    rows = bots.reindex(columns=["player", "version", "notes"], fill_value="").itertuples(index=False)
    return tuple(BotDetails(player, version, notes) for player, version, notes in sorted(rows) if version or notes)
