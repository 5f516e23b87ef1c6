"""A transcript as plain text and as JSON."""

import json

from recordings.speech.transcript import Transcript


def write_text(transcript: Transcript) -> str:
    lines = []
    for utterance in transcript.utterances:
        minutes, seconds = divmod(utterance.start_ms // 1000, 60)
        notes = [f"[{flag.replace('_', ' ')}]" for flag in utterance.flags]
        words = " ".join(filter(None, [utterance.text, *notes]))
        lines.append(f"{minutes // 60}:{minutes % 60:02}:{seconds:02}  {words}\n")
    return "".join(lines)


def write_json(transcript: Transcript) -> str:
    utterances = [
        {"start": said.start_ms / 1000, "end": said.end_ms / 1000, "text": said.text, "flags": said.flags}
        for said in transcript.utterances
    ]
    content = {"language": transcript.language or None, "utterances": utterances}
    return json.dumps(content, ensure_ascii=False, indent=2) + "\n"
