"""The tests' own way to count a schedule, independent of the schedulers' checks."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from hypothesis import settings
from hypothesis import strategies as st

from judging.scheduling.design import Check, Roster

quick = settings(max_examples=40, deadline=None, derandomize=True)
seeds = st.integers(-(2**63), 2**63)


def roster_of(judges: int, humans: int, bots: int, contexts: int = 0) -> Roster:
    sizes = {"J": judges, "H": humans, "B": bots, "C": contexts}
    return Roster(*(tuple(f"{letter}{number}" for number in range(size)) for letter, size in sizes.items()))


def spread(seen: Iterable[Hashable], expected: Iterable[Hashable]) -> int:
    """Return how many more times the commonest of `expected` was seen than the rarest."""
    counter = Counter(seen)
    counts = [counter[key] for key in expected]
    return max(counts) - min(counts)


def warnings(checks: Sequence[Check]) -> list[str]:
    return [check.message for check in checks if not check.holds]
