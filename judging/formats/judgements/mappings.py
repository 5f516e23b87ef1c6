"""A mapping is a set of reading options, saved as JSON to be used again. Its keys are the fields of `ReadOptions`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from botprize.base.errors import InputError
from judging.formats.judgements.options import ReadOptions
from judging.formats.names import listed, quoted
from judging.formats.option_names import either

MAX_BYTES = 100_000
_DEFAULTS = vars(ReadOptions())
_FLAGS = {
    "sheets": "--sheet", "columns": "--column", "players": "--player", "questions": "--question", "ignore": "--ignore",
    "humans": "--human", "values": "--value", "rename": "--rename", "scales": "--scale", "scores": "--score",
}  # fmt: skip


def given(options: ReadOptions) -> dict[str, Any]:
    """The options that are not at their defaults, as values that JSON can hold."""
    found = {name: value for name, value in vars(options).items() if value != _DEFAULTS[name]}
    if options.scale:
        found["scale"] = f"{options.scale.bot}-{options.scale.human}"
    if options.scales:
        found["scales"] = {key: f"{scale.bot}-{scale.human}" for key, scale in options.scales.items()}
    return found


def to_json(options: ReadOptions) -> bytes:
    return f"{json.dumps(given(options), indent=2, ensure_ascii=False)}\n".encode()


def from_json(content: bytes | str, source: str) -> ReadOptions:
    if len(content) > MAX_BYTES:
        raise InputError(f"{source} is over the limit of {MAX_BYTES // 1000} kB for a mapping. Is it the right file?")
    try:
        saved = json.loads(content)
        if unknown := sorted(saved.keys() - _DEFAULTS.keys()):
            known = listed([field.name for field in fields(ReadOptions)])
            raise InputError(f"{quoted(unknown[0])} is no option of a mapping. Those are {known}.")
        json.dumps(saved, ensure_ascii=False).encode()  # This refuses half of a character, which JSON can spell.
        return ReadOptions(**saved)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    except (ValueError, TypeError, AttributeError, RecursionError):
        how = either("with --save-mapping, or on the Import page", page="with “Save these choices for another file”")
        raise InputError(f"{source} is not a saved mapping. Make one {how}.") from None


def combined(saved: ReadOptions, added: ReadOptions) -> ReadOptions:
    """Apply options on top of a mapping. They add to its pairs, such as those of --column, and replace the rest."""
    options = given(saved)
    for name, value in given(added).items():
        options[name] = {**options.get(name, {}), **value} if isinstance(value, Mapping) else value
    return ReadOptions(**options)


def by_heading(options: ReadOptions, header: Sequence[str]) -> ReadOptions:
    """Name by their headings the columns that are given by number, so that a later export may have others."""
    headings = {f"#{number}": name for number, name in enumerate(header, 1) if name and header.count(name) == 1}
    return replace(
        options,
        columns={role: headings.get(column, column) for role, column in options.columns.items()},
        players={headings.get(column, column): name for column, name in options.players.items()},
        ignore=tuple(headings.get(column, column) for column in options.ignore),
    )


def as_arguments(options: ReadOptions) -> Iterator[str]:
    """Spell the options as a command line."""
    for name, value in given(options).items():
        flag = _FLAGS.get(name, f"--{name}")
        if name == "humans" and not value:
            yield "--no-humans"
        for text in as_texts(value):
            yield from [f"{flag}={text}"] if text.startswith("-") else [flag, text]


def as_texts(value: object) -> list[str]:
    """Spell one option's value, with a text for each time that the option is given."""
    if isinstance(value, Mapping):
        return [f"{key}={text}" for key, each in value.items() for text in as_texts(each)]
    return list(value) if isinstance(value, tuple) else [str(value)]
