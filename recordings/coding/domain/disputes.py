"""The utterances on which two coders disagree, for an organiser to settle."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Q

from judging.models import Study
from recordings.coding.domain import codings, counted_remarks, tag_outcomes
from recordings.coding.domain.coding_states import CODING
from recordings.coding.domain.counted_remarks import CountedRemarks
from recordings.coding.domain.tag_outcomes import Label
from recordings.models import Utterance

#: How many lines on each side are shown with a disputed one. “He” is often named a line or two earlier.
NEIGHBOURS = 2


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
    #: The ids of the coders who read it and found no remark in it.
    gave_no_tag: list[int | None]
    settled: bool
    #: The ids of the coders whose tags are newer than the settlement, which stands all the same.
    changed_since: list[int | None]
    actions: frozenset[str]
    fingerprint: str


def coded_twice(study: Study) -> Iterator[Utterance]:
    """Utterances that two or more coders have read, with their labels loaded."""
    return counted_remarks.each_with_labels(CountedRemarks(study).utterances.filter(counted_remarks.is_coded_twice()))


def disputes(study: Study) -> list[Dispute]:
    """Every disagreement and settlement: the unsettled first, then those that a coder has changed since."""
    reviewed = CountedRemarks(study).utterances.filter(counted_remarks.is_reviewed(double=True))
    utterances = counted_remarks.each_with_labels(reviewed.select_related("recording").defer("recording__peaks"))
    found = filter(None, map(_dispute, utterances))
    return sorted(found, key=lambda dispute: (dispute.settled, not dispute.changed_since))


def with_neighbours(utterance: Utterance) -> list[Utterance]:
    """The utterance among the lines before and after it, whoever said them."""
    others = Utterance.objects.filter(recording=utterance.recording_id).exclude(pk=utterance.pk)
    is_earlier = Q(start_ms__lt=utterance.start_ms) | Q(start_ms=utterance.start_ms, pk__lt=utterance.pk)
    before = list(others.filter(is_earlier).reverse()[:NEIGHBOURS])
    return [*reversed(before), utterance, *others.exclude(is_earlier)[:NEIGHBOURS]]


def _dispute(utterance: Utterance) -> Dispute | None:
    actions = CODING.allowed(tag_outcomes.state_of(utterance))
    if "settle" not in actions:
        return None
    readings, decided = tag_outcomes.coder_codings(utterance), tag_outcomes.settlement(utterance)
    given = {coding.coder_id: tag_outcomes.labels_of(coding) for coding in readings}
    counted = [label for label, status in tag_outcomes.outcome(utterance) if status is tag_outcomes.Status.REVIEWED]
    offered = dict.fromkeys(label for labels in (*given.values(), counted) for label in labels)
    options = [
        Option(label, [coder for coder in given if label in given[coder]], label in counted) for label in offered
    ]
    changed = [coding.coder_id for coding in readings if decided and coding.pk > decided.pk]
    gave_no_tag = [coder for coder, labels in given.items() if not labels]
    fingerprint = codings.fingerprint(utterance)
    return Dispute(utterance, list(given), options, gave_no_tag, bool(decided), changed, actions, fingerprint)
