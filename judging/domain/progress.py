"""How far a study has got: its answers over time, how evenly its players are judged, and whose ballots are missing.

Nothing here reads an answer, so watching a study's progress says nothing of its results.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, F, Max, Min, Q
from django.utils import timezone

from judging.domain.access import blinding
from judging.domain.actors import Actor
from judging.domain.next_steps import RoundProgress
from judging.domain.schedule import plans
from judging.domain.voting import counting
from judging.domain.voting.counting import Counted
from judging.models import Match, Participant, Role, Round

#: The number of equal periods into which the time since the first ballot is cut.
PERIODS = 30
SHORTEST_TIME = timedelta(minutes=1)


@dataclass(frozen=True)
class Timeline:
    start: datetime
    end: datetime
    latest: datetime
    #: How many ballots had come by the end of each period.
    totals: list[int]

    @property
    def is_recent(self) -> bool:
        return timezone.now() - self.latest < SHORTEST_TIME


@dataclass(frozen=True)
class PlayerCount:
    #: Both are empty under a seal, where a count beside a name would tell who is behind a pseudonym of the report.
    name: str
    kind: str
    judged: int
    #: How often the schedule has them judged. Clips are handed out as viewers come, so for them this is None.
    planned: int | None


@dataclass(frozen=True)
class Missing:
    judge: Participant
    open_rounds: list[Round]
    closed_rounds: list[Round]


def timeline(counted: Counted) -> Timeline | None:
    """The ballots that count. Imported ones are left out, as their time is only that of the import."""
    ballots = counted.ballots().filter(assignment__match__kind__in=[Match.Kind.LIVE, *Match.VIEWED])
    span = ballots.aggregate(first=Min("received_at"), latest=Max("received_at"))
    if (start := span["first"]) is None:
        return None
    end = max(span["latest"] if counted.study.closed_at else timezone.now(), span["latest"], start + SHORTEST_TIME)
    ends = [start + (end - start) * (period / PERIODS) for period in range(1, PERIODS + 1)]
    totals = ballots.aggregate(**{f"by_{n}": Count("pk", filter=Q(received_at__lte=at)) for n, at in enumerate(ends)})
    return Timeline(start, end, span["latest"], list(totals.values()))


def balance(counted: Counted, *, is_live: bool, by: Actor) -> list[PlayerCount]:
    """How often each player has been judged, in live matches or else in clips, from the least often."""
    study = counted.study
    blinding.require_may_see_players(study, by=by)
    rows = (
        counted.assignments()
        .filter(match__kind__in=[Match.Kind.LIVE] if is_live else Match.VIEWED)
        .annotate(player=F("match__seats__player"))
        .exclude(player=F("judge"))
        .values_list("player")
        .annotate(judged=Count("pk", filter=counting.has_answered()), planned=Count("pk"))
    )
    counts = {player: (judged, planned) for player, judged, planned in rows}
    players = plans.on_roster(study).filter(Q(role__in=[Role.HUMAN, Role.BOT]) | Q(pk__in=list(counts)))
    found = []
    for player in players:
        judged, planned = counts.get(player.pk, (0, 0))
        name, kind = ("", "") if study.is_under_seal else (player.name, player.kind)
        found.append(PlayerCount(name, kind, judged, planned if is_live else None))
    return sorted(found, key=lambda count: (count.judged, count.kind, count.name, count.planned))


def missing(progress: Sequence[RoundProgress]) -> list[Missing]:
    """The judges who owe a ballot on a round that has opened. Those whom an open round awaits come first."""
    owed: defaultdict[Participant, list[Round]] = defaultdict(list)
    for entry in progress:
        if entry.round.state != Round.State.WAITING:
            for judge in dict.fromkeys(entry.owing):
                owed[judge].append(entry.round)
    found = [
        Missing(
            judge,
            [round_ for round_ in rounds if round_.state == Round.State.OPEN],
            [round_ for round_ in rounds if round_.state == Round.State.CLOSED],
        )
        for judge, rounds in owed.items()
    ]
    return sorted(found, key=lambda each: not each.open_rounds)
