"""The works that a report can cite, from fixtures/references.toml: as a citation, in APA style and as BibTeX."""

import re
import textwrap
import tomllib
from dataclasses import dataclass
from functools import cache

from botprize.base.fixture_files import fixture_path

_TEX = str.maketrans({"&": r"\&", "–": "--", "′": "$'$"})


@dataclass(frozen=True)
class Work:
    key: str
    authors: list[str]
    year: int
    title: str
    journal: str
    volume: int
    number: str
    pages: str
    doi: str = ""

    @property
    def citation(self) -> str:
        surnames = [author.partition(",")[0] for author in self.authors]
        return f"{' & '.join(surnames) if len(surnames) < 3 else f'{surnames[0]} et al.'}, {self.year}"

    @property
    def apa_runs(self) -> list[str]:
        """Runs of text that alternate between upright and italic."""
        authors = ", & ".join(filter(None, [", ".join(self.authors[:-1]), self.authors[-1]]))
        link = f" https://doi.org/{self.doi}" if self.doi else ""
        opening = f"{authors} ({self.year}). {self.title}. "
        return [opening, f"{self.journal}, {self.volume}", f"({self.number}), {self.pages}.{link}"]

    @property
    def bibtex(self) -> str:
        # Braces keep a style from putting the title's capitals in lower case.
        title = re.sub(r"(?<= )[A-Z]\w*", r"{\g<0>}", self.title)
        fields = {"author": " and ".join(self.authors), "title": title}
        fields |= {name: str(getattr(self, name)) for name in ("journal", "year", "volume", "number", "pages", "doi")}
        lines = (f"  {name} = {{{value.translate(_TEX)}}}" for name, value in fields.items() if value)
        wrapped = (textwrap.fill(line, 96, subsequent_indent="    ", break_on_hyphens=False) for line in lines)
        return ",\n".join([f"@article{{{self.key}", *wrapped]) + "\n}"


@cache
def works() -> dict[str, Work]:
    entries = tomllib.loads(fixture_path("references.toml").read_text(encoding="utf-8"))
    return {key: Work(key, **fields) for key, fields in sorted(entries.items())}


def cite(key: str) -> str:
    """A citation without its brackets, such as "Holm, 1979"."""
    return works()[key].citation
