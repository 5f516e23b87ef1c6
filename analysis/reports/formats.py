"""The formats in which a report can be written. Each renderer is imported only when it is used."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from botprize.base.errors import InputError

if TYPE_CHECKING:
    from analysis.reports.results import Results


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    media_type: str
    #: The module in `renderers` whose `render(results)` returns the file's bytes.
    module: str
    #: Whether it can be shown on a terminal.
    is_text: bool = True


WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FORMATS = {
    "text": Format("Text", ".txt", "text/plain; charset=utf-8", "text"),
    "json": Format("JSON", ".json", "application/json", "json"),
    "html": Format("HTML", ".html", "text/html; charset=utf-8", "html"),
    "xlsx": Format("Excel workbook", ".xlsx", WORKBOOK, "xlsx", is_text=False),
    "pdf": Format("PDF", ".pdf", "application/pdf", "pdf", is_text=False),
    "latex": Format("LaTeX", ".tex", "application/x-tex; charset=utf-8", "latex"),
    "figures": Format("Figures, zipped", ".zip", "application/zip", "figures", is_text=False),
    "paper": Format("Tables and figures for a paper", ".zip", "application/zip", "paper", is_text=False),
}


def render(results: "Results", format_name: str) -> bytes:
    if format_name not in FORMATS:
        raise InputError(f"There is no format called “{format_name}”. Choose one of {', '.join(FORMATS)}.")
    content: bytes = import_module(f"analysis.reports.renderers.{FORMATS[format_name].module}").render(results)
    return content


def format_of(path: Path | None) -> str:
    """Return the format that a file's ending names, or text if there is no file or no ending."""
    if path is None or not path.suffix:
        return "text"
    endings = {format_.suffix: name for name, format_ in FORMATS.items()} | {".zip": "figures", ".htm": "html"}
    if path.suffix.lower() not in endings:
        raise InputError(f"{path}: no format ends in {path.suffix}. Use {', '.join(endings)}.")
    return endings[path.suffix.lower()]
