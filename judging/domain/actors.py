"""Who is acting, for the log and for the checks on what they may see."""

from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser, User

from judging.models import ApiToken, Participant


@dataclass(frozen=True)
class Actor:
    #: A kind and an id, never a name.
    label: str
    organises: bool


#: Whoever runs a command can read the data folder anyway.
OPERATOR = Actor("command", organises=True)


def for_user(user: User | AnonymousUser) -> Actor:
    return Actor(f"user:{user.pk}", organises=user.is_staff and user.has_perm("judging.change_study"))


def for_token(token: ApiToken) -> Actor:
    return Actor(f"token:{token.pk}", organises=True)


def for_judge(judge: Participant) -> Actor:
    return Actor(f"participant:{judge.pk}", organises=False)
