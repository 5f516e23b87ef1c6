"""Builds the choice table from a sheet that has a row for each comparison."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from botprize.base.errors import InputError
from judging.formats.choices import choice_cells
from judging.formats.choices.choice_cells import Outcome
from judging.formats.choices.headings import TIE_WORDS
from judging.formats.choices.pair_layout import OTHER_SIDE, RESULT, PairLayout
from judging.formats.evidence import CHOICE_COLUMNS, Evidence
from judging.formats.judgements import respondents
from judging.formats.judgements.judgement_table import cleaned_column, no_judgements
from judging.formats.judgements.layouts.row_filters import mixed_row_types
from judging.formats.judgements.options import ReadOptions
from judging.formats.judgements.synonyms import FLAGS
from judging.formats.names import keyword
from judging.formats.option_names import columns_as
from judging.formats.tables.cell_parsing import is_missing, one_of
from judging.formats.tables.table_reader import Table
from judging.formats.tables.text_columns import Mask, codes_of, constant, from_codes, matches, texts_of

NO_JUDGES = "No column names the judges, so each trial counts as another judge's."
PICKS_THE_BOT = (
    "The heading of the choices asks for the bot, so the player who was not chosen counts as the more human."
)

#: The column of the judgement table whose checks each role shares.
_CLEANED_AS = {"a": "player", "b": "player", "a_kind": "kind", "b_kind": "kind"}
_CLEANED_AS |= dict.fromkeys(("trial", "a_clip", "b_clip"), "match")
_FLAG_ROLES = ("tie", "sides_known", OTHER_SIDE, RESULT)
_clean_flag = one_of({word: "yes" if flag else "no" for word, flag in FLAGS.items()}, "true or false")


def read_pairs(layout: PairLayout, options: ReadOptions) -> Evidence:
    """Return the choices, indexed by their rows in the source. A judge, trial or kind that is not given is ""."""
    sheet, column_of = layout.sheet, layout.column_of
    found = choice_cells.outcomes(layout, options.values)
    if layout.picks_the_bot:
        found = np.where(found < Outcome.TIE, Outcome.B - found, found).astype(np.int8)
    for is_tie in _ties(layout):
        found[is_tie] = Outcome.TIE
    answered = found <= Outcome.TIE
    if not answered.any():
        cause = "every choice is empty, missing or unsure" if len(found) else "there are no rows under its header"
        raise InputError(f"{sheet.table.source} holds no choices: {cause}. Add one row for each choice.")
    table = sheet.table.where(answered)
    columns = {
        role: cleaned_column(table, _CLEANED_AS.get(role, role), index)
        for role, index in column_of.items()
        if role not in _FLAG_ROLES
    }
    for role in columns.keys() & {"a_clip", "b_clip"}:
        # R writes NA for a clip with no name, and those must not all become one clip.
        if "NA" in columns[role].cat.categories and not layout.is_choice_table:
            columns[role] = table.texts(column_of[role], lambda text: "" if text == "NA" else text)
    columns["choice"] = from_codes(choice_cells.WORDS, found[answered], table.cells.index)
    columns |= {name: constant("", table.cells.index) for name in CHOICE_COLUMNS if name not in columns}
    simulated = columns.pop("simulated", None)
    lacks_sides = "sides_known" in column_of and _says(table, column_of["sides_known"], "no").any()
    choices = pd.DataFrame(columns, copy=False)
    return Evidence(
        no_judgements(),
        choices=choices,
        knows_sides=not (layout.names_the_winner or lacks_sides),
        left_out=dict(choice_cells.unanswered(found) + Counter(sheet.left_out)),
        caveats=(
            *sheet.caveats,
            *_judge_caveats(layout, table, columns["judge"], options),
            *mixed_row_types(sheet, answered, options.where),
            *_numbering_caveat(layout, table, options),
            *([PICKS_THE_BOT] if layout.picks_the_bot else []),
            *(_repeats_caveat(choices) if column_of.keys() >= {"judge", "trial"} else []),
        ),
        simulated=simulated is not None and any(texts_of(simulated)),
    )


def _ties(layout: PairLayout) -> Iterator[Mask]:
    """The rows that a column other than that of the choices shows to be ties."""
    table, column_of = layout.sheet.table, layout.column_of
    if "tie" in column_of:
        yield _says(table, column_of["tie"], "yes")
    if RESULT in column_of:
        yield matches(table.column(column_of[RESULT]), lambda text: keyword(text) in TIE_WORDS)
    if OTHER_SIDE in column_of:
        own, other = (table.column(index) for index in (layout.answers[0].column_index, column_of[OTHER_SIDE]))
        for flag in True, False:
            says_so = partial(_is_flag, flag)
            yield matches(own, says_so) & matches(other, says_so)


def _is_flag(flag: bool, text: str) -> bool:
    return choice_cells.number_in(text) == flag


def _repeats_caveat(choices: pd.DataFrame) -> Iterator[str]:
    keys, judges = ["judge", "trial", "a", "b"], codes_of(choices["judge"])
    # One judge's rows are enough to clear most tables, however large.
    if choices[judges == judges[0]].duplicated(keys).any():
        again = choices.duplicated(keys).to_numpy()
        if len(np.unique(judges[again])) == len(np.unique(judges)):
            yield (
                f"Every judge answered a trial twice, first in row {choices.index[again][0]}, and both answers count. "
                "If the rows were pasted twice, delete the copies."
            )


def _says(table: Table, index: int, answer: str) -> Mask:
    return matches(table.texts(index, lambda text: "" if is_missing(text) else _clean_flag(text)), answer.__eq__)


def _judge_caveats(layout: PairLayout, table: Table, judges: pd.Series, options: ReadOptions) -> Iterator[str]:
    if "judge" not in layout.column_of:
        if "judge" not in options.columns:
            yield (
                f"{NO_JUDGES} If a judge made several choices, the intervals are too narrow: name that column with "
                f"{columns_as('judge')}."
            )
    elif not layout.is_choice_table:
        yield from respondents.judges(layout, table, judges, options)[1]


def _numbering_caveat(layout: PairLayout, table: Table, options: ReadOptions) -> Iterator[str]:
    column = table.labelled(index := layout.answers[0].column_index).column(index)
    players = (table.column(layout.column_of[side]) for side in ("a", "b"))
    is_two = matches(column, lambda text: keyword(text) == "2")
    if is_two.any() and not options.values and not any(np.any(matches(each, "2".__eq__)) for each in players):
        yield "A choice of 1 is read as the first player of its row, and 2 as the second."
