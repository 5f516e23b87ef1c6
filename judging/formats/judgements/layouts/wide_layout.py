"""Finds the layout of a wide sheet, which has a column for each player, whether typed or exported from a survey."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import pandas as pd

from botprize.base.errors import InputError
from judging.formats.judgements.answer_cells import AnswerReader, understands
from judging.formats.judgements.layouts.column_roles import Roles
from judging.formats.judgements.layouts.layout import AnswerColumn, Layout
from judging.formats.judgements.layouts.row_filters import ATTENTION_CHECKS, is_attention_check
from judging.formats.judgements.layouts.sheets import Sheet
from judging.formats.judgements.layouts.summary_rows import is_summary, without_summaries
from judging.formats.judgements.layouts.wide_headings import read_headings, without_shared_wording
from judging.formats.judgements.options import EACH_ROW, ReadOptions
from judging.formats.judgements.respondents import is_placeholder
from judging.formats.judgements.synonyms import (
    ANSWER_ROLES,
    BACKGROUND,
    KINDS,
    PLAYER_HINTS,
    RESPONDENT,
    SHORT_SUMMARIES,
    SUMMARIES,
    SYNONYMS,
    VALUE_HINTS,
)
from judging.formats.names import clean_label, clean_name, keyword, listed, quoted
from judging.formats.option_names import Option, columns_as, either, give_columns, give_each_row, role_name
from judging.formats.tables.cell_parsing import is_missing, one_of
from judging.formats.tables.text_columns import codes_of, matches, used_texts

_ROW_ROLES = ("judge", "measure", "match", "context", "round", "experience", "judge_group", "reason", "simulated")
_KIND_ROW = SYNONYMS["kind"] - {"ishuman", "isbot"} | {"kind", "role", "key", "answerkey", "correct", "correctanswer"}
_clean_kind = one_of(KINDS | {"": ""}, "human or bot")
_ABOUT_THE_JUDGE = re.compile(
    r"\b(experience|expertise|confidence|confident|certainty|familiar(ity)?|hours|years|age|gender|education|enjoyment"
    r"|difficulty|consent|how often|do you play|(your|gaming|fps|judge|rater) (skills?|level)|erfahrung|wie alt"
    r"|experi[eê]ncia|expérience|esperienza|edad|idade|âge|cuántos años|con qué frecuencia|wie oft)\b|年齢|経験"
    r"|^skill( level)?$",
    re.IGNORECASE,
)
_ON_HUMANNESS = re.compile(r"human|bot.?like|\ba bot\b|\(bot\)|believab", re.IGNORECASE)
_NEARLY_AN_ANSWER = re.compile(
    r"\d{1,3}([.,]\d+)? ?((/|of|out of) ?\d{1,3}|%|stars?|points?|pts)|[★☆⭐*]+"
    r"|zero|one|two|three|four|five|six|seven|eight|nine|ten",
    re.IGNORECASE,
)
#: Where chance would have judges repeat a rating this often, they never do so less than once in a hundred tables.
_EXPECTED_REPEATS = 5
_SEVERAL_ROWS = (
    "Most judges have several rows, and no column tells them apart. Each row is read as answers on every player."
)


def is_wide(roles: Roles, options: ReadOptions, read: AnswerReader) -> bool:
    """Whether the players are in the header. A table that only lacks a column must not be taken for that."""
    if options.players or options.questions:
        return True
    if (
        roles.sheet.tool.is_log
        or {"player", "kind", *ANSWER_ROLES} & options.columns.keys()
        or roles.candidates("kind")
    ):
        return False
    # A player may be called "Player" or "Bot", but then has answers under that name, not names.
    if not all(_holds_only_answers(roles.sheet, index, read) for index in roles.candidates("player")):
        return False
    values = [index for role in ANSWER_ROLES for index in roles.candidates(role)]
    if any(not roles.sheet.is_added_by_tool(index) for index in values):
        return False
    described = {index for role in _ROW_ROLES for index in roles.candidates(role)}
    return len([index for index in _possible_players(roles) if index not in described]) > 1


def wide_layout(roles: Roles, options: ReadOptions, read: AnswerReader) -> Layout:
    source = roles.sheet.table.source
    if misplaced := [role for role in options.columns if role not in _ROW_ROLES]:
        raise InputError(
            f"{source}: a sheet with a column for each player has no {role_name(misplaced[0])} column. Leave it out."
        )
    roles.claim(*_ROW_ROLES)
    _find_respondent(roles)
    sheet, kinds = _without_special_rows(roles)
    checks = [] if roles.players else _attention_checks(roles, options, read)
    for check in checks:
        del roles.free[check.column_index]
    columns = _named_columns(roles) if roles.players else _found_columns(roles, sheet, options, read)
    columns = [_as_the_options_spell(column, sheet, options) for column in columns]
    if len({column.question for column in columns}) > 1 and len({column.player for column in columns}) < len(columns):
        columns = [replace(column, match=column.question) for column in columns]  # Each question is one match.
    answers = tuple(_checked(column, roles.sheet, kinds) for column in columns)
    _check_distinct(answers, sheet)
    if answered := sum(int(matches(sheet.table.column(check.column_index), bool).sum()) for check in checks):
        sheet = replace(sheet, left_out=sheet.left_out | {ATTENTION_CHECKS: answered})
    is_surely_wide = roles.players or sheet.tool.is_survey or _names_a_player(answers, options)
    if not is_surely_wide and _has_several_rows(roles, sheet):
        caveat = f"{_SEVERAL_ROWS} If the table has a row for each judgement, {give_columns('player', 'value')}."
        sheet = replace(sheet, caveats=(*sheet.caveats, caveat))
    return Layout(sheet, roles.column_of, answers, tuple(checks))


def _as_the_options_spell(column: AnswerColumn, sheet: Sheet, options: ReadOptions) -> AnswerColumn:
    """Let --human name a player by a whole heading such as Answer.Ada, or in another case than an SPSS file has."""
    code = "" if sheet.tool.is_survey else sheet.codes.get(column.column_index)
    for name in (*(options.humans or ()), *options.rename):
        if name == code or (sheet.table.labels.names_ignore_case and name.upper() == column.player):
            return replace(column, player=name)
    return column


def _attention_checks(roles: Roles, options: ReadOptions, read: AnswerReader) -> list[AnswerColumn]:
    """Return the columns whose heading asks for a given answer. If most seem to, it is the question's own wording."""
    columns = read_headings(roles.sheet, _possible_players(roles))
    checks = [column for column in columns if is_attention_check(column.player, options)]
    others = (used_texts(roles.sheet.table.column(c.column_index)) for c in columns if c not in checks)
    return checks if checks and sum(_looks_answered(texts, read) for texts in others) >= max(2, len(checks)) else []


def _summaries_among(labels: Iterable[str]) -> frozenset[str]:
    found = (SUMMARIES | SHORT_SUMMARIES).intersection(map(keyword, labels))
    return found if len(found) > 1 else found & SUMMARIES


def _possible_players(roles: Roles) -> list[int]:
    others = _summaries_among(roles.sheet.table.header) | BACKGROUND
    return [
        index
        for index, words in roles.free.items()
        if not words & others
        and not is_summary(roles.sheet.table.header[index])
        and not roles.sheet.is_added_by_tool(index)
        and not _is_index(roles, index)
        and index not in roles.selecting
    ]


def _is_index(roles: Roles, index: int) -> bool:
    """Whether the column comes before the first heading, as pandas' or R's row numbers or an empty margin do."""
    return not any(roles.sheet.table.header[: index + 1])


def _holds_only_answers(sheet: Sheet, index: int, read: AnswerReader) -> bool:
    return all(is_missing(text) or understands(read, text) for text in used_texts(sheet.table.column(index)))


def _find_respondent(roles: Roles) -> None:
    if "judge" in roles.column_of or roles.each_row:
        return
    sheet = roles.sheet
    filled = [p for p in roles.free if not sheet.is_added_by_tool(p) and any(used_texts(sheet.table.column(p)))]
    if found := [index for word in RESPONDENT for index in filled if word in roles.free[index]]:
        roles.give("judge", min(found, key=lambda p: all(map(is_placeholder, used_texts(sheet.table.column(p))))))
    elif not sheet.tool.is_survey:
        fix = either(
            f'Say which names the judge, as with {Option.COLUMN} "judge=#1" for the first, or {Option.COLUMN} '
            f'"judge={EACH_ROW}" if none does.',
            page=f"Choose {role_name('judge')} above the column that names the judge or, if none does, "
            f"{give_each_row()}.",
        )
        raise InputError(
            f'{sheet.table.source} has no column "judge". Its header holds {roles.shown(list(roles.free))}. {fix}'
        )


def _without_special_rows(roles: Roles) -> tuple[Sheet, int | None]:
    """Drop the rows of means and the row of the players' kinds. Return the sheet and the position of that row."""
    sheet, judge = roles.sheet, roles.column_of.get("judge")
    # A sheet that only has a survey's shape, and names its judges, may have been typed by hand.
    if judge is None or (sheet.tool.name and not sheet.known_by_shape):
        # In a survey's sheet, people label a row of means under the times or the ids.
        return without_summaries(sheet, sheet.known_by_shape.start) if sheet.tool.is_survey else sheet, None
    labels = sheet.table.column(judge)
    kinds = matches(labels, lambda text: keyword(text) in _KIND_ROW)
    if kinds.sum() > 1:
        raise sheet.table.cell_error(int(kinds.nonzero()[0][1]), judge, "This is a second row of kinds. Keep one.")
    answers = sorted(roles.players) or _possible_players(roles)
    trimmed = without_summaries(replace(sheet, table=sheet.table.where(~kinds)), judge, answers)
    return trimmed, int(kinds.argmax()) if kinds.any() else None


def _named_columns(roles: Roles) -> list[AnswerColumn]:
    columns = read_headings(roles.sheet, sorted(roles.players))
    if not any(column.question for column in columns):
        columns = without_shared_wording(columns)
    return [replace(column, player=roles.players[column.column_index] or column.player) for column in columns]


def _found_columns(roles: Roles, sheet: Sheet, options: ReadOptions, read: AnswerReader) -> list[AnswerColumn]:
    columns = read_headings(sheet, _possible_players(roles))
    texts = {
        c.column_index: [text for text in used_texts(sheet.table.column(c.column_index)) if not is_missing(text)]
        for c in columns
    }
    if options.questions or any(column.question for column in columns):
        return _grid_columns(sheet, [column for column in columns if column.question], options.questions)
    columns = [
        column for column in columns if not _asks_about_judge(sheet.table.header[column.column_index])
    ] or columns
    answered = [column for column in columns if _looks_answered(texts[column.column_index], read)]
    if not answered:  # Then the first cell's message says what is wrong with it.
        answered = [column for column in columns if texts[column.column_index]] or columns
    if len(answered) == 1:  # More likely a table with a row for each judgement, under headings of its own.
        heading = sheet.table.title(answered[0].column_index)
        flags = Option.COLUMN.set_to("player=NAME", quoted(f"value={heading}"))
        fix = either(f"give {flags}", page=give_columns("player", "value"))
        raise InputError(
            f'{sheet.table.source} has no column "player", and only {quoted(heading)} holds answers. If a column names '
            f"the players, {fix}. If that one column is a "
            f"player's, name it with {Option.PLAYER}."
        )
    if all(understands(read, column.player) and not column.player.isalpha() for column in answered):
        raise InputError(
            f"{sheet.table.source}: the header holds {roles.shown([c.column_index for c in answered])}, which look "
            "like answers. Add a first row that names the players or, if these are their names, give each with "
            f"{Option.PLAYER}."
        )
    players = without_shared_wording(answered)
    if not _names_a_player(players, options):
        _refuse_long_table(roles, sheet, columns, answered)
    return players


def _names_a_player(columns: Sequence[AnswerColumn], options: ReadOptions) -> bool:
    """Whether a heading is known to be a player's, which settles that the sheet is wide."""
    named = {*(options.humans or ()), *options.rename}
    return any(column.kind or column.player in named for column in columns)


def _refuse_long_table(
    roles: Roles, sheet: Sheet, columns: Sequence[AnswerColumn], answered: Sequence[AnswerColumn]
) -> None:
    """Refuse a table that has a row for each judgement, but numbers its players or has headings of its own."""
    players = [column for column in columns if keyword(column.player) in PLAYER_HINTS]
    values = [column for column in answered if keyword(column.player) in VALUE_HINTS]
    # One such heading alone may be a player's name, where each judge has one row.
    is_named = (players and values) or "match" in roles.column_of or _has_several_rows(roles, sheet)
    telling = [*values, *players] if is_named else []
    if _has_several_rows(roles, sheet):
        sittings = _sittings(roles, sheet)
        telling += [column for column in answered if _is_crossed(sittings, sheet.table.column(column.column_index))]
    if telling:
        raise InputError(
            f"{sheet.table.source} seems to have a row for each judgement, to judge by its column "
            f"{roles.shown([telling[0].column_index])}. Say which columns hold what, with "
            f"{columns_as('player', 'value')}. If it does have a column for each player, name those with "
            f"{Option.PLAYER}."
        )


def _sittings(roles: Roles, sheet: Sheet) -> pd.Series:
    """Number the rows so that those of one judge in one match share a number."""
    cells = sheet.table.cells
    indexes = [index for role, index in roles.column_of.items() if role in ("judge", "match", "context", "round")]
    return cells.groupby([cells.columns[index] for index in indexes], observed=True).ngroup()


def _has_several_rows(roles: Roles, sheet: Sheet) -> bool:
    if "judge" not in roles.column_of or sheet.table.column(roles.column_of["judge"]).is_unique:
        return False
    is_named = ~matches(sheet.table.column(roles.column_of["judge"]), is_placeholder)
    rows = _sittings(roles, sheet)[is_named].value_counts()
    return bool(2 * (rows > 1).sum() > len(rows))


def _is_crossed(sittings: pd.Series, column: pd.Series) -> bool:
    """Whether no judge has one value twice, although ratings would repeat. Such values stand for players."""
    pairs = pd.DataFrame({"sitting": sittings.to_numpy(), "value": codes_of(column)})
    if len(pairs) < 2 or pairs.duplicated().any():
        return False
    rows, uses = pairs["sitting"].value_counts(), pairs["value"].value_counts()
    chance = (uses * (uses - 1)).sum() / (len(pairs) * (len(pairs) - 1))
    expected = chance * (rows * (rows - 1)).sum() / 2
    has_every_value = rows.min() == len(uses)
    return bool(expected >= (2 if has_every_value else _EXPECTED_REPEATS))


def _asks_about_judge(heading: str) -> bool:
    return bool(_ABOUT_THE_JUDGE.search(heading.replace("_", " "))) and not _ON_HUMANNESS.search(heading)


def _looks_answered(texts: Sequence[str], read: AnswerReader) -> bool:
    """Whether a column holds answers. "3/5" and "two" count, so that they cause an error and no player is dropped."""
    return any(understands(read, text) or _NEARLY_AN_ANSWER.fullmatch(text) for text in texts)


def _grid_columns(sheet: Sheet, columns: Sequence[AnswerColumn], wanted: Sequence[str]) -> list[AnswerColumn]:
    questions = list(dict.fromkeys(column.question for column in columns))
    chosen = {_question_with(words, sheet, columns) for words in wanted} or set(questions)
    if not wanted and len(questions) > 1:
        raise InputError(
            f"{sheet.table.source} has several questions with a row for each player: {listed(questions)}. Give words "
            f"from the one on humanness with {Option.QUESTION}, or from each if they are about different matches."
        )
    return [column for column in columns if column.question in chosen]


def _question_with(words: str, sheet: Sheet, columns: Sequence[AnswerColumn]) -> str:
    questions = list(dict.fromkeys(column.question for column in columns))
    found = (
        [question for question in questions if keyword(question) == keyword(words)]
        or list(
            {c.question for c in columns if sheet.codes.get(c.column_index, "").startswith((f"{words}_", f"{words}["))}
        )
        or [question for question in questions if keyword(words) in keyword(question)]
    )
    if len(found) != 1:
        raise InputError(
            f"{sheet.table.source}: {len(found) or 'no'} grid questions hold the words {quoted(words)}. Give "
            f"{Option.QUESTION} words that only one holds. The grid questions are: {listed(questions) or 'none'}."
        )
    return found[0]


def _checked(column: AnswerColumn, sheet: Sheet, kinds: int | None) -> AnswerColumn:
    table = sheet.table
    if not column.question and "?" in table.header[column.column_index]:
        column = replace(column, question=table.header[column.column_index])
    try:
        column = replace(column, player=clean_name(column.player), match=clean_label(column.match[:200]))
    except InputError as error:
        raise InputError(
            f"{table.source}, heading of column {column.column_index + 1}: {error} Or pass over the column with "
            + either(f'{Option.IGNORE} "#{column.column_index + 1}".', page=f"{Option.IGNORE}.")
        ) from None
    if kinds is None:
        return column
    try:
        kind = _clean_kind(table.column(column.column_index).iloc[kinds])
    except InputError as error:
        raise table.cell_error(kinds, column.column_index, str(error)) from None
    if kind and column.kind not in ("", kind):
        raise table.cell_error(
            kinds, column.column_index, f"The heading says {column.kind}, but this row {kind}. Correct one."
        )
    return replace(column, kind=kind or column.kind)


def _check_distinct(columns: Sequence[AnswerColumn], sheet: Sheet) -> None:
    for (player, match), count in Counter((column.player, column.match) for column in columns).items():
        if count > 1:
            first, second, *_ = (c.column_index + 1 for c in columns if (c.player, c.match) == (player, match))
            raise InputError(
                f"{sheet.table.source}: columns {first} and {second} are both about {quoted(player)}. Rename or remove "
                "one. If they are two matches, give each match its own row, with a match column."
            )
