"""Private links. The link is a judge's only credential."""

import secrets

from django.db import transaction
from django.db.models import QuerySet

from judging.domain import audit
from judging.domain.actors import Actor
from judging.errors import StudyError
from judging.models import Participant, Study


def new_token() -> str:
    # Hex survives mail clients and retyping, where "-" and "_" at a link's end do not.
    return secrets.token_hex(16)


def judges_with_links(study: Study) -> QuerySet[Participant]:
    return study.participants.filter(link_token__isnull=False)


@transaction.atomic
def revoke_link(judge: Participant, *, by: Actor) -> None:
    """Stop the judge's link from working and give them a new one. Their ballots stay."""
    token = new_token()
    if not judges_with_links(judge.study).filter(pk=judge.pk).update(link_token=token):
        raise StudyError(f"{judge.name} has no private link.")
    judge.link_token = token
    audit.record("link.revoked", judge, study_id=judge.study_id, by=by)
