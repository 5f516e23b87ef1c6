"""Plans the rounds that have not opened afresh, around what has been played and who is still there."""

import hashlib
from dataclasses import dataclass, replace
from itertools import chain, count

from django.db import transaction

from botprize.base.errors import StudyError
from judging.domain import audit
from judging.domain.access import blinding
from judging.domain.actors import Actor
from judging.domain.contest_day import replays
from judging.domain.schedule import plans
from judging.domain.studies import lock_unclosed
from judging.models import Round, Study
from judging.models.matches import PRACTICE
from judging.scheduling.design import Check, Options, PlannedMatch, Roster


@dataclass(frozen=True)
class Situation:
    roster: Roster
    played: list[PlannedMatch]
    ahead: list[PlannedMatch]
    waiting_rounds: list[int]
    last_round: int

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Outlook:
    """The balance that the study would end with if these matches were played."""

    matches: list[PlannedMatch]
    checks: list[Check]

    @property
    def rounds(self) -> int:
        return len({match.round for match in self.matches})

    @property
    def warnings(self) -> list[str]:
        return [check.message for check in self.checks if not check.holds]


@dataclass(frozen=True)
class Proposal:
    fingerprint: str
    present: Outlook
    proposed: Outlook
    #: How many of the present matches need someone who is absent.
    unplayable: int


def propose(study: Study, *, by: Actor) -> Proposal:
    """The same situation always gives the same proposal, so accepting it stores what was shown."""
    if study.protocol_spec.replan is None or not study.opened_at:
        raise StudyError(
            "Only a contest that has begun can be replanned. Until then, discard the schedule and make a new one."
        )
    now = _situation(study, by)
    numbers = chain(now.waiting_rounds, count(now.last_round + 1))
    relative = study.protocol_spec.replan(now.roster, now.played, Options(**study.schedule_options or {}))
    real = dict(zip(sorted({planned.round for planned in relative}), numbers, strict=False))
    proposed = [replace(planned, round=real[planned.round]) for planned in relative]
    here = {*now.roster.judges, *now.roster.humans, *now.roster.bots}
    playable = [planned for planned in now.ahead if here >= {*planned.judges, *planned.seats}]
    check = plans.scheduler_of(study).check
    return Proposal(
        now.fingerprint,
        Outlook(playable, check(now.roster, now.played + playable)),
        Outlook(proposed, check(now.roster, now.played + proposed)),
        unplayable=len(now.ahead) - len(playable),
    )


def accept(study: Study, fingerprint: str, *, by: Actor) -> None:
    # Planning can take seconds, so it happens before the write lock is taken.
    proposal = propose(study, by=by)
    with transaction.atomic(), plans.keeping_recordings():
        lock_unclosed(study)
        if not fingerprint == proposal.fingerprint == _situation(study, by).fingerprint:
            raise StudyError("The study has changed since that plan was shown. Look at the new one.")
        waiting = study.rounds.filter(state=Round.State.WAITING).exclude(number=PRACTICE)
        orphaned = replays.delete_matches(study, study.matches.filter(round__in=waiting))
        plan = proposal.proposed.matches
        replays.link_to_new_plan(study, plans.store(study, plan), plan, orphaned)
        waiting.filter(matches=None).delete()
        audit.record("schedule.replanned", study, study_id=study.pk, by=by, matches=len(plan))


def _situation(study: Study, by: Actor) -> Situation:
    standing = plans.standing_matches(study).exclude(round__number=PRACTICE)
    revealed = blinding.revealed_matches(study, by=by)
    rounds = list(study.rounds.exclude(number=PRACTICE))
    return Situation(
        plans.roster_of(study),
        plans.as_plan(revealed.filter(pk__in=plans.played_matches(study))),
        plans.as_plan(revealed.filter(pk__in=standing, round__state=Round.State.WAITING)),
        [round_.number for round_ in rounds if round_.state == Round.State.WAITING],
        rounds[-1].number,
    )
