"""Who may review a study's recordings."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from judging.domain import actors, rights
from judging.domain.rights import Right
from judging.models import Study
from recordings.models import Recording


def reviewable_studies(user: User) -> QuerySet[Study]:
    return rights.studies_of(actors.for_user(user), Right.CODE)


def reviewable_recordings(user: User) -> QuerySet[Recording]:
    """A recording can be coded once it is tied to a match, which gives it its aliases."""
    return Recording.objects.filter(study__in=reviewable_studies(user), assignment__isnull=False)
