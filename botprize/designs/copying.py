"""Copies a study's design, players and clips into a new study."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db.models import Q

from botprize.base.errors import StudyError
from botprize.base.progress import Progress, silent
from botprize.designs import building, clip_building
from botprize.designs.describing import Described, describe
from botprize.designs.schema import TOP
from judging.domain import audit, studies
from judging.domain.access import rights, team
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.models import AuditEntry, CopiedData, Study
from recordings.models import Clip

#: With more bytes of video than this, or more clips, a copy takes too long for a page to wait.
LARGE_BYTES, MANY_CLIPS = 200 * 10**6, 50


def copy_study(
    study: Study,
    *,
    slug: str,
    name: str = "",
    by: Actor,
    progress: Progress = silent,
    on_made: Callable[[Study], object] = id,
) -> Study:
    """Make the copy. `on_made` is called within its transaction."""
    rights.require(study, Right.ORGANISE, by=by)
    building.require_may_add(by)
    with copied(study, slug=slug, name=name or study.name, by=by, progress=progress) as copy:
        team.admit_maker(copy, by=by)
        on_made(copy)
    return copy


@contextmanager
def copied(study: Study, *, slug: str, name: str, by: Actor, progress: Progress) -> Iterator[Study]:
    """Give the copy inside the transaction that makes it, in which the original is locked."""
    study.refresh_from_db()
    described = describe(study)
    renamed = {"slug": slug, "name": name}
    design = described.design.with_settings(
        {s.key: s.checked(renamed[s.key]) for s in TOP.settings if s.key in renamed}
    )
    if Study.with_arriving.filter(slug=slug).exists():
        raise building.slug_taken(slug)
    with building.prepared(
        design, lambda saved: clip_building.store_copies(described, saved, progress), by=by
    ) as files:
        with studies.unless_gone("The study has just been deleted."):
            studies.lock(study)
        # The files were copied without the lock, so someone in them may have withdrawn since.
        if (now := describe(study)).design != described.design or now.clips != described.clips:
            raise StudyError("The study changed while it was being copied. Try again.")
        copy = building.create(design, by=by)
        _note_whose_data(described, copy, clip_building.add_clips(copy, design, files, by=by))
        audit.record("study.copied", study, study_id=study.pk, by=by, copy=copy.pk)
        audit.record("study.made_as_copy", study, study_id=copy.pk, by=by)
        yield copy


def copy_already_made(study: Study, slug: str, *, by: Actor) -> Study | None:
    """The copy with this slug that the actor has made of the study, as when a form is sent twice."""
    made = AuditEntry.objects.filter(action="study.made_as_copy", subject=f"study:{study.pk}", actor=by.label)
    return rights.studies_of(by).filter(slug=slug, log__in=made).first()


def is_large(study: Study) -> bool:
    clips = list(Clip.objects.filter(match__study=study, is_retired=False).select_related("footage")[: MANY_CLIPS + 1])
    if len(clips) > MANY_CLIPS:
        return True
    files = {file.name: file for clip in clips for file in (clip.video, clip.footage and clip.footage.file) if file}
    return sum(file.size for name, file in files.items() if file.storage.exists(str(name))) > LARGE_BYTES


def _note_whose_data(original: Described, copy: Study, clips: list[Clip]) -> None:
    """Record what a withdrawal from the original, or from any study that it was copied from, must erase in the copy."""
    inherited: defaultdict[tuple[int | None, int | None], set[int]] = defaultdict(set)
    earlier = CopiedData.objects.filter(Q(player__in=original.players) | Q(match__clip__in=original.clips))
    for each in earlier:
        inherited[each.player_id, each.match_id].add(each.person_id)
    ids, rows = {player.name: player.pk for player in original.players if player.kind == "human"}, []
    for player in copy.participants.filter(name__in=ids):
        people = {ids[player.name], *inherited[ids[player.name], None]}
        rows += [CopiedData(person_id=person, study=copy, player=player) for person in people]
    for row, old, new in zip(original.design.values["clips"], original.clips, clips, strict=True):
        recorded = old.part.recording.assignment if old.part else None
        shown = ids.get(row["player"])
        people = {*filter(None, (shown, recorded.judge_id if recorded else None)), *inherited[None, old.match_id]}
        rows += [CopiedData(person_id=person, study=copy, match_id=new.match_id) for person in people]
    CopiedData.objects.bulk_create(rows)
