"""How APA style writes numbers and verdicts."""

from collections.abc import Iterator, Mapping

import pandas as pd

from analysis.reports.wording import number, records
from analysis.stats.constants import Verdict

#: A template, in which *this* is italic, and its values.
Part = tuple[str, Mapping[str, object]]

#: The most results that are written out as sentences. The tables have all of them.
MAX_SENTENCES = 6
VERDICTS = {
    Verdict.NON_INFERIOR.value: "Non-inferiority at the margin of {margin} was shown for {bots}.",
    Verdict.INFERIOR.value: "Inferiority at the margin of {margin} was shown for {bots}.",
    Verdict.INCONCLUSIVE.value: "At the margin of {margin} the result was inconclusive for {bots}.",
}


def bounded(value: float | None, digits: int = 2) -> str:
    """APA drops the leading zero of a number that cannot exceed 1."""
    text = number(value, digits)
    return text.replace("0.", ".", 1) if text.lstrip("-").startswith("0.") else text


def on_confidence(confidence: pd.DataFrame, key: str) -> Iterator[Part]:
    for row in records(confidence[confidence["measure"] == key].dropna(subset="p")):
        values = {name: bounded(row[name]) for name in ("r", "ci_low", "ci_high")} | {"p": stated_p(row["p"])}
        template = (
            " The correlation of confidence with being right was *r* = {r}, 95% CI [{ci_low}, {ci_high}], *p* {p}."
        )
        yield template, values


def stated_p(p: float) -> str:
    return "< .001" if p < 0.001 else "> .999" if p > 0.999 else f"= {bounded(p, 3)}"
