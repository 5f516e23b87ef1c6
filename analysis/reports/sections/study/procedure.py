"""The paragraph on the procedure and the stimuli, from the study's design and what was played or shown."""

from collections.abc import Iterator

from analysis.reports import wording
from analysis.reports.document import Block, Paragraph
from analysis.reports.inputs.report_data import AskedQuestion, ClipFacts, MatchFacts
from analysis.reports.results import Results
from analysis.reports.wording import counted, listed
from judging.protocols import PROTOCOLS


def blocks(results: Results) -> Iterator[Block]:
    if not (study := results.about.study):
        return
    done, sentences = study.procedure, []
    if done.matches:
        protocol = PROTOCOLS[study.protocol]
        sentences += [f"In the “{protocol.name}” protocol, {protocol.summary}.", *_on_matches(done.matches)]
        sentences += _on_questions("After each match, the judges", [q for q in done.questions if not q.on_clips])
    if done.clips:
        sentences += _on_clips(done.clips)
        opening = f"After each {'trial' if done.clips.trial_size else 'clip'}, the viewers"
        sentences += _on_questions(opening, [q for q in done.questions if q.on_clips])
    if not sentences:
        return
    if done.has_imports:
        sentences.append("Further answers were imported from files, and their procedure is not known.")
    if results.about.options.filters or results.about.options.without:
        sentences.append("This describes the whole study, of which this report keeps a part.")
    yield Paragraph(" ".join(["Procedure and stimuli.", *sentences]))


def _on_matches(played: MatchFacts) -> Iterator[str]:
    matches = "1 match" if played.count == 1 else f"{played.count:,} matches"
    length = f", each set to last {wording.span(played.minutes, 0)} minutes"
    practice = ", after a practice round that did not count" * played.had_practice
    yield f"Answers came from {matches} in {counted(played.rounds, 'round')}{length}{practice}."
    yield "The judges knew the players only by aliases."
    if played.recorded:
        yield f"The judges were recorded in {played.recorded:,} of the matches."


def _on_clips(shown: ClipFacts) -> Iterator[str]:
    length = wording.span((ms / 1000 for ms in shown.durations_ms), 0)
    sound = ", all muted" if shown.muted == shown.count else f", {shown.muted:,} of them muted" if shown.muted else ""
    yield (
        f"The stimuli were {counted(shown.count, 'clip')} of {counted(shown.players, 'player')}, lasting {length} "
        f"seconds, at up to {shown.height}p{sound}."
    )
    unit = "trial" if shown.trial_size else "clip"
    how = "together, without sound" if shown.play_together else "one at a time"
    trials = f" of {shown.trial_size} clips, which played {how}" if shown.trial_size else ""
    plural = "s" if shown.answered_each[1] > 1 else ""
    yield f"Each viewer answered {wording.span(shown.answered_each, 0)} {unit}{plural}{trials}."
    if shown.practice_clips:
        yield f"They began with {counted(shown.practice_clips, 'practice clip')}, which did not count."
    if shown.must_watch:
        yield "Each clip had to be watched to its end."
    if shown.attention_checks:
        yield f"Each viewer was given up to {counted(shown.attention_checks, 'attention check')}."


def _on_questions(opening: str, questions: list[AskedQuestion]) -> Iterator[str]:
    if questions:
        asked = (f"“{each.text}”{f' on a scale from {each.scale}' * bool(each.scale)}" for each in questions)
        sentence = f"{opening} were asked {listed(asked, most=len(questions))}"
        yield sentence if sentence.endswith("?”") else f"{sentence}."
