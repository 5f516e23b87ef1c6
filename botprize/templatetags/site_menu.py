from django import template
from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.db.models import Model
from django.http import HttpRequest
from django.urls import reverse

from botprize.evolution.models import Run
from judging.admin.request_actor import actor_of
from judging.domain.access import rights
from judging.domain.access.rights import Right
from judging.models import ApiToken, AuditEntry

register = template.Library()


@register.simple_tag
def site_menus(request: HttpRequest) -> dict[str, dict[str, str]]:
    """The header's menus, each with the links that this user may follow."""

    def may_view(model: type[Model]) -> bool:
        return admin.site.get_model_admin(model).has_view_permission(request)

    actor = actor_of(request)
    may_code = rights.studies_of(actor, Right.CODE).exists()
    menus = {
        "Tools": [
            ("Plan how many judges", "analysis:planner", True),
            ("Report on several studies", "analysis:joint-report", rights.studies_of(actor, Right.ANALYSE).exists()),
            ("Code remarks", "review:worklist", may_code),
            ("Evolve a bot", "admin:evolution_run_changelist", may_view(Run)),
            ("Import a design", "designs:import", rights.may_add_studies(actor)),
            ("Import an archive", "import-archive", actor.organises),
        ],
        "Server": [
            ("Accounts", "admin:auth_user_changelist", may_view(User)),
            ("Groups of accounts", "admin:auth_group_changelist", may_view(Group)),
            ("API tokens", "admin:judging_apitoken_changelist", may_view(ApiToken)),
            ("Log of changes", "admin:judging_auditentry_changelist", may_view(AuditEntry)),
        ],
    }
    allowed = {name: {label: reverse(view) for label, view, may in links if may} for name, links in menus.items()}
    return {name: links for name, links in allowed.items() if links}
