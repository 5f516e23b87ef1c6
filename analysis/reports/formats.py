"""The formats that a report can be written in. Importing this loads none of them."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from judging.errors import InputError

if TYPE_CHECKING:
    from analysis.reports.report import Report


@dataclass(frozen=True)
class Format:
    suffix: str
    media_type: str
    #: A module with a function `render(report) -> bytes`.
    module: str


FORMATS = {
    "text": Format(".txt", "text/plain; charset=utf-8", "analysis.reports.text"),
    "json": Format(".json", "application/json", "analysis.reports.json"),
    "html": Format(".html", "text/html; charset=utf-8", "analysis.reports.html"),
}


def render(report: "Report", format_name: str) -> bytes:
    if format_name not in FORMATS:
        raise InputError(f"There is no format called “{format_name}”. Choose one of {', '.join(FORMATS)}.")
    content: bytes = import_module(FORMATS[format_name].module).render(report)
    return content
