"""A report's figures as files: SVG with its letters as outlines, PDF with embedded fonts, and PNG."""

import io
import logging
import threading
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib.style
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Canvas

from analysis.reports.document import Figure
from analysis.reports.outline import describe
from analysis.reports.renderers import drawing, figure_layout, fonts
from analysis.reports.results import Results

#: For each file type, the metadata key that holds the provenance, and the metadata that suppresses the date.
KINDS: dict[str, tuple[str, dict[str, None]]] = {
    "svg": ("Description", {"Date": None}),
    "png": ("Description", {}),
    "pdf": ("Subject", {"CreationDate": None}),
}
STYLE: dict[str, Any] = {
    "font.family": ["DejaVu Sans", "IPAexGothic"],
    "font.size": 8,
    # A name with two dollar signs is not a formula.
    "text.parse_math": False,
    # Publishers refuse Type 3 fonts, which are matplotlib's default.
    "pdf.fonttype": 42,
    "svg.hashsalt": "botprize",
    "axes.axisbelow": True,
    "grid.color": figure_layout.COLOURS["line"],
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "lines.markersize": 4.5,
    "lines.linewidth": 1.3,
    **dict.fromkeys(("xtick.major.size", "ytick.major.size"), 0),
    **dict.fromkeys((f"axes.spines.{side}" for side in ("left", "right", "top", "bottom")), False),
}
# matplotlib's settings are global, and a server draws in several threads.
_drawing = threading.Lock()


def render(results: Results) -> bytes:
    """A zip of the folder `figures`, which the LaTeX report looks for beside itself."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as folder:
        for name, content in files(results):
            folder.writestr(f"figures/{name}", content)
    return archive.getvalue()


def files(results: Results) -> Iterator[tuple[str, bytes]]:
    """Yield the name and content of each figure in every file type, and finally a file of their captions."""
    document = describe(results)
    provenance = f"{document.provenance}. {document.subtitle}"
    for name, figure in document.figures.items():
        yield from (
            (f"{name}.{kind}", content) for kind, content in pictures(figure, *KINDS, provenance=provenance).items()
        )
    captions = (f"{name}: {figure.caption} {figure.note}".strip() for name, figure in document.figures.items())
    yield "captions.txt", "\n".join([provenance, *document.notices, "", *captions, ""]).encode()


def pictures(figure: Figure, *kinds: str, dpi: int = 300, provenance: str = "") -> dict[str, bytes]:
    with styled({}):
        canvas = new_canvas(figure_layout.WIDTH, figure_layout.height_of(figure))
        drawing.draw(figure, canvas.add_subplot())
        # Lay it out once, not for each file.
        canvas.draw_without_rendering()
        canvas.set_layout_engine("none")
        return {kind: saved(canvas, kind, dpi=dpi, provenance=provenance) for kind in kinds}


@contextmanager
def styled(changes: Mapping[str, Any]) -> Iterator[None]:
    """Make, measure and save a canvas only inside this."""
    with _drawing, matplotlib.style.context(["default", {**STYLE, **changes}]):
        _add_japanese_font()
        yield


def new_canvas(width: float, height: float) -> Canvas:
    canvas = Canvas(figsize=(width, height), layout="constrained")
    FigureCanvasAgg(canvas)
    return canvas


def saved(canvas: Canvas, kind: str, *, dpi: int = 300, provenance: str) -> bytes:
    content, (key, undated) = io.BytesIO(), KINDS[kind]
    canvas.savefig(content, format=kind, dpi=dpi, metadata={key: fonts.showable(provenance), **undated})
    return content.getvalue()


@cache
def _add_japanese_font() -> None:
    font_manager.fontManager.addfont(fonts.japanese())
    # The font has no bold face, and matplotlib would log a warning for every group heading.
    logging.getLogger(font_manager.__name__).addFilter(lambda record: "font weight" not in record.getMessage())
