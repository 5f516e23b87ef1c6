"""Leaves out the rows that hold no judgements: those that --where does not select, and attention checks."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from botprize.base.errors import InputError
from judging.formats.judgements.layouts.column_roles import column_named
from judging.formats.judgements.layouts.sheets import Sheet
from judging.formats.judgements.options import ReadOptions
from judging.formats.judgements.synonyms import ROW_TYPES
from judging.formats.names import keyword, listed, quoted
from judging.formats.option_names import Option, either
from judging.formats.tables.text_columns import Mask, matches, used_texts

ATTENTION_CHECKS = "answers to attention checks"
CHECKS_NOT_READ = "Not read, as attention checks: "
VALUES_NOT_FOUND = "Not found in every file, though "

_ATTENTION = re.compile(
    r"(attention|attn)[\W_]{0,2}(check|test|question|item|trial)|catch[\W_]?trial|paying attention"
    r"|(control|check|instructed|screening|trap)[\W_](question|item)|quality[\W_](check|control)"
    r"|\bplease (select|choose|pick|tick|click|mark|answer) (?!your|how|a |one |the (\w+ )?(that|which))"
    r"|\b(select|choose)( the)?( option| number| answer)? [\"“'‘]?(\d(?![\d ]*(-|–|to \d))|strongly)"
    r"|\b(for|in|on) this (row|line)\b|\b(en esta|nesta) (fila|línea|linha)|in dieser zeile|cette ligne|この行"
    r"|aufmerksamkeits|kontrollfrage|wählen sie\b.{0,20}\d|(control|prueba|pregunta) de atención"
    r"|(teste|verificação|pergunta) de atenção|(test|question|contrôle) d['’]attention"
    r"|(selecc?ion[ae]|\bmarca el|\bmarque |sélectionnez|choisissez)\b.{0,20}\d|\d」?を選[ん択]|注意(確認|チェック)",
    re.IGNORECASE,
)
#: These mark a check where they stand for a player or a kind of row, though they could well name a condition.
_SHORT_ATTENTION = re.compile(r"(attention|attn|catch)\d*")


def selected(sheet: Sheet, where: Mapping[str, Collection[str]]) -> Sheet:
    """Keep the rows that hold one of the given values in each of the given columns."""
    whole = sheet
    for name, values in where.items():
        # A heading is matched without its punctuation, so "block!=practice" would select the very rows to be dropped.
        if name.rstrip().endswith(tuple("!<>~^")) and name not in sheet.table.header:
            raise InputError(
                f"{Option.WHERE} cannot test {quoted(f'{name}=')}. Give COLUMN=VALUE for each value to keep."
            )
        index = column_named(sheet, name, Option.WHERE)
        found = {value: _spellings(whole, index, value) for value in values}
        if not any(found.values()):
            held = sorted(used_texts(whole.table.labelled(index).column(index)))
            raise InputError(
                f"{sheet.table.source}: no row has {' or '.join(map(quoted, values))} in the column {quoted(name)}, "
                f"which {Option.WHERE} asks for. That column holds {listed(held)}."
            )
        # This is no error, since another file may have them.
        if absent := [value for value, texts in found.items() if not texts]:
            caveat = f"{VALUES_NOT_FOUND}{Option.WHERE} asks for them: {listed(absent)}."
            sheet = replace(sheet, caveats=(*sheet.caveats, caveat))
        wanted = {text for texts in found.values() for text in texts}
        sheet = sheet.without(
            ~matches(sheet.table.column(index), wanted.__contains__), f"rows that {Option.WHERE} does not select"
        )
    if where and not len(sheet.table):
        every = either(f"every {Option.WHERE}", page=f"every line of {Option.WHERE}")
        raise InputError(f"{sheet.table.source}: no row meets {every} at once. Leave one of them out.")
    return sheet


def is_attention_check(text: str, options: ReadOptions, *, short: bool = True) -> bool:
    """Whether a player's name or a label asks for a given answer. One that the options name is taken as meant."""
    if not (_ATTENTION.search(text[:500]) or (short and _SHORT_ATTENTION.fullmatch(keyword(text)))):
        return False
    return not any(text in names for names in (options.humans or (), options.rename, *options.where.values()))


def checks_caveat(names: Sequence[str]) -> str:
    return f"{CHECKS_NOT_READ}{listed(names)}. If one is a player, give it another name with {Option.RENAME}."


def without_attention_rows(sheet: Sheet, column_of: Mapping[str, int], options: ReadOptions) -> Sheet:
    """Leave out the rows whose player, labels or type name an attention check, unless that is every row."""
    labels = [column_of[role] for role in ("match", "context") if role in column_of]
    others = [column_of[role] for role in ("player", "kind") if role in column_of] + sheet.columns_called(*ROW_TYPES)
    for index in (*others, *labels):
        column = sheet.table.labelled(index).column(index)
        checks = matches(column, partial(is_attention_check, options=options, short=index not in labels))
        if checks.any() and not checks.all():
            caveats = (*sheet.caveats, checks_caveat(used_texts(column[checks])))
            sheet = replace(sheet.without(checks, ATTENTION_CHECKS), caveats=caveats)
    return sheet


def mixed_row_types(sheet: Sheet, answered: Mask, where: Collection[str]) -> Iterator[str]:
    """Warn if a log's answers come from several kinds of row, such as trials and instruction screens."""
    chosen = {column_named(sheet, name, Option.WHERE) for name in where}
    for index in set(sheet.columns_called(*sheet.tool.row_types)[:1]) - chosen:
        if len(types := used_texts(sheet.table.column(index)[answered])) > 1:
            yield (
                f"This log of {sheet.tool.name} has answers in several kinds of row, and all of them count: "
                f"{listed(types)}. If only one kind holds judgements, choose it, as with "
                f"{Option.WHERE.set_to(quoted(f'{sheet.table.title(index)}={likeliest_row_type(sheet, types)}'))}."
            )


def likeliest_row_type(sheet: Sheet, types: Collection[str]) -> str:
    return max(types, key=lambda name: bool(re.search(sheet.tool.answer_rows, name, re.IGNORECASE)))


def _spellings(sheet: Sheet, index: int, value: str) -> list[str]:
    """Return the column's texts that are the value or have it as a label. Failing that, case and ".0" do not matter."""

    def loosely(text: str) -> str:
        return text.casefold().removesuffix(".0")

    labels = sheet.table.labels.values.get(index, {})
    names = {text: (text, labels.get(text, text)) for text in used_texts(sheet.table.column(index))}
    exact = [text for text, both in names.items() if value in both]
    return exact or [text for text, both in names.items() if loosely(value) in map(loosely, both)]
