"""What the control room shows of a round. It holds no answers."""

from dataclasses import dataclass

from django.db.models import Count

from judging.domain import consent, identities, rounds
from judging.domain.actors import Actor
from judging.models import Assignment, Ballot, Hit, Match, Round, Study


@dataclass(frozen=True)
class JudgeRow:
    assignment: Assignment
    #: The state of their latest ballot: current, late or "".
    ballot: str
    hits: int
    has_agreed: bool


@dataclass(frozen=True)
class MatchRow:
    match: Match
    judges: list[JudgeRow]


def round_in_focus(study: Study) -> Round | None:
    """The first open round, else the next to open, else the last."""
    ordered = list(study.rounds.all())
    firsts = (
        round_ for state in (Round.State.OPEN, Round.State.WAITING) for round_ in ordered if round_.state == state
    )
    return next(firsts, ordered[-1] if ordered else None)


def board(round_: Round, *, by: Actor) -> list[MatchRow]:
    ballots = Ballot.objects.filter(assignment__match__round=round_).exclude(state=Ballot.State.SUPERSEDED)
    states = dict(ballots.order_by("pk").values_list("assignment", "state"))
    agreed = set(
        consent.agreeing(round_.study, "takes_part")
        .filter(assignments__match__round=round_)
        .values_list("pk", flat=True)
    )
    shots = (
        Hit.objects.filter(match__round=round_).order_by().values_list("match", "shooter__player").annotate(Count("pk"))
    )
    hits = {(match, judge): count for match, judge, count in shots}
    matches = identities.revealed_matches(round_.study, by=by).filter(round=round_).exclude(assignments=None)
    return [
        MatchRow(
            match,
            [
                JudgeRow(a, states.get(a.pk, ""), hits.get((match.pk, a.judge_id), 0), a.judge_id in agreed)
                for a in match.assignments.all()
            ],
        )
        for match in matches
    ]


def ballots_in(round_: Round) -> tuple[int, int]:
    """How many ballots have come, of how many are expected."""
    received = rounds.answered(round_.study).filter(match__round=round_).count()
    return received, received + rounds.owed(round_.study).filter(match__round=round_).count()
