import sys
from typing import Any

from django.core.management.base import CommandParser

from botprize.management.base import BotprizeCommand
from recordings.speech.progress_bar import ProgressBar
from recordings.speech.settings import ENGINES, MODELS


class Command(BotprizeCommand):
    help = "Download the speech and tagging models, so that transcribing and tagging need no network."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--model", action="append", help=f"{', '.join(MODELS)}; may be repeated; default: small")
        parser.add_argument("--engine", choices=ENGINES, default=ENGINES[0])

    def handle(self, *args: Any, model: list[str] | None, engine: str, **options: Any) -> None:
        from recordings.speech import store
        from recordings.tagging import encoder

        for name in model or ["small"]:
            with ProgressBar(sys.stderr) as bar:
                folder = store.fetch(name, engine, bar)
            self.stdout.write(f"Whisper {name}: {folder}")
        self.stdout.write(f"Tagging: {encoder.fetch(self.note)}")
