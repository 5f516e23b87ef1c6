"""The Team page: members, invitations and game servers' tokens."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from judging.absolute_urls import public_url
from judging.admin.pages.access import back, show, study_page
from judging.domain.access import invitations, team, tokens
from judging.domain.actors import Actor
from judging.models import Membership, Study


@study_page("GET", "POST")
def team_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    """A POST makes a token, and shows it in its own answer: a message would be kept in a cookie."""
    secret = tokens.issue_token(request.POST.get("label", ""), study=study, by=by) if request.method == "POST" else ""
    members = [member_row(request, member, by) for member in study.memberships.select_related("user")]
    context = {"members": members, "roles": Membership.Role.choices, "secret": secret}
    return show(
        request, study, "judging/admin/people/team.html", "Team", tokens=study.tokens.filter(revoked_at=None), **context
    )


@study_page("POST")
def invite(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    member = team.invite(study, request.POST.get("username", ""), request.POST.get("role", ""), by=by)
    return back(request, study, welcome_of(member))


def welcome_of(member: Membership) -> str:
    if member.is_pending:
        return f"“{member.user.username}” has an account already, and joins by the link below."
    return f"“{member.user.username}” is now this study's {member.role}."


@study_page("POST")
def remove(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    team.remove(get_object_or_404(study.memberships, pk=pk), by=by)
    return back(request, study, "Their access has ended. What they did stays.")


@study_page("POST")
def reset_password(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    team.renew_link(member := get_object_or_404(study.memberships, pk=pk), by=by)
    old = "link no longer works" if member.is_pending else "link and password no longer work"
    return back(request, study, f"Their old {old}. Send them the new link.")


@study_page("POST")
def revoke_token(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    tokens.revoke_token(get_object_or_404(study.tokens, pk=pk), by=by)
    return back(request, study, "The token no longer works.")


def member_row(request: HttpRequest, member: Membership, by: Actor) -> dict[str, Any]:
    invitation = invitations.shown_to(by, member)
    return {
        "member": member,
        "invitation": invitation,
        "link": invitation and public_url(request, reverse("invitation", args=[invitation.token])),
        "needs_sign_in": invitation and invitations.needs_sign_in(invitation),
        "has_joined": not member.is_pending and member.user.has_usable_password(),
        "is_oneself": member.user_id == by.user_id,
        "may_renew_link": team.may_renew_link(member, by=by),
    }
