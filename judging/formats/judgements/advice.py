"""When a file cannot be read as it is, shows its columns and works out options with which it can. It only suggests."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice, product

from botprize.base.errors import InputError
from judging.formats.choices.pair_layout import PairLayout, holds_pairs
from judging.formats.choices.rank_layout import RankLayout
from judging.formats.judgements import mappings, player_kinds, reader
from judging.formats.judgements.answer_cells import AnswerReader, Form, answer_reader, understands
from judging.formats.judgements.layouts import row_filters
from judging.formats.judgements.layouts.column_roles import Roles
from judging.formats.judgements.layouts.layout import Layout
from judging.formats.judgements.layouts.sheets import Sheet
from judging.formats.judgements.layouts.survey_tools import fits
from judging.formats.judgements.layouts.wide_headings import read_headings
from judging.formats.judgements.measures_and_scales import NO_ZERO
from judging.formats.judgements.merging import SourceEvidence, merge
from judging.formats.judgements.options import EACH_ROW, ReadOptions, Scale
from judging.formats.judgements.synonyms import ANSWER_ROLES, PLAYER_HINTS, VALUE_HINTS
from judging.formats.names import listed
from judging.formats.tables.cell_parsing import is_missing
from judging.formats.tables.file_types import SheetNeededError
from judging.formats.tables.text_columns import matches, used_texts
from judging.measures import RATING, TPA

#: Advice reads the file several times over, so larger files get none.
MAX_BYTES, MAX_ROWS = 20_000_000, 100_000
MAX_COLUMNS_SHOWN = 60
_MAX_TRIES = 12
_SCALE_TOPS = (4, 5, 6, 7, 9, 10, 100)
_ON_HUMANNESS = re.compile(r"human|believ|natural|bot.?like", re.IGNORECASE)
_ON_ANSWERS = re.compile(r"rat(ing|ed|e\b)|slider|score|resp|answer", re.IGNORECASE)
_HUMAN_NAME = re.compile(r"(?<!non)(?<!non.)human(?!.?like)", re.IGNORECASE)
_COUNTER = re.compile(r"index|this(rep|trial)?n$|(?<![a-z])(rt|time|order|age|started|stopped)(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class Advice:
    #: Each column's heading, with a few of its values.
    columns: Sequence[tuple[str, Sequence[str]]]
    #: The options to add, with which the whole file can be read. None if none were found.
    added: ReadOptions | None
    #: The players whose kind had to be guessed.
    guessed_kinds: Sequence[str] = ()

    def column_lines(self) -> Iterator[str]:
        for number, (heading, samples) in enumerate(self.columns[:MAX_COLUMNS_SHOWN], start=1):
            yield f"#{number:<3} {listed([heading])}: {listed(samples) or 'empty'}"
        if len(self.columns) > MAX_COLUMNS_SHOWN:
            yield f"and {len(self.columns) - MAX_COLUMNS_SHOWN:,} more"


def advise(content: bytes, source: str, options: ReadOptions) -> Advice | None:
    """Return None if the fault is not one of options, or lies in another file."""
    first = ReadOptions()
    try:
        try:
            sheet = reader.open_file(content, source, options).sheets[0]
        except SheetNeededError as error:
            first = ReadOptions(sheets=error.sheets[:1])
            sheet = reader.open_file(content, source, mappings.combined(options, first)).sheets[0]
    except InputError:
        return None
    if not 0 < len(sheet.table) <= MAX_ROWS:
        return None
    columns = [(heading, sheet.table.samples(index)) for index, heading in enumerate(sheet.table.header)]
    try:
        _layout(sheet, options)
        guesses, unanswered = iter([ReadOptions()]), None
    except InputError:
        guesses, unanswered = chain(_questions(sheet, options), _columns(sheet, options)), Advice(columns, None)
    for guess in islice(guesses, _MAX_TRIES):
        with suppress(InputError):
            added, unknown = _completed(sheet, options, mappings.combined(first, guess))
            return Advice(columns, added, unknown) if added != ReadOptions() else None
    return unanswered


def _layout(sheet: Sheet, options: ReadOptions) -> Layout | None:
    return reader.find_layout(row_filters.selected(sheet, options.where), options)


def _completed(sheet: Sheet, options: ReadOptions, added: ReadOptions) -> tuple[ReadOptions, list[str]]:
    """Add the rows, scale, measure and humans that the file needs, and read it to check. Raises InputError."""

    def read_with(more: ReadOptions) -> SourceEvidence:
        tried = mappings.combined(options, more)
        return reader.read_sheet(row_filters.selected(sheet, tried.where), _layout(sheet, tried), tried)

    read = answer_reader(options.values)
    if (layout := _layout(sheet, mappings.combined(options, added))) and not options.where:
        added = replace(added, where=_answer_rows(layout, read))
        layout = _layout(sheet, mappings.combined(options, added))
    scales = _scales(layout, read) if layout and not options.scale and options.measure in (None, RATING.key) else []
    for guess in (mappings.combined(added, each) for each in (ReadOptions(), *scales)):
        try:
            part = read_with(guess)
        except InputError:
            continue
        # With no 0 among them, ratings more likely begin at 1 than at 0.
        if not (scales and any(caveat.startswith(NO_ZERO) for caveat in part.evidence.caveats)):
            break
    else:
        raise InputError("No scale or measure fits.")
    unknown = player_kinds.of_unknown_kind(player_kinds.renamed([part], options.rename))
    if unknown := unknown if options.humans is None else []:
        guess = replace(guess, humans=tuple(filter(_HUMAN_NAME.search, unknown)))
    merge(reader.apply_names_and_kinds([part], mappings.combined(options, guess)))
    return guess, unknown


def _answer_rows(layout: Layout, read: AnswerReader) -> dict[str, tuple[str, ...]]:
    sheet = layout.sheet
    answers = sheet.table.column(layout.answers[0].column_index)
    for index in sheet.columns_called(*sheet.tool.row_types)[:1]:
        types = sheet.table.column(index)
        if len(used_texts(types[~matches(answers, is_missing)])) > 1:
            able = used_texts(types[matches(answers, lambda text: understands(read, text))]) or [""]
            return {_name(sheet, index): (row_filters.likeliest_row_type(sheet, able),)}
    return {}


def _scales(layout: Layout, read: AnswerReader) -> list[ReadOptions]:
    """Return the measure or the scales that would fit the answers, the likeliest first."""
    table = layout.sheet.table
    texts = [text for c in layout.answers if not c.key for text in used_texts(table.column(c.column_index))]
    answers = [read(text) for text in texts if text != layout.sheet.tool.missing and understands(read, text)]
    numbers = sorted({answer.number for answer in answers if answer.form > Form.UNSURE})
    if "measure" in layout.column_of or not numbers or isinstance(layout, PairLayout | RankLayout):
        return []
    if set(numbers) <= {0, 1}:
        return [ReadOptions(measure=TPA.key)]
    low, high = numbers[0], max(map(abs, numbers))
    # One stray number is a slip in the file, and no reason to suggest a longer scale.
    if high > _SCALE_TOPS[-1] or (high > 5 and sum(abs(number) > high / 2 for number in numbers) < 2):
        return []
    top = next(top for top in _SCALE_TOPS if top >= max(high, 5 if low >= 1 else 4))
    ends = (-math.ceil(high), math.ceil(high)) if low < 0 else (int(low >= 1 and top < _SCALE_TOPS[-1]), top)
    return [ReadOptions(scale=Scale(*ends)), ReadOptions(scale=Scale(*ends[::-1]))]


def _questions(sheet: Sheet, options: ReadOptions) -> Iterator[ReadOptions]:
    """Yield each of a survey's several grid questions, the likeliest first."""
    questions = list(dict.fromkeys(c.question for c in read_headings(sheet, range(len(sheet.table.header)))))
    if len(questions := list(filter(None, questions))) > 1 and not options.questions:
        yield from (ReadOptions(questions=(each,)) for each in sorted(questions, key=_unlike_answers))


def _columns(sheet: Sheet, options: ReadOptions) -> Iterator[ReadOptions]:
    """Yield choices of the judge's, the player's and the answers' columns, the likeliest first."""
    try:
        roles = Roles(sheet, options)
        if holds_pairs(sheet, options):  # Any guess would read the choices as votes or ratings.
            return
    except InputError:
        return
    read, table = answer_reader(options.values), sheet.table
    values = {
        index: [text for text in used_texts(table.column(index)) if not is_missing(text)]
        for index in roles.free
        if not any(map(_COUNTER.search, sheet.names(index)))
        and index not in sheet.columns_called(*sheet.tool.row_types)
    }
    numeric = [i for i, texts in values.items() if 2 * sum(understands(read, text) for text in texts) > len(texts)]
    repeating = [index for index, texts in values.items() if 1 < len(texts) < len(table)]

    def best(role: str, others: Iterable[int], rank: Callable[[int], tuple[int, ...]]) -> list[int]:
        named = [index for each in (ANSWER_ROLES if role == "value" else [role]) for index in roles.candidates(each)]
        return sorted(dict.fromkeys(named or others), key=lambda i: rank(i) if i in values else (9,))[:3]

    def lacks(index: int, hints: frozenset[str]) -> bool:
        return sheet.keywords(index).isdisjoint(hints)

    asked = [index for index in numeric if not sheet.is_added_by_tool(index)]
    answers = best("value", asked, lambda i: (lacks(i, VALUE_HINTS), _unlike_answers(table.header[i])))
    given = [index for index in repeating if not any(fits(sheet.tool.own_columns, w) for w in sheet.keywords(index))]
    players = best("player", given, lambda i: (lacks(i, PLAYER_HINTS), i in numeric, len(values[i])))
    judges = best("judge", repeating, lambda i: (i in numeric, -len(values[i])))
    for chosen in product(answers, players, judges):
        if len(set(chosen)) == len(chosen):
            named = zip(("value", "player", "judge"), chosen, strict=True)
            columns = {role: _name(sheet, i) for role, i in named if roles.candidates(role) != [i]}
            # Of two columns that could name the match or the like, the first is taken.
            doubled = {role: roles.candidates(role) for role in ("match", "context", "round", "kind")}
            columns |= {role: _name(sheet, found[0]) for role, found in doubled.items() if len(found) > 1}
            yield ReadOptions(columns=columns)
    if "judge" not in options.columns and not sheet.tool.is_log:
        if unique := [i for i, texts in values.items() if len(texts) == len(table) and i not in numeric]:
            yield ReadOptions(columns={"judge": _name(sheet, unique[0])})
        yield ReadOptions(columns={"judge": EACH_ROW})


def _unlike_answers(heading: str) -> int:
    """Rank a heading: 0 if it asks about humanness, 1 if it asks for any answer, else 2."""
    return 0 if _ON_HUMANNESS.search(heading) else 1 if _ON_ANSWERS.search(heading) else 2


def _name(sheet: Sheet, index: int) -> str:
    """Return the shortest clear name for a column in an option."""
    name = sheet.names(index)[-1]
    is_unique = sum(name in sheet.names(other) for other in range(len(sheet.table.header))) == 1
    return name if is_unique and 0 < len(name) <= 40 and name.isprintable() and "=" not in name else f"#{index + 1}"
