from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from analysis.domain import results
from analysis.reports.build import build_report
from analysis.reports.formats import FORMATS, render
from analysis.stats.vocabulary import Scoring
from botprize import database
from botprize.management.base import BotprizeCommand
from judging.domain import studies
from judging.domain.actors import OPERATOR
from judging.errors import InputError
from judging.formats.judgements import read_files


class Command(BotprizeCommand):
    help = "Report on files of judgements, or on a study. Files need no database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
        parser.add_argument("--study", metavar="SLUG", help="a study of this installation, in place of files")
        parser.add_argument("--format", choices=list(FORMATS), help="default: from OUT's ending, else text")
        parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="default: standard output")
        parser.add_argument("--scoring", choices=[scoring.value for scoring in Scoring], default="standard")
        parser.add_argument("--margin", type=float, help="share of the humans' score; default: the study's, else 0.8")

    def handle(self, *args: Any, files: list[Path], study: str | None, output: Path | None, **options: Any) -> None:
        if bool(files) == bool(study):
            raise InputError("Name one or more files, or a study with --study, but not both.")
        if output and output.resolve() in [file.resolve() for file in files]:
            raise InputError(f"{output} is one of the files to analyse. Choose another name with -o.")
        format_name = options["format"] or _format_of(output)
        settings = {"scoring": options["scoring"], "margin": options["margin"]}
        if study:
            database.prepare()
            report = results.study_report(studies.find_study(study), by=OPERATOR, **settings)
        else:
            report = build_report(read_files(files), **settings)
        self.deliver(render(report, format_name), output)


def _format_of(output: Path | None) -> str:
    if output is None or not output.suffix:
        return "text"
    endings = {format_.suffix: name for name, format_ in FORMATS.items()} | {".htm": "html"}
    if output.suffix.lower() not in endings:
        raise InputError(f"{output}: no format ends in {output.suffix}. Use {', '.join(endings)}, or give --format.")
    return endings[output.suffix.lower()]
