"""A simulated study of clips or of pairs, left open so that the visitor can be a viewer."""

import random
from collections.abc import Mapping
from datetime import timedelta

from django.core.files.base import ContentFile
from django.db.models import F

from botprize.demo.footage import SECONDS, as_log, simulate_play
from judging.domain.actors import OPERATOR
from judging.domain.contest_day import rounds
from judging.measures import TPA
from judging.models import Study
from judging.questions.answers import MATCH, Blank
from judging.questions.specs import CHOICE
from recordings import job_kinds
from recordings.clips.domain import clips, crowds, game_logs
from recordings.clips.domain.viewers import admission, clip_assignment, viewings
from recordings.clips.domain.viewers.viewings import Answer, Moment
from recordings.models import Clip, Job, Polarity, Viewing
from recordings.storage import media_files

CLIPS_A_PLAYER = 3


def play_clip_study(study: Study, seems_human: Mapping[str, float], viewers: int, chance: random.Random) -> None:
    crowds.change_crowd(study, {"height": 360, "clips_each": 4, "completion_code": "SIMULATED"}, by=OPERATOR)
    traits = {
        clip.pk: (seems_human[player], stuck_at)
        for player in seems_human
        for clip, stuck_at in (_add_clip(study, player, chance) for _ in range(CLIPS_A_PLAYER))
    }
    rounds.open_round(study.rounds.get(), by=OPERATOR)
    for number in range(viewers):
        viewer = admission.join(study, nonce=str(number), address="simulated", platform_ids=None)
        viewings.go_on(viewer)
        while viewing := clip_assignment.pending_viewing(viewer):
            Viewing.objects.filter(pk=viewing.pk).update(given_at=F("given_at") - timedelta(seconds=20))
            viewing.refresh_from_db()
            if study.protocol_spec.has_trials:
                given = _pick(viewing, {clip: trait for clip, (trait, _) in traits.items()}, chance)
            else:
                given = _answer(viewing.clip, *traits[viewing.clip_id], chance)
            viewings.answer(viewing, given, nonce="demo")


def _add_clip(study: Study, player: str, chance: random.Random) -> tuple[Clip, float | None]:
    subject = clips.find_subject(study, player)
    video, events = simulate_play(subject.player.kind == "bot", chance)
    source = ContentFile(video, "A simulated video")
    [clip] = clips.upload_clips(study, [source], subject, muted=False, by=OPERATOR)
    game_logs.attach_log(clip.match, ContentFile(as_log(events), "A simulated log"), by=OPERATOR)
    # Skip the encoding job, which would delay the first start. The simulated videos already share one format.
    with media_files.saved(source, ".mp4") as name:
        Clip.objects.filter(pk=clip.pk).update(video=name, duration_ms=SECONDS * 1000)
    Job.objects.filter(kind=job_kinds.ENCODE_CLIP, subject_id=clip.pk).update(state=Job.State.DONE, due_at=None)
    return clip, next((second for second, name in events if name == "stuck"), None)


def _pick(viewing: Viewing, seems_human: Mapping[int, float], chance: random.Random) -> Answer:
    """Each player is picked in proportion to their odds of seeming human."""
    shown = viewing.trial_clips.order_by("seat__position").values_list("clip", flat=True)
    odds = [seems_human[clip] / (1 - seems_human[clip]) for clip in shown]
    [picked] = chance.choices(range(1, len(odds) + 1), odds)
    return Answer({Blank(MATCH, CHOICE): picked}, watched_ms=viewing.length_ms)


def _answer(clip: Clip, seems_human: float, stuck_at: float | None, chance: random.Random) -> Answer:
    marks = []
    if stuck_at is not None and chance.random() < 0.7:
        note = chance.choice(["", "", "It shakes on the spot.", "Stuck on nothing."])
        marks.append(Moment(round(1000 * (stuck_at + chance.uniform(0.5, 1.4))), Polarity.BOTLIKE, "movement", note))
    if chance.random() < 0.3:
        marks.append(Moment(chance.randrange(clip.duration_ms), chance.choice([Polarity.BOTLIKE, Polarity.HUMANLIKE])))
    return Answer({Blank(1, TPA.key): int(chance.random() < seems_human)}, watched_ms=clip.duration_ms, marks=marks)
