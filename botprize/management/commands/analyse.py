from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from analysis.reports.build import build_report
from analysis.reports.formats import FORMATS, format_of, render
from analysis.reports.inputs.options import Options
from analysis.reports.report import Report
from analysis.stats.constants import Scoring
from botprize.base.errors import InputError
from botprize.base.progress_bar import progress_bar
from botprize.management.base import load_django
from botprize.management.read_options import ReadingCommand, add_reading_arguments, reading_options
from judging.formats.judgements.reader import DEFAULT_OPTIONS, read_files

FILTERS = ("context", "round", "judge_group")
MAPPINGS = ("mapping", "save_mapping")
#: The command says that it is reading only if the files are larger than this.
LARGE_BYTES = 10_000_000
#: Work that ends sooner than this shows no progress.
QUIET_SECONDS = 1


class Command(ReadingCommand):
    help = "Report on files of judgements or choices, or on studies. Files need no database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
        parser.add_argument(
            "--study", action="append", metavar="SLUG", help="a study in place of files; repeat it for several at once"
        )
        parser.add_argument("--format", choices=list(FORMATS), help="default: from OUT's ending, else text")
        parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="default: standard output")
        parser.add_argument("--scoring", choices=[scoring.value for scoring in Scoring], default="standard")
        parser.add_argument("--margin", type=float, help="share of the humans' score; default: the study's, else 0.8")
        parser.add_argument("--figures", type=Path, metavar="DIR", help="also save each figure as SVG, PNG and PDF")
        parser.add_argument(
            "--effects", action="store_true", help="add effects of context and experience, and check the ranking"
        )
        parser.add_argument("--pseudonyms", action="store_true", help="number the people, for publication")
        parser.add_argument("--include-excluded", action="store_true", help="count a study's excluded ballots too")
        parser.add_argument(
            "--without", action="append", default=[], metavar="PLAYER", help="leave a player out; may be repeated"
        )
        parser.add_argument(
            "--order", action="append", default=[], metavar="A,B,…", help="list these players first; may be repeated"
        )
        parser.add_argument(
            "--tag-reasons", action="store_true", help="sort written reasons by factor; downloads a model on first use"
        )
        for name in FILTERS:
            parser.add_argument(
                f"--{name.replace('_', '-')}", action="append", default=[], help="keep only this one; may be repeated"
            )
        add_reading_arguments(parser)

    def handle(
        self, *args: Any, files: list[Path], study: str | list[str] | None, output: Path | None, **options: Any
    ) -> None:
        if bool(files) == bool(study):
            raise InputError("Name one or more files, or a study with --study, but not both.")
        if output and output.resolve() in [file.resolve() for file in files]:
            raise InputError(f"{output} is one of the files to analyse. Choose another name with -o.")
        if output and output.resolve() in [Path(path).resolve() for name in MAPPINGS if (path := options[name])]:
            raise InputError(f"{output} is the mapping. Choose another name with -o.")
        format_name = options["format"] or format_of(output)
        if not FORMATS[format_name].is_text and not output and self.stdout.isatty():
            raise InputError(f"A terminal cannot show this format. Add -o report{FORMATS[format_name].suffix}.")
        if files and options["include_excluded"]:
            raise InputError("Files hold no excluded ballots. Use --include-excluded with --study.")
        reading = reading_options(options)
        if study and (reading != DEFAULT_OPTIONS or options["save_mapping"]):
            raise InputError("The options for reading files do not apply to a study. Leave them out.")
        settings: dict[str, Any] = {
            "scoring": options["scoring"],
            "margin": options["margin"],
            "options": _options(options),
        }
        if (size := sum(file.stat().st_size for file in files if file.is_file())) > LARGE_BYTES:
            self.note(f"Reading {size / 1e6:,.0f} MB…")
        with progress_bar(delay=QUIET_SECONDS) as progress:
            if study:
                # A program that calls the command may give one slug as a string.
                report = _report_on_studies([study] if isinstance(study, str) else study, progress=progress, **settings)
            else:
                with self.reading(files, reading, options["save_mapping"]):
                    evidence = read_files(files, reading, self.note)
                report = build_report(evidence, progress=progress, **settings)
            progress("Writing the report")
            content = render(report, format_name)
        self.deliver(content, output)
        if options["figures"]:
            self._save_figures(report, options["figures"])

    def _save_figures(self, report: Report, folder: Path) -> None:
        self.note("Drawing the figures…")
        try:
            report.save_figures(folder)
        except OSError as error:
            raise InputError(
                f"{folder} cannot be written: {error.strerror}. Name another folder for --figures."
            ) from error
        self.note(f"Wrote the figures to {folder}")


def _report_on_studies(slugs: list[str], **settings: Any) -> Report:
    load_django()
    from analysis.domain import joint_report
    from botprize.installation import database
    from judging.domain import studies
    from judging.domain.actors import OPERATOR

    database.open_existing()
    return joint_report.report_on([studies.find_study(slug) for slug in slugs], by=OPERATOR, **settings)


def _options(given: dict[str, Any]) -> Options:
    contexts, rounds, groups = (tuple(given[name]) for name in FILTERS)
    switches = {name: given[name] for name in ("pseudonyms", "effects", "include_excluded", "tag_reasons")}
    return Options(contexts, rounds, groups, without=tuple(given["without"]), order=tuple(given["order"]), **switches)
