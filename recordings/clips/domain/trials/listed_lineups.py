"""The organiser's own list of who meets."""

from collections import defaultdict
from collections.abc import Sequence

from botprize.base.errors import InputError
from judging.domain.schedule import plans
from judging.models import Role
from recordings.clips.domain.trials.lineups import Pairing
from recordings.models import Crowd, ListedPlayer

MAX_LINEUPS = 400


def pairing_of(crowd: Crowd) -> Pairing:
    if crowd.pairing != Crowd.Pairing.LISTED:
        return Pairing(crowd.trial_size, has_one_human=crowd.pairing == Crowd.Pairing.AGAINST_HUMANS)
    listed = defaultdict(list)
    for lineup, player in ListedPlayer.objects.filter(study=crowd.study_id).values_list("lineup", "player"):
        listed[lineup].append(player)
    # A lineup is short if one of its players has since been taken off the roster.
    return Pairing(
        crowd.trial_size, listed=[tuple(sorted(own)) for own in listed.values() if len(own) == crowd.trial_size]
    )


def store_lineups(crowd: Crowd, lineups: Sequence[Sequence[str]]) -> None:
    """Check the lineups against the crowd's other settings, and store them. The caller holds the crowd's lock."""
    if crowd.pairing == Crowd.Pairing.LISTED and not lineups:
        raise InputError("List at least one lineup of players to compare, or let everyone meet everyone.")
    if lineups and crowd.pairing != Crowd.Pairing.LISTED:
        raise InputError("You have listed players. Choose “Only the players whom I list together”, or empty the list.")
    if len(lineups) > MAX_LINEUPS:
        raise InputError(f"List at most {MAX_LINEUPS} lineups, or let everyone meet everyone.")
    players = dict(plans.on_roster(crowd.study).filter(role__in=[Role.HUMAN, Role.BOT]).values_list("name", "pk"))
    for number, names in enumerate(lineups, start=1):
        if unknown := [name for name in names if name not in players]:
            raise InputError(f"Lineup {number}: “{unknown[0]}” is not a human or a bot on the roster. Add them first.")
        if not len(names) == len(set(names)) == crowd.trial_size:
            raise InputError(
                f"Lineup {number} must name {crowd.trial_size} different players, one for each clip of a trial."
            )
        if set(names) in map(set, lineups[: number - 1]):
            raise InputError(f"Lineup {number} repeats an earlier one. List it once, as its sides are balanced anyway.")
    crowd.study.listed_players.all().delete()
    ListedPlayer.objects.bulk_create(
        ListedPlayer(study=crowd.study, lineup=number, player_id=players[name])
        for number, names in enumerate(lineups)
        for name in names
    )
