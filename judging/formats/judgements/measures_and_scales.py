"""Decides whether a sheet's answers are ratings or votes, checks them against the scale, and converts them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np
import numpy.typing as npt
import pandas as pd

from botprize.base.errors import InputError
from judging.formats.judgements.answer_cells import (
    Answer,
    AnswerReader,
    Form,
    answer_reader,
    labelled_answers,
    understands,
)
from judging.formats.judgements.layouts.layout import AnswerColumn, Layout
from judging.formats.judgements.options import STANDARD_SCALE, ReadOptions, Scale
from judging.formats.judgements.synonyms import THIRD_PERSON
from judging.formats.limits import MAX_ROWS
from judging.formats.names import quoted
from judging.formats.option_names import Option, either, measure_as
from judging.formats.tables.text_columns import Mask, codes_of, from_codes, matches, used_texts
from judging.measures import FPA, RATING, STANDARD_MEASURES, TPA, Measure

NO_VALUE = "rows with no value"
EMPTY_CELLS = "cells with no value"
UNSURE = "answers of “unsure”"
NO_ZERO = "No rating is 0. They are read as 0–4"

#: On a longer scale, or among fewer ratings, points go unused by chance.
_LONGEST_CHECKED_SCALE, _FEWEST_CHECKED_RATINGS = 20, 10
_AS_WRITTEN = answer_reader({})
_VOTE_SCALE = '1 for a "human" vote or 0 for "bot"'


class Answers:
    """Every answer that was given, in the order of the rows and then the columns."""

    def __init__(self, layout: Layout, read: AnswerReader, options: ReadOptions) -> None:
        self.layout, self.table, self.options = layout, layout.sheet.table, options
        self.left_out = Counter[str]()
        parts, total = [], 0
        for number, column in enumerate(layout.answers):
            parts.append(self._parse_column(number, column, read))
            if (total := total + len(parts[-1][0])) > MAX_ROWS:
                raise InputError(f"{self.table.source} has more than {MAX_ROWS:,} answers, which is the limit.")
        joined = [np.concatenate(arrays) for arrays in zip(*parts, strict=True)]
        order = np.argsort(joined[0], kind="stable") if len(parts) > 1 else slice(None)
        #: Each answer's position in the table, and that of its column in `layout.answers`.
        self.rows, self.columns, self.forms, self.numbers = (array[order] for array in joined)

    def measures(self, index: pd.Index) -> pd.Series:
        """Infer the measure of each answer, for a sheet that has no column of measures."""
        if self.layout.is_wide:
            everything = np.ones(len(self.rows), dtype=np.bool_)
            names = [self._measure(self.layout.answers[0], everything)] * len(self.layout.answers)
        else:
            names = [self._measure(c, self.columns == number) for number, c in enumerate(self.layout.answers)]
        return from_codes(names, self.columns, index)

    def values(
        self, measures: pd.Series, scales: Mapping[str, Measure]
    ) -> npt.NDArray[np.float64] | npt.NDArray[np.int64]:
        """Check each answer against its measure's scale, and put it on the scale of the results."""
        if (votes := matches(measures, lambda key: scales[key].is_vote)).any():
            self._check_votes(votes, measures)
        values = self.numbers
        for key, measure in scales.items():
            if not measure.is_vote:
                self._check_ratings(rated := matches(measures, key.__eq__), measure)
                values = np.where(rated, measure.moved_to(measure.in_results, values), values)
        return values.astype(np.int64) if (values == values.round()).all() else values

    def caveats(self, measures: pd.Series) -> Iterator[str]:
        ratings = self.numbers[matches(measures, RATING.key.__eq__)]
        scale = self.options.scale or self.layout.assumed_scale
        says_its_scale = "measure" in self.layout.column_of or self.layout.scale_columns
        if len(ratings) and scale and self.layout.assumed_scale:
            yield (
                f"The file does not state its scale, so the study's own is assumed: {scale.bot} (bot) to "
                f"{scale.human} (human). Its ratings run from {ratings.min():g} to {ratings.max():g}. If they were "
                f"given on another scale, state it with {Option.SCALE}."
            )
        elif len(ratings) and scale and scale != STANDARD_SCALE:
            yield f"Ratings ran from {scale.bot} (bot) to {scale.human} (human), and are mapped linearly onto 0–4."
        elif len(ratings) and not scale and not says_its_scale:
            if ratings.min() > 0:
                yield f"{NO_ZERO}: if their scale began at 1, state it with {Option.SCALE}."
            elif ratings.max() == 1 and not self.options.measure:
                yield f"Every rating is 0 or 1. They are read as 0–4: if they are votes, say so with {Option.MEASURE}."
        if scale or not says_its_scale:
            yield from _unused_points(ratings, scale or STANDARD_SCALE)

    def _parse_column(
        self, number: int, column: AnswerColumn, read: AnswerReader
    ) -> tuple[npt.NDArray[np.generic], ...]:
        spellings = labelled_answers(self.table.labels.values.get(column.column_index, {}), self.options.values)

        def parse(text: str) -> Answer:
            is_skipped = bool(text) and text == self.layout.sheet.tool.missing
            return Answer(Form.MISSING) if is_skipped else read(spellings.get(text, text))

        try:
            distinct = self.table.convert(column.column_index, parse, unused=Answer(Form.MISSING))
        except InputError as error:
            raise InputError(f"{error}{self._ignore_hint(column)}") from None
        codes = codes_of(self.table.column(column.column_index))
        forms = np.array([answer.form for answer in distinct], dtype=np.int8)[codes]
        self.left_out[NO_VALUE if len(self.layout.answers) == 1 else EMPTY_CELLS] += int((forms == Form.MISSING).sum())
        self.left_out[UNSURE] += int((forms == Form.UNSURE).sum())
        rows = np.flatnonzero(forms > Form.UNSURE)
        numbers = np.array([answer.number for answer in distinct], dtype=np.float64)[codes[rows]]
        return rows, np.full(len(rows), number, dtype=np.int16), forms[rows], numbers

    def _measure(self, column: AnswerColumn, among: Mask) -> str:
        if column.key or column.role in (FPA.key, TPA.key) or not among.any():
            return column.key or column.role
        words = self.forms[among] >= Form.YES_OR_NO
        top, bottom = self.numbers[among].max(), self.numbers[among].min()
        stated = self.options.measure
        if stated not in STANDARD_MEASURES:
            # A key of the user's own is for a sheet's only answers. Beside other columns it has one to itself.
            if stated and (self.layout.is_wide or len(self.layout.answers) == 1):
                return stated
            stated = None
        if column.role == "rating" and not words.all() and (top > 1 or not stated or len(self.layout.answers) > 1):
            return RATING.key
        if stated:
            return stated
        if column.role == "vote" or words.mean() > 0.5:
            return self._vote_measure(column)
        # Survey tools number two choices 1 and 2.
        if self.options.scale or self.layout.scale_columns or top > 2 or (top == 2 and bottom <= 0):
            return RATING.key
        raise InputError(
            f"{self._where(column)}: the answers run from {bottom:g} to {top:g}, so they could be ratings or votes. "
            + either(
                f"Say which with {Option.MEASURE} rating, fpa (votes by those who played) or tpa (votes on clips).",
                page=f"Say which under {Option.MEASURE}.",
            )
        )

    def _vote_measure(self, column: AnswerColumn) -> str:
        sheet, column_of = self.layout.sheet, self.layout.column_of
        if any(sheet.keywords(column_of[role]) & THIRD_PERSON for role in ("match", "judge") if role in column_of):
            return TPA.key
        raise InputError(
            f"{self._where(column)}: these are votes, but the file does not say if their judges played. "
            + either(
                f"Give {measure_as(FPA.key)} if the judges played in the match or {measure_as(TPA.key)} if they "
                "watched, or add a measure column.",
                page=f"Under {Option.MEASURE}, say whether the judges played or watched.",
            )
        )

    def _check_votes(self, votes: Mask, measures: pd.Series) -> None:
        labelled = (self.forms >= Form.LABELLED) & (self.forms <= Form.LABELLED_BOT)
        if (wrong := votes & (labelled | ((self.numbers != 0) & (self.numbers != 1)))).any():
            measure = measures.iloc[int(wrong.argmax())]
            raise self._cell_error(
                wrong, f"is off the {measure} scale. Write {_VOTE_SCALE}, or give its meaning with {Option.VALUE}."
            )
        on_bots = np.array([asks_if_bot(column.question) for column in self.layout.answers])
        if on_bots.any() and (wrong := votes & on_bots[self.columns] & (self.forms != Form.VERDICT)).any():
            fix = f"Say what each answer means, as with {Option.VALUE.set_to(quoted('yes=bot'), quoted('no=human'))}."
            raise self._cell_error(wrong, f"could mean either vote, as the question is about bots. {fix}")

    def _check_ratings(self, rated: Mask, measure: Measure) -> None:
        stated = bool(self.options.scale or self.layout.scale_columns) or not measure.is_standard
        scale, numbers = Scale(*measure.ends), self.numbers
        if (wrong := rated & (self.forms >= Form.YES_OR_NO)).any():
            raise self._cell_error(
                wrong, f"is a vote among ratings. Write a number, or give its meaning with {Option.VALUE}."
            )
        for column in np.flatnonzero(np.bincount(self.columns[rated])).tolist() if measure.has_verdict else ():
            self._check_direction(column, scale, measure.key)
        wrong = (numbers < measure.low) | (numbers > measure.high)
        if (wrong := rated & (wrong if stated else wrong | (numbers != numbers.round()))).any():
            is_open = not stated or (self.layout.assumed_scale and measure.key == RATING.key)
            other = f", or state another scale, as with {_scale_option(RATING.key, '1-5')}" if is_open else ""
            number = "number" if stated else "whole number"
            raise self._cell_error(wrong, f"is off the {measure.key} scale. Write a {number} from {scale}{other}.")
        towards_human = (numbers - sum(scale) / 2) * (scale.human - scale.bot)
        wrong = np.where(towards_human < 0, self.forms == Form.LABELLED_HUMAN, self.forms == Form.LABELLED_BOT)
        if measure.humanness and (wrong := rated & wrong & (towards_human != 0)).any():
            fix = _scale_option(measure.key, f"{scale.human}-{scale.bot}")
            raise self._cell_error(wrong, f"runs against the scale. Reverse it with {fix}.")
        if not stated:
            self._check_scale_is_evident(rated)

    def _check_direction(self, number: int, scale: Scale, key: str) -> None:
        """Refuse a scale that runs against its heading, even a stated one: people give --scale for the range alone."""
        column = self.layout.answers[number]
        rising = scale.human > scale.bot
        if ends := stated_ends(column.question) or stated_ends(self.table.header[column.column_index]):
            if (ends[1] > ends[0]) == rising:
                return
            cause, fix = f"the heading says that {ends[0]} means a bot and {ends[1]} human", f"{ends[0]}-{ends[1]}"
        elif rising and asks_how_botlike(column.question):
            cause = "a high rating seems to mean a bot"
            fix = f"{scale.human}-{scale.bot}" if self.options.scale or self.layout.assumed_scale else "5-1"
        else:
            return
        if self._depends_on_heading(number):
            raise InputError(
                f"{self._where(column)}: {cause}. State the bot's end of the scale and then the human's, as with "
                f"{_scale_option(key, fix)}. If the ratings have been turned round already, reword the heading."
            )

    def _depends_on_heading(self, number: int) -> bool:
        """Whether only the heading shows the direction. Labels such as "5 - Human" and --value give their own."""
        if np.isin(self.forms[self.columns == number], (Form.LABELLED_HUMAN, Form.LABELLED_BOT)).any():
            return False
        texts = used_texts(self.table.column(self.layout.answers[number].column_index))
        return any(understands(_AS_WRITTEN, text) and _AS_WRITTEN(text).form > Form.UNSURE for text in texts)

    def _check_scale_is_evident(self, rated: Mask) -> None:
        tool = self.layout.sheet.tool
        # Any table may open with a column of times, so one that is mapped by hand is not held to a survey's habits.
        if self.layout.sheet.known_by_shape and "judge" in self.options.columns:
            return
        if tool.is_survey and "measure" not in self.layout.column_of and self.numbers[rated].min() > 0:
            raise InputError(
                f"{self.table.source}: no rating is 0, and {tool.name} counts from 1 unless told otherwise. State the "
                f"scale, as with {Option.SCALE.set_to('1-5')} or {either(Option.SCALE.set_to('0-4'), page='0-4')}."
            )

    def _cell_error(self, wrong: Mask, message: str) -> InputError:
        first = int(wrong.argmax())
        row, column = int(self.rows[first]), self.layout.answers[int(self.columns[first])]
        written = quoted(self.table.column(column.column_index).iloc[row])
        return self.table.cell_error(row, column.column_index, f"{written} {message}{self._ignore_hint(column)}")

    def _ignore_hint(self, column: AnswerColumn) -> str:
        guessed = column.player and not column.question and not self.options.players
        return f" If the column is no player's, pass over it with {Option.IGNORE}." if guessed else ""

    def _where(self, column: AnswerColumn) -> str:
        return f"{self.table.source}, column {quoted(self.table.title(column.column_index))}"


def _scale_option(key: str, ends: str) -> str:
    return Option.SCALE.set_to(ends) if key == RATING.key else Option.SCALES.set_to(f"{key}={ends}")


def _unused_points(ratings: npt.NDArray[np.float64], scale: Scale) -> Iterator[str]:
    """Warn of gaps in a short scale. Survey tools export a choice's id, and skip the ids of deleted choices."""
    points = abs(scale.human - scale.bot) + 1
    if points > _LONGEST_CHECKED_SCALE or len(ratings) < max(points, _FEWEST_CHECKED_RATINGS):
        return
    used = set(pd.unique(ratings).tolist())
    low, high = int(min(used)), int(max(used))
    unused = [str(point) for point in range(low, high) if point not in used]
    if unused and all(rating.is_integer() for rating in used):
        *others, last = unused
        finding = f"{', '.join(others)} and {last} never occur" if others else f"{last} never occurs"
        example = Option.VALUE.set_to(quoted(f"{high}={high - len(unused)}"))
        yield (
            f"Among the ratings, {finding}, although lower and higher ones do. If the file holds the choices' ids and "
            f"not their points, give each id its point, as with {example}, and give the scale of those points."
        )


_BOT = r"\b(?:(?:ro)?bots?|machine|computer|ai|artificial|npc|robotic|mechanical)(?:\b|(?=like))"
_ON_BOTS = re.compile(rf"{_BOT}|\bisbot\b", re.IGNORECASE)
_ON_HUMANS = re.compile(r"(?<!not )(?<!non-)(?<!not a )\b(human|person)", re.IGNORECASE)
_ON_BOTLIKENESS = re.compile(
    r"(bot|machine|computer).?(like|ness)|\b(robotic|artificial|mechanical)\b"
    rf"|\b(likely|likelihood|probability|sure|certain|confident|like)\b.{{0,60}}\ban? {_BOT}",
    re.IGNORECASE,
)
_SIDE = re.compile(rf"(?P<human>\b(?:human|person))|{_BOT}", re.IGNORECASE)
_DENIAL = re.compile(r"\b(not|non|least)\b", re.IGNORECASE)
# "1 = human", "1 (surely human)", and the other way about: "human = 1", "human (1)".
_NUMBER_FIRST = re.compile(r"(?<![\w.])(?P<number>\d{1,3})\b(?P<label>[^\d,;)]{1,40})")
_LABEL_FIRST = re.compile(r"(?P<label>[^\d,;:(?]{1,40})[=:(] ?(?P<number>\d{1,3})\b(?! ?[=(])")


def asks_if_bot(question: str) -> bool:
    question = question.replace("_", " ")
    return bool(_ON_BOTS.search(question)) and not _ON_HUMANS.search(question)


def asks_how_botlike(question: str) -> bool:
    return bool(_ON_BOTLIKENESS.search(question)) and not _ON_HUMANS.search(question)


def stated_ends(heading: str) -> tuple[int, int] | None:
    """Return the ratings at the bot's and the human's ends of the scale, if the heading labels both."""
    for pattern in (_LABEL_FIRST, _NUMBER_FIRST):
        points = [(_kind_named(found["label"]), int(found["number"])) for found in pattern.finditer(heading[:2000])]
        bots, humans = ([number for side, number in points if side == wanted] for wanted in ("bot", "human"))
        if bots and humans and max(bots) < min(humans):
            return min(bots), max(humans)
        if bots and humans and min(bots) > max(humans):
            return max(bots), min(humans)
    return None


def _kind_named(label: str) -> str:
    if not (found := _SIDE.search(label)):
        return ""
    return "human" if bool(found["human"]) != bool(_DENIAL.search(label[: found.start()])) else "bot"
