"""Changes on the day: void and replayed matches, absences, substitutes and replanning."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize

from judging.admin.pages.access import back, show, study_page
from judging.domain import incidents, plans, replanning, roster
from judging.domain.actors import Actor
from judging.errors import InputError
from judging.models import Role, Round, Study
from judging.models.matches import PRACTICE


@study_page("GET")
def changes_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    return show(
        request,
        study,
        "judging/admin/changes.html",
        "Changes on the day",
        people=plans.on_roster(study).exclude(role=Role.EXPERT).order_by("-role", "pk"),
        rounds=study.rounds.exclude(state=Round.State.CLOSED),
        can_replan=bool(study.rules.replan and study.opened_at),
        has_practice=study.rounds.filter(number=PRACTICE).exists(),
    )


@study_page("POST")
def void(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    match = get_object_or_404(study.matches, key=key, round__isnull=False)
    reason, replay = request.POST.get("reason", ""), request.POST.get("replay")
    if not replay:
        incidents.void_match(match, reason, by=by)
        return back(request, study, "The match is void.")
    fresh = incidents.replay_match(match, reason, now=replay == "now", by=by)
    return back(
        request, study, f"It is replayed in {str(fresh.round).lower()}. Its aliases were drawn afresh: tell the crew."
    )


@study_page("POST")
def restore(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    incidents.restore_match(get_object_or_404(study.matches, key=key), by=by)
    return back(request, study, "The match counts again.")


@study_page("POST")
def add_practice(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    incidents.add_practice_round(study, by=by)
    return back(request, study, "There is now a practice round, which never counts.")


@study_page("POST")
def add_latecomer(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    person = roster.add_latecomer(study, request.POST.get("name", ""), request.POST.get("role", ""), by=by)
    return back(request, study, f"Added “{person.name}”. Replan the rest, or substitute them for someone.")


@study_page("POST")
def substitute(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    leaver = plans.on_roster(study).filter(name=request.POST.get("leaver", "")).first()
    round_ = next((each for each in study.rounds.all() if str(each.number) == request.POST.get("round")), None)
    if leaver is None or (request.POST.get("round") and round_ is None):
        raise InputError("Choose who is leaving, and for which round.")
    count = incidents.substitute(leaver, request.POST.get("name", ""), round_=round_, by=by)
    return back(
        request, study, f"Changed {count} match{pluralize(count, 'es')}. Print the links and the crew sheet again."
    )


@study_page("POST")
def set_absent(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    person, absent = get_object_or_404(plans.on_roster(study), pk=pk), "undo" not in request.GET
    incidents.set_absent(person, absent, by=by)
    return back(
        request, study, f"“{person.name}” is {'absent' if absent else 'back'}. Their matches change when you replan."
    )


@study_page("GET", "POST")
def replan(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    if request.method == "GET":
        return show(request, study, "judging/admin/replan.html", "Replan", proposal=replanning.propose(study, by=by))
    replanning.accept(study, request.POST.get("fingerprint", ""), by=by)
    messages.success(request, "The remaining rounds are replanned. Print the crew sheet again.")
    return redirect("organise:control", study.slug)
