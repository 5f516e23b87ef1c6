"""Withdraws a participant, or gathers their own data for them, across all the apps."""

import json
import zipfile
from typing import IO

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.template.loader import render_to_string

from botprize.base.errors import StudyError
from botprize.privacy import wiping
from judging.domain import audit, studies
from judging.domain.actors import Actor
from judging.domain.participants import erasure as judging_data
from judging.languages.activation import in_language
from judging.models import Match, Participant, Role
from recordings import erasure as recordings_data
from recordings.jobs import file_requests
from recordings.models import Clip, Crowd
from recordings.storage import originals
from recordings.think_aloud.domain import speakers


@transaction.atomic
def withdraw(person: Participant, *, by: Actor) -> None:
    _hold_off_writers(person)
    if person.role == Role.BOT or Participant.objects.filter(pk=person.pk).exclude(withdrawn_at=None).exists():
        raise StudyError("Only a person who is still in the study can withdraw.")
    erase(person)
    audit.record("participant.withdrawn", person, study_id=person.study_id, by=by)
    _erase_in_copies(person, by)
    wiping.plan_wiping()


def erase(person: Participant) -> None:
    speakers.erase_name(person)
    judging_data.erase(person)
    recordings_data.erase(person)


def _erase_in_copies(person: Participant, by: Actor) -> None:
    """Follow a withdrawal into the copies and pilots of the study, which the person may never have heard of."""
    # One copy at a time, as a further copy can be made of it until it is locked.
    while first := person.copied_data.order_by("study").first():
        studies.lock(copy := first.study)
        judging_data.lock_rows(copy.rounds.all())
        judging_data.lock_rows(Crowd.objects.filter(study=copy))
        copied = person.copied_data.filter(study=copy)
        recordings_data.erase_videos(Clip.objects.filter(match__in=copied.values("match")))
        file_requests.discard_copies_of(copy)
        audit.record("copied_data.erased", copy, study_id=copy.pk, by=by)
        # Someone who takes part in the copy in their own right stays in it, and can withdraw from it too.
        players = Participant.objects.filter(pk__in=copied.values("player"), withdrawn_at=None, consents=None)
        for player in players.exclude(seats__match__kind=Match.Kind.LIVE):
            withdraw(player, by=by)
        copied.delete()


def _hold_off_writers(person: Participant) -> None:
    """Take the lock of everything that stores their data, so that each write is wholly before the erasure, or after.

    To avoid deadlocks, all code takes these locks in this order. SQLite has one writer, and needs none of them.
    """
    study = person.study
    studies.lock(study)  # Uploads, clips and organisers' changes.
    judging_data.lock_rows(study.rounds.all())  # Ballots.
    judging_data.lock_rows(Crowd.objects.filter(study=study))  # Joins, viewers' answers and marks.
    judging_data.lock_rows(Match.objects.filter(seats__player=person))  # Hits.
    judging_data.lock_rows(person.assignments.all())  # Chunks.
    judging_data.lock_rows(Participant.objects.filter(pk=person.pk))  # Consent and replies.


def write_own_data(person: Participant, out: IO[bytes]) -> None:
    """Write a ZIP of everything about the person, with their recordings as they were made."""
    data = judging_data.own_data(person) | recordings_data.own_data(person)
    parts = list(recordings_data.own_parts(person))
    if lost := [part for part in parts if not originals.is_stored(part)]:
        data["recordings_lost_from_the_server"] = [part.recording.key for part in lost]
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("data.json", json.dumps(data, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2))
        for number, part in enumerate((part for part in parts if part not in lost), start=1):
            with archive.open(f"{part.recording.key}-{number}{originals.ending(part)}", "w", force_zip64=True) as file:
                file.writelines(originals.read_in_chunks(part))
        # An organiser can download this for them, from a page that is in English.
        with in_language(person.study.language):
            readme = render_to_string("botprize/own_data_readme.txt", {"study": person.study.name})
        archive.writestr("README.txt", readme)
