"""Corrections to a transcript. Each names the version that it was made on, and is refused if there is a newer one."""

from collections import defaultdict

from django.contrib.auth.models import User
from django.db import transaction

from judging.domain import actors, audit
from judging.errors import InputError
from recordings.domain import codings, outcomes, recordings, suggestions, think_aloud
from recordings.domain.codings import OutdatedError
from recordings.domain.outcomes import Label
from recordings.models import Coding, Recording, Utterance
from recordings.tagging.limits import MAX_TEXT_LENGTH

NEW_UTTERANCE_MS = 3_000


@transaction.atomic
def correct(recording: Recording, utterance_id: int, text: str, *, version: int, coder: User) -> None:
    utterance = codings.locked_utterance(recording, utterance_id)
    # The same text again is a repeat of a request whose answer was lost.
    if (text := _cleaned(text)) != utterance.text:
        _require_version(utterance, version)
        utterance.text = text
        _save(utterance, "corrected", coder)


@transaction.atomic
def split(recording: Recording, utterance_id: int, first: str, second: str, *, version: int, coder: User) -> None:
    """Cut an utterance in two, sharing out its time by length of text. Its tags stay with the first piece."""
    utterance = codings.locked_utterance(recording, utterance_id)
    _require_version(utterance, version)
    first, second = _cleaned(first), _cleaned(second)
    if not (first and second):
        raise InputError("Put the cursor between two words to split there.")
    cut = utterance.start_ms + (utterance.end_ms - utterance.start_ms) * len(first) // len(first + second)
    rest = Utterance(recording=recording, start_ms=cut, end_ms=utterance.end_ms, text=second, speaker=utterance.speaker)
    utterance.text, utterance.end_ms = first, cut
    _save(utterance, "split", coder)
    _save(rest, "added", coder)


@transaction.atomic
def merge(
    recording: Recording, utterance_id: int, *, version: int, next_id: int, next_version: int, coder: User
) -> None:
    """Join an utterance and the next. Everyone's tags on either carry over."""
    first, second = (codings.locked_utterance(recording, pk) for pk in (utterance_id, next_id))
    _require_version(first, version)
    _require_version(second, next_version)
    order = list(recording.utterances.values_list("pk", flat=True))
    if order.index(second.pk) != order.index(first.pk) + 1:
        raise OutdatedError
    _merge_codings(first, second, coder)
    first.text = _cleaned(f"{first.text} {second.text}")
    first.first_text = f"{first.first_text} {second.first_text}".strip()
    first.end_ms = max(first.end_ms, second.end_ms)
    second.suggestions.update(utterance=first)
    second.delete()
    _save(first, "merged", coder)


@transaction.atomic
def add(recording: Recording, start_ms: int, *, coder: User) -> None:
    """Make an empty utterance, for speech that was missed."""
    recordings.lock(recording)
    if not 0 <= start_ms <= recording.duration_ms:
        raise InputError("That moment is outside the recording.")
    if not recording.utterances.filter(start_ms=start_ms, text="").exists():
        _save(Utterance(recording=recording, start_ms=start_ms, end_ms=start_ms + NEW_UTTERANCE_MS), "added", coder)


def _merge_codings(first: Utterance, second: Utterance, merger: User) -> None:
    double = think_aloud.settings_of(first.recording.study).double_coding
    joined: defaultdict[User | None, list[Label]] = defaultdict(list)
    for utterance in first, second:
        shown = codings.coding_shown(utterance, merger, double=False)
        for coding in outcomes.readings(utterance) if double else filter(None, [shown]):
            joined[coding.coder if double else merger] += outcomes.labels_of(coding.tags.all())
    Coding.objects.filter(utterance__in=[first, second]).update(utterance=first, current=False)
    for coder, labels in joined.items():
        codings.store_coding(first, labels, coder)


def _cleaned(text: str) -> str:
    if len(cleaned := " ".join(text.split())) > MAX_TEXT_LENGTH:
        raise InputError(f"An utterance holds at most {MAX_TEXT_LENGTH:,} characters.")
    return cleaned


def _require_version(utterance: Utterance, version: int) -> None:
    if utterance.version != version:
        raise OutdatedError


def _save(utterance: Utterance, action: str, coder: User) -> None:
    # The flags were doubts about the machine's text, which a person has now looked at.
    utterance.edited, utterance.flags = True, []
    utterance.version += 1
    utterance.save()
    study_id = utterance.recording.study_id
    audit.record(f"utterance.{action}", utterance, study_id=study_id, by=actors.for_user(coder))
    suggestions.request_suggestions(study_id, delay=5)
