"""Who works on a study. `invitations` keeps one study's organiser out of another's."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from botprize.base.errors import InputError, StudyError
from judging.domain import actors, audit
from judging.domain.access import invitations
from judging.domain.actors import Actor
from judging.domain.validation import require_valid
from judging.formats.names import quoted
from judging.models import Membership, Study


@transaction.atomic
def invite(study: Study, username: str, role: str, *, by: Actor) -> Membership:
    """Give an account a role. A new name gets an account, whose owner chooses its password."""
    if role not in Membership.Role.values:
        raise InputError(f"Choose a role: {', '.join(Membership.Role.values)}.")
    name = User.normalize_username(username.strip())
    user = User.objects.select_for_update().filter(username=name).first() or _new_account(name)
    if actors.for_user(user).organises:
        raise InputError(f"“{user.username}” organises every study, and so can be given no narrower role.")
    if earlier := study.memberships.filter(user=user).first():
        raise InputError(f"“{user.username}” is already this study's {earlier.role}. Remove them to change their role.")
    is_new = not user.has_usable_password() and not user.last_login and invitations.opens_only_own_studies(user, by)
    membership = Membership.objects.create(study=study, user=user, role=role, is_pending=True, made_the_account=is_new)
    if is_new or user.pk == by.user_id or invitations.is_safe_to_admit(user, study):
        invitations.admit(membership)
    if membership.is_pending or not user.has_usable_password():
        invitations.issue(membership, by=by)
    audit.record("member.invited", membership, study_id=study.pk, by=by, user=user.pk, role=role)
    return membership


def admit_maker(study: Study, *, by: Actor) -> None:
    """Make whoever has made a study its organiser, unless they organise every study."""
    if not by.organises:
        invite(study, User.objects.get(pk=by.user_id or 0).username, Membership.Role.ORGANISER, by=by)


@transaction.atomic
def remove(membership: Membership, *, by: Actor) -> None:
    """Remove a member and their invitation. The work that they did is kept."""
    if membership.user_id == by.user_id:
        raise StudyError("You cannot remove yourself. Ask another organiser.")
    audit.record("member.removed", membership, study_id=membership.study_id, by=by, user=membership.user_id)
    membership.delete()


def may_renew_link(membership: Membership, *, by: Actor) -> bool:
    return membership.is_pending or invitations.may_set_password(membership, by)


@transaction.atomic
def renew_link(membership: Membership, *, by: Actor) -> None:
    """Make a new link in place of any earlier one. For a member who has joined, that resets their password."""
    user = invitations.lock_account(membership)
    if not may_renew_link(membership, by=by):
        raise StudyError(
            f"“{user.username}” had an account before this study, or works on other studies too. "
            "Ask the server's operator to reset the password."
        )
    if not membership.is_pending:
        user.set_unusable_password()
        user.save(update_fields=["password"])
    invitations.issue(membership, by=by)
    action = "member.invited_again" if membership.is_pending else "member.password_reset"
    audit.record(action, membership, study_id=membership.study_id, by=by, user=user.pk)


def organisers_of(study: Study) -> list[str]:
    """The user names of those to ask: the study's own organisers or, if it has none, those who organise every study."""
    joined = study.memberships.filter(role=Membership.Role.ORGANISER, is_pending=False)
    active = User.objects.filter(is_active=True).order_by("username").values_list("username", flat=True)
    return list(active.filter(pk__in=joined.values("user")) or active.filter(is_superuser=True))


def _new_account(username: str) -> User:
    user = User(username=username)
    user.set_unusable_password()
    try:
        user.clean_fields()
    except ValidationError:
        problem = f"{quoted(username)} cannot be a user name" if username else "Give a user name"
        raise InputError(
            f"{problem}. Write one word of up to 150 letters, digits, dots or hyphens, such as “maria.lopez”."
        ) from None
    require_valid(user)
    user.save()
    return user
