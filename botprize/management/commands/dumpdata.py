from pathlib import Path
from typing import Any

from django.core.management.commands import dumpdata

from botprize.installation import overwrite_guard
from botprize.management.base import ReportingRepeats


class Command(ReportingRepeats, dumpdata.Command):
    """Django's own, except that it writes over no file of an installation."""

    def handle(self, *app_labels: str, **options: Any) -> None:
        if options["output"]:
            overwrite_guard.refuse_installation_file(output := Path(options["output"]))
            # Django drops the ending of a compression that it cannot write.
            if output.suffix in (".bz2", ".gz", ".lzma", ".xz", ".zip"):
                overwrite_guard.refuse_installation_file(output.with_suffix(""))
        super().handle(*app_labels, **options)
