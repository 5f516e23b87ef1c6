"""The object that `botprize.analyse` returns: the results, with methods that save and display them."""

import os
from dataclasses import dataclass
from pathlib import Path

from analysis.reports import formats
from analysis.reports.results import Results


@dataclass(frozen=True, eq=False, repr=False)
class Report(Results):
    """Result tables as DataFrames, by attribute or by key. docs/analyst/reports.md lists their columns."""

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:  # noqa: A002
        """Write the report in a format such as "paper", or else in that of the path's ending, such as .pdf."""
        Path(path).write_bytes(formats.render(self, format or formats.format_of(Path(path))))

    def save_figures(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write every figure as SVG, PNG and PDF into a folder, which is made if need be."""
        # The renderers are imported on first use, because matplotlib is slow to load.
        from analysis.reports.renderers import figures

        Path(folder).mkdir(parents=True, exist_ok=True)
        paths = []
        for name, content in figures.files(self):
            paths.append(Path(folder, name))
            paths[-1].write_bytes(content)
        return paths

    def _repr_html_(self) -> str:
        from analysis.reports.renderers import html

        return html.fragment(self)
