"""What is not ready for recording, transcribing and tagging. It looks at the disk, and loads no model."""

from collections.abc import Iterator

from django.conf import settings as installation

from judging.domain.readiness import Concern, page
from judging.domain.voting import ballot_questions
from judging.models import Study
from judging.questions.specs import REASON, BallotKind
from recordings.models import ThinkAloud
from recordings.speech.settings import ENGINES
from recordings.speech.whisper_models import location
from recordings.tagging.encoders import store
from recordings.tagging.languages import ENGLISH, TAGGED_LANGUAGES
from recordings.think_aloud.domain import think_aloud_settings


def concerns(study: Study) -> Iterator[Concern]:
    settings, text = think_aloud_settings.settings_or_defaults(study), study.consent_texts.last()
    pages_record, fix = (
        settings.capture != ThinkAloud.Capture.OFF,
        ("Go to the recordings", page(study, "recordings:list")),
    )
    if pages_record and not text:
        message = "Participants are recorded, and there is no consent text."
        yield Concern("no_consent_text", message, "Write one", page(study, "organise:consent"))
    if pages_record and think_aloud_settings.audio_has_expired(study.pk):
        yield Concern("audio_expired", "The day for erasing audio has come, so nothing would be recorded.", *fix)
    has_speech = pages_record or bool(text and text.also_recorded and study.protocol_spec.has_live_matches)
    model = settings.model or installation.WHISPER_MODEL
    # The other engine may find its weights in the cache of a library that is slow to import.
    if has_speech and settings.engine == ENGINES[0] and not location.is_stored(model):
        yield Concern("no_speech_model", _not_fetched(f"Whisper {model}", f" --model {model}"), *fix)
    language = settings.language or ENGLISH
    has_reasons = any(question.key == REASON for question in ballot_questions.asked_on(study, BallotKind.CLIP))
    if (has_speech or has_reasons) and language in TAGGED_LANGUAGES and not store.is_stored(language):
        option = "" if language == ENGLISH else f" --language {language}"
        yield Concern("no_tagging_model", _not_fetched("The tagging model", option), *fix)


def _not_fetched(name: str, option: str) -> str:
    return f"{name} has not been fetched. Run “botprize fetch_models{option}” while the server has a network."
