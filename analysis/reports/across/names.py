"""What each study's people, bots and contexts are called in a report on several."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping

import pandas as pd

from analysis.reports.inputs.report_data import choice_seats
from analysis.reports.wording import listed
from judging.formats.bot_versions import bot_of, stated_versions, versioned_name
from judging.formats.evidence import Evidence

#: By a study's slug, the joint report's name for each of the study's own.
Names = dict[str, dict[str, str]]


def in_study(name: str, slug: str) -> str:
    return f"{name} ({slug})"


def values_of(evidence: Evidence, column: str) -> set[str]:
    tables = evidence.judgements, evidence.hits, evidence.answers, evidence.choices
    return {value for table in tables if column in table for value in table[column].unique()}


def context_names(slug: str, evidence: Evidence) -> dict[str, str]:
    """A study is one context, unless it has several of its own."""
    own = values_of(evidence, "context")
    return {name: f"{slug}: {name}" if name and len(own) > 1 else slug for name in own}


def participant_names(studies: Mapping[str, Evidence], sealed: Collection[str]) -> Names:
    """A bot of one name and version is the same player in every study. A person never is.

    "Judge 1" is most often somebody else in each study, and a sealed study's "Bot 01" says nothing of which bot it is.
    """
    bots = {slug: set() if slug in sealed else _bots(evidence) for slug, evidence in studies.items()}
    names = _bot_names(studies, bots)
    apart = {slug: _everyone(evidence) - bots[slug] for slug, evidence in studies.items()}
    taken = Counter(name for own in apart.values() for name in own)
    taken.update({name for own in names.values() for name in own.values()})
    for slug, own in apart.items():
        for name in sorted(own):
            new = in_study(name, slug) if taken[name] > 1 or slug in sealed else name
            while new != name and new in taken:
                new += "′"
            names[slug][name] = new
    return names


def caveats(studies: Mapping[str, Evidence], names: Names, hidden: Collection[str]) -> Iterator[str]:
    """Say what was assumed of the names. Those of the `hidden` studies are pseudonyms, which match by chance."""
    named = {slug: evidence for slug, evidence in studies.items() if slug not in hidden}
    people = Counter(name for evidence in named.values() for name in _everyone(evidence) - _bots(evidence))
    if shared := sorted(name for name, count in people.items() if count > 1):
        yield (
            f"Several studies have a person called {listed(shared)}. Each counts as another person in each study. If "
            "the same people judged again, intervals over several studies may be too narrow."
        )
    versions = {slug: _versions(evidence) for slug, evidence in studies.items()}
    stated = {bot_of(*each) for own in versions.values() for each in own.items()}
    for slug, evidence in studies.items():
        bots = _bots(evidence) & {*evidence.judgements["player"].unique(), *evidence.hits["player"].unique()}
        if unstated := sorted(bot for bot in bots & stated - versions[slug].keys() if names[slug][bot] == bot):
            yield (
                f"The study “{slug}” gives no version of {listed(unstated)}, and another study does. It counts as "
                "the same player wherever it is shown under the same name."
            )


def _versions(evidence: Evidence) -> dict[str, str]:
    return dict(stated_versions(evidence.judgements, evidence.hits))


def _bot_names(studies: Mapping[str, Evidence], bots: Mapping[str, set[str]]) -> Names:
    versions = {slug: _versions(evidence) for slug, evidence in studies.items()}
    known = defaultdict(set)
    for own in versions.values():
        for player, version in own.items():
            known[player].add(version)
            known[bot_of(player, version)].add(version)

    def name(bot: str, version: str) -> str:
        return versioned_name(bot, version) if version and len(known[bot]) > 1 else bot

    return {slug: {bot: name(bot, versions[slug].get(bot, "")) for bot in bots[slug]} for slug in studies}


def _seats(evidence: Evidence) -> list[pd.DataFrame]:
    return [evidence.judgements, evidence.hits, evidence.answers, *choice_seats(evidence.choices)]


def _bots(evidence: Evidence) -> set[str]:
    return {name for table in _seats(evidence) for name in table.loc[table["kind"] == "bot", "player"].unique()}


def _everyone(evidence: Evidence) -> set[str]:
    return {name for table in _seats(evidence) for role in ("judge", "player") for name in table[role].unique()} - {""}
