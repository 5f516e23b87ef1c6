"""The Roster page: participants and contexts."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize

from botprize.base.errors import BotprizeError
from judging.admin.pages.access import back, page_of, show, study_page
from judging.domain.actors import Actor
from judging.domain.participants import roster
from judging.domain.schedule import plans
from judging.domain.voting import exclusions
from judging.formats.rosters import Entry, read_roster
from judging.models import Import, Role, Study

MAX_ROSTER_BYTES = 2_000_000


class RosterForm(forms.Form):
    pasted = forms.CharField(
        label="Paste or type, one to a line",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 6, "placeholder": "Ada, judge\nBen, human\nMirrorBot, bot, 2.1"}),
        help_text="A name, a comma, and a role: judge, human or bot. A bot's version and notes may follow. "
        "Cells copied from a spreadsheet work too.",
    )
    file = forms.FileField(
        label="Or upload a file",
        help_text="A CSV or Excel file with the same columns.",
        required=False,
        allow_empty_file=True,
    )

    def __init__(self, study: Study, *args: Any) -> None:
        super().__init__(*args)
        self._needs_judges = study.protocol_spec.has_live_matches
        if not self._needs_judges:
            pasted = self.fields["pasted"]
            pasted.help_text = str(pasted.help_text).replace("judge, human or bot", "human or bot")
            pasted.widget.attrs["placeholder"] = "Ben, human\nMirrorBot, bot, 2.1"

    def clean(self) -> dict[str, Any]:
        pasted, file = self.cleaned_data.get("pasted", "").strip(), self.cleaned_data.get("file")
        if not self.errors and bool(pasted) == bool(file):
            raise forms.ValidationError(
                "Paste a roster or choose a file, but not both." if file else "Paste a roster or choose a file first."
            )
        if file and file.size > MAX_ROSTER_BYTES:
            raise forms.ValidationError(f"{file.name} is over {MAX_ROSTER_BYTES:,} bytes. Is it the right file?")
        return self.cleaned_data

    def entries(self) -> list[Entry]:
        if file := self.cleaned_data["file"]:
            return read_roster(file.read(), file.name, needs_judges=self._needs_judges)
        return read_roster(self.cleaned_data["pasted"], "The pasted roster", needs_judges=self._needs_judges)


@study_page("GET", "POST")
def roster_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    form = RosterForm(study, request.POST, request.FILES) if request.method == "POST" else RosterForm(study)
    if form.is_valid():
        try:
            added = roster.add_participants(study, form.entries(), by=by)
        except BotprizeError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"Added {len(added)} participant{pluralize(added)}.")
            return redirect("organise:roster", study.slug)
    counted = Q(source=None) | Q(source__state=Import.State.COMPLETE)
    people = study.participants.filter(counted).exclude(role=Role.VIEWER).order_by("-role", "pk")
    context = {"form": form, "page": page_of(request, people), "contexts": plans.planned_contexts(study)}
    return show(request, study, "judging/admin/people/roster.html", "Roster and contexts", **context)


@study_page("POST")
def remove_participant(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    person = get_object_or_404(study.participants, pk=pk)
    roster.remove_participant(person, by=by)
    return back(request, study, f"Removed {person.name}.")


@study_page("POST")
def replace_judge(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    leaver = get_object_or_404(study.participants, pk=pk)
    newcomer = roster.replace_judge(leaver, request.POST.get("name", ""), by=by)
    return back(request, study, f"{newcomer.name} takes slot {newcomer.slot} from {leaver.name}.")


@study_page("POST")
def exclude_judge(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    judge = get_object_or_404(study.participants, pk=pk)
    exclusions.exclude_judge(judge, request.POST.get("reason", ""), by=by)
    return back(request, study, f"Answers by {judge.name} are left out of the results.")


@study_page("POST")
def restore_judge(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    judge = get_object_or_404(study.participants, pk=pk)
    exclusions.restore_judge(judge, by=by)
    return back(request, study, f"Answers by {judge.name} count again.")


@study_page("POST")
def add_context(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    context = roster.add_context(study, request.POST.get("name", ""), by=by)
    return back(request, study, f"Added the context “{context.name}”.")


@study_page("POST")
def remove_context(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    context = get_object_or_404(study.contexts, pk=pk)
    roster.remove_context(context, by=by)
    return back(request, study, f"Removed the context “{context.name}”.")
