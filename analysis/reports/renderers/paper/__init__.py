"""A report's tables and figures as LaTeX floats, for a paper in two columns."""

from analysis.reports.renderers.paper.package import render

__all__ = ["render"]
