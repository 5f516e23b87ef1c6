"""Who is acting, for the log and for the checks on what they may do."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from django.contrib.auth.models import AnonymousUser, User

from judging.models import ApiToken, Membership, Participant

#: The role of a token that is limited to one study.
GAME = "game"


@dataclass(frozen=True)
class Actor:
    #: Written to the log. It is a kind and an id, such as "user:3", and never a name.
    label: str
    #: Whether the actor is an organiser of every study of the installation.
    organises: bool
    #: Roles in single studies, by the study's id.
    roles: Mapping[int, str] = field(default_factory=dict)
    user_id: int | None = None
    #: The one run of evolution that a game server's token reaches.
    run_slug: str = ""


#: Commands run with every right, because whoever can run one can read the data folder anyway.
OPERATOR = Actor("command", organises=True)


def for_user(user: User | AnonymousUser) -> Actor:
    if not isinstance(user, User) or not user.is_active:
        return Actor("stranger", organises=False)
    if user.is_staff and user.has_perm("judging.change_study"):
        return Actor(f"user:{user.pk}", organises=True, user_id=user.pk)
    held = Membership.objects.filter(user=user, is_pending=False).values_list("study", "study__pilots", "role")
    # A role in a study holds in its pilots too, unless a pilot gives another.
    roles = {pilot: role for _, pilot, role in held if pilot} | {study: role for study, _, role in held}
    return Actor(f"user:{user.pk}", organises=False, roles=roles, user_id=user.pk)


def for_token(token: ApiToken) -> Actor:
    if token.run_slug:
        return Actor(f"token:{token.pk}", organises=False, run_slug=token.run_slug)
    if token.study_id:
        return Actor(f"token:{token.pk}", organises=False, roles={token.study_id: GAME})
    return Actor(f"token:{token.pk}", organises=True)


def for_judge(judge: Participant) -> Actor:
    return Actor(f"participant:{judge.pk}", organises=False)
