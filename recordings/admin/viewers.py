from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

from judging import addresses
from judging.admin.pages.access import back, page_of, require_valid, show, study_page
from judging.domain import links, roster
from judging.domain.actors import Actor
from judging.domain.rights import Right
from judging.formats.rosters import Entry
from judging.models import Role, Study
from recordings import downloads
from recordings.domain import admission, crowds, viewer_lists
from recordings.models import Crowd, Flag


class RulesForm(forms.ModelForm[Crowd]):
    excluding = forms.MultipleChoiceField(
        label="Flags that exclude a viewer", choices=Flag.choices, widget=forms.CheckboxSelectMultiple, required=False
    )

    class Meta:
        model = Crowd
        fields = list(crowds.RULES)


class AdmissionForm(forms.ModelForm[Crowd]):
    class Meta:
        model = Crowd
        fields = list(crowds.ADMISSION)


@study_page("GET")
def viewers_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    crowd = crowds.crowd_of(study)
    viewers = viewer_lists.viewers_of(study, by=by)
    page = page_of(request, viewers.exclude(flags=[]) if "flagged" in request.GET else viewers)
    url = addresses.crowd_link(request, study) or ""
    context: dict[str, Any] = {
        "url": url,
        "is_local": addresses.is_local(url),
        "obstacle": admission.obstacle(crowd),
        "rules_form": RulesForm(instance=crowd),
        "admission_form": AdmissionForm(instance=crowd),
        "is_locked": crowds.rules_are_locked(study),
        "page": page,
        "payments": viewer_lists.payments(study, by=by)[1],
        "rows": [(viewer, [Flag(flag).label for flag in viewer.flags]) for viewer in page],
    }
    return show(request, study, "recordings/admin/viewers.html", "Viewers", **context)


@study_page("POST")
def change_rules(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    crowds.change_crowd(study, require_valid(RulesForm(request.POST)), by=by)
    return back(request, study, "The questions and rules are saved.")


@study_page("POST")
def change_admission(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    crowds.change_crowd(study, require_valid(AdmissionForm(request.POST)), by=by)
    return back(request, study, "The places and the panel are saved.")


@study_page("POST")
def invite(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    [expert] = roster.add_participants(study, [Entry(request.POST.get("name", ""), Role.EXPERT)], by=by)
    messages.success(
        request, f"Send “{expert.name}” this link, which is also under Links: {addresses.private_link(request, expert)}"
    )
    return back(request, study)


@study_page("POST")
def replace_link(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    links.replace_crowd_link(study, by=by)
    return back(request, study, "The old public link no longer works.")


@study_page("GET", right=Right.INSPECT)
def export(request: HttpRequest, study: Study, by: Actor, table: str) -> HttpResponseBase:
    return downloads.viewer_csv(study, table, by=by, for_spreadsheet=True)
