from typing import Any, TypeVar

from django.contrib import admin, messages
from django.db.models import Model
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from judging.admin.acting import actor_of
from judging.errors import BotprizeError

Row = TypeVar("Row", bound=Model)


class OrganiserAdmin(admin.ModelAdmin[Row]):
    """Open to organisers alone, and shows what the domain refuses as a message."""

    def has_view_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return actor_of(request).organises

    def has_change_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return actor_of(request).organises

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except BotprizeError as error:
            messages.error(request, str(error))
            return redirect(request.path)


def changes_in(form: ModelForm[Any]) -> dict[str, Any]:
    return {name: form.cleaned_data[name] for name in form.changed_data}
