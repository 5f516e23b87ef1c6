from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from judging.addresses import public_url, welcome_path
from judging.admin.pages.access import back, show, study_page
from judging.domain import team, tokens
from judging.domain.actors import Actor
from judging.models import Membership, Study


@study_page("GET", "POST")
def team_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    """A POST makes a token, and shows it in its own answer: a message would be kept in a cookie."""
    secret = tokens.issue_token(request.POST.get("label", ""), study=study, by=by) if request.method == "POST" else ""
    members = [(member, _invitation(request, member, by)) for member in study.memberships.select_related("user")]
    context = {"members": members, "roles": Membership.Role.choices, "secret": secret}
    return show(
        request, study, "judging/admin/team.html", "Team", tokens=study.tokens.filter(revoked_at=None), **context
    )


@study_page("POST")
def invite(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    member = team.invite(study, request.POST.get("username", ""), request.POST.get("role", ""), by=by)
    return back(request, study, f"“{member.user.username}” is now this study's {member.role}.")


@study_page("POST")
def remove(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    team.remove(get_object_or_404(study.memberships, pk=pk), by=by)
    return back(request, study, "Their access has ended. What they did stays.")


@study_page("POST")
def reset_password(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    team.forget_password(get_object_or_404(study.memberships, pk=pk), by=by)
    return back(request, study, "The old password no longer works. Send them their new link.")


@study_page("POST")
def revoke_token(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    tokens.revoke_token(get_object_or_404(study.tokens, pk=pk), by=by)
    return back(request, study, "The token no longer works.")


def _invitation(request: HttpRequest, member: Membership, by: Actor) -> str:
    is_due = not member.user.has_usable_password() and team.holds_account(member.user, by=by)
    return public_url(request, welcome_path(member.user)) if is_due else ""
