from copy import copy
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from judging.admin.base import OrganiserAdmin, changes_in, refusal_shown_on
from judging.admin.pages.access import show
from judging.admin.request_actor import actor_of
from judging.domain.participants import roster
from judging.models import Participant, Role


class JudgeForm(forms.ModelForm[Participant]):
    class Meta:
        model = Participant
        fields = ["name", "experience", "judge_group"]
        labels = {"judge_group": "Group"}
        help_texts = {
            "experience": "Optional. A number that means the same for every judge, such as years of playing.",
            "judge_group": "Optional. Such as expert or novice. The report can compare groups of judges.",
        }


class PlayerForm(forms.ModelForm[Participant]):
    class Meta:
        model = Participant
        fields = ["name", "version", "notes"]
        help_texts = {
            "version": "Optional. Which build of a bot played, such as 1.2.",
            "notes": "Judges never see these.",
        }
        widgets = {"notes": forms.Textarea({"rows": 4})}


@admin.register(Participant)
class ParticipantAdmin(OrganiserAdmin[Participant]):
    """Edits one participant's details. People are added, listed and removed on their study's roster page."""

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        person = self.object_to_change(request, object_id)
        roster_path = reverse("organise:roster", args=[person.study.slug])
        form_class = PlayerForm if person.role in (Role.HUMAN, Role.BOT) else JudgeForm
        form = form_class(request.POST if request.method == "POST" else None, instance=copy(person))
        if form.is_valid():
            with refusal_shown_on(form):
                roster.change_participant(form.instance, changes_in(form), by=actor_of(request))
                self.message_user(request, f"The details of “{form.instance}” are saved.", messages.SUCCESS)
                return redirect(roster_path)
        return show(
            request,
            person.study,
            "judging/admin/people/participant.html",
            person.name,
            form=form,
            menu_path=roster_path,
        )

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return redirect("admin:index")

    def get_model_perms(self, request: HttpRequest) -> dict[str, bool]:
        return {}

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Participant | None = None) -> bool:
        return False
