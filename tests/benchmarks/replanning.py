"""Times replanning after each kind of change, and counts the rounds that it costs.

Run with `python -m tests.benchmarks.replanning`.
"""

import time

from judging.scheduling import duels, free_for_all
from judging.scheduling.design import Options
from tests.judging.scheduling.counting import roster_of, warnings
from tests.judging.scheduling.test_replanning import changed, joined, up_to

CHANGES = {
    "none": [],
    "a judge leaves": [("judges", 1, 0)],
    "a judge arrives": [("judges", 0, 1)],
    "a human leaves": [("humans", 1, 0)],
    "a human is replaced": [("humans", 1, 1)],
    "a bot leaves": [("bots", 1, 0)],
    "one of each leaves": [("judges", 1, 0), ("humans", 1, 0), ("bots", 1, 0)],
}
CASES = [
    *((duels, (30, 30, 30), change) for change in CHANGES),
    (duels, (30, 20, 25), "a judge arrives"),
    (duels, (30, 29, 30), "a bot leaves"),
    (duels, (30, 29, 30), "none"),
    (free_for_all, (30, 30, 30), "a bot leaves"),
]


def main() -> None:
    print("| Scheduler | Judges, humans, bots | Change | Rounds left: before, after | CPU seconds | Warnings |")
    print("|---|---|---|---|---|---|")
    for scheduler, sizes, change in CASES:
        roster, options = roster_of(*sizes, contexts=2), Options(seed=1)
        first = scheduler.plan(roster, options)
        played, now = up_to(first[-1].round * 2 // 5, first), changed(roster, *CHANGES[change])
        start = time.process_time()
        new = scheduler.replan(now, played, options)
        seconds = time.process_time() - start
        name, who = scheduler.__name__.rpartition(".")[2], ", ".join(map(str, sizes))
        rounds = f"{first[-1].round - played[-1].round}, {new[-1].round}"
        warned = len(warnings(scheduler.check(now, joined(played, new))))
        print(f"| {name} | {who} | {change} | {rounds} | {seconds:.2f} | {warned} |")


if __name__ == "__main__":
    main()
