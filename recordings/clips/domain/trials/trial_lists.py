"""What an organiser is shown about the balance of the trials."""

from typing import NamedTuple

from judging.domain.access import blinding
from judging.domain.actors import Actor
from judging.models import Participant
from recordings.clips.domain.trials import trial_queries
from recordings.models import Crowd


class Meetings(NamedTuple):
    a: Participant
    b: Participant
    a_first: int
    b_first: int


def meetings(crowd: Crowd, *, by: Actor) -> list[Meetings]:
    """How often each two players were shown in each order, in the trials that count."""
    blinding.require_may_see_players(crowd.study, by=by)
    orders = trial_queries.counted_trials(crowd).orders
    pairs = sorted({(min(pair), max(pair)) for pair in orders})
    players = Participant.objects.in_bulk({player for pair in pairs for player in pair})
    return [Meetings(players[a], players[b], round(orders[a, b]), round(orders[b, a])) for a, b in pairs]
