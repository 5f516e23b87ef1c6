from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from botprize import database
from botprize.management.base import BotprizeCommand
from judging.domain import imports
from judging.domain.actors import OPERATOR
from judging.models import Hit, Judgement


class Command(BotprizeCommand):
    help = "Load files of judgements into a study, all or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--study", required=True, metavar="SLUG", help="made if it does not exist")

    def handle(self, *args: Any, files: list[Path], study: str, **options: Any) -> None:
        database.prepare()
        record = imports.import_files(
            study, files, by=OPERATOR, progress=lambda done, total: self.progress(f"Stored {done:,} of {total:,} rows")
        )
        judgements = Judgement.objects.filter(seat__match__source=record).count()
        hits = Hit.objects.filter(match__source=record).count()
        self.stdout.write(f"Imported {judgements:,} judgements and {hits:,} hits into “{study}”.")
        for reason, count in record.left_out.items():
            self.stdout.write(f"Left out: {count:,} {reason}.")
