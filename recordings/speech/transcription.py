"""From a timeline to a transcript: find the voices, hear them packed together, then hear again what went wrong."""

from collections.abc import Sequence
from functools import partial

from recordings.speech import doubts, utterances, voice
from recordings.speech.engines import loading
from recordings.speech.engines.interface import Engine
from recordings.speech.progress import Progress, silent, while_ticking
from recordings.speech.settings import Settings
from recordings.speech.sound import Samples
from recordings.speech.timeline import Timeline
from recordings.speech.transcript import Transcript
from recordings.speech.voice import Region
from recordings.speech.windows import Window, pack
from recordings.speech.words import Word

#: Short enough to pack well, and to fit Whisper's 224 tokens in any script when heard alone.
_LONGEST_REGION_MS = 12_000
#: A shorter sound that twice gave no words is a gasp or a click, for which Whisper would invent some.
_WORTH_A_WINDOW_MS = 600
#: The prompt shares Whisper's context with the text, and is read anew for each window.
_GLOSSARY_CHARACTERS = 400


def transcribe(timeline: Timeline, settings: Settings, progress: Progress = silent) -> Transcript:
    """Call `progress` from this thread about once a second. An exception from it cancels the work."""
    engine = loading.load(settings, progress)
    chances = voice.speech_chances(timeline.samples, partial(progress, "Finding speech"))
    regions = [
        Region(region.start_ms, min(region.end_ms, timeline.duration_ms))
        for region in voice.find_regions(chances, _LONGEST_REGION_MS)
    ]
    listener = Listener(engine, timeline.samples, settings, progress)
    heard = listener.hear_all(regions)
    return Transcript(listener.language, tuple(utterances.build(heard)))


class Listener:
    def __init__(self, engine: Engine, samples: Samples, settings: Settings, progress: Progress) -> None:
        self.language = settings.language
        self._engine, self._samples, self._progress = engine, samples, progress
        self._glossary = glossary_prompt(settings.glossary)
        self._heard: dict[Region, list[Word]] = {}

    def hear_all(self, regions: Sequence[Region]) -> dict[Region, list[Word]]:
        self._hear("Transcribing", pack(regions, multiple=self._engine.lanes), self._glossary, thorough=False)
        # Whisper can stop part-way through a window, as at a change of voice. What it left now opens a window.
        packed = pack(self._troubled())
        self._hear("Listening again", packed, self._glossary, thorough=True)
        # A neighbour or the glossary can lead it astray.
        alone = [Window((region,)) for region in self._troubled() if region.length_ms >= _WORTH_A_WINDOW_MS]
        untried = [window for window in alone if self._glossary or window not in packed]
        self._hear("Listening closely", untried, "", thorough=True)
        return self._heard

    def _troubled(self) -> list[Region]:
        return [region for region, words in self._heard.items() if doubts.trouble_ms(words, region)]

    def _hear(self, stage: str, windows: Sequence[Window], glossary: str, *, thorough: bool) -> None:
        for done in range(0, len(windows), self._engine.capacity):
            batch = windows[done : done + self._engine.capacity]
            sounds = [window.sound(self._samples) for window in batch]
            work = partial(self._engine.hear, sounds, self.language, glossary, thorough=thorough)
            self.language, heard = while_ticking(work, partial(self._progress, stage, done / len(windows)))
            for window, words in zip(batch, heard, strict=True):
                self._keep_better(window.place(words))
        if windows:
            self._progress(stage, 1)

    def _keep_better(self, readings: dict[Region, list[Word]]) -> None:
        for region, words in readings.items():
            earlier = self._heard.setdefault(region, words)
            if doubts.trouble_ms(words, region) < doubts.trouble_ms(earlier, region):
                self._heard[region] = words


def glossary_prompt(glossary: Sequence[str]) -> str:
    """Write the terms as a sentence, since Whisper copies its prompt's punctuation too."""
    kept: list[str] = []
    for term in dict.fromkeys(" ".join(term.replace("<|", "").split()) for term in glossary):
        if term and len(", ".join([*kept, term]).encode()) <= _GLOSSARY_CHARACTERS:
            kept.append(term)
    return f"{', '.join(kept)}." if kept else ""
