"""Filters a report's data by context, round and judge group, and counts the rows that are left out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from analysis.reports.inputs.report_data import Marks, Remarks, ReportData, choice_seats
from analysis.reports.wording import listed
from botprize.base.errors import InputError
from judging.formats.evidence import Evidence

Filters = Mapping[str, tuple[str, ...]]

#: Hits and tags may lack a filter's column. Such a row is filtered by its match or its judge, whose value is looked up
#: in the judgements and the choices.
LOOKUP_COLUMNS = {"context": "match", "round": "match", "judge_group": "judge"}


def filtered(data: ReportData, filters: Filters) -> ReportData:
    if not filters:
        return data
    _check(data, filters)
    judgements = data.evidence.judgements
    evidence = _evidence(data.evidence, filters)
    remarks = data.remarks and _remarks(data.remarks, _sightings(data.evidence), filters)
    tables = evidence.judgements, evidence.hits, evidence.choices, *([remarks.tags] if remarks else [])
    if all(table.empty for table in tables):
        raise InputError("No judgement passes all of these filters together. Leave one of them out.")
    with_excluded = data.with_excluded and _evidence(data.with_excluded, filters)
    marks = data.marks and _marks(data.marks, judgements, filters)
    return replace(data, evidence=evidence, remarks=remarks, with_excluded=with_excluded, marks=marks)


def passing(judgements: pd.DataFrame, filters: Filters) -> pd.DataFrame:
    return judgements[_passes(judgements, judgements, filters)]


def _check(data: ReportData, filters: Filters) -> None:
    tables = [
        data.evidence.judgements,
        data.evidence.hits,
        data.evidence.answers,
        data.evidence.choices,
        *([data.remarks.tags] if data.remarks else []),
    ]
    for column, values in filters.items():
        found = sorted({value for table in tables if column in table for value in table[column].unique()} - {""})
        if unknown := [value for value in values if value not in found]:
            name = column.replace("_", " ")
            fix = (
                f"Choose from {listed(f'“{value}”' for value in found)}."
                if found
                else "None has one: drop that filter."
            )
            raise InputError(f"No judgement has the {name} “{unknown[0]}”. {fix}")


def _evidence(evidence: Evidence, filters: Filters) -> Evidence:
    judgements = passing(evidence.judgements, filters)
    hits = evidence.hits[_passes(evidence.hits, evidence.judgements, filters)]
    choices = passing(evidence.choices, filters)
    outside = {
        "judgements outside the filters": len(evidence.judgements) - len(judgements),
        "hits outside the filters": len(evidence.hits) - len(hits),
        "choices outside the filters": len(evidence.choices) - len(choices),
    }
    left_out = dict(Counter(evidence.left_out) + Counter(outside))
    answers = passing(evidence.answers, filters)
    return replace(evidence, judgements=judgements, hits=hits, answers=answers, choices=choices, left_out=left_out)


def _sightings(evidence: Evidence) -> pd.DataFrame:
    """Who judged whom in which match or trial, with the columns that filters read."""
    judgements, more = evidence.judgements, choice_seats(evidence.choices)
    if "trial" in judgements:
        # The `match` of a rating in a trial is its clip, but that of a remark is the trial.
        more.append(judgements[judgements["trial"] != ""].assign(match=lambda rows: rows["trial"]))
    more = [table for table in more if len(table)]
    return pd.concat([judgements, *more], ignore_index=True) if more else judgements


def _remarks(remarks: Remarks, judgements: pd.DataFrame, filters: Filters) -> Remarks:
    tags, heard = remarks.tags[_passes(remarks.tags, judgements, filters)], remarks.heard
    if "match" in heard or filters.keys() <= set(heard.columns):
        return replace(remarks, tags=tags, heard=heard[_passes(heard, judgements, filters)])
    # These rows of judge and opponent name no match, so one is kept if the two met in a match that passes the filters.
    sources = (passing(judgements, filters), tags)
    met = {pair for table in sources for pair in zip(table["judge"], table["player"], strict=True)}
    kept = [pair in met for pair in zip(heard["judge"], heard["player"], strict=True)]
    return replace(remarks, tags=tags, heard=heard.loc[kept])


def _marks(marked: Marks, judgements: pd.DataFrame, filters: Filters) -> Marks:
    """Keep the clips that still have a vote after filtering, and count their viewers from those votes."""
    viewers = passing(judgements, filters).groupby("match")["judge"].nunique().to_dict()
    clips = marked.clips[marked.clips["clip"].isin(viewers)]
    marks = marked.marks[
        _passes(marked.marks.rename(columns={"viewer": "judge", "clip": "match"}), judgements, filters)
    ]
    return replace(marked, marks=marks, clips=clips.assign(viewers=[viewers[clip] for clip in clips["clip"]]))


def _passes(table: pd.DataFrame, judgements: pd.DataFrame, filters: Filters) -> "pd.Series[bool]":
    passes = pd.Series(True, index=table.index)
    for column, values in filters.items():
        if column in table:
            passes &= table[column].isin(values)
        elif column in judgements:
            passing_keys = judgements.loc[judgements[column].isin(values), LOOKUP_COLUMNS[column]]
            passes &= table[LOOKUP_COLUMNS[column]].isin(set(passing_keys.unique()) - {""})
        else:
            passes[:] = False
    return passes
