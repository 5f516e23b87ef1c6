"""A study's settings for clips and viewers."""

from collections.abc import Mapping
from datetime import datetime
from itertools import takewhile
from typing import Any

from django.db import transaction
from django.utils import timezone

from botprize.base.errors import InputError, StudyError
from judging.domain import audit, studies
from judging.domain.actors import Actor
from judging.domain.validation import require_valid
from judging.domain.voting import ballot_questions
from judging.models import Round, Study
from judging.protocols import Protocol
from recordings import job_kinds
from recordings.clips.domain import setting_labels, standard_questions
from recordings.clips.domain.trials import listed_lineups
from recordings.clips.domain.viewers import completion_links
from recordings.jobs import job_queue
from recordings.models import Asking, Clip, Crowd, Flag, Viewer
from recordings.storage import media_files
from recordings.think_aloud.domain import think_aloud_settings

#: What viewers are shown, and what excludes them. Choosing these after seeing the answers would bias the results.
RULES = (
    "height", "clips_each", "marking", "must_watch",
    "checks", "checks_allowed", "least_share", "uniform_from", "excluding",
)  # fmt: skip
#: The further rules of a side-by-side study. `lineups` is a list of lists of names.
TRIAL_RULES = ("trial_size", "pairing", "lineups", "playback")
#: How viewers are let in and paid, which can change at any time.
ADMISSION = (
    "quota", "hold_minutes", "joins_limit", "is_paused", "id_parameter", "needs_id",
    "completion_code", "completion_url", "screen_out_code", "screen_out_url",
)  # fmt: skip


def crowd_of(study: Study) -> Crowd:
    if not study.protocol_spec.has_clips:
        raise StudyError(f"A {study.protocol} study has no clips. Make a third-person or side-by-side study for them.")
    if (crowd := next(iter(Crowd.objects.filter(study=study.pk)), None)) is None:
        crowd, _ = Crowd.objects.get_or_create(study=study, defaults=defaults_in(study.protocol_spec))
        # This makes the codebook, whose factors the viewers' marks use.
        think_aloud_settings.settings_of(study)
    crowd.study = study
    return crowd


def crowd_or_defaults(study: Study) -> Crowd:
    """The settings, for a caller that must store nothing."""
    crowd = Crowd.objects.filter(study=study.pk).first() or Crowd(**defaults_in(study.protocol_spec))
    crowd.study = study
    return crowd


def locked_crowd(study: Study) -> Crowd:
    """Return the crowd, locked so that nobody else assigns its clips or places until the transaction ends."""
    crowd = next(iter(Crowd.objects.select_for_update().filter(study=study.pk)), None) or crowd_of(study)
    crowd.study = study
    return crowd


def locked_clip(clip: Clip) -> Clip:
    """Lock the crowd and reload the clip, so that no viewer is given it until the transaction ends."""
    locked_crowd(clip.match.study)
    try:
        clip.refresh_from_db()
    except Clip.DoesNotExist:
        raise StudyError("That clip has just been deleted.") from None
    return clip


def is_open(study: Study) -> bool:
    """Whether viewers' answers count: while a clip study's round is open, or while a live study is running."""
    if not study.protocol_spec.has_live_matches:
        return Round.objects.filter(study=study.pk, state=Round.State.OPEN).exists()
    return Study.objects.filter(pk=study.pk, opened_at__isnull=False, closed_at=None).exists()


def closing_time(study: Study) -> datetime:
    """When a closed crowd stopped counting answers. If both its round and its study closed, it is the earlier."""
    if not study.protocol_spec.has_live_matches:
        entries = study.log.filter(action__in=["round.opened", "round.closed", "study.closed"]).order_by("-pk")
        if closes := list(takewhile(lambda entry: entry.action != "round.opened", entries)):
            return closes[-1].at
    return study.closed_at or timezone.now()


def defaults_in(protocol: Protocol) -> dict[str, Any]:
    """A mark belongs to a moment of one clip, so trials have none."""
    return {"marking": Crowd.Marking.OFF.value} if protocol.has_trials else {}


def rules_of(study: Study) -> tuple[str, ...]:
    """The rules that this study's protocol has."""
    if study.protocol_spec.has_trials:
        return (*TRIAL_RULES, *(name for name in RULES if name != "marking"))
    return RULES


def flags_of(study: Study) -> list[Flag]:
    return [flag for flag in Flag if flag != Flag.ONE_SIDE or study.protocol_spec.has_trials]


def rules_are_locked(study: Study) -> bool:
    if not study.protocol_spec.has_live_matches:
        return study.opened_at is not None
    return Viewer.objects.filter(participant__study=study).exists()


@transaction.atomic
def change_crowd(
    study: Study, changes: Mapping[str, Any], *, by: Actor, shown: Mapping[str, Any] | None = None
) -> Crowd:
    """Change the settings. Given `shown`, the values on the sender's page, refuse to overwrite newer ones."""
    if asking := {name: changes[name] for name in standard_questions.BY_SETTING if name in changes}:
        _change_standard_questions(study, asking, by=by)
    crowd = locked_crowd(study)
    changed = [name for name, value in changes.items() if name not in asking and getattr(crowd, name) != value]
    if shown and (clashing := [name for name in changed if getattr(crowd, name) != shown.get(name)]):
        now = "; ".join(_described(crowd, name) for name in clashing)
        raise StudyError(f"Someone has changed this since you opened the page: {now}. Save again to replace it.")
    if foreign := [name for name in changed if name not in (*rules_of(study), *ADMISSION)]:
        raise InputError(f"A {study.protocol} study has no setting “{foreign[0]}”.")
    if set(changed) & set(rules_of(study)) and rules_are_locked(study):
        raise StudyError("The rules locked when viewers were let in. To use other rules, make a copy of the study.")
    for name in set(changed) - {"lineups"}:
        setattr(crowd, name, changes[name])
    _check_settings(crowd, changed)
    if set(changed) & {"trial_size", "pairing", "lineups"}:
        listed_lineups.store_lineups(crowd, changes.get("lineups", crowd.lineups))
    crowd.save()
    if "height" in changed:
        for clip in Clip.objects.filter(match__study=study):
            remake(clip)
    rules = {name: getattr(crowd, name) for name in changed if name in rules_of(study) and name != "lineups"}
    audit.record("crowd.changed", crowd, study_id=study.pk, by=by, fields=changed, **rules)
    return crowd


def _check_settings(crowd: Crowd, changed: list[str]) -> None:
    require_valid(crowd)
    for name in "completion_url", "screen_out_url":
        if name in changed or "id_parameter" in changed:
            completion_links.check_address(crowd, getattr(crowd, name))
    flags = flags_of(crowd.study)
    if not isinstance(crowd.excluding, list) or any(flag not in flags for flag in crowd.excluding):
        raise InputError(f"The flags that can exclude are {', '.join(flags)}.")
    if crowd.checks > crowd.clips_each:
        raise InputError(
            f"Give at most {crowd.clips_each} attention checks: a viewer gets at most one with each answer."
        )
    if Flag.INATTENTIVE in crowd.excluding and crowd.checks <= crowd.checks_allowed:
        raise InputError(
            f"Nobody could be excluded for failing more than {crowd.checks_allowed} of {crowd.checks} attention "
            "checks. Give more attention checks, or allow fewer failures."
        )


def _change_standard_questions(study: Study, asking: Mapping[str, str], *, by: Actor) -> None:
    studies.lock(study)
    crowd = crowd_of(study)
    if wrong := [name for name, value in asking.items() if value not in Asking.values]:
        raise InputError(f"{wrong[0]}: choose from {', '.join(Asking.values)}.")
    if changed := {name: value for name, value in asking.items() if getattr(crowd, name) != value}:
        questions = standard_questions.with_settings(ballot_questions.questions_of(study), changed)
        ballot_questions.set_questions(study, questions, by=by)


def _described(crowd: Crowd, name: str) -> str:
    label = setting_labels.label_of(crowd.study, name)
    value = getattr(crowd, name)
    if isinstance(value, bool):
        value = "on" if value else "off"
    elif isinstance(value, list):
        value = ", ".join(each if isinstance(each, str) else " and ".join(each) for each in value)
    return f"“{label}” is now {'empty' if value in (None, '') else value}"


def remake(clip: Clip) -> None:
    """Save the clip without its video, so that nobody is shown the old one, and have the worker make it."""
    if not (clip.footage_id or clip.part_id):
        return
    media_files.discard(clip.video.name)
    clip.video, clip.duration_ms = "", 0
    clip.save()
    job_queue.request(job_kinds.ENCODE_CLIP, clip.pk, study_id=clip.match.study_id, restart=True)
