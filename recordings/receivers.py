"""What this app does when another deletes, closes, accepts a ballot or records a change of consent."""

from functools import partial
from typing import Any

from django.apps import AppConfig
from django.db import DEFAULT_DB_ALIAS, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models.signals import post_delete, post_migrate, post_save
from django.dispatch import receiver

from judging.domain.contest_day.rounds import ask_who_is_unfinished
from judging.domain.participants.consent import ask_what_is_recorded
from judging.domain.readiness import Concern, ask_what_is_not_ready
from judging.domain.studies import ask_for_answers
from judging.domain.voting.ballot_questions import questions_changing
from judging.domain.voting.ballots import ballot_accepted
from judging.models import Assignment, Consent, Participant, PendingFile, Recorded, Study
from recordings.clips.domain import clip_readiness, crowds
from recordings.clips.domain.viewers import viewer_lists, viewings
from recordings.coding.domain import suggestions
from recordings.jobs import file_requests
from recordings.models import Chunk, Clip, FileRequest, Footage, GameLog, Part, Recording, Viewing
from recordings.think_aloud.domain import recording_readiness, think_aloud_settings


@receiver(ask_for_answers)
def has_recordings(study: Study, **kwargs: Any) -> bool:
    return study.recordings.exists()


@receiver(ask_what_is_recorded)
def recorded_thinking_aloud(person: Participant, **kwargs: Any) -> Recorded:
    return think_aloud_settings.recorded_by_pages(person)


@receiver(ask_what_is_recorded)
def recorded_for_clips(person: Participant, **kwargs: Any) -> Recorded:
    is_player = person.study.protocol_spec.has_clips and not person.watches_clips
    return Recorded.SCREEN if is_player else Recorded.NOTHING


@receiver(ask_what_is_not_ready)
def clips_and_recordings_not_ready(study: Study, **kwargs: Any) -> list[Concern]:
    return [*clip_readiness.concerns(study), *recording_readiness.concerns(study)]


@receiver(ask_who_is_unfinished)
def viewers_cut_off(study: Study, **kwargs: Any) -> str:
    if not (count := viewer_lists.cut_off_by_closing(study)):
        return ""
    who = "1 viewer was" if count == 1 else f"{count:,} viewers were"
    return (
        f"{who} still at work, and cannot finish now. Reopen it to let them go on. "
        "An answer that they send meanwhile is kept as late, and can be accepted under Ballots."
    )


@receiver(questions_changing)
def hold_off_viewers(study: Study, **kwargs: Any) -> None:
    if study.protocol_spec.has_clips:
        crowds.locked_crowd(study)


@receiver(ballot_accepted)
def take_accepted_answer(assignment: Assignment, **kwargs: Any) -> None:
    viewings.take_accepted_answers(Viewing.objects.filter(assignment=assignment))


@receiver(post_migrate)
def take_answers_accepted_earlier(app_config: AppConfig, using: str, **kwargs: Any) -> None:
    """Earlier releases accepted a viewer's ballot, and left the viewer unfinished.

    The fix needs the study's rules, which a migration cannot call, and so tables that are wholly up to date.
    """
    if app_config.label == "recordings" and using == DEFAULT_DB_ALIAS:
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            viewings.take_accepted_answers(Viewing.objects.filter(viewer__participant__study__is_arriving=False))


@receiver(post_save, sender=Consent)
def discard_stale_copies(instance: Consent, **kwargs: Any) -> None:
    # A prepared report may quote someone who no longer agrees to it.
    if Consent.objects.filter(participant=instance.participant_id).exclude(pk=instance.pk).exists():
        file_requests.discard_copies_of(instance.text.study)


@receiver(post_save, sender=Study)
def suggest_in_new_language(instance: Study, update_fields: frozenset[str] | None, **kwargs: Any) -> None:
    if "language" in (update_fields or ()) and instance.recordings.exists():
        suggestions.request_suggestions(instance.pk)


@receiver(post_delete, sender=FileRequest)
def delete_upload(instance: FileRequest, **kwargs: Any) -> None:
    if instance.upload_id:
        PendingFile.objects.filter(pk=instance.upload_id).delete()


@receiver(post_delete, sender=Chunk)
@receiver(post_delete, sender=Clip)
@receiver(post_delete, sender=Footage)
@receiver(post_delete, sender=GameLog)
@receiver(post_delete, sender=FileRequest)
@receiver(post_delete, sender=Part)
@receiver(post_delete, sender=Recording)
def delete_files(instance: models.Model, **kwargs: Any) -> None:
    for field in instance._meta.fields:
        if isinstance(field, models.FileField) and (file := getattr(instance, field.name)):
            transaction.on_commit(partial(file.storage.delete, file.name), robust=True)
