"""Where coders differ."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count, Q

from judging.models import Study
from recordings.domain import codings, outcomes, remarks
from recordings.domain.outcomes import Label
from recordings.models import Utterance


@dataclass(frozen=True)
class Option:
    label: Label
    #: The ids of the coders who gave it.
    given_by: list[int | None]
    chosen: bool


@dataclass(frozen=True)
class Dispute:
    utterance: Utterance
    coders: list[int | None]
    options: list[Option]
    settled: bool
    fingerprint: str


def coded_twice(study: Study) -> Iterator[Utterance]:
    """Utterances that two or more coders have read, with their labels loaded."""
    own = Q(codings__current=True, codings__settles=False)
    counted = Utterance.objects.filter(recording__in=remarks.counted_recordings(study))
    twice = counted.annotate(readers=Count("codings", filter=own)).filter(readers__gte=2)
    ordered = twice.select_related("recording").defer("recording__peaks").order_by("recording", "start_ms")
    return outcomes.with_labels(ordered).iterator(chunk_size=2_000)


def disputes(study: Study) -> list[Dispute]:
    """Every disagreement, the unsettled first."""
    found = filter(None, map(_dispute, coded_twice(study)))
    return sorted(found, key=lambda dispute: dispute.settled)


def _dispute(utterance: Utterance) -> Dispute | None:
    given = {coding.coder_id: outcomes.labels_of(coding.tags.all()) for coding in outcomes.readings(utterance)}
    if len({frozenset(labels) for labels in given.values()}) == 1:
        return None
    counted = [label for label, status in outcomes.outcome(utterance) if status is outcomes.Status.REVIEWED]
    offered = dict.fromkeys(label for labels in (*given.values(), counted) for label in labels)
    options = [
        Option(label, [coder for coder in given if label in given[coder]], label in counted) for label in offered
    ]
    return Dispute(
        utterance, list(given), options, bool(outcomes.settlement(utterance)), codings.fingerprint(utterance)
    )
