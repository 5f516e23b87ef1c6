"""The language in which a recording's tags are suggested, and what a coder is told where none can be."""

from collections.abc import Sequence

from judging.models import Study
from recordings.models import Recording
from recordings.speech.languages import LANGUAGES
from recordings.tagging.language_check import is_in_another_language
from recordings.tagging.languages import ENGLISH, TAGGED_LANGUAGES, why_not_tagged


def study_language(study_id: int) -> str:
    """The language of what Whisper did not transcribe: imported transcripts and written reasons."""
    chosen = Study.objects.filter(pk=study_id).values_list("think_aloud__language", "language").first()
    return next(filter(None, chosen or ()), ENGLISH)


def why_suggestions_are_missing(recording: Recording, texts: Sequence[str], aliases: Sequence[str]) -> str:
    """Return a note for the review page, or "". Pass the texts with names hidden, so that it tells nothing of those."""
    language = recording.language or study_language(recording.study_id)
    if language not in TAGGED_LANGUAGES:
        return f"{why_not_tagged(LANGUAGES.get(language, language))} Add the tags yourself."
    count = sum(is_in_another_language(text, language, aliases) for text in texts)
    if not count:
        return ""
    advice = "" if recording.language else " An organiser can set the study's language on its Recordings page."
    utterances = "1 utterance that does" if count == 1 else f"{count:,} utterances that do"
    return f"No tags are suggested for {utterances} not seem to be in {TAGGED_LANGUAGES[language]}.{advice}"
