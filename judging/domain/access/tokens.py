"""API tokens."""

import hashlib
import secrets

from django.db import transaction
from django.utils import timezone

from judging.domain import audit
from judging.domain.actors import Actor
from judging.formats.names import clean_name
from judging.models import ApiToken, Study

UNKNOWN = "This token is unknown or revoked. Make one with: botprize token NAME"


@transaction.atomic
def issue_token(label: str, *, study: Study | None = None, run_slug: str = "", by: Actor) -> str:
    """Return a new token. Only its digest is stored, so it cannot be shown again."""
    secret = "bp_" + secrets.token_hex(24)
    token = ApiToken.objects.create(label=clean_name(label), digest=_digest(secret), study=study, run_slug=run_slug)
    audit.record("token.issued", token, study_id=token.study_id, by=by)
    return secret


def find_token(secret: str) -> ApiToken | None:
    return ApiToken.objects.filter(digest=_digest(secret), revoked_at=None).first()


def token_in(authorization: str) -> ApiToken | None:
    """The working token that an Authorization header bears, if any."""
    scheme, _, secret = authorization.partition(" ")
    return find_token(secret.strip()) if scheme.lower() == "bearer" else None


@transaction.atomic
def revoke_token(token: ApiToken, *, by: Actor) -> None:
    if ApiToken.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        audit.record("token.revoked", token, study_id=token.study_id, by=by)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
