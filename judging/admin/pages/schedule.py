"""The Schedule page: making, adjusting and releasing a schedule."""

import secrets
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from botprize.base.errors import BotprizeError, InputError
from judging.admin.pages.access import back, show, study_page
from judging.domain.actors import Actor
from judging.domain.schedule import schedules
from judging.field_groups import FieldGroup
from judging.models import Match, Study
from judging.scheduling.design import Options


class ScheduleForm(forms.Form):
    field_groups = (FieldGroup("Repeat an earlier draw", ("seed",), is_folded=True),)

    seed = forms.IntegerField(
        min_value=-(2**63),
        max_value=2**63 - 1,
        help_text="The number that the draw starts from. The same seed and roster always give the same schedule.",
    )
    games = forms.IntegerField(
        label="Matches for each judge",
        required=False,
        help_text="Leave it empty for a number that gives a balanced schedule.",
    )
    slots = forms.IntegerField(
        label="Judges you expect",
        required=False,
        help_text="Each gets a slot: a series of matches. More slots are added if more judges come.",
    )
    bots_per_match = forms.IntegerField(
        label="Bots in each match", required=False, help_text="Leave it empty to put every bot in every match."
    )

    def __init__(self, data: QueryDict | None, study: Study) -> None:
        options = study.schedule_options or study.planned_options
        super().__init__(data, initial={**options, "seed": secrets.randbelow(10**9)})
        self.fields = {name: self.fields[name] for name in ("seed", *study.protocol_spec.options)}


@study_page("GET", "POST")
def schedule_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    form = ScheduleForm(request.POST or None, study)
    if form.is_valid():
        try:
            schedules.make_schedule(study, Options(**form.cleaned_data), by=by)
        except BotprizeError as error:
            form.add_error(None, str(error))
        else:
            return redirect("organise:schedule", study.slug)
    grid = _grid(schedules.scheduled_matches(study, by=by), by_slot=study.protocol_spec.has_slots)
    checks = schedules.check_schedule(study, by=by)
    return show(request, study, "judging/admin/design/schedule.html", "Schedule", form=form, checks=checks, **grid)


@study_page("POST")
def swap(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    try:
        first, second = map(int, request.POST.getlist("seat"))
    except ValueError:
        raise InputError("Tick exactly two seats to swap.") from None
    schedules.swap_seats(study, first, second, by=by)
    return back(request, study, "The seats are swapped. Check the balance again.")


@study_page("POST")
def release(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    schedules.release_schedule(study, by=by)
    return redirect("organise:overview", study.slug)


@study_page("POST")
def discard(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    schedules.discard_schedule(study, by=by)
    return back(request, study, "The schedule is discarded.")


def _grid(matches: Iterable[Match], *, by_slot: bool) -> dict[str, Any]:
    """Rounds down and matches across or, since slots are many and their rounds few, slots down and rounds across."""
    cells = defaultdict(list)
    for match in matches:
        place = (match.round.number if match.round else 0, match.station or 0)
        cells[place[::-1] if by_slot else place].append(match)
    rows, columns = (sorted({place[axis] for place in cells}) for axis in (0, 1))
    return {
        "row_word": "Slot" if by_slot else "Round",
        "column_word": "Round" if by_slot else "Match",
        "columns": columns,
        "rows": [(row, [cells.get((row, column), []) for column in columns]) for row in rows],
    }
