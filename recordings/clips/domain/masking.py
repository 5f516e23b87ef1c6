"""Masking and muting clips, so that neither a name tag nor the sound tells who plays."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from django.db import transaction

from botprize.base.errors import InputError
from judging.domain import audit
from judging.domain.actors import Actor
from judging.models import Participant, Study
from recordings.clips.domain import clip_states, crowds
from recordings.models import Clip


@dataclass(frozen=True)
class Change:
    """A change to a clip's mask or sound. None leaves that part as it is, and an empty mask removes the mask."""

    muted: bool | None = None
    mask: Sequence[float] | None = None

    def applied_to(self, clip: Clip) -> tuple[bool, list[float] | None]:
        # A clip that is cut from a judge's recording is always muted, as it has the judge's voice.
        muted = (clip.muted if self.muted is None else self.muted) or clip.part_id is not None
        return muted, clip.mask if self.mask is None else list(self.mask) or None

    def alters(self, clip: Clip) -> bool:
        return self.applied_to(clip) != (clip.muted, clip.mask)


class Reach(Enum):
    THIS_CLIP = auto()
    #: The other clips change only if all of them can, since no clip may stand out.
    EVERY_CLIP = auto()
    UNSEEN_CLIPS = auto()


@dataclass(frozen=True)
class Outcome:
    remade: int
    #: Other clips that should have changed too, but which viewers have been given.
    already_seen: int


@transaction.atomic
def disguise(clip: Clip, change: Change, reach: Reach, for_others: Change, *, by: Actor) -> Outcome:
    """Change this clip and those within reach, and have the videos that differ made again."""
    _check(change.mask)
    study = crowds.locked_clip(clip).match.study
    changes = {}
    if change.alters(clip):
        clip_states.LIFECYCLE.require("change", clip_states.state_of(clip))
        changes[clip] = change
    others = Clip.objects.filter(match__study=study, is_retired=False).exclude(pk=clip.pk).select_related("match")
    differing = [other for other in others if for_others.alters(other)] if reach != Reach.THIS_CLIP else []
    unseen = [other for other in differing if "change" in clip_states.LIFECYCLE.allowed(clip_states.state_of(other))]
    if reach == Reach.UNSEEN_CLIPS or unseen == differing:
        changes |= dict.fromkeys(unseen, for_others)
    for each, wanted in changes.items():
        each.muted, each.mask = wanted.applied_to(each)
        crowds.remake(each)
        audit.record("clip.changed", each, study_id=study.pk, by=by)
    return Outcome(remade=len(changes), already_seen=len(differing) - len(unseen))


def copy_disguise_of_other_clips(study: Study, clip: Clip, player: Participant) -> None:
    """Give a new clip the mask and muting of the study's other clips, before any viewer is given it.

    If their masks differ, the commonest among the same player's clips is the likeliest to hide the name tag.
    """
    in_use = Clip.objects.filter(match__study=study, is_retired=False).order_by("-pk")
    others = list(in_use.values_list("muted", "mask", "match__seats__player"))
    clip.muted = clip.muted or (bool(others) and all(muted for muted, _, _ in others))
    own = Counter(tuple(mask) for _, mask, shown in others if mask and shown == player.pk)
    if masks := own or Counter(tuple(mask) for _, mask, _ in others if mask):
        clip.mask = list(masks.most_common(1)[0][0])


def _check(mask: Sequence[float] | None) -> None:
    if mask and not (min(mask[:2]) >= 0 and min(mask[2:]) > 0 and max(mask[0] + mask[2], mask[1] + mask[3]) <= 1.001):
        raise InputError("The black box must lie within the picture, and have a width and a height.")
