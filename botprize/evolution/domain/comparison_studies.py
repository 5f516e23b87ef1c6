"""Makes a study in which people compare a run's first best individual with its best so far."""

from pathlib import PurePosixPath

from django.core.files import File

from botprize.base.errors import InputError, StudyError
from botprize.evolution.domain import runs
from botprize.evolution.models import Individual, Run
from judging.domain import studies
from judging.domain.actors import Actor
from judging.domain.participants import roster
from judging.formats.rosters import Entry
from judging.models import Study
from recordings.clips.domain import clips

PROTOCOLS = {"comparison": "A comparison, which judges play", "third-person": "A study of clips, which viewers watch"}


def make_study(run: Run, protocol: str, slug: str, *, by: Actor) -> Study:
    """Make a study whose bots are the first generation's best and the best so far."""
    if protocol not in PROTOCOLS:
        raise InputError(f"Choose the protocol {' or '.join(PROTOCOLS)}.")
    first, last = runs.first_best(run), runs.best_of(run)
    if not first or not last or first == last:
        raise StudyError("Nobody has beaten the first generation's best yet, so there is nothing to compare.")
    # The arena reads the individual's id from a name of this form, in order to play it.
    bots = {f"First best ({first})": first, f"Last best ({last})": last}
    needs_clips = protocol == "third-person"
    if needs_clips and (unfilmed := next((each for each in bots.values() if not each.clip_file), None)):
        fix = "Have a game server send one, or wait for the next review."
        if run.state == Run.State.FINISHED:
            fix = (
                "Make a comparison instead, or download the two bots' genes and film them with “botprize arena clips”."
            )
        raise StudyError(f"There is no clip of {unfilmed}. {fix}")
    # The study gets a neutral name, because judges see it and the run's name could tell them what they face.
    study = studies.create_study(Study(slug=slug, name="Human or bot?", protocol=protocol), by=by)
    try:
        entries = [
            Entry(name, "bot", version=f"{run.slug}, generation {each.generation}") for name, each in bots.items()
        ]
        for player, individual in zip(roster.add_participants(study, entries, by=by), bots.values(), strict=True):
            if needs_clips:
                _add_clip(study, clips.Subject(player), individual, by)
    except BaseException:
        studies.delete_study(study, by=by)
        raise
    return study


def _add_clip(study: Study, subject: clips.Subject, individual: Individual, by: Actor) -> None:
    stored = individual.clip_file or individual.footage
    name = f"individual-{individual.pk}{PurePosixPath(stored.name or '').suffix}"
    with stored.open("rb") as footage:
        clips.upload_clips(study, [File(footage, name)], subject, muted=False, by=by)
