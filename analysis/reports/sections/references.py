"""The works that the methods cite, as a list and as BibTeX."""

from collections.abc import Iterator

from analysis.reports.bibliography import Work, works
from analysis.reports.document import Block, Listing, Sentences
from analysis.reports.results import Results
from analysis.reports.sections import across_studies
from analysis.reports.sections.publication import methods


def blocks(results: Results) -> Iterator[Block]:
    yield from (Sentences(work.apa_runs) for work in _cited(results))


def bibtex_blocks(results: Results) -> Iterator[Block]:
    if cited := _cited(results):
        yield Listing("\n\n".join(work.bibtex for work in cited))


def _cited(results: Results) -> list[Work]:
    """Read off the methods' own text, so that the list can neither miss a citation nor have one too many."""
    paragraphs = [paragraph for each in results.parts.values() or [results] for paragraph in methods.analysis(each)]
    paragraphs += [across_studies.methods(results)] if results.parts else []
    text = " ".join(paragraph.text for paragraph in paragraphs)
    return [work for work in works().values() if work.citation in text]
