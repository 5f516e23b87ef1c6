"""Places in this app's pages that a higher app fills with its own template, so that imports go one way."""

from collections import defaultdict

_templates: defaultdict[str, list[str]] = defaultdict(list)


def fill(slot: str, template_name: str) -> None:
    if template_name not in _templates[slot]:
        _templates[slot].append(template_name)


def templates_in(slot: str) -> list[str]:
    return list(_templates[slot])
