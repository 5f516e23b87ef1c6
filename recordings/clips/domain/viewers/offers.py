"""What a study can show a viewer: single clips, or trials of several."""

from collections.abc import Iterator
from functools import cached_property

from judging.models import Role
from recordings.clips.domain.trials import lineups, listed_lineups
from recordings.clips.domain.trials.lineups import ClipIds
from recordings.clips.domain.viewers import crowd_queries
from recordings.models import Crowd


class OnOffer:
    """Each thing on offer is the set of clips that one ballot would be about."""

    def __init__(self, crowd: Crowd, *, to: int | None = None) -> None:
        """`to` is a participant, who is never shown their own play."""
        self._crowd, self._has_trials = crowd, crowd.study.protocol_spec.has_trials
        self.clips = {row.pk: row for row in crowd_queries.clips_on_offer(crowd.study_id) if row.player != to}

    def is_ready(self, clips: ClipIds) -> bool:
        return all(self.clips[clip].video for clip in clips)

    def practice(self) -> list[ClipIds]:
        clips = [row.pk for row in self.clips.values() if row.is_practice]
        return lineups.practice_trials(clips, self._crowd.trial_size if self._has_trials else 1)

    def real(self, *, ready: bool = False) -> Iterator[ClipIds]:
        """What counts. With `ready`, clips that are still being made are left out."""
        if self._has_trials:
            return self.trials(ready=ready).trials()
        return (frozenset([row.pk]) for row in self.clips.values() if not row.is_practice and (row.video or not ready))

    def trials(self, *, ready: bool = False) -> lineups.Offer:
        candidates = (
            lineups.Candidate(row.pk, row.player, row.role != Role.BOT, setting=(row.scene, row.context))
            for row in self.clips.values()
            if not row.is_practice and (row.video or not ready)
        )
        return lineups.Offer(candidates, self._pairing)

    @cached_property
    def _pairing(self) -> lineups.Pairing:
        return listed_lineups.pairing_of(self._crowd)
