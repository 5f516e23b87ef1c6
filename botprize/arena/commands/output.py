"""Results go to standard output, and progress to standard error."""

import sys
from collections.abc import Callable, Sequence


def say(text: str) -> None:
    sys.stdout.write(f"{text}\n")
    sys.stdout.flush()


def note(text: str) -> None:
    sys.stderr.write(f"{text}\n")
    sys.stderr.flush()


def progress(name: str, seconds: float) -> Callable[[int], None]:
    """One line that counts on a terminal, and a line for each half minute elsewhere."""

    def show(played: int) -> None:
        line = f"{name}: {played} of {seconds:g} s"
        if sys.stderr.isatty():
            sys.stderr.write(f"\r{line}" if played < int(seconds) else "\r\x1b[K")
            sys.stderr.flush()
        elif played % 30 == 0:
            note(line)

    return show


def table(rows: Sequence[Sequence[object]]) -> str:
    """The first column stands to the left, and the others to the right."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            [
                str(row[0]).ljust(widths[0]),
                *(str(cell).rjust(width) for cell, width in zip(row[1:], widths[1:], strict=True)),
            ]
        )
        for row in rows
    )
