"""What a coder is shown. It is copied out of the models, so that nothing can reach from an alias to a player."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import Count, Q

from judging.models import Study
from recordings.domain import codings, outcomes, remarks, think_aloud
from recordings.domain.outcomes import Label
from recordings.models import Recording, Utterance


@dataclass(frozen=True)
class Line:
    id: int
    version: int
    start_ms: int
    end_ms: int
    text: str
    #: A number in place of a name, where a transcript has several speakers.
    speaker: int | None
    flags: list[str]
    #: The coding that the tags come from. Without one, they are suggestions.
    coding: int | None
    tags: list[dict[str, str]]


@dataclass(frozen=True)
class Listing:
    key: str
    name: str
    duration_ms: int
    utterances: int
    coded: int


def lines_of(recording: Recording, coder: User) -> list[Line]:
    settings = think_aloud.settings_of(recording.study)
    utterances = list(outcomes.with_labels(recording.utterances.all()))
    speakers = list(dict.fromkeys(utterance.speaker for utterance in utterances if utterance.speaker))

    def line(utterance: Utterance) -> Line:
        coding = codings.coding_shown(utterance, coder, double=settings.double_coding)
        labels: list[Label] = []
        if coding or not settings.hide_suggestions:
            labels = outcomes.labels_of(coding.tags.all() if coding else utterance.suggestions.all())
        return Line(
            id=utterance.pk,
            version=utterance.version,
            start_ms=utterance.start_ms,
            end_ms=utterance.end_ms,
            text=utterance.text,
            speaker=speakers.index(utterance.speaker) + 1 if utterance.speaker and len(speakers) > 1 else None,
            flags=utterance.flags,
            coding=coding.pk if coding else None,
            tags=[label._asdict() for label in labels],
        )

    return [line(utterance) for utterance in utterances]


def worklist(study: Study, coder: User) -> list[Listing]:
    """The recordings, with those that this coder has not finished first. Random keys order them, not the schedule."""
    done = Q(utterances__codings__current=True)
    if think_aloud.settings_of(study).double_coding:
        done &= Q(utterances__codings__coder=coder, utterances__codings__settles=False)
    ready = remarks.counted_recordings(study).filter(duration_ms__gt=0)
    counted = ready.only("key", "origin", "duration_ms", "study").annotate(
        total=Count("utterances", distinct=True), coded=Count("utterances", filter=done, distinct=True)
    )
    listed = [Listing(row.key, str(row), row.duration_ms, row.total, row.coded) for row in counted]
    return sorted(listed, key=lambda row: (row.coded == row.utterances, row.key))
