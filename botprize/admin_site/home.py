"""The home page: the user's studies, each with its state, its progress and the next step for their role."""

from dataclasses import dataclass
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Prefetch, Q
from django.http import HttpRequest
from django.urls import reverse

from botprize.admin_site import tour
from botprize.evolution.models import Run
from judging.admin.request_actor import actor_of
from judging.domain import next_steps
from judging.domain.access import rights
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.domain.next_steps import RoundProgress
from judging.models import Import, Study
from judging.models.matches import PRACTICE
from recordings.clips.domain.viewers import viewer_lists

#: A study's progress and next step take several queries, so the size of a page is what bounds them.
STUDIES_A_PAGE = 12
RUNS_SHOWN = 5

#: The page on which each step is taken, and the words of the link to it. The other steps are taken on the overview.
_STEP_PAGES = {
    "roster": ("Add to the roster", "organise:roster"),
    "schedule": ("Make the schedule", "organise:schedule"),
    "release": ("See the draft", "organise:schedule"),
    "clips": ("Upload clips", "clips:list"),
    "results": ("Read the report", "analysis:report"),
}


@dataclass(frozen=True)
class Progress:
    words: str
    done: int = 0
    #: 0 where there is no goal to draw a bar towards.
    goal: int = 0


@dataclass(frozen=True)
class Card:
    study: Study
    #: Empty for someone who organises every study.
    role: str
    progress: Progress | None
    advice: str
    action: str
    path: str


def context(request: HttpRequest) -> dict[str, Any]:
    actor = actor_of(request)
    own = rights.studies_of(actor)
    listed = (
        own.exclude(pilot_of__in=own)
        .alias(is_closed=Q(closed_at__isnull=False))
        .order_by("simulated", "is_closed", "-created_at", "-pk")
        .prefetch_related(Prefetch("pilots", own.order_by("pk")))
    )
    page = Paginator(listed, STUDIES_A_PAGE).get_page(request.GET.get("page"))
    return {
        "title": "Your studies",
        "page": page,
        "cards": [_card(study, actor) for study in page],
        "may_add": rights.may_add_studies(actor),
        "tour": tour.stops(rights.studies_of(actor, Right.ORGANISE)) if page.number == 1 else [],
        "has_real_studies": any(not study.simulated for study in page),
        "runs": Run.objects.defer("described_genome")[:RUNS_SHOWN] if actor.organises else [],
    }


def _card(study: Study, actor: Actor) -> Card:
    granted, role = rights.rights_in(study, actor), actor.roles.get(study.pk, "")
    if granted.isdisjoint({Right.RUN, Right.ANALYSE}):
        worklist = f"{reverse('review:worklist')}?study={study.slug}"
        return Card(study, role, None, "Tag what the judges said aloud.", "Code remarks", worklist)
    rounds = next_steps.round_progress(study)
    if Right.ORGANISE in granted:
        step = next_steps.next_step(study, rounds)
        advice, (action, view) = step.advice, _STEP_PAGES.get(step.key, ("Go to the study", "organise:overview"))
    elif Right.ANALYSE in granted:
        advice = "The results are final." if study.closed_at else "Results are provisional until the study closes."
        action, view = "Make a report", "analysis:report-options"
    else:
        advice = "The study is over." if study.closed_at else "Seat the players, and open and close the rounds."
        action, view = "Go to the control room", "organise:control"
    return Card(study, role, _progress(study, rounds), advice, action, reverse(view, args=[study.slug]))


def _progress(study: Study, rounds: list[RoundProgress]) -> Progress | None:
    if not study.opened_at:
        imports = study.imports.filter(state=Import.State.COMPLETE).count()
        return Progress(f"{imports} import{'' if imports == 1 else 's'} of judgements") if imports else None
    if study.protocol_spec.has_live_matches:
        real = [entry for entry in rounds if entry.round.number != PRACTICE]
        received, expected = sum(entry.received for entry in real), sum(entry.expected for entry in real)
        return Progress(f"{received} of {expected} ballots are in", received, expected)
    crowd = viewer_lists.standing(study)
    finished, quota = crowd["finished"], crowd["quota"]
    if quota:
        return Progress(f"{finished} of {quota} viewers have finished", finished, quota)
    return Progress(f"{finished} {'viewer has' if finished == 1 else 'viewers have'} finished")
