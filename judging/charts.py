"""The geometry of the overview's small pictures. Their templates draw it as SVG, in a box of 100 by 100."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Part:
    """One part of a bar that is split into shares."""

    label: str
    #: The class that colours it.
    look: str
    number: int
    start: str
    width: str


def percent(number: int, whole: int) -> str:
    return f"{100 * number / (whole or 1):.2f}"


def split_bar(parts: Iterable[tuple[str, str, int]]) -> list[Part]:
    """Each part is a label, a look and a number. Empty parts are left out."""
    shown = [part for part in parts if part[2] > 0]
    whole, before, placed = sum(number for _, _, number in shown), 0, []
    for label, look, number in shown:
        placed.append(Part(label, look, number, percent(before, whole), percent(number, whole)))
        before += number
    return placed


def rising_line(totals: Sequence[int]) -> str:
    """The points of a line from the bottom left, through these running totals, to the top right."""
    top = totals[-1]
    return " ".join(f"{percent(n, len(totals))},{percent(top - total, top)}" for n, total in enumerate([0, *totals]))
