from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from botprize.base.progress_bar import progress_bar
from botprize.designs import building
from botprize.designs.files import sources
from botprize.installation import database
from botprize.management.base import BotprizeCommand
from judging.domain.actors import OPERATOR


class Command(BotprizeCommand):
    help = "Make a new study from a design, all or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a TOML file with its clips beside it, or a zip of them")
        parser.add_argument("--slug", default="", help="in place of the design's own")

    def handle(self, *args: Any, file: Path, slug: str, **options: Any) -> None:
        with sources.from_path(file, slug=slug) as (design, opener):
            database.prepare()
            with progress_bar() as progress:
                study = building.import_design(design, opener, by=OPERATOR, progress=progress)
        self.stdout.write(f"Made the study “{study.slug}”.")
        if design.paths:
            self.note("Its clips are encoded once botprize serve or botprize worker runs.")
