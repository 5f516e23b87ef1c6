"""Who may review a study's recordings."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from judging.domain import actors, audit
from judging.domain.actors import Actor
from judging.domain.validation import require_valid
from judging.errors import InputError, StudyError
from judging.models import Study
from recordings.models import Coder, Recording


def reviewable_studies(user: User) -> QuerySet[Study]:
    return Study.objects.all() if actors.for_user(user).organises else Study.objects.filter(coders__user=user)


def reviewable_recordings(user: User) -> QuerySet[Recording]:
    """A recording can be coded once it is tied to a match, which gives it its aliases."""
    return Recording.objects.filter(study__in=reviewable_studies(user), assignment__isnull=False)


@transaction.atomic
def add_coder(study: Study, username: str, *, by: Actor) -> Coder:
    """Let an account code the study. A new name gets an account that has no password and reaches nothing else."""
    user = User.objects.filter(username=username.strip()).first() or _new_account(username.strip())
    if user.is_staff:
        raise InputError(
            f"“{user.username}” can open the admin, and so is not blind. Organisers can review as they are."
        )
    coder, created = Coder.objects.get_or_create(study=study, user=user)
    if not created:
        raise InputError(f"“{user.username}” is already a coder of this study.")
    audit.record("coder.added", coder, study_id=study.pk, by=by, user=user.pk)
    return coder


@transaction.atomic
def remove_coder(coder: Coder, *, by: Actor) -> None:
    """End their access. Their tags stay."""
    audit.record("coder.removed", coder, study_id=coder.study_id, by=by, user=coder.user_id)
    coder.delete()


@transaction.atomic
def forget_password(coder: Coder, *, by: Actor) -> None:
    if coder.user.is_staff:
        raise StudyError(f"“{coder.user.username}” has become staff. Change their password under Users.")
    coder.user.set_unusable_password()
    coder.user.save(update_fields=["password"])
    audit.record("coder.password_reset", coder, study_id=coder.study_id, by=by, user=coder.user_id)


def awaits_password(coder: Coder) -> bool:
    return not coder.user.is_staff and not coder.user.has_usable_password()


def _new_account(username: str) -> User:
    user = User(username=username)
    user.set_unusable_password()
    require_valid(user)
    user.save()
    return user
