"""Applies the options --rename and --human across all the files, so that every player is a human or a bot."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches

import numpy as np
import pandas as pd

from botprize.base.errors import InputError
from judging.formats.choices.choice_rows import by_player
from judging.formats.judgements.layouts.layout import TRANSPOSE
from judging.formats.judgements.merging import SourceEvidence
from judging.formats.names import listed, quoted
from judging.formats.option_names import Option, either
from judging.formats.tables.text_columns import codes_of, from_codes, map_texts, matches, texts_of, used_texts

#: Each column of players, in the judgement table and the choice table, with the column of their kinds.
_KIND_COLUMNS = {"player": "kind", "a": "a_kind", "b": "b_kind"}


def renamed(parts: Sequence[SourceEvidence], names: Mapping[str, str]) -> list[SourceEvidence]:
    if not names:
        return list(parts)
    _check_known(names, _names(parts, "player") | _names(parts, "judge"), parts, Option.RENAME, "player or judge")

    def rename(frame: pd.DataFrame) -> pd.DataFrame:
        columns = [] if frame.empty else [role for role in ("judge", *_KIND_COLUMNS) if role in frame]
        return frame.assign(**{role: map_texts(frame[role], lambda name: names.get(name, name)) for role in columns})

    return [
        SourceEvidence(
            source, replace(e, judgements=rename(e.judgements), hits=rename(e.hits), choices=rename(e.choices))
        )
        for source, e in parts
    ]


def of_unknown_kind(parts: Sequence[SourceEvidence]) -> list[str]:
    """The players to whom no file gives a kind."""
    if not any(map(_lacks_kinds, parts)):
        return []
    return sorted(_names(parts, "player") - _stated_kinds(parts).keys())


def with_kinds(parts: Sequence[SourceEvidence], humans: Collection[str] | None) -> list[SourceEvidence]:
    """Fill in the kinds that a file lacks, from the other files or else from `humans`."""
    if not humans and not any(map(_lacks_kinds, parts)):
        return list(parts)
    stated, unknown = _stated_kinds(parts), of_unknown_kind(parts)
    if unknown and humans is None:
        lacking = list(filter(_lacks_kinds, parts))
        column = '"kind"' if lacking[0].evidence.choices.empty else '"a_kind" or "b_kind"'
        raise InputError(
            f"{_sources(lacking)} has no column {column}, so nothing says which of {listed(unknown)} "
            f"are human. Name each human with {Option.HUMAN}, give {Option.NO_HUMANS} if all are bots, "
            "or add that column."
        )
    _check_not_judges(humans or (), parts)
    _check_known(humans or (), _names(parts, "player"), parts, Option.HUMAN, "player")
    if bots := [name for name in humans or () if stated.get(name) == "bot"]:
        raise InputError(
            f"{_sources(parts)}: {quoted(bots[0])} is a bot there, but {Option.HUMAN} names it. Correct one."
        )
    kinds = {name: "human" if name in (humans or ()) else "bot" for name in unknown} | stated
    return [_filled(part, kinds) if _lacks_kinds(part) else part for part in parts]


def _lacks_kinds(part: SourceEvidence) -> bool:
    frames = (part.evidence.judgements, *by_player(part.evidence.choices))
    return any(not frame.empty and "" in texts_of(frame["kind"]) for frame in frames)


def _filled(part: SourceEvidence, kinds: Mapping[str, str]) -> SourceEvidence:
    def fill(frame: pd.DataFrame) -> pd.DataFrame:
        columns = {kind: player for player, kind in _KIND_COLUMNS.items() if kind in frame and not frame.empty}
        return frame.assign(
            **{kind: _kinds(frame[player], frame[kind], kinds).array for kind, player in columns.items()}
        )

    source, evidence = part
    return SourceEvidence(
        source, replace(evidence, judgements=fill(evidence.judgements), choices=fill(evidence.choices))
    )


def _kinds(players: pd.Series, given: pd.Series, kinds: Mapping[str, str]) -> pd.Series:
    texts = [*texts_of(given), *(kinds.get(name, "") for name in texts_of(players))]
    codes = np.where(matches(given, bool), codes_of(given), codes_of(players) + len(texts_of(given)))
    return from_codes(texts, codes, players.index)


def _frames(parts: Sequence[SourceEvidence]) -> list[pd.DataFrame]:
    return [frame for _, e in parts for frame in (e.judgements, e.hits, *by_player(e.choices)) if not frame.empty]


def _names(parts: Sequence[SourceEvidence], role: str) -> set[str]:
    return {name for frame in _frames(parts) for name in used_texts(frame[role]) if name}


def _stated_kinds(parts: Sequence[SourceEvidence]) -> dict[str, str]:
    pairs = (frame[["player", "kind"]].drop_duplicates().itertuples(index=False) for frame in _frames(parts))
    return {player: kind for each in pairs for player, kind in each if kind}


def _check_not_judges(humans: Collection[str], parts: Sequence[SourceEvidence]) -> None:
    players = _names(parts, "player")
    if humans and players.isdisjoint(humans) and _names(parts, "judge").issuperset(humans):
        raise InputError(
            f"{_sources(parts)} has no player {listed(sorted(humans))}, which {Option.HUMAN} names, but has such a "
            f"judge. {TRANSPOSE} Otherwise, name the humans among {listed(sorted(players))}."
        )


def _check_known(
    given: Iterable[str], known: set[str], parts: Sequence[SourceEvidence], option: Option, what: str
) -> None:
    """Refuse a name that is in no file, since a misspelt one would leave a human among the bots."""
    for name in given:
        if name not in known:
            alike = [other for other in known if other.casefold() == name.casefold()] or get_close_matches(name, known)
            raise InputError(
                f"{_sources(parts)} has no {what} {quoted(name)}, which {option} names. "
                f"{either('Give the option once for each name', page='Give each name')}, spelt as in the file: "
                f"{listed(alike or sorted(known))}."
            )


def _sources(parts: Iterable[SourceEvidence]) -> str:
    return ", ".join(part.source for part in parts)
