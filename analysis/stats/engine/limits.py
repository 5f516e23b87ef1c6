"""Size limits for the analyses whose work grows quadratically. They are checked before any work begins."""

from math import comb

import pandas as pd

from analysis.stats.engine.sample import Sample
from botprize.base.errors import InputError

#: The limit on pairs of bots, summed over all measures. A thousand bots on one measure stay within it.
MAX_PAIRS_OF_BOTS = 500_000
#: The models of `effects` are fitted on a dense table of judges' means × terms, with a square matrix for each judge.
MAX_TERMS = 2_000
MAX_MEANS_OF_A_JUDGE = 2_000
MAX_MEANS_BY_TERMS = 40_000_000
#: Testing every two strengths takes work that grows as the sixth power of the players. Beyond this many, a report of
#: choices has everything but the ranking.
MAX_RANKED_PLAYERS = 100


def check_comparisons(sample: Sample) -> None:
    pairs = sum(comb(len(sample.cells_of(measure, "bot")), 2) for measure in sample.measures)
    if pairs > MAX_PAIRS_OF_BOTS:
        raise InputError(
            f"Every two bots are compared on each measure, which makes {pairs:,} pairs here. The limit is "
            f"{MAX_PAIRS_OF_BOTS:,}. Analyse fewer bots, or one measure, at a time."
        )


def check_model(means: pd.DataFrame, terms: int) -> None:
    sizes = {
        "terms for players and contexts": (terms, MAX_TERMS),
        "means from one judge": (int(means["judge"].value_counts().max()), MAX_MEANS_OF_A_JUDGE),
        "judges' means × terms": (len(means) * terms, MAX_MEANS_BY_TERMS),
    }
    for name, (size, limit) in sizes.items():
        if size > limit:
            raise InputError(
                f"A model of the effects would have {size:,} {name}, and the limit is {limit:,}. "
                "Leave out the effects, or analyse fewer contexts or players at a time."
            )
