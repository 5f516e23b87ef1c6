from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.html import format_html

from judging.admin.base import OrganiserAdmin, changes_in
from judging.admin.request_actor import actor_of
from judging.domain import studies
from judging.domain.access import rights, team
from judging.domain.access.rights import Right
from judging.models import Study
from judging.protocols import PROTOCOLS
from judging.templatetags.markdown import MARKDOWN_HELP


class StudyForm(forms.ModelForm[Study]):
    class Meta:
        model = Study
        fields = [
            "name", "slug", "protocol", "language", "instructions", "debrief", "margin", "planned_judges", "time_zone",
            "is_sealed",
        ]  # fmt: skip
        help_texts = {
            "protocol": " ".join(f"{protocol.name}: {protocol.summary}." for protocol in PROTOCOLS.values()),
            "instructions": f"Shown to judges, and quoted in the report. {MARKDOWN_HELP}",
            "debrief": f"Shown to each participant when they finish. {MARKDOWN_HELP}",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A form from an earlier release has no such field.
        self.fields["language"].required = False

    def clean_language(self) -> str:
        return str(self.cleaned_data["language"] or self.instance.language)


@admin.register(Study)
class StudyAdmin(OrganiserAdmin[Study]):
    form = StudyForm
    list_display = ["overview", "slug", "protocol", "state", "created_at"]
    list_display_links = None
    search_fields = ["name", "slug"]
    prepopulated_fields = {"slug": ["name"]}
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

    def get_readonly_fields(self, request: HttpRequest, obj: Study | None = None) -> list[str]:
        return list(studies.locked_settings(obj)) if obj else []

    def save_model(self, request: HttpRequest, obj: Study, form: StudyForm, change: bool) -> None:
        if change:
            studies.change_study(obj, changes_in(form), by=actor_of(request))
            return
        studies.create_study(obj, by=(by := actor_of(request)))
        team.admit_maker(obj, by=by)

    def response_post_save_add(self, request: HttpRequest, obj: Study) -> HttpResponseRedirect:
        return HttpResponseRedirect(_overview(obj))

    def response_post_save_change(self, request: HttpRequest, obj: Study) -> HttpResponseRedirect:
        return HttpResponseRedirect(_overview(obj))

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context |= {"show_save_and_continue": False, "show_save_and_add_another": False}
        return super().render_change_form(request, context, *args, **kwargs)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return rights.may_add_studies(actor_of(request))

    def has_delete_permission(self, request: HttpRequest, obj: Study | None = None) -> bool:
        return obj is not None and self.has_view_permission(request, obj) and studies.may_delete(obj)

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        # The stock list would walk every seat and ballot, and balk at those of a simulated study.
        going = [each for study in objs for each in (study, *study.pilots.all())]
        return [f"{study}, with its roster and schedule" for study in going], {"studies": len(going)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Study) -> None:
        studies.delete_study(obj, by=actor_of(request))


def _overview(study: Study) -> str:
    return reverse("organise:overview", args=[study.slug])
