"""The options that say how to read files, shared by the commands that take them."""

import os
import re
import shlex
from argparse import ArgumentParser
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from botprize.base.errors import InputError
from botprize.installation import overwrite_guard
from botprize.management.base import BotprizeCommand
from judging.formats.judgements import advice, mappings
from judging.formats.judgements.options import ReadOptions, parse_conditions, parse_pairs, parse_scale, parse_scales
from judging.formats.names import listed
from judging.formats.tables.decoding import read_bytes

_REPEATED = {
    "--scale": ("[KEY=]BOT-HUMAN", "the ends of the rating scale (default: 0-4) or of another measure's, as fun=1-7"),
    "--humanness": ("KEY", "another measure, or a score, that measures humanness and so gets a verdict"),
    "--score": ("NAME=KEY,KEY", "a score that is the mean of these items"),
    "--where": ("COLUMN=VALUE", "read only such rows: any of the values for one column, and every column"),
    "--column": ("ROLE=NAME", "which column holds the judge, player, kind, value, …, or for choices a, b, choice, …"),
    "--player": ("COLUMN[=NAME]", "a player's column in a wide sheet; default: those that hold answers"),
    "--question": ("WORDS", "words from the survey's grid question that holds the judgements"),
    "--ignore": ("COLUMN", "a column to pass over"),
    "--value": ("ANSWER=MEANING", "what an answer means: a number, human, bot, unsure, NA, or a choice's a, b or tie"),
    "--rename": ("OLD=NEW", "another name for a player or judge"),
    "--sheet": ("NAME", "a sheet of a workbook"),
}


def add_reading_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading files", "Needed only for what a file does not say. Give a column by its header, or its number as #3."
    )
    kinds = group.add_mutually_exclusive_group()
    kinds.add_argument(
        "--human", action="append", metavar="NAME", help="a human player, once for each; the rest are bots"
    )
    kinds.add_argument("--no-humans", action="store_true", help="every player is a bot")
    group.add_argument(
        "--measure", metavar="{rating,fpa,tpa,rank,reverse-rank,KEY}", help="for files with no measure column"
    )
    for option, (metavar, text) in _REPEATED.items():
        group.add_argument(option, action="append", default=[], metavar=metavar, help=f"{text}; may be repeated")
    group.add_argument("--encoding", metavar="NAME", help="for text that is not UTF-8, UTF-16 or Windows-1252")
    group.add_argument("--mapping", type=Path, metavar="FILE", help="use the options that were saved in this file")
    group.add_argument("--save-mapping", type=Path, metavar="FILE", help="save these options, if the files can be read")


def reading_options(options: Mapping[str, Any]) -> ReadOptions:
    players = [text if "=" in text else f"{text}=" for text in options["player"]]
    # A program that calls the command may give one scale as a string.
    scales = [options["scale"]] if isinstance(options["scale"], str) else options["scale"] or []
    rating_scales = {parse_scale(text): text for text in scales if "=" not in text}
    if len(rating_scales) > 1:
        raise InputError(
            f"--scale: the ratings are given the scales {listed(list(rating_scales.values()))}. Keep one, or name "
            "another measure's as in fun=1-7."
        )
    given = ReadOptions(
        sheets=options["sheet"],
        columns=parse_pairs(options["column"], "--column", "judge=Who", at_first=True),
        players=parse_pairs(players, "--player", "Q1_1=ICE"),
        questions=options["question"],
        ignore=options["ignore"],
        humans=() if options["no_humans"] else options["human"],
        measure=options["measure"],
        scale=next(iter(rating_scales), None),
        scales=parse_scales(text for text in scales if "=" in text),
        humanness=options["humanness"],
        scores=parse_conditions(options["score"], "--score", "impression=decides,slips"),
        values=parse_pairs(options["value"], "--value", '"Surely human=4"'),
        rename=parse_pairs(options["rename"], "--rename", "Xenjia=Xenija"),
        encoding=options["encoding"],
        where=parse_conditions(options["where"], "--where"),
    )
    if path := options["mapping"]:
        return mappings.combined(mappings.from_json(read_bytes(Path(path)), str(path)), given)
    return given


class ReadingCommand(BotprizeCommand):
    """A command that reads files of judgements."""

    _argv: Sequence[str] = ()

    def run_from_argv(self, argv: list[str]) -> None:
        self._argv = argv
        super().run_from_argv(_with_negative_values_joined(argv))

    @contextmanager
    def reading(self, files: Sequence[Path], options: ReadOptions, save_as: Path | None) -> Iterator[None]:
        """Add advice to a refusal of the files, or save the mapping once they have been read."""
        if save_as:
            _check_mapping_path(Path(save_as), files)
        try:
            yield
        except InputError as error:
            if lines := list(self._advice_on(files, options, error)):
                raise InputError("\n".join([str(error), *lines])) from None
            raise
        if save_as:
            self.deliver(mappings.to_json(options), Path(save_as))

    def _advice_on(self, files: Sequence[Path], options: ReadOptions, error: InputError) -> Iterator[str]:
        path = max((path for path in files if str(path) in str(error)), key=lambda path: len(str(path)), default=None)
        # A pipe cannot be read again.
        if not (path and path.is_file() and os.access(path, os.R_OK) and path.stat().st_size <= advice.MAX_BYTES):
            return
        if found := advice.advise(path.read_bytes(), str(path), options):
            yield f"\nThe columns of {path}, with some of their values:"
            yield from (f"  {line}" for line in found.column_lines())
            if found.added:
                yield "\nThis command is a guess with which the file can be read. Check each option before you run it:"
                kept = _without_measure(self._argv) if found.added.measure else self._argv
                yield f"  {shlex.join([*kept, *mappings.as_arguments(found.added)])}"
            if found.guessed_kinds:
                yield f"Nothing says which of {listed(found.guessed_kinds)} are human. Name each that is with --human."


def _without_measure(argv: Sequence[str]) -> list[str]:
    """A guess may replace the measure that was given, and a command that gave both would be warned of it."""
    before = ["", *argv]
    return [word for last, word in zip(before, argv, strict=False) if "--measure" not in (last, word.partition("=")[0])]


def _check_mapping_path(path: Path, files: Sequence[Path]) -> None:
    overwrite_guard.refuse_installation_file(path)
    # This is checked first, since by the time that the mapping is written an import has been stored.
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"{path} cannot be written. Choose another place with --save-mapping.")
    if path.resolve() in [file.resolve() for file in files]:
        raise InputError(f"{path} is one of the files to read. Choose another name with --save-mapping.")
    # `--save-mapping *.csv` would otherwise write over the first of the files.
    if path.is_file() and path.stat().st_size:
        try:
            mappings.from_json(read_bytes(path), str(path))
        except InputError:
            raise InputError(f"{path} exists, and is no mapping. Choose another name with --save-mapping.") from None


def _with_negative_values_joined(argv: Sequence[str]) -> list[str]:
    """Write `--scale -3-3` as `--scale=-3-3`, since argparse takes any other word with a leading dash for an option."""
    joined: list[str] = []
    for word in argv:
        if joined and joined[-1] in ("--scale", "--value") and re.match(r"-\d", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined
