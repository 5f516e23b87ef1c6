from django.db.models import F, Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from judging.admin.pages.access import back, page_of, show, study_page
from judging.domain import exclusions, identities
from judging.domain.actors import Actor
from judging.models import Assignment, Ballot, Judgement, Study


@study_page("GET")
def ballots_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    rounds = list(study.rounds.all())
    chosen = next((round_ for round_ in rounds if str(round_.number) == request.GET.get("round")), None)
    assignments = _assignments(study).filter(match__round=chosen) if chosen else _assignments(study)
    answers = Judgement.objects.select_related("seat__player").order_by("seat__position")
    rows = (
        assignments.select_related("judge", "match__round")
        .prefetch_related(Prefetch("ballots", Ballot.objects.order_by("-pk")), Prefetch("ballots__judgements", answers))
        .order_by(F("match__round__number").asc(nulls_last=True), "judge_id", "pk")
    )
    context = {"page": page_of(request, rows), "rounds": rounds, "chosen": chosen}
    return show(request, study, "judging/admin/ballots.html", "Ballots", **context)


@study_page("POST")
def exclude_ballot(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    exclusions.exclude_ballot(get_object_or_404(_assignments(study), pk=pk), request.POST.get("reason", ""), by=by)
    return back(request, study, "The ballot is left out of the results.")


@study_page("POST")
def restore_ballot(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    exclusions.restore_ballot(get_object_or_404(_assignments(study), pk=pk), by=by)
    return back(request, study, "The ballot counts again.")


def _assignments(study: Study) -> QuerySet[Assignment]:
    return Assignment.objects.filter(match__in=identities.counted_matches(study))
