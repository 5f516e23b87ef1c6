"""People's tags. A change names the coding that it replaces, so that nobody replaces one that they have not seen."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction

from judging.domain import actors, audit
from judging.domain.ballots import aliases_of
from judging.errors import InputError, StudyError
from recordings.domain import outcomes, recordings, suggestions, think_aloud
from recordings.domain.outcomes import Label
from recordings.models import Coding, Factor, Polarity, Recording, Tag, Utterance

MAX_TAGS = 20


class OutdatedError(StudyError):
    """The change was made on something that has changed since."""

    def __init__(self) -> None:
        super().__init__("Someone else changed this utterance first. Look at it again, then repeat your change.")


def locked_utterance(recording: Recording, utterance_id: int) -> Utterance:
    """The utterance as it is now, under its recording's lock."""
    recordings.lock(recording)
    utterance = outcomes.with_labels(recording.utterances.filter(pk=utterance_id)).first()
    if utterance is None:
        raise OutdatedError
    return utterance


def coding_shown(utterance: Utterance, coder: User, *, double: bool) -> Coding | None:
    """What a coder sees and can replace: their own coding in double coding, else the one that counts."""
    if double:
        return next((coding for coding in outcomes.readings(utterance) if coding.coder_id == coder.pk), None)
    return next(reversed(list(utterance.codings.all())), None)


@transaction.atomic
def code(
    recording: Recording, utterance_id: int, labels: Sequence[Label], *, version: int, replaces: int | None, coder: User
) -> None:
    utterance = locked_utterance(recording, utterance_id)
    double = think_aloud.settings_of(recording.study).double_coding
    shown = coding_shown(utterance, coder, double=double)
    labels = list(dict.fromkeys(labels))
    if shown and outcomes.labels_of(shown.tags.all()) == labels:
        return
    if version != utterance.version or replaces != (shown.pk if shown else None):
        raise OutdatedError
    # A settlement was between the earlier readings, so it goes with them.
    stale = [c.pk for c in utterance.codings.all() if not double or c.settles or c == shown]
    Coding.objects.filter(pk__in=stale).update(current=False)
    _record(store_coding(utterance, labels, coder), coder)


@transaction.atomic
def settle(recording: Recording, utterance_id: int, labels: Sequence[Label], *, seen: str, organiser: User) -> None:
    """Decide between coders. Their own codings stay, so that their agreement can still be measured."""
    utterance = locked_utterance(recording, utterance_id)
    if seen != fingerprint(utterance):
        raise OutdatedError
    utterance.codings.filter(settles=True).update(current=False)
    _record(store_coding(utterance, labels, organiser, settles=True), organiser)


def fingerprint(utterance: Utterance) -> str:
    """Changes whenever the text or any current coding does."""
    return "-".join(map(str, [utterance.version, *(coding.pk for coding in utterance.codings.all())]))


def store_coding(utterance: Utterance, labels: Sequence[Label], coder: User | None, *, settles: bool = False) -> Coding:
    recording = utterance.recording
    factors = {factor.key: factor for factor in Factor.objects.filter(study=recording.study_id)}
    targets = ["", *(aliases_of(recording.assignment) if recording.assignment else [])]
    for label in labels:
        if label.factor and label.factor not in factors:
            raise InputError(f"The codebook has no factor “{label.factor}”. Reload the page to see the present one.")
        if label.polarity not in Polarity.values or label.target not in targets:
            raise InputError("That polarity or player does not fit this recording. Reload the page.")
    coding = Coding.objects.create(utterance=utterance, coder=coder, settles=settles)
    Tag.objects.bulk_create(
        Tag(coding=coding, factor=factors.get(label.factor), polarity=label.polarity, target=label.target)
        for label in dict.fromkeys(labels)
    )
    return coding


def _record(coding: Coding, user: User) -> None:
    study_id = coding.utterance.recording.study_id
    audit.record(
        "utterance.settled" if coding.settles else "utterance.coded",
        coding,
        study_id=study_id,
        by=actors.for_user(user),
    )
    suggestions.request_suggestions(study_id, suggestions.LEARNING_DELAY)
