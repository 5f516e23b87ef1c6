"""The first organiser's account. It has no password until its owner chooses one."""

from django.contrib.auth.models import User
from django.db import transaction

from judging import addresses

FIRST_USERNAME = "organiser"


@transaction.atomic
def welcome_path() -> str | None:
    """Make the account if the installation has none, and return its one-time link until that has been used."""
    if not User.objects.exists():
        User.objects.create_superuser(FIRST_USERNAME)
    user = User.objects.filter(username=FIRST_USERNAME, is_active=True).first()
    if user is None or user.has_usable_password():
        return None
    return addresses.welcome_path(user)
