"""The zip: a file for each float, the figures, their style file, a document that shows them all, and BibTeX."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files
from typing import TypeVar

from analysis.reports.document import Block, Document, Figure, Listing, SideBySide, Table
from analysis.reports.outline import describe
from analysis.reports.renderers.latex_text import escaped, letter_commands
from analysis.reports.renderers.paper import figures, tables
from analysis.reports.results import About, Results

#: Asides, all that follows a caption's first sentence, and words that tell no captions apart.
_NOT_IN_A_NAME = re.compile(r"\(\w*\)|'s|(?<=[a-z]{2})\. .*|95% intervals?|\b(a|and|each|for|in|its|of|the|with)\b")
#: How the captions open of another paper's table, which is no result, and of the copy of ours that stands beside it.
BESIDE_A_PAPER = ("Published", "This analysis")
#: LaTeX can hold only so many floats that wait for a page.
FLOATS_AT_ONCE = 12

Captioned = TypeVar("Captioned", bound=Table | Figure)


def render(results: Results) -> bytes:
    document = describe(results)
    stamp = f"{document.provenance}. {document.subtitle}"
    caveat = " ".join(_caveats(results.about))
    floats, pictures = dict[str, str](), dict[str, bytes]()
    for name, table in _named(_tables(document), "table"):
        floats[f"tables/{name}.tex"] = tables.floats(table, name, caveat)
    for name, figure in _named(iter(document.figures.values()), "figure"):
        for width in figures.WIDTHS:
            floats[f"figures/{name}-{width.name}.tex"], drawn = figures.floats(figure, name, width, caveat, stamp)
            pictures |= drawn
    comment = "".join(f"% {' '.join(line.split())}\n" for line in (stamp, *document.notices))
    texts = {path: comment + text for path, text in floats.items()} | {
        "README.txt": _page("README.txt") + "\n".join(["", stamp, *document.notices, ""]),
        "botprize.sty": _page("botprize.sty") + letter_commands("".join(floats.values()) + escaped(document.title)),
        "all.tex": _showcase(document, list(floats)),
    }
    if entries := [block.text for block in _blocks(document) if isinstance(block, Listing)]:
        texts["references.bib"] = "\n\n".join(entries) + "\n"
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as folder:
        for path, content in ({path: text.encode() for path, text in texts.items()} | pictures).items():
            folder.writestr(path, content)
    return archive.getvalue()


def _caveats(about: About) -> Iterator[str]:
    """A float is read apart from the report, so it repeats in brief what the report says at its top."""
    caveats = {
        "The data are simulated.": about.simulated,
        "The results are provisional.": about.provisional,
        "Excluded ballots are counted.": about.options.include_excluded,
        f"Left out: {', '.join(about.options.without)}.": about.options.without,
    }
    return (caveat for caveat, applies in caveats.items() if applies)


def _blocks(document: Document) -> Iterator[Block]:
    return (block for section in document.sections for block in section.blocks)


def _tables(document: Document) -> Iterator[Table]:
    for block in _blocks(document):
        found = block.tables if isinstance(block, SideBySide) else [block]
        yield from (t for t in found if isinstance(t, Table) and t.rows and not t.caption.startswith(BESIDE_A_PAPER))


def _named(blocks: Iterator[Captioned], fallback: str) -> Iterator[tuple[str, Captioned]]:
    """Name each block after its caption and not its place, so that a paper's references survive a new report."""
    used = Counter[str]()
    for block in blocks:
        name = "-".join(re.findall("[a-z0-9]+", _NOT_IN_A_NAME.sub("", block.caption.lower()))[:10])[:80] or fallback
        used[name] += 1
        # No caption gives a name with an underscore.
        yield name if used[name] == 1 else f"{name}_{used[name]}", block


def _showcase(document: Document, paths: list[str]) -> str:
    lines = [
        rf"\input{{{path}}}" + "\n\\clearpage" * (number % FLOATS_AT_ONCE == 0) for number, path in enumerate(paths, 1)
    ]
    return "\n".join(
        [
            r"% Every float, to choose from. For ACM, use \documentclass[sigconf]{acmart}.",
            r"\documentclass[conference]{IEEEtran}",
            r"\usepackage{botprize}",
            r"\begin{document}",
            rf"\title{{{escaped(document.title)}}}",
            r"\author{botprize}",
            r"\maketitle",
            escaped(document.provenance),
            *lines,
            r"\end{document}",
            "",
        ]
    )


def _page(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
