"""The first organiser's account. It has no password until its owner chooses one."""

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.contrib.auth.models import User
from django.db import transaction

from judging import addresses

FIRST_USERNAME = "organiser"


@transaction.atomic
def welcome_path() -> str | None:
    """Make the account if the installation has none, and return its one-time link until that has been used."""
    if not User.objects.filter(is_superuser=True).exists() and not _anyone_can_sign_in():
        # An imported study brings accounts for its coders, and one of them may have this name.
        User.objects.update_or_create(
            {"is_staff": True, "is_superuser": True, "password": make_password(None)}, username=FIRST_USERNAME
        )
    user = User.objects.filter(username=FIRST_USERNAME, is_active=True).first()
    if user is None or user.has_usable_password():
        return None
    return addresses.welcome_path(user)


def _anyone_can_sign_in() -> bool:
    return User.objects.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists()
