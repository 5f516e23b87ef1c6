"""Finds what each of a sheet's measures means, from its columns `low` and `high` or else from the options."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from botprize.base.errors import InputError
from judging.formats.judgements.layouts.layout import Layout
from judging.formats.judgements.measure_keys import key_of, nearly_standard, standard_key
from judging.formats.judgements.merging import SourceEvidence
from judging.formats.judgements.options import ReadOptions
from judging.formats.judgements.synonyms import FLAGS
from judging.formats.names import listed, quoted
from judging.formats.option_names import Option
from judging.formats.tables.cell_parsing import is_missing, one_of, parse_number
from judging.formats.tables.table_reader import Table
from judging.formats.tables.text_columns import Codes, codes_of, texts_of
from judging.measures import RATING, STANDARD_MEASURES, AnswerType, Measure
from judging.questions.fields import MAX_END, MAX_POINTS

_clean_flag = one_of({word: "yes" if flag else "no" for word, flag in FLAGS.items()}, "yes or no")


def measure_cleaner(layout: Layout, options: ReadOptions) -> Callable[[str], str]:
    """Make the cleaner of the measure column. A key that nothing describes is refused, as it may be a slip."""

    def clean(text: str) -> str:
        key = key_of(text)
        # A study may have a question of its own called "ratings", and its export spells that exactly.
        if key in options.own_keys or (layout.scale_columns and key == text):
            return key
        if standard := standard_key(key):
            return standard
        if layout.scale_columns or (options.scale and not nearly_standard(key)):
            return key
        raise InputError(
            f"{quoted(text)} is not understood. Write rating, fpa or tpa. If it is a measure of your own, give its "
            f"scale, as with {Option.SCALES.set_to(f'{key}=1-7')}, or in the columns low and high."
        )

    return clean


def measures_in(layout: Layout, rows: Codes, keys: pd.Series, options: ReadOptions) -> dict[str, Measure]:
    """`rows` has the place in the sheet of each answer, and `keys` its measure."""
    stated = _from_columns(layout, rows, keys)
    source = layout.sheet.table.source
    if assumed := layout.assumed_scale:
        stated[RATING.key] = {"low": min(assumed), "high": max(assumed), "reversed": assumed.bot > assumed.human}
    return {key: _measure(key, stated.get(key, {}), options, source) for key in texts_of(keys)}


def caveats(measures: Mapping[str, Measure], layout: Layout, options: ReadOptions) -> Iterator[str]:
    """Point out the keys that were taken for measures of their own although no option named them."""
    for key, measure in measures.items():
        if key in STANDARD_MEASURES or key in options.own_keys:
            continue
        if meant := nearly_standard(key):
            yield f"The measure {quoted(key)} is kept apart from {meant}. If the two are one, correct the spelling."
        elif not layout.scale_columns:
            yield (
                f"{quoted(key)} is read as a measure of its own, from {measure.low} to {measure.high}, and gets no "
                f"verdict. If it measures humanness, say so with {Option.HUMANNESS.set_to(key)}."
            )


def check_all_found(parts: Sequence[SourceEvidence], options: ReadOptions) -> None:
    """Refuse a key that is in no file, since a misspelt one would leave a score without one of its items."""
    found = {key: measure for _, evidence in parts for key, measure in evidence.used_measures.items()}
    scores = {measure.score for measure in found.values()}
    for key in options.own_keys:
        if key not in found and key not in scores:
            raise InputError(
                f"{', '.join(part.source for part in parts)} has no answers to {quoted(key)}, which the options name. "
                f"Spell it as the measure column or a heading does. The measures found are {listed(list(found))}."
            )


def _measure(key: str, stated: Mapping[str, Any], options: ReadOptions, source: str) -> Measure:
    where, standard = f"{source}: the measure {quoted(key)}", STANDARD_MEASURES.get(key)
    given = _from_options(key, options, stated)
    for name in sorted(stated.keys() & given.keys()):
        if stated[name] != given[name]:
            raise InputError(
                f"{where} has another value in the column {quoted(name)} than the options give it. "
                "Leave out the option."
            )
    fields = {**given, **stated}
    if standard is None and not fields.keys() >= {"low", "high"}:
        raise InputError(
            f"{where} has no scale. Give it one, as with {Option.SCALES.set_to(f'{key}=1-7')}, "
            "or in the columns low and high."
        )
    is_vote = fields.pop("is_vote", bool(standard and standard.is_vote))
    measure = replace(standard or Measure(key=key), **fields)
    if not measure.is_standard:
        kind = AnswerType.VOTE if is_vote else AnswerType.SCALE if measure.span < MAX_POINTS else AnswerType.SLIDER
        measure = replace(measure, type=kind, low_label="", high_label="")
    for is_wrong, problem in (
        (
            measure.span < 1,
            "needs a high end above its low end. If its low end is the human one, add a column reversed.",
        ),
        (
            is_vote and (measure.ends != (0, 1) or measure.score),
            'is a vote, which is 1 for "human" and 0 for "bot", and in no score.',
        ),
        (
            standard and (measure.score or not measure.humanness or is_vote != standard.is_vote),
            "is a standard one, whose meaning is fixed. Use another key.",
        ),
        (
            measure.reversed and not (measure.score or measure.humanness),
            "is reversed, which only an item of a score or a measure of humanness can be.",
        ),
    ):
        if is_wrong:
            raise InputError(f"{where} {problem}")
    return measure


def _from_options(key: str, options: ReadOptions, stated: Mapping[str, Any]) -> dict[str, Any]:
    score = next((name for name, items in options.scores.items() if key in items), None)
    given: dict[str, Any] = {"score": score} if score else {}
    if key in options.humanness or {**given, **stated}.get("score") in options.humanness:
        given["humanness"] = True
    own = options.scale if key == RATING.key else options.scales.get(key)
    if scale := own or (options.scale if key not in STANDARD_MEASURES and "low" not in stated else None):
        # A scale that was given for all measures turns round only those that have a human end.
        is_reversed = scale.bot > scale.human and bool(own or given.get("humanness"))
        given |= {"low": min(scale), "high": max(scale), "reversed": is_reversed}
    return given


def _from_columns(layout: Layout, rows: Codes, keys: pd.Series) -> dict[str, dict[str, Any]]:
    """By measure, the fields of `Measure` that the sheet gives. Each need be given in one row only."""
    if not layout.scale_columns:
        return {}
    answered, place = np.unique(rows, return_inverse=True)
    table = layout.sheet.table.where(np.isin(np.arange(len(layout.sheet.table)), answered))
    stated: dict[str, dict[str, Any]] = {}
    for name, index in layout.scale_columns.items():
        for key, text in _single_values(table, index, name, keys, place).items():
            value = int(text) if name in ("low", "high") else text if name == "score" else text == "yes"
            stated.setdefault(key, {})[name] = value
    return stated


def _single_values(table: Table, index: int, name: str, keys: pd.Series, place: Codes) -> dict[str, str]:
    cleaner = _end if name in ("low", "high") else _score if name == "score" else _clean_flag
    column = table.texts(index, lambda text: "" if is_missing(text) else cleaner(text))
    key_texts, texts = texts_of(keys), texts_of(column)
    pairs = pd.DataFrame({"key": codes_of(keys), "text": codes_of(column)[place]}).drop_duplicates()
    found: dict[str, str] = {}
    for answer, key_code, text_code in pairs.itertuples():
        key, text = key_texts[key_code], texts[text_code]
        if text and (first := found.setdefault(key, text)) != text:
            raise table.cell_error(
                int(place[answer]),
                index,
                f"{quoted(key)} has {quoted(text)} here, but {quoted(first)} in an earlier row. A measure has one "
                "scale: correct it, or use two keys.",
            )
    return found


def _end(text: str) -> str:
    if not (end := parse_number(text)).is_integer() or abs(end) > MAX_END:
        raise InputError(f"{quoted(text)} is no end of a scale. Write a whole number from -{MAX_END} to {MAX_END}.")
    return str(int(end))


def _score(text: str) -> str:
    try:
        key = key_of(text)
    except InputError:
        key = ""
    if not key or key in STANDARD_MEASURES:
        raise InputError(
            f"{quoted(text)} cannot be the name of a score. Beside low and high, this column names the score that a "
            f"measure is an item of. If it holds something else, pass over it with {Option.IGNORE}."
        )
    return key
