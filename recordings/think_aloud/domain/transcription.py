"""The worker's job on a recording. Each step stores its result only if the worker still holds the job."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile

from django.conf import settings as installation
from django.db import transaction

from botprize.base.errors import InputError
from botprize.base.progress import Progress
from judging.domain.voting.ballots import aliases_of
from judging.models import Study
from recordings.coding.domain import suggestions
from recordings.jobs.job_queue import Lease
from recordings.media import playback, timeline
from recordings.models import Part, Recording
from recordings.speech import track_choice
from recordings.speech.settings import Settings
from recordings.speech.transcription import transcribe
from recordings.storage import media_files, originals
from recordings.think_aloud.domain import recordings, think_aloud_settings, transcripts

PEAKS = 1_200


def process(recording: Recording, lease: Lease, progress: Progress) -> None:
    progress("Decoding", 0)
    sound = _prepare_sound(recording, lease, progress)
    if not recording.joined_to_id:
        _transcribe(recording, sound, lease, progress)
    pictures = list(recording.parts.filter(has_picture=True))
    for done, part in enumerate(pictures):
        progress("Preparing the video", done / len(pictures))
        # An upload's picture is made once. A browser's part may have gained chunks, so its picture is made again.
        has_picture = part.picture and part.picture.storage.exists(str(part.picture.name))
        if not (has_picture and part.track == Part.Track.FILE):
            _prepare_picture(recording, part, lease)


def whisper_settings(recording: Recording) -> Settings:
    chosen = think_aloud_settings.settings_of(recording.study)
    # Whisper can copy a glossary's terms into the transcript, which coders read.
    names = {name.casefold() for name in recording.study.participants.values_list("name", flat=True)}
    terms = (term.strip() for term in chosen.glossary.replace(",", "\n").splitlines())
    aliases = aliases_of(recording.assignment) if recording.assignment else []
    # English is every study's default, and so says nothing of what is spoken. Whisper then detects the language.
    of_study = "" if recording.study.language == Study.Language.ENGLISH else recording.study.language
    return Settings(
        model=chosen.model or installation.WHISPER_MODEL,
        language=recording.chosen_language or chosen.language or of_study,
        glossary=(*aliases, *(term for term in terms if term and term.casefold() not in names)),
        engine=chosen.engine,
    )


@contextmanager
def _storing(recording: Recording, lease: Lease) -> Iterator[None]:
    with transaction.atomic():
        recordings.lock(recording)
        lease.renew()
        yield


def _transcribe(recording: Recording, sound: timeline.Timeline, lease: Lease, progress: Progress) -> None:
    settings = whisper_settings(recording)
    transcript = transcribe(sound, settings, progress)
    with _storing(recording, lease):
        # Its transcript may have been uploaded while Whisper was at work.
        if not recording.joined_to_id:
            transcripts.replace_untouched(recording, transcript.utterances)
            recording.language = transcript.language
            recording.is_language_guessed = bool(transcript.language and not settings.language)
            recording.save(update_fields=["language", "is_language_guessed"])
            suggestions.request_suggestions(recording.study_id)


def _prepare_sound(recording: Recording, lease: Lease, progress: Progress) -> timeline.Timeline:
    spoken = recording.parts.exclude(track=Part.Track.SCREEN)
    # Coders read the problems, so a part goes by its number and never by its file's name.
    parts = {f"Part {number}": part for number, part in enumerate(spoken, start=1)}
    with ExitStack() as stack:
        files = {name: stack.enter_context(originals.opened(part)) for name, part in parts.items()}
        heard = [timeline.Part(files[name], name, part.offset_ms) for name, part in parts.items()]
        # An upload is one file. What a browser records is the microphone alone.
        is_upload = recording.origin == Recording.Origin.UPLOAD
        choice = track_choice.choose(heard[0], recording.chosen_sound_track, progress) if heard and is_upload else None
        sound = timeline.assemble([choice.part] if choice else heard)
    shortfalls = [originals.shortfall(part, name) for name, part in parts.items()]
    derived = {
        "duration_ms": sound.duration_ms,
        "peaks": playback.peaks(sound, PEAKS),
        "gaps": sound.gaps,
        "problems": [*filter(None, shortfalls), *sound.problems, *(choice.warnings if choice else ())],
        "sound_track": choice.part.track if choice else 1,
        "sound_track_count": choice.track_count if choice else 1,
    }
    with TemporaryFile() as audio:
        playback.write_audio(sound, audio)
        with media_files.saved(audio, playback.AUDIO_SUFFIX) as name, _storing(recording, lease):
            media_files.discard(recording.audio.name)
            Recording.objects.filter(pk=recording.pk).update(audio=name, **derived)
    return sound


def _prepare_picture(recording: Recording, part: Part, lease: Lease) -> None:
    with originals.opened(part) as original, TemporaryFile() as picture:
        try:
            made = playback.write_video(original, picture, "The picture")
        except InputError as error:
            with _storing(recording, lease):
                Recording.objects.filter(pk=recording.pk).update(problems=[*recording.problems, str(error)])
            return
        with media_files.saved(picture, made.suffix) as name, _storing(recording, lease):
            media_files.discard(part.picture.name)
            Part.objects.filter(pk=part.pk).update(
                picture=name, picture_type=made.media_type, picture_ms=made.duration_ms or 0
            )
