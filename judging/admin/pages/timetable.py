from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from judging.admin.pages.access import back, require_valid, show, study_page
from judging.domain import rounds
from judging.domain.actors import Actor
from judging.models import Study


def _moment(**options: Any) -> forms.DateTimeField:
    return forms.DateTimeField(widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"), **options)


class RoundTimeForm(forms.Form):
    starts_at = _moment(label="Start", required=False)
    minutes = forms.IntegerField(min_value=1, max_value=rounds.MAX_MINUTES)


class SpacingForm(forms.Form):
    first_start = _moment(label="Round 1 starts")
    minutes = forms.IntegerField(label="Minutes a round", min_value=1, max_value=rounds.MAX_MINUTES)
    pause = forms.IntegerField(label="Minutes between", min_value=0, max_value=rounds.MAX_MINUTES, initial=5)


@study_page("GET", "POST")
def timetable_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    rows = {
        row["number"]: RoundTimeForm(request.POST or None, initial=dict(row), prefix=f"round-{row['number']}")
        for row in study.rounds.values("number", "starts_at", "minutes")
    }
    if rows and all(form.is_valid() for form in rows.values()):
        times = {
            number: (form.cleaned_data["starts_at"], form.cleaned_data["minutes"]) for number, form in rows.items()
        }
        rounds.set_times(study, times, by=by)
        return back(request, study, "The times are saved.")
    spacing = SpacingForm(initial={"minutes": study.rules.minutes})
    return show(request, study, "judging/admin/timetable.html", "Timetable", rows=rows, spacing=spacing)


@study_page("POST")
def space(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    rounds.space_rounds(study, **require_valid(SpacingForm(request.POST)), by=by)
    return back(request, study, "The times are saved.")
