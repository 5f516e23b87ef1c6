"""Deals with an option that takes one value and is given two. argparse would keep the last and say nothing."""

import sys
from argparse import Action, ArgumentError, ArgumentParser, Namespace
from typing import Any


class StoreLast(Action):
    """Keeps the last value, since scripts override their defaults that way, and says which one it drops."""

    #: The namespace of the latest parse that gave this option. The value in it cannot be told from a default.
    _given_in: Namespace | None = None

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, values: Any, option_string: str | None = None
    ) -> None:
        if self._given_in is namespace and (first := getattr(namespace, self.dest)) != values:
            self.report(f"takes one value, but was given “{first}” and “{values}”")
        self._given_in = namespace
        setattr(namespace, self.dest, values)

    def report(self, problem: str) -> None:
        sys.stderr.write(f"Warning: {self.option_strings[-1]} {problem}. The last is used.\n")


class StoreOnce(StoreLast):
    """For an option whose two values would be meant to count both, so that going on would give a wrong result."""

    def report(self, problem: str) -> None:
        raise ArgumentError(self, f"{problem}. Keep one.")


def report_repeats(parser: ArgumentParser) -> None:
    """Call this before the options are added. It leaves alone those that accumulate."""
    for action in (None, "store"):
        parser.register("action", action, StoreLast)
