"""The base class of every command. It handles signals, outages and the writing of results."""

import os
import traceback
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import django
from django.apps import apps
from django.core.management.base import BaseCommand, CommandParser
from django.db import Error

from botprize.base import stopping
from botprize.base.atomic_write import replacing
from botprize.base.errors import BotprizeError, InputError
from botprize.base.repeated_options import report_repeats
from botprize.installation import overwrite_guard


def load_django() -> None:
    """Load the settings and the apps. `analyse` starts without them, since it needs them only for a study."""
    if not apps.ready:
        os.environ["DJANGO_SETTINGS_MODULE"] = "botprize.settings"
        django.setup()


class ReportingRepeats(BaseCommand):
    """A command that speaks up if an option that takes one value is given two."""

    def add_base_argument(self, parser: CommandParser, *args: Any, **kwargs: Any) -> None:
        # Django makes the parser and fills it in one method. This is its first call out, before any option is added.
        report_repeats(parser)
        super().add_base_argument(parser, *args, **kwargs)


class BotprizeCommand(ReportingRepeats):
    """Results go to standard output, and everything else to standard error."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--force-color", "--no-color", "--pythonpath", "--settings", "--traceback", "--verbosity", "--version",
    }  # fmt: skip
    status_on_sigterm = stopping.TERMINATED

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            with stopping.on_signals(self.status_on_sigterm):
                super().run_from_argv(argv)
        except (OSError, Error) as error:
            load_django()
            from botprize.server.outages import outage

            if not (cause := outage(error)):
                raise
            raise BotprizeError(f"{cause} Fix that, and try again.") from error

    def execute(self, *args: Any, **options: Any) -> str | None:
        if options.get("output"):
            overwrite_guard.refuse_installation_file(Path(options["output"]))
        if options.get("figures"):
            overwrite_guard.refuse_installation_folder(Path(options["figures"]))
        try:
            return super().execute(*args, **options)
        except stopping.STOPS as stop:
            # The traceback keeps any half-read query alive, and its cursor must be closed before the connection is.
            traceback.clear_frames(stop.__traceback__)
            raise

    def note(self, message: str) -> None:
        """Write a message to standard error, without the red in which Django shows errors."""
        self.stderr.write(message, style_func=str)

    def deliver(self, content: bytes, path: Path | None = None) -> None:
        """Write a result to standard output, or to a file that is whole or absent."""
        stopping.check()
        if path is None:
            self.stdout.flush()
            self.stdout.buffer.write(content)
            self.stdout.buffer.flush()
            return
        # A device or a pipe cannot be replaced.
        place = nullcontext(path) if path.exists() and not path.is_file() else replacing(path)
        try:
            with place as draft:
                draft.write_bytes(content)
        except OSError as error:
            raise InputError(f"{path} cannot be written: {error.strerror}. Choose another place with -o.") from error
        self.note(f"Wrote {path}")
