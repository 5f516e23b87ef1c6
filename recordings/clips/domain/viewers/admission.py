"""Letting viewers in: once each, within the quota and within the rate limit."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from botprize.base.errors import InputError, StudyError
from judging.domain import actors, audit, links
from judging.domain.participants import consent
from judging.models import Participant, Role, Study
from recordings.clips.domain import crowds
from recordings.clips.domain.viewers import viewer_states
from recordings.clips.domain.viewers.offers import OnOffer
from recordings.models import Arrival, Crowd, PanelId, Viewer

RATE_WINDOW = timedelta(minutes=10)
_PLATFORM_ID = re.compile(r"[\w.@+=:-]{0,100}", re.ASCII)


class TooManyJoinsError(StudyError):
    """One address has brought more viewers than a class could."""


@dataclass(frozen=True)
class PlatformIds:
    person: str
    panel_study: str
    session: str


def platform_ids_in(query: Mapping[str, object], crowd: Crowd) -> PlatformIds | None:
    """Read the recruitment platform's ids from a link. Prolific sends PROLIFIC_PID, STUDY_ID and SESSION_ID."""
    values = [str(query.get(name, "")).strip() for name in (crowd.id_parameter, "STUDY_ID", "SESSION_ID")]
    # A placeholder that the recruitment platform never filled in would make everyone the same person.
    if not all(map(_PLATFORM_ID.fullmatch, values)) or (crowd.needs_id and not values[0]):
        raise InputError(_("This link lacks your participant id. Open the study from the site that invited you."))
    return PlatformIds(*values) if values[0] else None


def returning_viewer(study: Study, platform_ids: PlatformIds | None) -> Viewer | None:
    return (
        Viewer.objects.filter(panel__study=study, panel__person=platform_ids.person).first() if platform_ids else None
    )


def refuse_viewer_of_pilot(study: Study, platform_ids: PlatformIds | None) -> None:
    """Someone who was given clips in a pilot of the study has seen them already, and perhaps its debrief."""
    if platform_ids is None:
        return
    in_pilots = PanelId.objects.filter(study__pilot_of=study, person=platform_ids.person)
    if in_pilots.filter(viewer__viewings__isnull=False).exists():
        raise StudyError(_("You took part in an earlier run of this study, so you cannot take part again. Thank you."))


def has_place(crowd: Crowd) -> bool:
    """Whether a newcomer would fit into the quota."""
    return viewer_states.has_free_place(crowd)


def reason_to_refuse(crowd: Crowd, *, invited: bool = False) -> str:
    """Why nobody can start now, or "" if they can."""
    offer = OnOffer(crowd)
    if not crowds.is_open(crowd.study) or not any(offer.real()):
        return _("This study is not open at the moment.")
    if not invited and (crowd.is_paused or not has_place(crowd)):
        return _("This study has all the viewers that it needs at the moment. Thank you for coming.")
    if not any(offer.real(ready=True)):
        return _("This study is not open yet, as its clips are still being prepared. Please reload in a few minutes.")
    return ""


@transaction.atomic
def join(study: Study, *, nonce: str, address: str, platform_ids: PlatformIds | None) -> Viewer:
    """Admit someone from the public link. The same platform id, or the same form again, finds the same viewer."""
    crowd = crowds.locked_crowd(study)
    join_key = salted_hmac("join", repr((study.pk, nonce, platform_ids))).hexdigest()
    if known := returning_viewer(study, platform_ids) or Viewer.objects.filter(join_key=join_key).first():
        # Read under the lock, since a withdrawal just after it would leave them no link to be sent to.
        known.participant = Participant.objects.get(pk=known.participant_id)
        return known
    if reason := reason_to_refuse(crowd):
        raise StudyError(reason)
    refuse_viewer_of_pilot(study, platform_ids)
    _count_arrival(crowd, address)
    participant = Participant.objects.create(
        study=study, name=f"Viewer {secrets.token_hex(6)}", role=Role.VIEWER, link_token=links.new_token()
    )
    viewer = _enrol(participant, join_key)
    if platform_ids:
        PanelId.objects.create(study=study, viewer=viewer, **vars(platform_ids))
    return viewer


@transaction.atomic
def admit_invited(participant: Participant) -> Viewer:
    crowd = crowds.locked_crowd(participant.study)
    consent.lock_unless_withdrawn(participant)
    if known := Viewer.objects.filter(participant=participant).first():
        return known
    if reason := reason_to_refuse(crowd, invited=True):
        raise StudyError(reason)
    return _enrol(participant, secrets.token_hex(20))


def _enrol(participant: Participant, join_key: str) -> Viewer:
    viewer = Viewer.objects.create(participant=participant, join_key=join_key)
    audit.record("viewer.joined", participant, study_id=participant.study_id, by=actors.for_judge(participant))
    return viewer


def _count_arrival(crowd: Crowd, address: str) -> None:
    Arrival.objects.filter(at__lt=timezone.now() - RATE_WINDOW).delete()
    origin = salted_hmac("arrival", f"{crowd.study_id} {address}").hexdigest()
    if Arrival.objects.filter(origin=origin).count() >= crowd.joins_limit:
        raise TooManyJoinsError(_("Too many people have joined from your network. Please try again in ten minutes."))
    Arrival.objects.create(origin=origin)
