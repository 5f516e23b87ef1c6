"""Finds which column holds what, from the user's options and the header."""

import re
from collections.abc import Mapping, Sequence

from botprize.base.errors import InputError
from judging.formats.judgements.layouts.sheets import Sheet
from judging.formats.judgements.layouts.survey_tools import fits
from judging.formats.judgements.options import EACH_ROW, ReadOptions
from judging.formats.judgements.synonyms import SYNONYMS
from judging.formats.names import keyword, listed, quoted
from judging.formats.option_names import Option, columns_as, either

_NUMBER = re.compile(r"#(\d{1,5})", re.ASCII)


class Roles:
    """The columns of one sheet that are still free, and those that have been given a role."""

    def __init__(self, sheet: Sheet, options: ReadOptions, synonyms: Mapping[str, frozenset[str]] = SYNONYMS) -> None:
        self.sheet, self._synonyms = sheet, synonyms
        self.each_row = options.columns.get("judge") == EACH_ROW
        named = {role: name for role, name in options.columns.items() if (role, name) != ("judge", EACH_ROW)}
        self.column_of = {role: column_named(sheet, name, Option.COLUMN) for role, name in named.items()}
        self.players = {column_named(sheet, column, Option.PLAYER): name for column, name in options.players.items()}
        ignored = {column_named(sheet, name, Option.IGNORE) for name in options.ignore}
        taken = [*self.column_of.values(), *self.players, *ignored]
        if twice := [index for index in taken if taken.count(index) > 1]:
            raise InputError(f"{sheet.table.source}: the options name {self.shown(twice[:1])} twice. Give it one use.")
        #: The columns by which rows were selected. They may have a role, but hold no player's answers.
        self.selecting = {column_named(sheet, name, Option.WHERE) for name in options.where}
        # Whoever names the players' column among Mechanical Turk's inputs is left to name the other inputs too.
        if "player" in named:
            taken += [index for index, code in sheet.codes.items() if fits(sheet.tool.own_headings, code)]
        self.free = {index: sheet.keywords(index) for index in range(len(sheet.table.header)) if index not in taken}

    def candidates(self, role: str) -> list[int]:
        """Return the columns that could have this role: by the user's option, else by name, else by a synonym."""
        if role in self.column_of:
            return [self.column_of[role]]
        if role == "judge" and self.each_row:
            return []
        exact = [index for index, words in self.free.items() if keyword(role) in words]
        return exact or [index for index, words in self.free.items() if words & self._synonyms[role]]

    def claim(self, *roles: str) -> None:
        for role in roles:
            found = self.candidates(role)
            # No result depends on a reason, so there is no need to ask which is meant.
            if len(found) > 1 and role != "reason":
                raise self.ambiguous(role, found)
            if found:
                self.give(role, found[0])

    def give(self, role: str, index: int) -> None:
        self.column_of[role] = index
        self.free.pop(index, None)

    def ambiguous(self, role: str, indexes: Sequence[int]) -> InputError:
        table, (first, second, *_) = self.sheet.table, indexes
        if keyword(table.header[first]) == keyword(table.header[second]):
            return table.duplicate_heading_error(first, second)
        way = either(Option.COLUMN.set_to(quoted(f"{role}={table.header[first]}")), page=columns_as(role))
        return InputError(
            f"{table.source}: each of {self.shown(indexes)} could hold the {role}. Say which with {way}, "
            f"or pass over the others with {Option.IGNORE}."
        )

    def shown(self, indexes: Sequence[int]) -> str:
        return listed([self.sheet.table.title(index) for index in indexes])


def column_named(sheet: Sheet, name: str, option: Option) -> int:
    """Find the column that an option names."""
    table = sheet.table
    indexes = range(len(table.header))
    found = [index for index in indexes if name in sheet.names(index)]
    if not found and (number := _NUMBER.fullmatch(name)):
        found = [index for index in indexes if index + 1 == int(number[1])]
    elif not found and keyword(name):
        found = [index for index in indexes if keyword(name) in sheet.keywords(index)]
    # Above the page's table a column is chosen by its place, so a name for it came from a saved mapping.
    named_by = str(option) if option is Option.WHERE else either(option.flag, page="the saved mapping")
    if not found:
        raise InputError(
            f"{table.source} has no column {quoted(name)}, which {named_by} names. Its header holds "
            f"{listed([table.title(index) for index in indexes])}. Give one of those, or a number such as #2."
        )
    if len(found) > 1:
        raise InputError(
            f"{table.source}: columns {found[0] + 1} and {found[1] + 1} are both called {quoted(name)}. "
            f"Give {named_by} the number of one, as #{found[0] + 1}."
        )
    return found[0]
