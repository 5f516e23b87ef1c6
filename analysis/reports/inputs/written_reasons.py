"""Counts the reasons that judges wrote beside their answers and, on request, has the tagger sort them by factor."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.reports.inputs.report_data import REASON_NUMBER, ReasonFacts
from analysis.stats.engine.tidy import Row, tidy
from botprize.base.progress import Progress
from judging.formats.evidence import Evidence
from recordings.tagging.codebook import standard_factors
from recordings.tagging.language_check import readable
from recordings.tagging.languages import TAGGED_LANGUAGES
from recordings.tagging.tags import HUMANLIKE, NEUTRAL, POLARITIES, Tag

COLUMNS = {
    **dict.fromkeys(("player", "kind", "factor", "factor_name"), "str"),
    **dict.fromkeys(POLARITIES, "int64"),
    "status": "str",
}
#: Every row says so, since a sheet or a DataFrame travels without the report's prose.
STATUS = "model_labelled"


def with_reason_numbers(evidence: Evidence) -> tuple[Evidence, pd.DataFrame]:
    """Number the reasons, and return each one's `text` and `is_shared` by its number.

    Pseudonyms drop free text, but the numbers stay. One reason stands in every row of its ballot, so equal words from
    one judge in one match count once. It is shared if it stands beside several players, and so is about none of them.
    """
    tables = {"judgements": evidence.judgements, "choices": evidence.choices}
    has_one = {name: (rows["reason"] != "").to_numpy() for name, rows in tables.items() if "reason" in rows}
    if not any(mask.any() for mask in has_one.values()):
        return evidence, pd.DataFrame()
    rows = pd.concat([_occasions(tables[name][mask]) for name, mask in has_one.items()], ignore_index=True)
    groups = rows.groupby(["judge", "match", "reason"], observed=True, sort=False, dropna=False)
    written = pd.DataFrame(
        {"text": groups["reason"].first().to_numpy(), "is_shared": groups["player"].nunique().to_numpy() != 1}
    )
    numbers, start = groups.ngroup().to_numpy(), 0
    for name, mask in has_one.items():
        column = np.full(len(mask), -1)
        column[mask] = numbers[start : (start := start + mask.sum())]
        tables[name] = tables[name].assign(**{REASON_NUMBER: column})
    return replace(evidence, judgements=tables["judgements"], choices=tables["choices"]), written


def _occasions(rows: pd.DataFrame) -> pd.DataFrame:
    """A trial's reason stands beside its choices and beside the ratings of its clips, whose `match` is the clip."""
    if "trial" in rows:
        trial = rows["trial"].astype("str")
        rows = rows.assign(match=trial.where(trial != "", rows["match"].astype("str") if "match" in rows else ""))
    return rows.reindex(columns=["judge", "match", "reason", "player"])


def reasons(
    evidence: Evidence, numbered: pd.DataFrame, *, tag: bool, progress: Progress
) -> tuple[pd.DataFrame, ReasonFacts | None]:
    """Return the table `reasons`, which is empty unless `tag` is set, and the counts that go with it."""
    if numbered.empty or (given := _given(evidence, numbered)).empty:
        return tidy([], COLUMNS), None
    if not tag:
        return tidy([], COLUMNS), ReasonFacts(len(given))
    written = given["text"].tolist()
    language, tags_of = _suggestions(sorted(set(written)), progress)
    counts, votes = Counter[tuple[str, str, str, str]](), Counter[bool]()
    for player, kind, vote, text in zip(given["player"], given["kind"], given["vote"], written, strict=True):
        tags = tags_of.get(text, [])
        counts.update({(player, kind, each.factor or "", each.polarity) for each in tags})
        if len(leanings := {each.polarity for each in tags} - {NEUTRAL}) == 1 and vote in (0, 1):
            votes[(HUMANLIKE in leanings) == bool(vote)] += 1
    facts = ReasonFacts(
        len(given),
        language=TAGGED_LANGUAGES[language],
        unread=sum(text not in tags_of for text in written),
        with_factor=sum(any(each.factor for each in tags_of.get(text, [])) for text in written),
        beside_votes=votes.total(),
        like_the_vote=votes[True],
    )
    return _table(counts), facts


def _given(evidence: Evidence, numbered: pd.DataFrame) -> pd.DataFrame:
    """The reasons that the options have left, each with its player, their kind and the vote that it explains."""
    tables = [rows for rows in (evidence.judgements, evidence.choices) if REASON_NUMBER in rows]
    given = numbered[numbered.index.isin(pd.concat([rows[REASON_NUMBER] for rows in tables]))]
    columns = [REASON_NUMBER, "player", "kind", "measure", "value"]
    rows = evidence.judgements.reindex(columns=columns)
    rows = rows[rows[REASON_NUMBER].isin(given.index[~given["is_shared"]])].set_index(REASON_NUMBER)
    votes = rows[rows["measure"].isin([key for key, m in evidence.measures.items() if m.is_vote and m.humanness])]
    about = rows.loc[~rows.index.duplicated(), ["player", "kind"]].astype("str").reindex(given.index, fill_value="")
    return given.assign(player=about["player"], kind=about["kind"], vote=votes["value"].groupby(level=0).mean())


def _suggestions(texts: list[str], progress: Progress) -> tuple[str, dict[str, list[Tag]]]:
    """Tag the texts that are in the language of most of them."""
    kept = {language: list(filter(None, readable(texts, language))) for language in TAGGED_LANGUAGES}
    language = max(kept, key=lambda each: len(kept[each]))
    if not kept[language]:
        return language, {}
    # It is imported only now, so that an ordinary report does not wait for the model's libraries.
    from recordings.tagging.tagger import Tagger

    tagger = Tagger(language=language, progress_with_fraction=progress)
    return language, dict(zip(kept[language], tagger.suggest(kept[language]), strict=True))


def _table(counts: Counter[tuple[str, str, str, str]]) -> pd.DataFrame:
    names: dict[str, str | None] = {factor.key: factor.name for factor in standard_factors()}
    rows: list[Row] = [
        {"player": player or None, "kind": kind or None, "factor": factor or None, "factor_name": name}
        | {polarity: counts[player, kind, factor, polarity] for polarity in POLARITIES}
        | {"status": STATUS}
        for player, kind in sorted({key[:2] for key in counts})
        for factor, name in (names | {"": None}).items()
    ]
    return tidy(rows, COLUMNS)
