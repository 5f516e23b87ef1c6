"""Finds names that may be two spellings of one. They are pointed out and never merged."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations, islice

from rapidfuzz import process
from rapidfuzz.distance import OSA

from judging.formats.names import keyword, quoted
from judging.formats.option_names import Option

#: The opening words of each caveat about similar names. Such caveats hold real names, and can be found by this text.
NEARLY_THE_SAME = "Names that nearly match"

_DIGITS = re.compile(r"\d+")
_SERIES = re.compile(r"(?:[^\w]|_|(?<=[a-z]))[A-Z]$|[\W_][a-z]$")
#: Shorter names, such as ICE and ISC, differ by one letter too often.
_SHORTEST_WITH_TYPO = 5
_MOST_SHOWN = 20

Pair = tuple[str, str]


def similar_players(names: Collection[str]) -> list[Pair]:
    """Return the pairs of names that are written alike, differ by one typo, or differ only by an added number."""
    plain = {name: _plain(name) for name in sorted(names)}
    candidates = {
        (min(name, other), max(name, other))
        for name, letters in plain.items()
        for _, _, other in process.extract(letters, plain, scorer=OSA.distance, score_cutoff=2, limit=None)
        if other != name and _is_typo(name, other, letters, plain[other])
    }
    return sorted(candidates)


def written_alike(names: Iterable[str]) -> list[Pair]:
    """Return the pairs that differ only in case, accents, spaces or punctuation. This is fast enough for a crowd."""
    groups = defaultdict(list)
    for name in names:
        groups[_plain(name)].append(name)
    alike = (group for letters, group in groups.items() if letters and len(group) > 1)
    pairs = (pair for group in alike for pair in islice(combinations(sorted(group), 2), _MOST_SHOWN))
    return sorted(pair for pair in pairs if _numbers(pair[0]) == _numbers(pair[1]))


def likely_meant(typed: str, names: Collection[str]) -> str | None:
    """Return the name that `typed` may be a typo or a part of. It matches loosely, since a person then confirms it."""
    letters = _plain(typed)
    others = {name: _plain(name) for name in names if not _are_a_series(typed, name)}
    typos = 1 if len(letters) < 8 else 2
    if found := process.extractOne(letters, others, scorer=OSA.distance, score_cutoff=typos):
        return str(found[2])
    return next((name for name in others if letters in map(_plain, name.split())), None)


def caveats(pairs: Sequence[Pair], plural: str) -> Iterator[str]:
    if pairs:
        shown = "; ".join(f"{quoted(one)} and {quoted(other)}" for one, other in pairs[:_MOST_SHOWN])
        more = f"; and {len(pairs) - _MOST_SHOWN:,} more pairs" if len(pairs) > _MOST_SHOWN else ""
        option = "" if plural == "contexts" else f" or join them with {Option.RENAME}"
        yield (
            f"{NEARLY_THE_SAME} are kept apart, as different {plural}: {shown}{more}. "
            f"If two are one, correct the spelling{option}."
        )


def _is_typo(name: str, other: str, letters: str, others: str) -> bool:
    numbers = _numbers(name), _numbers(other)
    if numbers[0] != numbers[1]:  # "Bot1" and "Bot2" are a series, but "CCBot" and "CCBot2" may be one.
        return not all(numbers) and len(letters) > 2 and _DIGITS.sub("", letters) == _DIGITS.sub("", others)
    if letters == others:
        return bool(letters)
    if _SERIES.search(name) and _SERIES.search(other) and letters[:-1] == others[:-1]:  # "Agent A" and "Agent B".
        return False
    long_enough = max(len(_DIGITS.sub("", text)) for text in (letters, others)) >= _SHORTEST_WITH_TYPO
    return long_enough and OSA.distance(letters, others) == 1


def _are_a_series(name: str, other: str) -> bool:
    """Whether the names differ only by a counter, as "Judge 3" and "Judge 4" or "Judge C" and "Judge D" do."""
    letters, others = _plain(name), _plain(other)
    if _numbers(name) and _numbers(other) and letters != others:
        return _DIGITS.sub("", letters) == _DIGITS.sub("", others)
    return bool(_SERIES.search(name) and _SERIES.search(other)) and letters != others and letters[:-1] == others[:-1]


def _plain(name: str) -> str:
    return keyword(name if name.isascii() else unicodedata.normalize("NFKD", name))


def _numbers(name: str) -> list[str]:
    return _DIGITS.findall(name)
