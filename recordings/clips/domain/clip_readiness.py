"""What is not ready about a study's clips and its crowd."""

from collections import Counter
from collections.abc import Iterator

from judging.domain.participants import questionnaires
from judging.domain.readiness import Concern, page
from judging.models import Role, Study
from judging.scheduling.checks import listed
from recordings.clips.domain import clips, crowds
from recordings.clips.domain.trials import trial_readiness
from recordings.clips.domain.viewers import crowd_queries
from recordings.models import Clip


def concerns(study: Study) -> Iterator[Concern]:
    if not study.protocol_spec.has_clips:
        return
    in_use = Clip.objects.filter(match__study=study, is_retired=False).count()
    if study.protocol_spec.has_live_matches and not in_use:
        # Its clips can be cut from matches that have yet to be played, or it may do without.
        return
    offered = crowd_queries.clips_on_offer(study.pk)
    counts = Counter(row.player for row in offered if not row.is_practice)
    fix = "Go to the clips", page(study, "clips:list")
    if waiting := sum(not row.video for row in offered):
        yield Concern(
            "clips_being_made", f"{_clips(waiting)} {'is' if waiting == 1 else 'are'} still being made.", *fix
        )
    if failed := in_use - len(offered):
        yield Concern("clips_failed", f"{_clips(failed)} could not be made.", *fix)
    if counts:
        yield from _players_short_of_clips(study, counts, fix)
        if study.protocol_spec.has_trials:
            yield from trial_readiness.concerns(crowds.crowd_or_defaults(study))
    else:
        yield Concern("no_clips", "There is no clip to judge.", *fix)
    yield from _crowd(study, counts.total())


def _players_short_of_clips(study: Study, counts: Counter[int], fix: tuple[str, str]) -> Iterator[Concern]:
    players = list(clips.players_of(study))
    # A judge who plays may be in a clip, and need not be.
    if names := [player.name for player in players if not counts[player.pk] and player.role != Role.JUDGE]:
        yield Concern("player_without_clips", f"There is no clip of {listed(names)}.", *fix)
    if names := [player.name for player in players if counts[player.pk] == 1]:
        message = f"There is only one clip of {listed(names)}, so the result would hold for that clip alone."
        yield Concern("player_with_one_clip", message, *fix)


def _crowd(study: Study, clip_count: int) -> Iterator[Concern]:
    crowd, fix = crowds.crowd_or_defaults(study), ("Go to the viewers' settings", page(study, "clips:viewers"))
    if not (crowd.completion_code or crowd.completion_url):
        yield Concern("no_completion_code", "There is no completion code, which paid viewers would need.", *fix)
    elif questionnaires.can_screen_out(study) and not (crowd.screen_out_code or crowd.screen_out_url):
        yield Concern("no_screen_out_code", "A question screens viewers out, and there is no code for them.", *fix)
    if crowd.checks > clip_count > 0:
        yield Concern("too_many_checks", "There are more attention checks than clips to put them on.", *fix)
    if crowd.is_paused:
        yield Concern("paused", "Joining is paused, so no viewer can start.", *fix)


def _clips(count: int) -> str:
    return "1 clip" if count == 1 else f"{count:,} clips"
