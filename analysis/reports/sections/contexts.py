"""Who met whom. Players who were judged in different contexts cannot be compared by their scores."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from analysis.reports import study_words, wording
from analysis.reports.asked_scale import groups_on_asked_scale
from analysis.reports.results import Results
from analysis.reports.sections import ranked_rows
from analysis.reports.wording import Record, listed
from analysis.stats import across_studies
from analysis.stats.constants import Status, Verdict
from judging.measures import Measure

MAX_NAMES = 4


def of_players(results: Results, measure: Measure, kind: str) -> dict[str, dict[str, int]]:
    """For each player of a kind, the number of judges in each of its contexts."""
    found: dict[str, dict[str, int]] = defaultdict(dict)
    if sample := results.sample:
        cells, number = sample.by_context
        for key, cell in number.items():
            if key.measure == measure.key and sample.kind[key.player] == kind:
                found[key.player][key.context] = int(cells.judges.count[cell])
    return dict(found)


def bots_differ(results: Results, measure: Measure) -> bool:
    return len({frozenset(own) for own in of_players(results, measure, "bot").values()}) > 1


def kinds_differ(results: Results, measure: Measure) -> bool:
    """Whether some context weighs more in the humans' pooled score than in the bots'."""
    humans, bots = (of_players(results, measure, kind) for kind in ("human", "bot"))
    if not (humans and bots) or len({name for own in (humans | bots).values() for name in own}) == 1:
        return False
    counts = (pd.DataFrame(players).fillna(0) for players in (humans, bots))
    first, second = ((each / each.sum()).mean(axis="columns") for each in counts)
    return bool(first.sub(second, fill_value=0).round(9).any())


def humans_against_bots(results: Results, measure: Measure) -> Record | None:
    """The row of `groups`, taken within contexts if the kinds differ in theirs. None if no context has both."""
    if not results.sample:
        return None
    groups = results.groups
    if kinds_differ(results, measure):
        groups = groups_on_asked_scale(across_studies.groups(results.sample, [measure.key]), results.about)
    return next(iter(ranked_rows.of_measure(groups, measure)), None)


def without_humans(results: Results, measure: Measure) -> Iterator[str]:
    """Name the bots that have no verdict for want of humans."""
    bots = [
        bot for bot, row in ranked_rows.overall_ratios(results, measure).items() if row["status"] == Status.NO_HUMANS
    ]
    with_human = {name for own in of_players(results, measure, "human").values() for name in own}
    played = of_players(results, measure, "bot")
    alone = [bot for bot in bots if with_human.isdisjoint(played[bot])]
    yield from no_verdict(alone, "met no human")
    judge = study_words.of_measure(results.about, measure).judge
    yield from no_verdict([bot for bot in bots if bot not in alone], f"met no human who had two or more {judge}s")


def without_humans_in_choices(results: Results) -> Iterator[str]:
    return no_verdict(results.wins.loc[results.wins["status"] == Status.NO_HUMANS, "player"].tolist(), "met no human")


def no_verdict(bots: list[str], reason: str) -> Iterator[str]:
    if bots:
        yield f"{listed(bots, MAX_NAMES)} {reason}, so {'they have' if len(bots) > 1 else 'it has'} no verdict."


def opposite_verdicts(results: Results, measure: Measure) -> Iterator[str]:
    """A verdict over all contexts would hide that a bot failed in one and passed in another."""
    places: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in ranked_rows.of_measure(results.relative.dropna(subset="context"), measure):
        places[row["player"]][wording.verdict(row)].append(row["context"])
    fails, passes = (wording.VERDICTS[verdict] for verdict in (Verdict.INFERIOR, Verdict.NON_INFERIOR))
    split = {bot: own for bot, own in places.items() if own[fails] and own[passes]}
    if len(split) > 2:
        yield f"{listed(split, MAX_NAMES)} were each {fails} in one context but {passes} in another."
        return
    for bot, own in split.items():
        yield f"{bot} was {fails} in {listed(own[fails], MAX_NAMES)} but {passes} in {listed(own[passes], MAX_NAMES)}."
