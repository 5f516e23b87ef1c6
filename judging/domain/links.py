"""Private links. The link is a judge's only credential."""

import secrets

from django.db import transaction
from django.db.models import QuerySet

from judging.domain import audit
from judging.domain.actors import Actor
from judging.errors import StudyError
from judging.models import Participant, Role, Study


def new_token() -> str:
    # Hex survives mail clients and retyping, where "-" and "_" at a link's end do not.
    return secrets.token_hex(16)


def judges_with_links(study: Study) -> QuerySet[Participant]:
    """Those whose link the organiser hands out."""
    return study.participants.filter(link_token__isnull=False).exclude(role=Role.VIEWER)


def crowd_token(study: Study) -> str:
    if not study.crowd_token:
        Study.objects.filter(pk=study.pk, crowd_token=None).update(crowd_token=new_token())
        study.refresh_from_db(fields=["crowd_token"])
    return str(study.crowd_token)


@transaction.atomic
def replace_crowd_link(study: Study, *, by: Actor) -> None:
    """Stop the public link from working and make another. Viewers who have joined keep their private links."""
    study.crowd_token = new_token()
    study.save(update_fields=["crowd_token"])
    audit.record("crowd_link.replaced", study, study_id=study.pk, by=by)


@transaction.atomic
def revoke_link(judge: Participant, *, by: Actor) -> None:
    """Stop the judge's link from working and give them a new one. Their ballots stay."""
    token = new_token()
    if not judges_with_links(judge.study).filter(pk=judge.pk).update(link_token=token):
        raise StudyError(f"{judge.name} has no private link.")
    judge.link_token = token
    audit.record("link.revoked", judge, study_id=judge.study_id, by=by)
