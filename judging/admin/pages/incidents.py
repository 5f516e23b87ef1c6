"""Changes on the day: void and replayed matches, absences, substitutes and replanning."""

from typing import cast

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize

from botprize.base.errors import BotprizeError
from judging.admin.pages.access import back, show, study_page
from judging.domain.actors import Actor
from judging.domain.contest_day import matches
from judging.domain.participants import attendance, roster
from judging.domain.schedule import plans, practice, replanning
from judging.formats.names import clean_name
from judging.models import Match, Role, Round, Study


class SubstituteForm(forms.Form):
    leaver = forms.ChoiceField(label="Who is leaving")
    name = forms.CharField(
        label="Who stands in",
        max_length=200,
        widget=forms.TextInput({"list": "roster-names", "autocomplete": "off"}),
        help_text="Someone with the same role. Start typing to pick a name from the roster.",
    )
    is_new = forms.BooleanField(label="This is someone new: add them to the roster", required=False)
    round = forms.ChoiceField(label="In which matches", required=False)

    def __init__(self, data: QueryDict | None, study: Study) -> None:
        super().__init__(data)
        self.people = {person.name: person for person in plans.on_roster(study).exclude(role=Role.EXPERT)}
        self.rounds = {str(each.number): each for each in study.rounds.exclude(state=Round.State.CLOSED)}
        self._offer("leaver", [(name, name) for name in self.people], "They are no longer on the roster.")
        rounds = [("", "Every unplayed match"), *((number, str(each)) for number, each in self.rounds.items())]
        self._offer("round", rounds, "That round has been closed, or taken off the schedule.")

    def _offer(self, name: str, choices: list[tuple[str, str]], refusal: str) -> None:
        field = cast(forms.ChoiceField, self.fields[name])
        field.choices, field.error_messages["invalid_choice"] = choices, refusal


@study_page("GET")
def changes_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    return _changes_page(request, study, SubstituteForm(None, study))


@study_page("POST")
def void(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    match = _match(study, key)
    reason, replay = request.POST.get("reason", ""), request.POST.get("replay")
    if not replay:
        matches.void_match(match, reason, by=by)
        return back(request, study, "The match is void. Its answers are kept, but do not count.")
    fresh = matches.replay_match(match, reason, now=replay == "now", by=by)
    return back(
        request, study, f"It is replayed in {str(fresh.round).lower()}. Its aliases were drawn afresh: tell the crew."
    )


@study_page("POST")
def restore(request: HttpRequest, study: Study, by: Actor, key: str) -> HttpResponse:
    matches.restore_match(_match(study, key), by=by)
    return back(request, study, "The match counts again.")


@study_page("POST")
def add_practice(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    practice.add_practice_round(study, by=by)
    return back(request, study, "There is now a practice round, which never counts.")


@study_page("POST")
def remove_practice(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    practice.remove_practice_round(study, by=by)
    return back(request, study, "The practice round is removed.")


@study_page("POST")
def add_latecomer(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    person = roster.add_latecomer(study, request.POST.get("name", ""), request.POST.get("role", ""), by=by)
    return back(request, study, f"Added “{person.name}”. Replan the rest, or substitute them for someone.")


@study_page("GET", "POST")
def substitute(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    # A refused form is shown at this address, and the buttons beside it come back here.
    if request.method == "GET":
        return redirect("organise:changes", study.slug)
    if (form := SubstituteForm(request.POST, study)).is_valid():
        sent = form.cleaned_data
        leaver, round_ = form.people[sent["leaver"]], form.rounds.get(sent["round"])
        is_new = sent["is_new"] if "is_new" in request.POST else None
        try:
            count = attendance.substitute(leaver, sent["name"], round_=round_, is_new=is_new, by=by)
        except BotprizeError as error:
            form.add_error(None, str(error))
        else:
            name = clean_name(sent["name"])
            who = f"“{name}”" if name in form.people else f"“{name}”, who is new to the roster,"
            messages.success(
                request,
                f"{who} stands in for “{leaver.name}” in {count} match{pluralize(count, 'es')}. "
                "Print the links and the crew sheet again.",
            )
            return redirect("organise:changes", study.slug)
    return _changes_page(request, study, form)


@study_page("POST")
def set_absent(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    person, absent = get_object_or_404(plans.on_roster(study), pk=pk), "undo" not in request.GET
    attendance.set_absent(person, absent, by=by)
    return back(
        request, study, f"“{person.name}” is {'absent' if absent else 'back'}. Their matches change when you replan."
    )


@study_page("GET", "POST")
def replan(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    if request.method == "GET":
        return show(
            request, study, "judging/admin/run/replan.html", "Replan", proposal=replanning.propose(study, by=by)
        )
    replanning.accept(study, request.POST.get("fingerprint", ""), by=by)
    messages.success(request, "The remaining rounds are replanned. Print the crew sheet again.")
    return redirect("organise:control", study.slug)


def _changes_page(request: HttpRequest, study: Study, form: SubstituteForm) -> HttpResponse:
    people = plans.on_roster(study).exclude(role=Role.EXPERT).order_by("-role", "pk")
    unused = set() if study.closed_at else set(roster.unused_latecomers(study))
    return show(
        request,
        study,
        "judging/admin/run/changes.html",
        "Changes on the day",
        people=[
            (person, attendance.state_of(person), attendance.allowed_actions(person), person in unused)
            for person in people
        ],
        form=form,
        can_replan=bool(study.protocol_spec.replan and study.state == "running"),
        can_substitute=not study.closed_at and attendance.unplayed_matches(study).exists(),
        practice=practice.allowed_actions(study),
    )


def _match(study: Study, key: str) -> Match:
    return get_object_or_404(study.matches, key=key, kind=Match.Kind.LIVE)
