from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from botprize.base.atomic_write import replacing
from botprize.base.errors import InputError
from botprize.base.progress_bar import progress_bar
from botprize.designs.describing import Described, describe
from botprize.designs.files import exporting
from botprize.installation import database
from botprize.management.base import BotprizeCommand
from judging.domain import studies


class Command(BotprizeCommand):
    help = "Print a study's design as TOML. It holds no answers, links, judges or secrets."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument(
            "-o", "--output", type=Path, metavar="FILE", help="write it, with its clips beside it or in a .zip"
        )
        parser.add_argument("--no-clips", action="store_true", help="name the clips' files, but do not write them")

    def handle(self, *args: Any, slug: str, output: Path | None, no_clips: bool, **options: Any) -> None:
        database.open_existing()
        described = describe(studies.find_study(slug))
        for note in described.notes:
            self.note(note)
        if no_clips:
            described.files.clear()
        try:
            self._write(described, output)
        except (FileNotFoundError, FileExistsError, NotADirectoryError, IsADirectoryError, PermissionError) as error:
            raise InputError(f"{output} cannot be written: {error.strerror}. Choose another place with -o.") from None

    def _write(self, described: Described, output: Path | None) -> None:
        if output and output.suffix.lower() == ".zip":
            with progress_bar() as progress, replacing(output) as draft, draft.open("wb") as archive:
                exporting.write_zip(described, archive, progress)
            self.note(f"Wrote {output}")
            return
        # A device or a pipe has no folder for the clips.
        if described.files and output and (output.is_file() or not output.exists()):
            with progress_bar() as progress:
                exporting.write_clips(described, output.parent, progress)
            self.note(f"Wrote the clips' files into {output.parent / 'clips'}")
        elif described.files:
            self.note("The design names clips. Add -o FILE to have their files written beside it.")
        self.deliver(exporting.as_toml(described), output)
