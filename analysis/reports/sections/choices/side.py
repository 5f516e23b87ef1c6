"""Whether the player shown first had an advantage."""

from collections.abc import Iterator

from analysis.reports import choice_warnings
from analysis.reports.document import Block, Paragraph
from analysis.reports.results import Results
from analysis.reports.sections.choices import phrases
from analysis.reports.wording import counted, records
from analysis.stats.constants import SIGNIFICANCE


def blocks(results: Results) -> Iterator[Block]:
    for row in records(results.side):
        if row["share"] is None:
            yield Paragraph(choice_warnings.why_side_is_untested(results.about))
            continue
        text = (
            f"With both orders of each pair weighing the same, the player shown first won "
            f"{phrases.share(row['share'])} of {counted(row['n'], 'comparison')}"
        )
        if row["p"] is None:
            yield Paragraph(f"{text}. The choices did not vary within any order, so this has no test.")
            continue
        meaning = "That could be chance, which does not show that the side made no difference."
        if row["p"] < SIGNIFICANCE:
            meaning = (
                "That is beyond chance. The shares and strengths are not corrected for it, so they are fair only where "
                "each player was shown first about as often as second."
            )
        yield Paragraph(f"{text} (95% interval {phrases.share_interval(row)}, {phrases.stated_p(row['p'])}). {meaning}")
