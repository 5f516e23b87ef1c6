"""Keeps a newly imported version of a bot apart from the versions that the study already holds."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from django.db.models import Q

from judging.domain.importing.import_rows import appears_in
from judging.formats.bot_versions import PLAYER_COLUMNS, bot_of, renamed, stated_versions, versioned_name
from judging.formats.evidence import Evidence
from judging.formats.names import clean_name
from judging.models import Import, Role, Study


def named_for(study: Study, evidence: Evidence, kept: Collection[Import]) -> Evidence:
    """Give a version the name that it has in the study or, if it is new there, a name of its own.

    No stored player is renamed, so removing the import puts everything back.
    """
    bots = study.participants.filter(Q(source=None) | Q(source__in=kept) | appears_in(kept), role=Role.BOT)
    stored: dict[str, dict[str, str]] = defaultdict(dict)
    for name, version in bots.exclude(version="").values_list("name", "version"):
        stored[bot_of(name, version)][version] = stored[name][version] = name
    names = {}
    for player, version in stated_versions(evidence.judgements):
        bot = bot_of(player, version)
        if known := stored[player].get(version) or stored[bot].get(version):
            # Two bots of a roster may share a stem and a version, as "ICE-1" and "ICE (1)" do.
            names[player] = known if player in (bot, versioned_name(bot, version)) else player
        elif stored[player]:
            names[player] = clean_name(versioned_name(player, version))
    if not (names := {old: new for old, new in names.items() if old != new}):
        return evidence
    notes = (
        f"“{old}” of an import is “{new}” in the study, where each version is a player." for old, new in names.items()
    )
    return replace(
        evidence,
        judgements=renamed(evidence.judgements, names, PLAYER_COLUMNS),
        hits=renamed(evidence.hits, names, ("judge", "player")),
        choices=renamed(evidence.choices, names, PLAYER_COLUMNS),
        caveats=(*evidence.caveats, *notes),
    )
