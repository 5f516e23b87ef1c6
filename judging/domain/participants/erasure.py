"""Erasing and exporting what the `judging` app holds about one person. `botprize.privacy` runs every app's part."""

import re
import secrets
from typing import Any

from django.contrib.admin.models import LogEntry
from django.db.models import QuerySet
from django.utils import timezone

from judging.models import Ballot, Hit, Match, Participant, Seat, Study


def lock_rows(rows: QuerySet[Any]) -> None:
    """Lock these rows until the transaction ends."""
    # A full lock would also stop other rows from referring to them, and deadlock with whoever adds such a row.
    list(rows.select_for_update(no_key=True, of=["self"]).order_by("pk").values_list("pk"))


def erase(person: Participant) -> None:
    """Delete the person's answers, and leave a nameless row so that other judges' answers about them still count."""
    Ballot.objects.filter(assignment__judge=person).delete()
    Hit.objects.filter(shooter__player=person).delete()
    person.replies.all().delete()
    person.consents.all().delete()
    # An uploaded file that awaits its import cannot be searched for the person reliably, so all of them are deleted.
    # They can be uploaded again.
    person.study.pending_files.all().delete()
    LogEntry.objects.filter(content_type__model="participant", object_id=str(person.pk)).delete()
    nameless = f"Withdrawn {secrets.token_hex(3)}"
    for name in person.name, *person.former_names:
        _rename_in_notes(person.study, name, nameless)
    Participant.objects.filter(pk=person.pk).update(
        name=nameless, former_names=[], version="", notes="", experience=None, judge_group="", excluded_because="",
        link_token=None, seen_at=None, is_absent=True, withdrawn_at=timezone.now(),
    )  # fmt: skip
    person.refresh_from_db()


def own_data(person: Participant) -> dict[str, Any]:
    """What one person gave, and what was noted about them. Opponents appear by alias alone."""
    ballots = Ballot.objects.filter(assignment__judge=person).select_related("assignment__match__round").order_by("pk")
    return {
        "study": person.study.name,
        "name": person.name,
        "former_names": person.former_names,
        "experience": person.experience,
        "group": person.judge_group,
        "link_last_open": person.seen_at,
        "excluded_because": person.excluded_because,
        "played": list(person.seats.filter(match__study__released_at__isnull=False).values("match__key", "alias")),
        "consents": list(
            person.consents.values(
                "text__version", "text__text", "takes_part", "recorded", "asked_about", "quoted", "from_paper", "at"
            )
        ),
        "replies": [
            {"question": text, "answer": value} for text, value in person.replies.values_list("question__text", "value")
        ],
        "ballots": [
            {
                "match": ballot.assignment.match.key,
                "round": ballot.assignment.match.round and ballot.assignment.match.round.number,
                "state": ballot.state,
                "received_at": ballot.received_at,
                "reason": ballot.reason,
                "answers": [
                    {"alias": each.seat.alias, "measure": each.measure, "value": each.value, "reason": each.reason}
                    for each in ballot.judgements.all()
                ],
                "other_answers": [
                    {"alias": each.seat and each.seat.alias, "question": each.key, "value": each.value}
                    for each in ballot.answers.all()
                ],
                "choices": [
                    {"a": each.a.position, "b": each.b.position, "choice": each.outcome}
                    for each in ballot.choices.all()
                ],
            }
            for ballot in ballots.prefetch_related("judgements__seat", "answers__seat", "choices__a", "choices__b")
        ],
        "hits": list(
            Hit.objects.filter(shooter__player=person).values("match__key", "target__alias", "voted_human", "at")
        ),
    }


def _rename_in_notes(study: Study, name: str, new: str) -> None:
    """Replace a name in organisers' notes, and drop the imports' warnings that mention it."""
    pattern = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
    notes = [
        (Study.objects.filter(pk=study.pk), "message"),
        (Match.objects.filter(study=study), "voided_because"),
        (Match.objects.filter(study=study), "imported_name"),
        (Seat.objects.filter(match__study=study, match__kind=Match.Kind.IMPORTED), "clip_name"),
        (Participant.objects.filter(study=study), "excluded_because"),
        (Ballot.objects.filter(assignment__match__study=study), "excluded_because"),
        (Ballot.objects.filter(assignment__match__study=study), "accepted_because"),
    ]
    # A name such as "7" or "A" is also a word of ordinary sentences.
    for rows, field in notes if len(name) > 2 else ():
        for pk, text in rows.filter(**{f"{field}__icontains": name}).values_list("pk", field):
            rows.model._default_manager.filter(pk=pk).update(**{field: pattern.sub(new, text)})
    for record in study.imports.all():
        record.caveats = [caveat for caveat in record.caveats if not pattern.search(caveat)]
        record.save(update_fields=["caveats"])
