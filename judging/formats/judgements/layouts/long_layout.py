"""Finds the layout of a long table, which has a row for each judgement."""

from botprize.base.errors import InputError
from judging.formats.judgements.layouts.column_roles import Roles
from judging.formats.judgements.layouts.layout import TRANSPOSE, AnswerColumn, Layout
from judging.formats.judgements.layouts.row_filters import without_attention_rows
from judging.formats.judgements.layouts.summary_rows import without_summaries
from judging.formats.judgements.options import ReadOptions
from judging.formats.judgements.synonyms import ANSWER_ROLES, ROLES
from judging.formats.names import keyword, listed, quoted
from judging.formats.option_names import Option, columns_as, either, give_each_row
from judging.formats.scale_columns import SCALE_COLUMNS


def long_layout(roles: Roles, options: ReadOptions) -> Layout:
    own = _own_columns(roles, options)
    roles.claim(*(role for role in ROLES if role not in ANSWER_ROLES))
    answers = (*_answer_columns(roles, options), *own)
    column_of = {role: index for role, index in roles.column_of.items() if role not in ANSWER_ROLES}
    has = {"judge": "judge" in column_of or roles.each_row, "player": "player" in column_of, "value": bool(answers)}
    if missing := [role for role, found in has.items() if not found]:
        raise _missing_columns_error(roles, missing)
    # Our own exports, which name the measure, have no totals or checks, and in them "Mean" could be a judge.
    sheet = roles.sheet
    if "measure" not in column_of:
        if "judge" in column_of and not sheet.tool.name:
            sheet = without_summaries(sheet, column_of["judge"])
        sheet = without_attention_rows(sheet, column_of, options)
    return Layout(sheet, column_of, answers, scale_columns=_scale_columns(roles, answers))


def _own_columns(roles: Roles, options: ReadOptions) -> list[AnswerColumn]:
    """Take the columns that the options describe as measures, such as `fun` beside `rating`."""
    own = []
    for key in () if roles.candidates("measure") else options.own_keys:
        found = [roles.column_of.pop(key)] if key in roles.column_of else _called(roles, key)
        for index in found:
            roles.free.pop(index, None)
            own.append(AnswerColumn(index, roles.sheet.table.header[index], key=key))
    if unused := [role for role in roles.column_of if role not in ROLES]:
        raise InputError(
            f"{roles.sheet.table.source} has a column of measures, so {quoted(unused[0])} is a value there. "
            + either(f"Give it no {Option.COLUMN}.", page="Choose no column for it.")
        )
    return own


def _scale_columns(roles: Roles, answers: tuple[AnswerColumn, ...]) -> dict[str, int]:
    """Without both `low` and `high`, a column such as `score` is taken to be about something else."""
    taken = {column.column_index for column in answers}
    if not all(_called(roles, name) for name in ("low", "high")):
        return {}
    return {name: index for name in SCALE_COLUMNS for index in _called(roles, name) if index not in taken}


def _called(roles: Roles, name: str) -> list[int]:
    found = [index for index, words in roles.free.items() if keyword(name) in words]
    if len(found) > 1:
        raise roles.sheet.table.duplicate_heading_error(*found[:2])
    return found


def _answer_columns(roles: Roles, options: ReadOptions) -> tuple[AnswerColumn, ...]:
    """Return the one column of values, or one column for each measure, such as `rating` beside `vote`."""
    named = [role for role in ANSWER_ROLES if role in options.columns]
    if not named and "measure" in roles.column_of and any("value" in words for words in roles.free.values()):
        named = ["value"]
    found = [(role, index) for role in named or ANSWER_ROLES for index in roles.candidates(role)]
    if len(found) > 1 and "measure" in roles.column_of and _called(roles, "low") and _called(roles, "high"):
        # Beside those, `score` and `humanness` describe the measure, and are no other names for the value.
        found = [(role, index) for role, index in found if roles.sheet.keywords(index).isdisjoint(SCALE_COLUMNS)]
    held = [role for role, _ in found]
    if len(found) > 1 and ("value" in held or "measure" in roles.column_of or len(set(held)) < len(held)):
        raise roles.ambiguous("value", sorted(index for _, index in found))
    return tuple(AnswerColumn(index, roles.sheet.table.header[index], role) for role, index in found)


def _missing_columns_error(roles: Roles, missing: list[str]) -> InputError:
    table = roles.sheet.table
    fix = f"Rename a column, or say which is meant with {columns_as(missing[0])}."
    if missing == ["judge"]:
        fix += f" If each row is another judge, {give_each_row()}."
    elif missing == ["judge", "value"]:
        fix = f"{TRANSPOSE} Otherwise, say which column is meant with {columns_as('judge', 'value')}."
    elif "player" in missing:
        fix += f" If each player has a column, name those with {Option.PLAYER}."
    found = listed([name for name in table.header if name])
    return InputError(
        f"{table.source} has no column {' or '.join(map(quoted, missing))}. Its header holds {found}. {fix}"
    )
