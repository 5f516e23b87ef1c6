"""What an organiser would regret having opened a study with. It warns, and never stops a study from opening."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Q
from django.dispatch import Signal
from django.urls import reverse

from judging.domain import next_steps
from judging.domain.schedule import plans
from judging.domain.voting import ballot_questions
from judging.models import Import, Role, Round, Study
from judging.questions.specs import BallotKind
from judging.scheduling.checks import listed

#: Asks higher apps, with `study`. A receiver answers a list of concerns, and stores nothing.
ask_what_is_not_ready = Signal()


@dataclass(frozen=True)
class Concern:
    #: Scripts can rely on this, whatever the message becomes.
    key: str
    message: str
    #: The words and the path of the link to the page that fixes it.
    fix: str
    path: str


def concerns(study: Study) -> list[Concern]:
    roles = set(plans.on_roster(study).filter(withdrawn_at=None).values_list("role", flat=True))
    if not roles and study.imports.filter(state=Import.State.COMPLETE).exists():
        # It only holds files, and is never opened.
        return []
    answers: list[tuple[Any, Any]] = ask_what_is_not_ready.send(Study, study=study)
    others = [concern for _receiver, found in answers for concern in found]
    return [*_roster(study, roles), *_schedule(study), *_wording(study), *others]


def page(study: Study, name: str) -> str:
    return reverse(name, args=[study.slug])


def _roster(study: Study, roles: set[str]) -> Iterator[Concern]:
    protocol, fix = study.protocol_spec, ("Add to the roster", page(study, "organise:roster"))
    if protocol.has_live_matches and not protocol.has_slots and Role.JUDGE not in roles:
        yield Concern("no_judges", "There are no judges.", *fix)
    if Role.HUMAN not in roles and not protocol.judges_are_judged:
        yield Concern("no_humans", "There are no human players, so no bot can be compared with humans.", *fix)
    if Role.BOT not in roles:
        yield Concern("no_bots", "There are no bots.", *fix)


def _schedule(study: Study) -> Iterator[Concern]:
    if not study.protocol_spec.has_live_matches:
        return
    if not study.schedule_options:
        yield Concern("no_schedule", "There is no schedule.", "Go to the schedule", page(study, "organise:schedule"))
    elif not study.released_at:
        message = "The schedule is still a draft. Release it before the first round."
        yield Concern("draft_schedule", message, "Go to the schedule", page(study, "organise:schedule"))
    ahead = plans.standing_matches(study).filter(round__state=Round.State.WAITING)
    needed = Q(pk__in=ahead.values("seats__player")) | Q(pk__in=ahead.values("assignments__judge"))
    if names := list(study.participants.filter(needed, is_absent=True).values_list("name", flat=True)):
        message = f"Absent, but still in the schedule: {listed(names)}."
        yield Concern("absent", message, "Find a substitute", page(study, "organise:changes"))


def _wording(study: Study) -> Iterator[Concern]:
    for ballot in study.protocol_spec.ballots:
        is_live = ballot == BallotKind.LIVE
        is_measured = any(question.humanness for question in ballot_questions.asked_on(study, ballot))
        if not is_measured and not (is_live and study.protocol_spec.has_gun):
            yield Concern(
                "no_humanness_question",
                f"No question to {'judges' if is_live else 'viewers'} measures humanness, so no bot can pass or fail.",
                "Change the questions",
                page(study, "organise:ballot-questions"),
            )
    if warning := next_steps.warning_of_names(study):
        settings = reverse("admin:judging_study_change", args=[study.pk])
        yield Concern("names_shown", warning, "Go to the settings", settings)
