"""Tells ranks from ratings, in a sheet that has a column or a row for each player."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from botprize.base.errors import InputError
from judging.formats.judgements.answer_cells import Form, answer_reader
from judging.formats.judgements.layouts.layout import AnswerColumn, Layout
from judging.formats.judgements.layouts.sheets import Sheet
from judging.formats.judgements.measures_and_scales import asks_how_botlike, stated_ends
from judging.formats.judgements.options import RANK, REVERSE_RANK, ReadOptions
from judging.formats.judgements.synonyms import ANSWER_ROLES, SYNONYMS
from judging.formats.names import keyword
from judging.formats.option_names import Option, either, give_measure, measure_as

#: Ranks as forms spell them.
ORDINALS = {f"{n}{dict(enumerate(('st', 'nd', 'rd'), 1)).get(n, 'th')}": str(n) for n in range(1, 21)}
MAY_BE_RANKS = "These answers are read as ratings, though they could be ranks."

_RANK_WORD = r"(?<![^\W_])(?:rank(?:s|ed|ing)?|rang|rangfolge|classement|ordena|ordene)(?![^\W_])|順位"
_ON_RANKS = re.compile(rf"{_RANK_WORD}|\bin order\b(?! to)|\b(order|sort) the|\bfrom (the )?(most|least)\b", re.I)
_AROUND_NAME = re.compile(rf"^(?:{_RANK_WORD})(?: of)?[\W_]*|[\W_]*(?:{_RANK_WORD})[)\]]?$", re.IGNORECASE)
_LEAST_FIRST = re.compile(r"\b(?:(most|best)|(least|worst))\b", re.IGNORECASE)
#: "4 = most human", "most human (4)" and "higher is better": the numbers may grow towards the human end.
_COUNTS_UP = re.compile(
    r"\b(?:[2-9]|\d\d)\W*(?:is|being|for|means|as)?\W*(?:the )?(?:most|best|more|human)\b"
    r"|\b(?:most|best)(?: human\S*)? ?[=:(] ?(?:[2-9]|\d\d)\b|\b(?:high|larg|bigg|great)(?:er|est)\b",
    re.IGNORECASE,
)
_SAMPLE_ROWS = 500
#: Fewer rows than this might all look like rankings with ties by chance.
_ENOUGH_ROWS = 10
#: Ratings that would look like rankings more often than this are left as ratings.
_BY_CHANCE = 0.02


@dataclass(frozen=True, eq=False)
class RankLayout(Layout):
    #: Whether 1 is the least human.
    is_reversed: bool = False
    #: Why the sheet cannot be read until --measure says what it holds. It is raised once the layout has been shown.
    doubt: str = ""

    def notes(self) -> Iterator[str]:
        yield from super().notes()
        if not self.doubt:
            yield f"Read as ranks, with 1 for the {'least' if self.is_reversed else 'most'} human."


def with_rank_columns(sheet: Sheet, options: ReadOptions) -> ReadOptions:
    """Take a trial for a match, and a column called Rank for the answers of a table that has no other answers."""
    if "trial" not in options.own_keys:
        options = replace(options, columns={"match" if r == "trial" else r: c for r, c in options.columns.items()})
    words = {word for index in range(len(sheet.table.header)) for word in sheet.keywords(index)}
    has_answers = any(role in options.columns or words & {role, *SYNONYMS[role]} for role in ANSWER_ROLES)
    has_players = "player" in options.columns or words & {"player", *SYNONYMS["player"]}
    ranks = sheet.columns_called("rank", "ranking", "place")
    if has_answers or options.own_keys or options.players or not (has_players and ranks):
        return options
    return replace(options, columns={**options.columns, "value": f"#{ranks[0] + 1}"})


def as_ranks(layout: Layout, options: ReadOptions) -> Layout:
    """Return a RankLayout if the answers are or may be ranks, and otherwise the layout with any caveat."""
    roles = {column.key or column.role for column in layout.answers}
    if "measure" in layout.column_of or layout.scale_columns or roles != {"value"}:
        return layout
    if options.ranks:
        return _ranked(layout, is_reversed=options.measure == REVERSE_RANK)
    if options.measure or not (rows := _rankings(layout, options)):
        return layout
    headings = [layout.sheet.table.header[column.column_index].replace("_", " ") for column in layout.answers]
    if all(map(_ON_RANKS.search, headings)):
        fitting = sum(_is_ranking(row, len(layout.answers)) for row in rows) / len(rows)
        if fitting == 1 and not any(map(_puts_bots_first, headings)):
            return _ranked(layout)
        if fitting >= 0.5 or all(map(_is_order, rows)) or not layout.is_wide:
            cause = "but 1 may not be the most human" if fitting == 1 else "but not every row is a ranking from 1"
            return _ranked(layout, doubt=f"the headings speak of ranks, {cause}. {_how_to_settle()}")
    elif cause := _why_they_look_like_ranks(rows):
        return _ranked(layout, doubt=f"{cause}, but nothing says that they are ranks. {_how_to_settle()}")
    elif len(orders := list(filter(_is_order, rows))) < max(2, 0.8 * len(rows)) or max(map(len, orders)) < 3:
        return layout
    caveat = f"{MAY_BE_RANKS} If they are, {give_measure(RANK)}."
    return replace(layout, sheet=replace(layout.sheet, caveats=(*layout.sheet.caveats, caveat)))


def _how_to_settle() -> str:
    return either(
        f"Give {measure_as(RANK)} if they are ranks and 1 is the most human, {measure_as(REVERSE_RANK)} if 1 is the "
        f"least, or {measure_as('rating')} if they are ratings.",
        page=f"Under {Option.MEASURE}, choose ratings or ranks, and which way round the ranks run.",
    )


def _ranked(layout: Layout, *, is_reversed: bool = False, doubt: str = "") -> RankLayout:
    answers = layout.answers
    if layout.is_wide and all(_AROUND_NAME.search(column.player) for column in answers):
        answers = tuple(map(_without_rank_word, answers))
    return RankLayout(layout.sheet, layout.column_of, answers, layout.checks, {}, is_reversed, doubt)


def _without_rank_word(column: AnswerColumn) -> AnswerColumn:
    name = _AROUND_NAME.sub("", column.player, count=1)
    for opening, closing in ("[]", "()"):
        name = name if opening in name else name.removesuffix(closing)
    return replace(column, player=name or column.player)


def _rankings(layout: Layout, options: ReadOptions) -> list[list[float]]:
    """Return the numbers that a judge gave to several players at once, in order, from the top of the sheet."""
    top, read = layout.sheet.table.cells.head(_SAMPLE_ROWS), answer_reader({**ORDINALS, **options.values})
    keys = [index for role, index in layout.column_of.items() if role in ("judge", "match", "context", "round")]
    occasions = range(len(top)) if layout.is_wide else map(tuple, top.iloc[:, keys].to_numpy().tolist())
    found, labels = defaultdict(list), list(occasions)
    for column in layout.answers:
        cells = top.iloc[:, column.column_index].tolist()
        try:
            answers = {text: read(text) for text in set(cells) - {layout.sheet.tool.missing}}
        except InputError:
            return []  # The reader of ratings says what is wrong with the cell.
        if any(answer.form >= Form.YES_OR_NO for answer in answers.values()):
            return []
        for occasion, text in zip(labels, cells, strict=True):
            if text in answers and answers[text].form >= Form.NUMBER:
                found[occasion, keyword(column.match)].append(answers[text].number)
    return [sorted(numbers) for numbers in found.values() if len(numbers) > 1]


def _is_order(numbers: Sequence[float]) -> bool:
    """Whether each place is used once. Two answers of 0 and 1 are more likely votes."""
    start = int(numbers[0] != 0 or len(numbers) == 2)
    return list(numbers) == list(range(start, start + len(numbers)))


def _is_ranking(numbers: Sequence[float], columns: int) -> bool:
    """Whether these are places from 1, with any ties written as 1 1 3, as 1 1 2 or as 1.5 1.5 3."""
    distinct = sorted(set(numbers))
    if len(distinct) == len(numbers) and set(distinct) <= set(range(1, columns + 1)):
        return True  # Some places may have been left empty.
    firsts = [numbers.index(number) + 1 for number in distinct]
    middles = [first + (numbers.count(number) - 1) / 2 for first, number in zip(firsts, distinct, strict=True)]
    return distinct in (firsts, middles, list(range(1, len(distinct) + 1)))


def _why_they_look_like_ranks(rows: Sequence[Sequence[float]]) -> str:
    orders = list(filter(_is_order, rows))
    by_chance = math.prod(math.factorial(k) / k**k for k in map(len, orders))
    if len(orders) >= max(3, 0.8 * len(rows)) and by_chance < _BY_CHANCE:
        return f"{len(orders)} of the first {len(rows)} sets of answers use each place once, as rankings do"
    has_third_place = any(row[-1] >= 3 for row in rows)
    if len(rows) >= _ENOUGH_ROWS and has_third_place and all(_is_ranking(row, columns=0) for row in rows):
        return f"the first {len(rows)} sets of answers all count up from 1, as rankings with ties do"
    return ""


def _puts_bots_first(heading: str) -> bool:
    if ends := stated_ends(heading):
        return ends[0] < ends[1]
    first = _LEAST_FIRST.search(heading)
    return bool(first and first[2]) or bool(_COUNTS_UP.search(heading)) or asks_how_botlike(heading)
