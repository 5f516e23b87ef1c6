"""Refuses an option that takes one value and is given two. By itself, argparse would keep the last and say nothing."""

from argparse import Action, ArgumentError, ArgumentParser, Namespace
from typing import Any


class StoreOnce(Action):
    """Stores a value as argparse's own action does. The same value may be repeated, since that loses nothing."""

    #: The namespace of the latest parse that gave this option. The value in it cannot be told from a default.
    _given_in: Namespace | None = None

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, values: Any, option_string: str | None = None
    ) -> None:
        if self._given_in is namespace and (first := getattr(namespace, self.dest)) != values:
            raise ArgumentError(self, f"takes one value, but was given “{first}” and “{values}”. Keep one.")
        self._given_in = namespace
        setattr(namespace, self.dest, values)


def refuse_repeats(parser: ArgumentParser) -> None:
    """Call this before the options are added. It leaves alone those that accumulate."""
    for action in (None, "store"):
        parser.register("action", action, StoreOnce)
