from pathlib import Path
from typing import Any

from drf_spectacular.management.commands import spectacular

from botprize.installation import overwrite_guard
from botprize.management.base import ReportingRepeats


class Command(ReportingRepeats, spectacular.Command):
    """drf-spectacular's own, except that it writes over no file of an installation."""

    def handle(self, *args: Any, **options: Any) -> None:
        if options["file"]:
            overwrite_guard.refuse_installation_file(Path(options["file"]))
        super().handle(*args, **options)  # type: ignore[no-untyped-call]
