"""A study's overview, with the buttons that open and close its rounds and the study itself."""

from django.contrib import admin, messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from judging.admin.pages.access import back, landing_path, show, study_page
from judging.admin.request_actor import actor_of
from judging.domain import next_steps, publication, studies
from judging.domain.access import rights
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.domain.contest_day import rounds
from judging.domain.schedule import plans
from judging.domain.voting.counting import Counted
from judging.models import Hit, Study


@admin.site.admin_view
def enter(request: HttpRequest, slug: str) -> HttpResponse:
    by = actor_of(request)
    return redirect(landing_path(get_object_or_404(rights.studies_of(by), slug=slug), by))


@study_page("GET")
def overview(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    standing, imports = next_steps.round_progress(study), Counted(study).imports
    return show(
        request,
        study,
        "judging/admin/overview/overview.html",
        "Overview",
        rounds=standing,
        step=next_steps.next_step(study, standing),
        roles=dict(plans.on_roster(study).order_by().values_list("role").annotate(Count("pk"))),
        contexts=plans.planned_contexts(study),
        exposed=next_steps.warning_of_names(study),
        imports=imports,
        has_results=bool(study.opened_at or imports),
        margin_percent=100 * study.margin,
        # The pictures count every ballot, so they refresh less often than the rest and its poll leaves them out.
        draws_progress=study.opened_at and request.headers.get("HX-Trigger") != "standing",
        has_hits=Hit.objects.filter(match__study=study).exists(),
    )


@study_page("POST", right=Right.RUN)
def open_round(request: HttpRequest, study: Study, by: Actor, number: int) -> HttpResponse:
    # The same address reopens a round, so the button that opens one says that it means no more than that.
    rounds.open_round(
        round_ := get_object_or_404(study.rounds, number=number), may_reopen="first" not in request.POST, by=by
    )
    return back(request, study, f"{round_} is open." if study.protocol_spec.has_live_matches else "Viewers can join.")


@study_page("POST", right=Right.RUN)
def close_round(request: HttpRequest, study: Study, by: Actor, number: int) -> HttpResponse:
    round_ = get_object_or_404(study.rounds, number=number)
    cut_off = [] if study.protocol_spec.has_live_matches else rounds.cut_off_by_closing(study)
    if owing := rounds.close_round(round_, by=by):
        names = ", ".join(judge.name for judge in owing)
        messages.warning(request, f"{round_} is closed with no ballot from {names}. Reopen it to take theirs.")
        return back(request, study)
    if study.protocol_spec.has_live_matches:
        return back(request, study, f"{round_} is closed, with all its ballots.")
    return _closed(request, study, "Viewers are shut out.", cut_off)


@study_page("POST")
def close_study(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    cut_off = rounds.cut_off_by_closing(study)
    studies.close_study(study, by=by)
    return _closed(request, study, "The study is closed.", cut_off)


@study_page("POST")
def publish(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    publication.set_published(study, published := "undo" not in request.GET, by=by)
    return back(
        request,
        study,
        "The projector and the judges' pages show who was who." if published else "The standings are hidden again.",
    )


@study_page("POST")
def reopen_study(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    studies.reopen_study(study, by=by)
    return back(request, study, "The study is open again, and its results are provisional.")


def _closed(request: HttpRequest, study: Study, message: str, cut_off: list[str]) -> HttpResponse:
    messages.add_message(request, messages.WARNING if cut_off else messages.SUCCESS, " ".join([message, *cut_off]))
    return back(request, study)
