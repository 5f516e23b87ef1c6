"""Who works on a study."""

from django.contrib.auth.models import User
from django.db import transaction

from judging.domain import actors, audit, rights
from judging.domain.actors import Actor
from judging.domain.rights import Right
from judging.domain.validation import require_valid
from judging.errors import InputError, StudyError
from judging.models import Membership, Study


@transaction.atomic
def invite(study: Study, username: str, role: str, *, by: Actor) -> Membership:
    """Give an account a role. A new name gets an account, whose owner chooses its password."""
    if role not in Membership.Role.values:
        raise InputError(f"Choose a role: {', '.join(Membership.Role.values)}.")
    user = User.objects.filter(username=username.strip()).first() or _new_account(username.strip())
    if actors.for_user(user).organises:
        raise InputError(f"“{user.username}” organises every study, and so can be given no narrower role.")
    if earlier := study.memberships.filter(user=user).first():
        raise InputError(f"“{user.username}” is already this study's {earlier.role}. Remove them to change their role.")
    membership = Membership.objects.create(study=study, user=user, role=role)
    if role != Membership.Role.CODER:
        # It opens the admin's door, and nothing behind it.
        User.objects.filter(pk=user.pk).update(is_staff=True)
    audit.record("member.invited", membership, study_id=study.pk, by=by, user=user.pk, role=role)
    return membership


@transaction.atomic
def remove(membership: Membership, *, by: Actor) -> None:
    """End their access. What they did stays."""
    if by.label == actors.for_user(membership.user).label:
        raise StudyError("You cannot remove yourself. Ask another organiser.")
    audit.record("member.removed", membership, study_id=membership.study_id, by=by, user=membership.user_id)
    membership.delete()


def holds_account(user: User, *, by: Actor) -> bool:
    """Whether the actor may hand out this account's password link, which must not lead into anyone else's study."""
    if user.is_superuser or user.user_permissions.exists() or user.groups.exists():
        return False
    return not Membership.objects.filter(user=user).exclude(study__in=rights.studies_of(by, Right.ORGANISE)).exists()


@transaction.atomic
def forget_password(membership: Membership, *, by: Actor) -> None:
    user = membership.user
    if not holds_account(user, by=by):
        raise StudyError(f"“{user.username}” works on other studies too. Ask the server's operator to reset it.")
    user.set_unusable_password()
    user.save(update_fields=["password"])
    audit.record("member.password_reset", membership, study_id=membership.study_id, by=by, user=user.pk)


def _new_account(username: str) -> User:
    user = User(username=username)
    user.set_unusable_password()
    require_valid(user)
    user.save()
    return user
