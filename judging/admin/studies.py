from copy import copy
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html

from judging.admin.base import OrganiserAdmin, changes_in, refusal_shown_on
from judging.admin.pages.access import show
from judging.admin.request_actor import actor_of
from judging.admin.study_forms import NewStudyForm, SettingsForm
from judging.domain import studies
from judging.domain.access import rights, team
from judging.domain.access.rights import Right
from judging.models import Study
from judging.protocols import PROTOCOLS


@admin.register(Study)
class StudyAdmin(OrganiserAdmin[Study]):
    list_display = ["overview", "slug", "protocol", "state", "created_at"]
    list_display_links = None
    search_fields = ["name", "slug"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Study]:
        return rights.studies_of(actor_of(request))

    def has_view_permission(self, request: HttpRequest, obj: Study | None = None) -> bool:
        return request.user.is_staff and (obj is None or Right.ORGANISE in rights.rights_in(obj, actor_of(request)))

    @admin.display(description="study", ordering="name")
    def overview(self, study: Study) -> str:
        link = format_html('<a href="{}"><b>{}</b></a>', reverse("organise:enter", args=[study.slug]), study.name)
        mark = "Simulated" if study.simulated else "Pilot" if study.is_pilot else ""
        return format_html('{} <span class="simulated">{}</span>', link, mark) if mark else link

    @admin.display(description="state")
    def state(self, study: Study) -> str:
        return study.state_label

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = NewStudyForm(request.POST if request.method == "POST" else None)
        if form.is_valid():
            with refusal_shown_on(form), transaction.atomic():
                study = studies.create_study(form.instance, by=(by := actor_of(request)))
                team.admit_maker(study, by=by)
                return redirect("organise:overview", study.slug)
        context = {"title": "New study", "form": form, "protocols": PROTOCOLS.values()}
        return render(request, "judging/admin/design/new_study.html", self.admin_site.each_context(request) | context)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        study = self.object_to_change(request, object_id)
        # A form writes what was typed onto its instance, and the page's frame must show what is stored.
        form = SettingsForm(request.POST if request.method == "POST" else None, instance=copy(study))
        if form.is_valid():
            with refusal_shown_on(form):
                studies.change_study(form.instance, changes_in(form), by=actor_of(request))
                self.message_user(request, "The settings are saved.", messages.SUCCESS)
                return redirect("organise:overview", form.instance.slug)
        may_delete = self.has_delete_permission(request, study)
        return show(request, study, "judging/admin/design/settings.html", "Settings", form=form, may_delete=may_delete)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return rights.may_add_studies(actor_of(request))

    def has_delete_permission(self, request: HttpRequest, obj: Study | None = None) -> bool:
        return obj is not None and self.has_view_permission(request, obj) and studies.may_delete(obj)

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        # The stock list would walk every seat and ballot, and balk at those of a simulated study.
        going = [each for study in objs for each in (study, *study.pilots.all())]
        return [f"{study}, with everything in it" for study in going], {"studies": len(going)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Study) -> None:
        studies.delete_study(obj, by=actor_of(request))

    def response_delete(self, request: HttpRequest, obj_display: str, obj_id: int) -> HttpResponse:
        self.message_user(request, f"“{obj_display}” is deleted.", messages.SUCCESS)
        return redirect("admin:index")
