"""The matches that a preview shows: the first judge's or, before there is a schedule, ones that could be drawn."""

from contextlib import suppress
from dataclasses import dataclass, replace

from botprize.base.errors import InputError
from judging.domain.schedule import plans
from judging.domain.voting.judge_page import ShownMatch
from judging.models import Round, Study
from judging.scheduling.checks import alias
from judging.scheduling.design import Options, PlannedMatch, Roster

# A roster's names are stripped, so these cannot be among them.
_STAND_INS = Roster(judges=(" judge 1", " judge 2"), humans=(" human",), bots=(" bot 1", " bot 2"))


@dataclass(frozen=True)
class SampleMatch:
    shown: ShownMatch
    aliases: list[str]


def sample_matches(study: Study) -> list[SampleMatch]:
    plan = _scheduled(study) or _drawn(study)
    rounds = {round_.number: round_ for round_ in study.rounds.all()}
    unplanned = Round(minutes=study.protocol_spec.minutes)
    return [_sample(planned, plan[0].judges[:1], rounds.get(planned.round, unplanned)) for planned in plan]


def _scheduled(study: Study) -> list[PlannedMatch]:
    standing = plans.standing_matches(study).order_by("round__number", "station")
    if (first := standing.first()) is None:
        return []
    # A slot may have no judge yet.
    judge = first.assignments.values_list("judge", flat=True).first()
    own = standing.filter(assignments__judge=judge) if judge else standing.filter(station=first.station)
    return plans.as_plan(own.select_related("round", "context").prefetch_related("seats__player", "assignments__judge"))


def _drawn(study: Study) -> list[PlannedMatch]:
    """Plan for the roster as it is, with stand-ins for whomever the protocol lacks."""
    scheduler, roster = plans.scheduler_of(study), plans.roster_of(study)
    judges = roster.judges or _STAND_INS.judges
    # Other judges change a ballot only if they are on it, and would make the planning slow.
    roster = replace(roster, judges=judges if study.protocol_spec.judges_are_judged else judges[:1])
    with_bots = replace(roster, bots=(*roster.bots, *_STAND_INS.bots[len(roster.bots) :]))
    for attempt in roster, with_bots, replace(with_bots, humans=roster.humans or _STAND_INS.humans):
        with suppress(InputError):
            return _first_judges(scheduler.plan(attempt, Options(seed=1)))
    # The roster is beyond the protocol's limits.
    return _first_judges(scheduler.plan(_STAND_INS, Options(seed=1)))


def _first_judges(plan: list[PlannedMatch]) -> list[PlannedMatch]:
    judge = next(planned.judges[0] for planned in plan if planned.judges)
    return sorted((planned for planned in plan if judge in planned.judges), key=lambda planned: planned.round)


def _sample(planned: PlannedMatch, judge: tuple[str, ...], round_: Round) -> SampleMatch:
    aliases = {name: alias(seat) for seat, name in enumerate(planned.seats)}
    own_alias = aliases.pop(judge[0], "") if judge else ""
    shown = ShownMatch(
        key=f"preview-{planned.round}",
        round=planned.round,
        round_state=Round.State.OPEN,
        station=planned.station,
        starts_at=round_.starts_at,
        minutes=round_.minutes,
        context=planned.context,
        own_alias=own_alias,
        has_ballot=False,
        is_on_paper=False,
        has_clock=False,
        is_replay=False,
        is_void=False,
    )
    return SampleMatch(shown, list(aliases.values()))
