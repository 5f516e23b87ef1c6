"""Replaces people's names before anything is computed, so that no table or sentence can contain one."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import pandas as pd

from analysis.reports.inputs.report_data import REASON_NUMBER, Marks, Remarks, ReportData, StudyFacts, choice_seats
from judging.formats.evidence import CHOICE_COLUMNS, HIT_COLUMNS, JUDGEMENT_COLUMNS, Evidence
from judging.formats.judgements.layouts.layout import COLUMNS_NOT_READ
from judging.formats.judgements.layouts.row_filters import CHECKS_NOT_READ, VALUES_NOT_FOUND
from judging.formats.judgements.layouts.summary_rows import ROWS_LEFT_OUT
from judging.formats.judgements.respondents import ONE_JUDGE, UNNAMED_JUDGES
from judging.measures import Measure
from judging.name_redaction import NameReplacer

Scrub = Callable[[str], str]
Asked = TypeVar("Asked", bound=Measure)

#: The columns that are kept under pseudonyms. Any other is free text, which could identify a person.
KEPT = {*JUDGEMENT_COLUMNS, *HIT_COLUMNS, *CHOICE_COLUMNS, "round", "experience", "judge_group", "version", "notes"}
#: How those warnings open that quote what was not read as a judge or a player.
_NAMING_THE_UNREAD = (COLUMNS_NOT_READ, ROWS_LEFT_OUT, CHECKS_NOT_READ, VALUES_NOT_FOUND, UNNAMED_JUDGES, ONE_JUDGE)


def with_pseudonyms(data: ReportData, *, bots_too: bool = False) -> ReportData:
    """Rename people who played to "Human N", others to "Judge N", matches to "Match N" and clips to "Clip N"."""
    tables = list(_tables(data))
    people = _people(data.evidence, tables)
    if bots_too:
        bots = [name for name in _in_blind_order(data.evidence, tables, "player", "judge") if name not in people]
        people |= _numbered("Bot", bots)
    matches = _numbered("Match", _in_blind_order(data.evidence, tables, "match", "trial"))
    # A clip is often named after its player. One that is also rated keeps the number that it has as a match.
    clips = _numbered("Clip", _in_blind_order(data.evidence, _seats(data), "clip"))
    clips |= {match: matches[match] for match in _values([data.evidence.judgements], "match")}
    names = dict.fromkeys(("judge", "viewer", "player", "a", "b"), people)
    names |= dict.fromkeys(("match", "trial", "clip"), matches) | dict.fromkeys(("a_clip", "b_clip"), clips)
    scrub = NameReplacer(people)

    def rename(table: pd.DataFrame) -> pd.DataFrame:
        if bots_too:
            table = table.drop(columns=["version", "notes"], errors="ignore")
        return table.assign(**{column: _mapped(table[column], new) for column, new in names.items() if column in table})

    study, remarks, with_excluded = data.study, data.remarks, data.with_excluded
    return ReportData(
        _evidence(data.evidence, rename, scrub),
        study and _study(study, scrub),
        remarks and _remarks(remarks, rename, scrub),
        with_excluded and _evidence(with_excluded, rename, scrub),
        data.marks and _marks(data.marks, rename, scrub),
    )


def _tables(data: ReportData) -> Iterator[pd.DataFrame]:
    """Yield every table that holds names. The counted evidence is first, so a report and an export number alike."""
    for evidence in filter(None, (data.evidence, data.with_excluded)):
        yield from (evidence.judgements, evidence.hits, evidence.answers, *choice_seats(evidence.choices))
    if data.remarks:
        yield from (data.remarks.tags, data.remarks.heard)
    if data.marks:
        for table in (data.marks.clips, data.marks.marks):
            yield table.rename(columns={"viewer": "judge", "clip": "match"})


def _seats(data: ReportData) -> list[pd.DataFrame]:
    return [seat for each in filter(None, (data.evidence, data.with_excluded)) for seat in choice_seats(each.choices)]


def _values(tables: Iterable[pd.DataFrame], *columns: str) -> list[str]:
    found = (value for table in tables for column in columns if column in table for value in table[column].unique())
    return list(dict.fromkeys(filter(None, found)))


def _numbered(word: str, names: Iterable[str], taken: frozenset[str] = frozenset()) -> dict[str, str]:
    labels = {name: f"{word} {number:02}" for number, name in enumerate(names, 1)}
    return {name: f"{label}′" if label in taken else label for name, label in labels.items()}


def _people(evidence: Evidence, tables: list[pd.DataFrame]) -> dict[str, str]:
    bots = frozenset(
        name
        for table in tables
        for column, kind in (("player", "kind"), ("judge", "judge_kind"))
        if kind in table
        for name in table.loc[table[kind] == "bot", column].unique()
    )
    everyone = [name for name in _in_blind_order(evidence, tables, "judge", "player") if name not in bots]
    played = set(_values(tables, "player"))
    humans = _numbered("Human", (name for name in everyone if name in played), bots)
    return humans | _numbered("Judge", (name for name in everyone if name not in played), bots)


def _in_blind_order(evidence: Evidence, tables: list[pd.DataFrame], *columns: str) -> list[str]:
    """Order the names by a hash of their answers. Alphabetical order or the file's order would reveal who is who."""
    fingerprints = _fingerprints(evidence, columns)
    counted = sorted(fingerprints, key=lambda name: (fingerprints[name], hashlib.sha256(name.encode()).digest()))
    return list(dict.fromkeys([*counted, *_values(tables, *columns)]))


def _fingerprints(evidence: Evidence, columns: Sequence[str]) -> Counter[str]:
    """For each name, sum the hashes of the answers that it gave or received. No person's name is hashed."""
    fingerprints = Counter[str]()
    answered = [(evidence.judgements, ["measure", "value"]), (evidence.hits, ["vote"])]
    for place, seat in enumerate(choice_seats(evidence.choices)):
        answered.append((seat.assign(place=place), ["place", "choice"]))
    for table, answer in answered:
        if not (named := [column for column in columns if column in table]):
            continue
        bot = table["player"].astype("str").where(table["kind"] == "bot", "")
        rows = pd.util.hash_pandas_object(table[[*answer, "context"]].assign(bot=bot), index=False) // 2**32
        for column in named:
            fingerprints.update(
                {str(name): int(total) for name, total in rows.groupby(table[column]).sum().items() if name}
            )
    return fingerprints


def _mapped(column: "pd.Series[str]", new: Mapping[str, str]) -> "pd.Series[str]":
    return _rewritten(column, lambda name: new.get(name, name))


def _rewritten(column: "pd.Series[str]", rewrite: Scrub) -> "pd.Series[str]":
    return column.map({text: rewrite(text) for text in column.unique()}).astype("str")


def _study(study: StudyFacts, scrub: Scrub) -> StudyFacts:
    asked = tuple(replace(each, text=scrub(each.text), scale=scrub(each.scale)) for each in study.procedure.questions)
    if people := study.participants:
        replies = (
            replace(each, question=scrub(each.question), counts=tuple((scrub(option), n) for option, n in each.counts))
            for each in people.replies
        )
        people = replace(people, replies=tuple(replies))
    return replace(
        study,
        name=scrub(study.name),
        instructions=scrub(study.instructions),
        procedure=replace(study.procedure, questions=asked),
        participants=people,
    )


def _evidence(evidence: Evidence, rename: Callable[[pd.DataFrame], pd.DataFrame], scrub: Scrub) -> Evidence:
    def anonymous(table: pd.DataFrame) -> pd.DataFrame:
        table = rename(table[[column for column in table if column in KEPT or column == REASON_NUMBER]])
        of_bots = {
            column: _rewritten(table[column], scrub).where(table["kind"] == "bot", "")
            for column in ("version", "notes")
            if column in table
        }
        return table.assign(**of_bots)

    caveats = tuple(scrub(_without_unread_names(caveat)) for caveat in evidence.caveats)
    answers = rename(_without_free_text(evidence))
    return replace(
        evidence,
        judgements=anonymous(evidence.judgements),
        hits=anonymous(evidence.hits),
        choices=anonymous(evidence.choices),
        caveats=caveats,
        measures={key: _reworded(measure, scrub) for key, measure in evidence.measures.items()},
        answers=answers.assign(text=_rewritten(answers["text"], scrub)),
        other_questions=tuple(
            replace(
                _reworded(each, scrub), options=tuple(map(scrub, each.options)), labels=tuple(map(scrub, each.labels))
            )
            for each in evidence.other_questions
        ),
    )


def _without_free_text(evidence: Evidence) -> pd.DataFrame:
    answers = evidence.answers
    kept = answers["text"] == ""
    for question in evidence.other_questions:
        kept |= (answers["question"] == question.key) & answers["text"].isin(question.options)
    return answers[kept]


def _reworded(measure: Asked, scrub: Scrub) -> Asked:
    return replace(
        measure, text=scrub(measure.text), low_label=scrub(measure.low_label), high_label=scrub(measure.high_label)
    )


def _without_unread_names(caveat: str) -> str:
    """Remove the names of unread rows and columns from a warning: they may be people who have no pseudonym."""
    openings = [opening for opening in _NAMING_THE_UNREAD if caveat.startswith(opening)]
    return f"{openings[0]}their names are withheld here." if openings else caveat


def _remarks(remarks: Remarks, rename: Callable[[pd.DataFrame], pd.DataFrame], scrub: Scrub) -> Remarks:
    # A voice would identify its speaker, so the links to the audio are removed.
    tags = rename(remarks.tags).assign(text=_rewritten(remarks.tags["text"], scrub), link="")
    return replace(remarks, tags=tags, heard=rename(remarks.heard))


def _marks(marked: Marks, rename: Callable[[pd.DataFrame], pd.DataFrame], scrub: Scrub) -> Marks:
    # Viewers' notes are dropped, since no report quotes them. An event's name may contain a player's name.
    events = rename(marked.events).assign(event=_rewritten(marked.events["event"], scrub))
    return Marks(rename(marked.marks).assign(note=""), events, rename(marked.clips))
