"""Django's pages for accounts and groups, in this product's words and with controls that a screen reader can name."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as stock
from django.contrib.auth.models import Group, User
from django.db import models
from django.http import HttpRequest

admin.site.unregister([User, Group])

_CHECKBOXES: Any = {models.ManyToManyField: {"widget": forms.CheckboxSelectMultiple}}
_WORDS = {
    "is_active": ("May sign in", "Untick this to shut someone out. Their work is kept."),
    "is_staff": ("May use the admin", "Organisers, analysts and crew need this. Coders do not."),
    "is_superuser": ("May do everything", "They organise every study, and manage these accounts."),
}
_PERMISSIONS = (
    "“Can add study” lets someone start studies of their own. “Can change study” makes them an organiser of every "
    "study. To give someone a role in one study, invite them on its Team page."
)


@admin.register(User)
class UserAdmin(stock.UserAdmin[User]):
    fieldsets = (
        (None, {"fields": ("username", "password", "last_login", "date_joined")}),
        ("What they may do", {"fields": tuple(_WORDS)}),
        ("Name and address", {"fields": ("first_name", "last_name", "email"), "classes": ["collapse"]}),
        (
            "Groups and single permissions",
            {"fields": ("groups", "user_permissions"), "classes": ["collapse"], "description": _PERMISSIONS},
        ),
    )
    readonly_fields = ("last_login", "date_joined")
    filter_horizontal = ()
    formfield_overrides = _CHECKBOXES

    def formfield_for_dbfield(
        self, db_field: "models.Field[Any, Any]", request: HttpRequest, **kwargs: Any
    ) -> forms.Field | None:
        if db_field.name in _WORDS:
            kwargs["label"], kwargs["help_text"] = _WORDS[db_field.name]
        return super().formfield_for_dbfield(db_field, request, **kwargs)


@admin.register(Group)
class GroupAdmin(stock.GroupAdmin):
    fieldsets = ((None, {"fields": ("name", "permissions"), "description": _PERMISSIONS}),)
    filter_horizontal = ()
    formfield_overrides = _CHECKBOXES
