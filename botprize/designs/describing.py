"""Reads a study's design from its rows."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePosixPath
from typing import IO

from django.core.files.storage import default_storage
from django.db.models import F
from django.utils import timezone

from botprize.base.errors import StudyError
from botprize.designs.design import Design
from botprize.designs.files.reading import standard_codebook
from botprize.designs.schema import (
    CLIPS,
    CODEBOOK,
    CROWD,
    PLAYERS,
    QUESTIONNAIRE,
    SCHEDULE,
    THINK_ALOUD,
    TOP,
    TRIALS,
    Values,
)
from judging.domain.schedule import plans
from judging.domain.voting import ballot_questions
from judging.models import Participant, Role, Study
from judging.models.matches import PRACTICE
from judging.questions.fields import fields_of
from recordings.clips.domain import crowds
from recordings.models import Clip, ThinkAloud
from recordings.storage import media_files


@dataclass(frozen=True)
class StoredFile:
    #: Its name in the media storage. It is empty for a clip of a recording whose video has not been made.
    name: str
    #: The same for two files with the same content.
    fingerprint: str


#: Each path and its file, by the path in one case, since the disks of macOS and Windows ignore case.
Paths = dict[str, tuple[str, StoredFile]]


@dataclass
class Described:
    """A study's design, and the rows and files behind it."""

    design: Design
    #: In the order of the design's own lists.
    players: list[Participant]
    clips: list[Clip] = field(default_factory=list)
    #: By their paths in the design.
    files: dict[str, StoredFile] = field(default_factory=dict)
    #: Sentences on what the study has and its design cannot hold.
    notes: list[str] = field(default_factory=list)

    def open(self, path: str) -> IO[bytes]:
        if not (name := self.files[path].name):
            raise StudyError("A clip of a judge's recording has no video yet. Wait for it, or delete that clip.")
        try:
            return default_storage.open(name)
        except FileNotFoundError:
            raise StudyError(media_files.MISSING) from None


def describe(study: Study) -> Described:
    players = list(plans.on_roster(study).filter(role__in=[Role.HUMAN, Role.BOT], withdrawn_at=None))
    consent, think_aloud = study.consent_texts.last(), ThinkAloud.objects.filter(study=study).first()
    asked = [each for each in ballot_questions.questions_of(study) if each.ballot in study.protocol_spec.ballots]
    crowd, names = crowds.crowd_or_defaults(study), {player.name for player in players}
    factors = study.factors.filter(adopted=True)
    values: Values = {
        **TOP.values_of(study),
        "contexts": list(plans.planned_contexts(study).values_list("name", flat=True)),
        **{key: TOP.values_of(consent)[key] for key in ("consent", "also_recorded") if consent},
        "schedule": _schedule(study),
        "crowd": CROWD.values_of(crowd),
        "trials": TRIALS.values_of(crowd),
        "think_aloud": THINK_ALOUD.values_of(think_aloud or ThinkAloud()),
        "players": [PLAYERS.values_of(player) for player in players],
        "lineups": [{"players": own} for own in crowd.lineups if len(names & {*own}) == crowd.trial_size],
        "questions": [fields_of(question) for question in asked],
        "questionnaire": [QUESTIONNAIRE.values_of(question) for question in study.questions.all()],
        # A study gets its codebook along with its think-aloud settings, when either is first needed.
        "codebook": [CODEBOOK.values_of(factor) for factor in factors] if think_aloud else standard_codebook(),
        "clips": [],
    }
    if not study.protocol_spec.has_clips:
        # It may have a crowd left from an earlier protocol.
        values["crowd"] = CROWD.defaults()
    described = Described(Design(values, f"The design of “{study.slug}”"), players)
    if (day := values["think_aloud"]["audio_expires_on"]) and day <= timezone.localdate(timezone=study.zone):
        values["think_aloud"]["audio_expires_on"] = None
        described.notes.append("The day on which to erase the audio has passed, and is left out. Choose a new one.")
    _add_clips(study, described)
    return described


def _schedule(study: Study) -> Values:
    protocol, chosen = study.protocol_spec, study.schedule_plan
    if study.schedule_options:
        minutes = study.rounds.exclude(number=PRACTICE).values_list("minutes", flat=True).first()
        chosen = study.schedule_options | {
            "minutes": minutes,
            "practice": study.rounds.filter(number=PRACTICE).exists(),
        }
    held = {key: chosen[key] for key in ("minutes", "practice", *protocol.options) if key in chosen}
    values = SCHEDULE.defaults() | held
    return values | {"minutes": None} if values["minutes"] == protocol.minutes else values


def _add_clips(study: Study, described: Described) -> None:
    names = {player.pk: player.name for player in described.players}
    in_use = Clip.objects.filter(match__study=study, is_retired=False)
    related = in_use.select_related("footage", "match__context", "match__game_log", "part__recording__assignment")
    paths: Paths = {}
    of_judges = 0
    for clip in related.annotate(player_id=F("match__seats__player")).order_by("pk"):
        if clip.player_id in names:
            described.clips.append(clip)
            described.design.values["clips"].append(_clip(clip, names[clip.player_id], paths))
        else:
            of_judges += 1
    described.files.update(paths.values())
    if of_judges:
        described.notes.append(f"A design holds no judges, so the clips that show one ({of_judges:,}) are left out.")


def _clip(clip: Clip, player: str, paths: Paths) -> Values:
    row = CLIPS.values_of(clip) | {"player": player, "context": clip.match.context.name if clip.match.context else ""}
    if clip.footage and clip.footage.file:
        source = StoredFile(str(clip.footage.file.name), clip.footage.sha256)
        row["file"] = _path_for(source, clip.footage.file_name, paths)
        row |= {"start": clip.start_ms / 1000, "end": clip.end_ms and clip.end_ms / 1000}
    else:
        # A judge's recording has their voice and all the rest of their match. Only the finished clip may leave.
        made = hashlib.sha256(repr((clip.match.key, clip.start_ms, clip.end_ms, clip.mask)).encode()).hexdigest()
        row |= {"file": _path_for(StoredFile(clip.video.name or "", made), f"{made[:8]}.mp4", paths), "mask": []}
    if log := getattr(clip.match, "game_log", None):
        row["log"] = _path_for(StoredFile(log.file.name, log.file.name), log.file_name, paths)
        row["log_offset"] = log.offset_ms / 1000
    return row


def _path_for(file: StoredFile, uploaded_as: str, paths: Paths) -> str:
    """Give the file a path that every system can write, and that no other file has."""
    plain = re.sub(r'[\\/:*?"<>|\x00-\x1f\x7f]', "_", unicodedata.normalize("NFC", uploaded_as)).strip(". ")
    name = PurePosixPath(plain or "clip")
    stem, suffix = name.stem[:60], (name.suffix or PurePosixPath(file.name).suffix)[:10]
    wanted = (f"clips/{stem}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    holders = (paths.setdefault(path.casefold(), (path, file)) for path in wanted)
    return next(path for path, holder in holders if holder.fingerprint == file.fingerprint)
