from django.http import HttpRequest

from judging.domain import actors


def actor_of(request: HttpRequest) -> actors.Actor:
    return actors.for_user(request.user)
