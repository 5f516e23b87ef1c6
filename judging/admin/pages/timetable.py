"""The Timetable page: when each round starts."""

from datetime import UTC, datetime
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.dateparse import parse_datetime

from judging.admin.pages.access import back, require_valid, show, study_page
from judging.domain.actors import Actor
from judging.domain.schedule import timetable
from judging.models import Study


class LocalTimeField(forms.DateTimeField):
    """Takes a time in the hour that comes twice when the clocks go back, which Django's own field refuses."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> datetime | None:
        with timezone.override(UTC):
            read: datetime | None = super().to_python(value)
        if read is None:
            return None
        if not 1 < read.year < 9999:
            raise forms.ValidationError("Check the year.")
        zone = timezone.get_current_timezone()
        local = read.astimezone(zone) if _has_offset(value) else read.replace(tzinfo=zone)
        if local.astimezone(UTC).astimezone(zone) != local:
            raise forms.ValidationError("The clocks go forward that night, and skip this time. Choose another.")
        return local


def _has_offset(text: str) -> bool:
    return getattr(parse_datetime(text.strip()), "tzinfo", None) is not None


class RoundTimeForm(forms.Form):
    starts_at = LocalTimeField(label="Start", required=False)
    minutes = forms.IntegerField(min_value=1, max_value=timetable.MAX_MINUTES)


class SpacingForm(forms.Form):
    first_start = LocalTimeField(label="Round 1 starts at", help_text="A practice round is timed to come just before.")
    minutes = forms.IntegerField(label="Minutes in each round", min_value=1, max_value=timetable.MAX_MINUTES)
    pause = forms.IntegerField(label="Minutes between rounds", min_value=0, max_value=timetable.MAX_MINUTES, initial=5)


@study_page("GET", "POST")
def timetable_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    rows = {
        round_: RoundTimeForm(request.POST or None, initial=vars(round_), prefix=f"round-{round_.number}")
        for round_ in study.rounds.all()
    }
    if rows and all(form.is_valid() for form in rows.values()):
        times, previous = {}, None
        for round_, form in rows.items():
            if start := form.cleaned_data["starts_at"]:
                start = previous = timetable.moment_meant(start, stored=round_.starts_at, after=previous)
            times[round_.number] = start, form.cleaned_data["minutes"]
        timetable.set_times(study, times, by=by)
        return back(request, study, "The times are saved.")
    spacing = SpacingForm(initial={"minutes": study.protocol_spec.minutes})
    return show(request, study, "judging/admin/run/timetable.html", "Timetable", rows=rows, spacing=spacing)


@study_page("POST")
def space(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    timetable.space_rounds(study, **require_valid(SpacingForm(request.POST)), by=by)
    return back(request, study, "The times are saved.")
