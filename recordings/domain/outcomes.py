"""What an utterance's codings and suggestions come to."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from django.db.models import Prefetch, QuerySet

from recordings.models import Coding, Suggestion, Tag, Utterance


class Label(NamedTuple):
    """A tag as a value. An empty factor is a bare verdict, and an empty target is nobody in particular."""

    factor: str
    polarity: str
    target: str


class Status(StrEnum):
    REVIEWED = "reviewed"
    SUGGESTED = "suggested"
    DISPUTED = "disputed"


def with_labels(utterances: QuerySet[Utterance]) -> QuerySet[Utterance]:
    """Load what the functions here read. `codings` then holds the current ones alone."""
    return utterances.prefetch_related(
        Prefetch("codings", Coding.objects.filter(current=True)),
        Prefetch("codings__tags", Tag.objects.select_related("factor")),
        Prefetch("suggestions", Suggestion.objects.select_related("factor")),
    )


def labels_of(tags: Iterable[Tag | Suggestion]) -> list[Label]:
    return list(dict.fromkeys(Label(tag.factor.key if tag.factor else "", tag.polarity, tag.target) for tag in tags))


def readings(utterance: Utterance) -> list[Coding]:
    """Each coder's own coding, as opposed to a settlement."""
    return [coding for coding in utterance.codings.all() if not coding.settles]


def settlement(utterance: Utterance) -> Coding | None:
    return next((coding for coding in utterance.codings.all() if coding.settles), None)


def outcome(utterance: Utterance) -> list[tuple[Label, Status]]:
    """A settlement decides. Without one, a tag is reviewed if every coder gave it, and disputed if only some did."""
    decided = settlement(utterance)
    given = [labels_of(coding.tags.all()) for coding in ([decided] if decided else readings(utterance))]
    if not given:
        return [(label, Status.SUGGESTED) for label in labels_of(utterance.suggestions.all())]
    return [
        (label, Status.REVIEWED if all(label in labels for labels in given) else Status.DISPUTED)
        for label in dict.fromkeys(label for labels in given for label in labels)
    ]


def is_disputed(utterance: Utterance) -> bool:
    return any(status is Status.DISPUTED for _, status in outcome(utterance))
