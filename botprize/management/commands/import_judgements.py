from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from botprize.base.errors import InputError
from botprize.base.progress_bar import progress_bar
from botprize.base.repeated_options import StoreOnce
from botprize.installation import database
from botprize.management.read_options import ReadingCommand, add_reading_arguments, reading_options
from judging.domain.actors import OPERATOR
from judging.domain.importing import imports


class Command(ReadingCommand):
    help = "Load files of judgements or choices into a study, all or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--study", action=StoreOnce, required=True, metavar="SLUG", help="made if it does not exist"
        )
        parser.add_argument("--replace", action="store_true", help="take the place of an earlier import of the files")
        add_reading_arguments(parser)

    def handle(self, *args: Any, files: list[Path], study: str, replace: bool, **options: Any) -> None:
        reading = reading_options(options)
        for path in files:
            _refuse_missing(path)
        database.prepare()
        with self.reading(files, reading, options["save_mapping"]), progress_bar() as progress:
            record = imports.import_files(
                study, files, reading, by=OPERATOR, replace=replace, progress=progress, note=self.note
            )
        self.note(f"Stored all {sum(imports.row_counts(record)) + imports.choice_count(record):,} rows.")
        self.stdout.write(imports.summary(record))
        for reason, count in record.left_out.items():
            self.stdout.write(f"Left out: {count:,} {reason}.")
        for caveat in record.caveats:
            self.stdout.write(f"Note: {caveat}")


def _refuse_missing(path: Path) -> None:
    """Check early, so that a mistyped file name does not leave a new data folder behind."""
    try:
        path.stat()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check its name and its folder.") from None
