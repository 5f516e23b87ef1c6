"""Whether the design that ran is the one that was pre-registered."""

from collections.abc import Iterator

from analysis.reports.document import Block, Bullets, Paragraph
from analysis.reports.results import Results
from analysis.reports.wording import listed


def blocks(results: Results) -> Iterator[Block]:
    study = results.about.study
    if study is None or (registered := study.preregistration) is None:
        return
    version = f" This is version {registered.version}, which replaced earlier ones." * (registered.version > 1)
    yield Paragraph(
        f"The design was pre-registered on {registered.recorded_on}, before the first answer, with the hash "
        f"{registered.sha256}.{version}"
    )
    design = "The design that ran" if study.closed else "The design, as it stands,"
    if registered.matches:
        yield Paragraph(f"{design} has that hash.")
    else:
        yield Paragraph(f"{design} does not have that hash, but {registered.sha256_now}. These things changed:")
        yield Bullets(registered.changes)
    if without := results.about.options.without:
        yield Paragraph(
            f"This analysis departs from the pre-registered one: it leaves out {listed(without)}. "
            "Its tests and verdicts are exploratory."
        )
