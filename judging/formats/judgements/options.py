"""The options with which a user says how to read their files, such as --column, --scale and --human."""

import codecs
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from botprize.base.errors import InputError
from judging.formats.judgements.measure_keys import key_of
from judging.formats.judgements.synonyms import CHOICE_ROLES, ROLES
from judging.formats.names import clean_name, keyword, quoted, trim
from judging.formats.option_names import Option
from judging.measures import RATING, STANDARD_MEASURES
from judging.questions.fields import MAX_END

#: Given as the judge's column, this means that every row is a judge of its own.
EACH_ROW = "#row"
#: Given as the measure, these mean that the answers are ranks, with 1 for the most human or for the least.
RANK, REVERSE_RANK = "rank", "reverse-rank"

_SCALE = re.compile(r"(-?\d{1,4}) *(?:-|–|\.\.|to|:) *\+?(-?\d{1,4})", re.ASCII)


class Scale(NamedTuple):
    """The ratings that mean "a bot, no doubt" and "human". The first may be the greater."""

    bot: int
    human: int

    def __str__(self) -> str:
        return f"{self.bot} to {self.human}"


STANDARD_SCALE = Scale(0, 4)


@dataclass(frozen=True)
class ReadOptions:
    """A column is given by its header, in any case or spacing, or by its number, as "#3"."""

    #: The sheets of a workbook to read.
    sheets: tuple[str, ...] = ()
    #: Columns by what they hold, as {"judge": "Who"}.
    columns: Mapping[str, str] = field(default_factory=dict)
    #: The players' columns of a wide sheet, each with its player's name, or "" to take that from the header.
    players: Mapping[str, str] = field(default_factory=dict)
    #: Words from those grid questions of a survey that hold the judgements.
    questions: tuple[str, ...] = ()
    #: Columns to pass over.
    ignore: tuple[str, ...] = ()
    #: Where a file gives no kinds, these players are human and the rest are bots. Empty: all are bots.
    humans: tuple[str, ...] | None = None
    #: The measure of files that do not name their own, or RANK or REVERSE_RANK.
    measure: str | None = None
    #: Ratings are moved from this scale to 0–4, and may have decimals. Other measures with no scale take it too.
    scale: Scale | None = None
    #: What answers mean, as {"Surely a bot": "0", "2": "human", "99": "NA"}.
    values: Mapping[str, str] = field(default_factory=dict)
    #: New names of players and judges, by the name in the file.
    rename: Mapping[str, str] = field(default_factory=dict)
    #: The encoding of text that is not UTF-8, UTF-16 or Windows-1252.
    encoding: str | None = None
    #: Only rows with one of the given values in each of these columns are read, as {"trial_type": ["rating"]}.
    where: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    #: The scales of other measures, as {"fun": "1-7"}. A key is a value of the measure column, or else a column.
    scales: Mapping[str, Scale] = field(default_factory=dict)
    #: The other measures and the scores that measure humanness.
    humanness: tuple[str, ...] = ()
    #: Each score's items, as {"impression": ["decides", "slips"]}.
    scores: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        """Check the options, and take the looser forms that come naturally in Python: "1-5", a list, one string."""
        tidied: dict[str, Any] = {name: _several(getattr(self, name)) for name in ("sheets", "questions", "ignore")}
        players = self.players if isinstance(self.players, Mapping) else dict.fromkeys(_several(self.players), "")
        where = self.where if isinstance(self.where, Mapping) else parse_conditions(_several(self.where), Option.WHERE)
        self._tidy_measures()
        tidied |= {
            "columns": {self._role(role): str(column) for role, column in self.columns.items()},
            "players": {column: name and _name(name, Option.PLAYER) for column, name in players.items()},
            "humans": None if self.humans is None else tuple(_name(n, Option.HUMAN) for n in _several(self.humans)),
            "values": {trim(str(written)): trim(str(meant)) for written, meant in self.values.items()},
            "where": {str(column): tuple(map(trim, _several(values))) for column, values in where.items()},
            "rename": {_name(old, Option.RENAME): _name(new, Option.RENAME) for old, new in self.rename.items()},
        }
        for name, value in tidied.items():
            object.__setattr__(self, name, value)
        if self.measure not in (None, *STANDARD_MEASURES, RANK, REVERSE_RANK, *self.own_keys):
            raise InputError(
                f"{Option.MEASURE}: {quoted(str(self.measure))} is no measure. Write rating, fpa or tpa, or give a "
                f"key of your own its scale, as with {Option.SCALES.set_to('fun=1-7')}. For ranks, write {RANK} or "
                f"{REVERSE_RANK}."
            )
        if self.encoding:
            _check_encoding(self.encoding)

    @property
    def own_keys(self) -> list[str]:
        """The measures that the options describe, other than the standard ones and the scores."""
        named = [*self.scales, *(item for items in self.scores.values() for item in items), *self.humanness]
        return [key for key in dict.fromkeys(named) if key not in self.scores]

    @property
    def ranks(self) -> bool:
        """Whether `measure` says that answers are ranks. With a scale of its own, "rank" is a key like any other."""
        return self.measure in (RANK, REVERSE_RANK) and self.measure not in self.own_keys

    def _tidy_measures(self) -> None:
        scale = None if self.scale is None else parse_scale(self.scale)
        scales = {_key(key, Option.SCALES): parse_scale(ends, Option.SCALES) for key, ends in self.scales.items()}
        if (of_ratings := scales.pop(RATING.key, scale)) != scale and scale:
            raise InputError(f"{Option.SCALE}: the ratings are given two scales. Keep one.")
        scores = {_key(score, Option.SCORE): _keys(items, Option.SCORE) for score, items in self.scores.items()}
        tidied = {
            "scale": of_ratings,
            "scales": scales,
            "scores": scores,
            "humanness": _keys(self.humanness, Option.HUMANNESS),
        }
        for name, value in tidied.items():
            object.__setattr__(self, name, value)
        items = [item for each in scores.values() for item in each]
        for key in [*self.own_keys, *scores]:
            if key in STANDARD_MEASURES:
                raise InputError(
                    f"{quoted(key)} is a standard measure, so it takes no {Option.SCORE}, {Option.HUMANNESS} or "
                    "scale of its own."
                )
            if items.count(key) + (key in scores) > 1:
                raise InputError(f"{Option.SCORE}: {quoted(key)} is named twice. An item belongs to one score.")
            if key in scores and key in scales:
                raise InputError(
                    f"{Option.SCALES}: {quoted(key)} is a score, which has the scale of its items. Give them the scale."
                )

    def _role(self, text: str) -> str:
        for role in (*ROLES, *self.own_keys, *CHOICE_ROLES):
            if keyword(role) == keyword(text):
                return role
        raise InputError(
            f"{Option.COLUMN}: {quoted(text)} is nothing that a column can hold. Write one of {', '.join(ROLES)}. "
            f"A table of choices has {', '.join(CHOICE_ROLES)}."
        )


def parse_pairs(texts: Iterable[str], option: Option | str, example: str, *, at_first: bool = False) -> dict[str, str]:
    """Read settings such as `Xenjia=Xenija`. They divide at the last "=", or `at_first`."""
    pairs: dict[str, str] = {}
    for text in texts:
        left, sign, right = map(trim, text.partition("=") if at_first else text.rpartition("="))
        if not (sign and left):
            raise InputError(f"{option}: {quoted(text)} is not understood. Write it as in {example}.")
        if pairs.setdefault(left, right) != right:
            raise InputError(f"{option}: {quoted(left)} is given two meanings. Keep one.")
    return pairs


def parse_conditions(
    texts: Iterable[str], option: Option | str, example: str = "trial_type=rating"
) -> dict[str, tuple[str, ...]]:
    """Read conditions such as `trial_type=rating`, of which several may name one column."""
    where: dict[str, tuple[str, ...]] = {}
    for text in texts:
        [(column, value)] = parse_pairs([text], option, example, at_first=True).items()
        where[column] = (*where.get(column, ()), value)
    return where


def parse_scales(texts: Iterable[str]) -> dict[str, Scale]:
    """Read scales such as `fun=1-7`."""
    return {key: parse_scale(ends, Option.SCALES) for key, ends in parse_pairs(texts, Option.SCALES, "fun=1-7").items()}


def _several(given: object) -> tuple[str, ...]:
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(dict.fromkeys(map(str, given)))
    return (str(given),)


def _name(text: str, option: Option) -> str:
    try:
        return clean_name(str(text))
    except InputError as error:
        raise InputError(f"{option}: {error}") from None


def _key(text: str, option: Option) -> str:
    try:
        return key_of(str(text))
    except InputError as error:
        raise InputError(f"{option}: {error}") from None


def _keys(given: object, option: Option) -> tuple[str, ...]:
    """Keys may be given one by one, or with commas between them."""
    return tuple(dict.fromkeys(_key(key, option) for text in _several(given) for key in text.split(",") if key.strip()))


def parse_scale(given: object, option: Option = Option.SCALE) -> Scale:
    text = " to ".join(map(str, given)) if isinstance(given, tuple | list) else str(given)
    ends = _SCALE.fullmatch(trim(text).replace("−", "-"))
    if not ends or int(ends[1]) == int(ends[2]):
        raise InputError(f"{option}: {quoted(text)} is no scale. Write the bot's end, then the human's, as in 1-7.")
    if max(abs(int(ends[1])), abs(int(ends[2]))) > MAX_END:
        raise InputError(f"{option}: {quoted(text)} is no scale. Its ends must lie between -{MAX_END} and {MAX_END}.")
    return Scale(int(ends[1]), int(ends[2]))


def _check_encoding(name: str) -> None:
    try:
        codecs.lookup(name)
        "a".encode(name)  # Some codecs, such as zip, are not for text.
    except (LookupError, ValueError):
        raise InputError(
            f"{Option.ENCODING}: {quoted(name)} is unknown. Write a name such as shift_jis or cp1250."
        ) from None
