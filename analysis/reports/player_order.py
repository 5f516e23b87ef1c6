"""Puts the lines of a report's tables and figures in the analyst's order of players.

It works on finished blocks, so that sentences about who scored highest still go by rank.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from analysis.reports.document import BarFigure, Block, IntervalFigure, MapFigure, SideBySide, Table

#: The headings of the columns that hold a player's name.
PLAYER_HEADS = {"Player", "Bot", "A", "B"}

Line = TypeVar("Line")


def place(player: str, order: Sequence[str]) -> int:
    """A key to sort by. Players whom the order does not name come last, and keep their own order."""
    return order.index(player) if player in order else len(order)


def in_order(block: Block, order: Sequence[str]) -> Block:
    if not order:
        return block
    match block:
        case Table():
            return _table(block, order)
        case SideBySide():
            return replace(block, tables=[_table(table, order) for table in block.tables])
        case IntervalFigure():
            return replace(block, estimates=_sorted(block.estimates, lambda e: e.group, lambda e: [e.label], order))
        case BarFigure():
            return replace(block, bars=_sorted(block.bars, lambda bar: bar.group, lambda bar: [bar.label], order))
        case MapFigure():
            lines = sorted(zip(block.rows, block.values, strict=True), key=lambda line: place(line[0], order))
            return replace(block, rows=[row for row, _ in lines], values=[values for _, values in lines])
    return block


def _table(table: Table, order: Sequence[str]) -> Table:
    heads = [column.title for column in table.columns]
    if not (players := [i for i, head in enumerate(heads) if head in PLAYER_HEADS]):
        return table
    groups = [i for i, head in enumerate(heads) if i < players[0] or head == "Context"]
    rows = _sorted(table.rows, lambda row: tuple(row[i] for i in groups), lambda row: [row[i] for i in players], order)
    return replace(table, rows=rows)


def _sorted(
    lines: Sequence[Line],
    group: Callable[[Line], Hashable],
    players: Callable[[Line], list[str]],
    order: Sequence[str],
) -> list[Line]:
    """Sort within each run of one group. A pair stands by whichever of its two players comes first."""
    return [
        line
        for _, run in groupby(lines, group)
        for line in sorted(run, key=lambda each: sorted(place(player, order) for player in players(each)))
    ]
