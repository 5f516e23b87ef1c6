"""Hooks: named places in a page, which a higher app fills with its own template so that imports go one way."""

from collections import defaultdict

from django.db.models import F

_templates: defaultdict[str, list[str]] = defaultdict(list)
_preloaded: dict[str, str] = {}


def fill(hook: str, template_name: str) -> None:
    if template_name not in _templates[hook]:
        _templates[hook].append(template_name)


def templates_in(hook: str) -> list[str]:
    return list(_templates[hook])


def preload(name: str, path: str) -> None:
    """Give the templates of private pages a value, read along `path` in the query that finds the participant."""
    _preloaded[name] = path


def preloaded_from_study() -> dict[str, F]:
    """The same values, for a query that starts from the study because there is no participant."""
    return {name: F(path.removeprefix("study__")) for name, path in _preloaded.items()}


def preloaded() -> dict[str, F]:
    return {name: F(path) for name, path in _preloaded.items()}
