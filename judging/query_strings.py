"""Finds a parameter that takes one value and is given two. By itself, Django would keep the last and say nothing."""

from collections.abc import Callable

from django.http import QueryDict


def dropped_repeat(query: QueryDict, name: str, read: Callable[[QueryDict], object]) -> str:
    """Return the refusal if `read`, which takes a field's value from a query, would see only the last. Else ""."""
    first, *others = dict.fromkeys(query.getlist(name) or [""])
    if not others:
        return ""
    only_last = query.copy()
    only_last.setlist(name, query.getlist(name)[-1:])
    if read(only_last) != read(query):
        return ""
    return f"This takes one value, but was given “{first}” and “{others[0]}”. Keep one."
