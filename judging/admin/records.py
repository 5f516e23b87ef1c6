"""The admin's read-only lists: the log and the API tokens."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from judging.admin.base import OrganiserAdmin, Row
from judging.admin.request_actor import actor_of
from judging.domain.access import tokens
from judging.models import ApiToken, AuditEntry


class RecordAdmin(OrganiserAdmin[Row]):
    change_list_template = "admin/judging/records.html"
    list_display_links = None
    heading: str
    explanation: str

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return False


@admin.register(AuditEntry)
class AuditEntryAdmin(RecordAdmin[AuditEntry]):
    heading = "Log of changes"
    explanation = "Who changed what, and when. It holds numbers in place of names, so that it can outlive a withdrawal."
    list_display = ["at", "study", "action", "subject", "actor", "details"]
    list_filter = [("study", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["study"]
    show_full_result_count = False


@admin.register(ApiToken)
class ApiTokenAdmin(RecordAdmin[ApiToken]):
    heading = "API tokens"
    explanation = (
        "A token lets a game server or a script in. Make one on a study's Team page, on a run's page, or with "
        "“botprize token”."
    )
    list_display = ["label", "study", "run_slug", "created_at", "revoked_at"]
    actions = ["revoke"]

    @admin.action(description="Revoke the selected tokens", permissions=["view"])
    def revoke(self, request: HttpRequest, selected: QuerySet[ApiToken]) -> None:
        for token in selected:
            tokens.revoke_token(token, by=actor_of(request))
        self.message_user(request, "The tokens no longer work.")
