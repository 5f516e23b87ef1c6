from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.forms import ModelForm
from django.http import Http404, HttpRequest

from botprize.base.errors import BotprizeError
from judging.admin.request_actor import actor_of
from judging.domain.access import rights
from judging.domain.access.rights import Right
from judging.models import Membership

Row = TypeVar("Row", bound=Model)


class OrganiserAdmin(admin.ModelAdmin[Row]):
    """Shows organisers only the rows of their own studies."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Row]:
        rows, actor = super().get_queryset(request), actor_of(request)
        return rows if actor.organises else rows.filter(study__in=rights.studies_of(actor, Right.ORGANISE))

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        actor = actor_of(request)
        return actor.organises or Membership.Role.ORGANISER in actor.roles.values()

    def has_change_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return self.has_view_permission(request, obj)

    def object_to_change(self, request: HttpRequest, object_id: str) -> Row:
        if (row := self.get_object(request, object_id)) is None:
            raise Http404
        if not self.has_change_permission(request, row):
            raise PermissionDenied
        return row


@contextmanager
def refusal_shown_on(form: ModelForm[Any]) -> Iterator[None]:
    """Turn the domain's refusal into an error of the form, which then keeps what was typed."""
    try:
        yield
    except BotprizeError as error:
        form.add_error(None, str(error))


def changes_in(form: ModelForm[Any]) -> dict[str, Any]:
    return {name: form.cleaned_data[name] for name in form.changed_data}
