"""Times the schedulers, and sets their balance beside a baseline that draws at random.

Run with `python -m tests.benchmarks.scheduling`.
"""

import random
import time
from dataclasses import replace
from math import ceil

from judging.scheduling import comparison, duels, free_for_all
from judging.scheduling.design import Options, PlannedMatch
from tests.judging.scheduling.counting import roster_of, warnings

CONTEXTS = 2
CASES = [
    (duels, (5, 5, 5), None),
    (duels, (7, 4, 5), None),
    (duels, (3, 6, 11), None),
    (duels, (10, 9, 10), None),
    (duels, (30, 30, 30), None),
    (duels, (30, 20, 25), None),
    (duels, (30, 29, 30), None),
    (duels, (50, 50, 50), None),
    (comparison, (30, 30, 30), None),
    (free_for_all, (30, 30, 30), None),
    (free_for_all, (30, 30, 30), 7),
]


def at_random(matches, roster) -> list[PlannedMatch]:
    """Keep who meets whom, and draw seat order and context by lot."""
    draw = random.Random(1)
    return [
        replace(match, seats=tuple(draw.sample(match.seats, len(match.seats))), context=draw.choice(roster.contexts))
        for match in matches
    ]


def main() -> None:
    print("| Scheduler | Judges, humans, bots | Rounds (lower bound) | CPU seconds | Warnings | Warnings by lot |")
    print("|---|---|---|---|---|---|")
    for scheduler, sizes, bots_per_match in CASES:
        roster = roster_of(*sizes, CONTEXTS)
        start = time.process_time()
        matches = scheduler.plan(roster, Options(seed=1, bots_per_match=bots_per_match))
        seconds = time.process_time() - start
        name = scheduler.__name__.rpartition(".")[2] + (f", {bots_per_match} bots a match" if bots_per_match else "")
        bound = f" ({max(sizes[2], ceil(len(matches) / min(sizes[1:])))})" if scheduler is duels else ""
        planned, drawn = (len(warnings(scheduler.check(roster, m))) for m in (matches, at_random(matches, roster)))
        who = ", ".join(map(str, sizes))
        print(f"| {name} | {who} | {matches[-1].round}{bound} | {seconds:.2f} | {planned} | {drawn} |")


if __name__ == "__main__":
    main()
