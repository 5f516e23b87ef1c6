"""Which of a transcript's speakers is the judge, and the names that coders and quotes must not show."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, QuerySet

from botprize.base.errors import InputError, StudyError
from judging.domain import audit, studies
from judging.domain.actors import Actor
from judging.domain.participants.erasure import lock_rows
from judging.models import Participant, Role, Study
from judging.name_redaction import NameHider, words_of
from recordings.coding.domain import suggestions
from recordings.models import Recording, Utterance
from recordings.speech import speakers
from recordings.think_aloud.domain import recording_states


@dataclass(frozen=True)
class Speaker:
    #: Empty for the lines that bear no name.
    name: str
    utterances: int
    #: None until it is known.
    is_judge: bool | None


def roster_names(study: Study | int) -> QuerySet[Participant, str]:
    return _named(study).values_list("name", flat=True)


def name_hider(study: Study | int) -> NameHider:
    """Names are hidden when shown and not when stored, so that a name which joins the roster later is hidden too."""
    speaking = Utterance.objects.filter(recording__study=study).exclude(speaker="").order_by()
    roster = [name for now, before in _named(study).values_list("name", "former_names") for name in (now, *before)]
    return NameHider([*roster, *speaking.values_list("speaker", flat=True).distinct()])


def erase_name(person: Participant) -> None:
    """Take their name out of other people's transcripts. Once it is off the roster, nothing else would hide it."""
    if person.role == Role.VIEWER or person.source_id:
        return
    # The recordings are locked because a coder's correction, made meanwhile, would put the name back.
    lock_rows(Recording.objects.filter(study=person.study_id))
    lines = Utterance.objects.filter(recording__study=person.study_id).order_by()
    own = lines.filter(recording__assignment__judge=person, said_by=speakers.JUDGE).exclude(speaker="")
    names = {person.name, *person.former_names, *own.values_list("speaker", flat=True).distinct()}
    hide, known = NameHider(names), {words_of(name) for name in names}
    changed = []
    for line in lines.exclude(recording__assignment__judge=person).iterator():
        before = line.speaker, line.text, line.first_text, line.seams
        line.speaker = f"Withdrawn {person.pk}" if line.speaker and words_of(line.speaker) in known else line.speaker
        line.text, line.first_text = hide(line.text), hide(line.first_text)
        line.seams = [[hide(text), *times] for text, *times in line.seams]
        if before != (line.speaker, line.text, line.first_text, line.seams):
            line.version += 1
            changed.append(line)
    Utterance.objects.bulk_update(changed, ["speaker", "text", "first_text", "seams", "version"], batch_size=100)


def speakers_of(recordings: Iterable[Recording]) -> dict[int, list[Speaker]]:
    """The speakers of each recording that has a choice of them, by its id. Whoever says most comes first."""
    rows = _heard().filter(recording__in=list(recordings)).values_list("recording", "speaker", "said_by")
    found = defaultdict(list)
    for recording, name, said_by, count in rows.annotate(count=Count("pk")).order_by("-count", "speaker"):
        found[recording].append(
            Speaker(name, count, None if said_by == speakers.UNKNOWN else said_by == speakers.JUDGE)
        )
    return {recording: listed for recording, listed in found.items() if any(s.name or not s.is_judge for s in listed)}


def guess_judge(recording: Recording) -> None:
    """Guess which speaker is the judge from the speakers' names. The caller holds the recording's lock."""
    lines = _heard().filter(recording=recording)
    names = set(lines.values_list("speaker", flat=True))
    voices = speakers.guess_voices(names, recording.assignment.judge.name if recording.assignment else "")
    for name, said_by in voices.items():
        lines.filter(speaker=name).update(said_by=said_by)


@transaction.atomic
def choose_judge(recording: Recording, names: Collection[str], *, by: Actor) -> None:
    """Say under which names the judge speaks. Tags on the others' lines are kept, and stop counting."""
    with studies.unless_gone(recording_states.GONE):
        recording.refresh_from_db(from_queryset=Recording.objects.select_for_update())
    if recording.assignment_id is None:
        raise StudyError("Choose the recording's judge and match first.")
    known = {speaker.name for speaker in speakers_of([recording]).get(recording.pk, [])}
    if not known:
        raise StudyError("This recording names no speakers, so all of it counts as the judge's.")
    if not names:
        raise InputError("Choose the speaker who is the judge. If the judge says nothing, exclude the recording.")
    if strangers := sorted(set(names) - known):
        raise InputError(f"This transcript has no speaker “{strangers[0]}”.")
    lines = _heard().filter(recording=recording)
    lines.filter(speaker__in=names).update(said_by=speakers.JUDGE)
    lines.exclude(speaker__in=names).update(said_by=speakers.OTHER)
    audit.record("recording.judge_chosen", recording, study_id=recording.study_id, by=by)
    suggestions.request_suggestions(recording.study_id)


def recover_speakers(study: Study) -> None:
    """Fill in `said_by` for an archive that was made before utterances had that column."""
    roster = list(roster_names(study))
    for recording in study.recordings.filter(origin=Recording.Origin.TRANSCRIPT):
        with transaction.atomic():
            speakers.recover(recording, roster)


def _named(study: Study | int) -> QuerySet[Participant]:
    """The participants who have real names. Viewers are numbered, and there may be thousands."""
    return Participant.objects.filter(study=study, source=None).exclude(role=Role.VIEWER).order_by()


def _heard() -> QuerySet[Utterance]:
    """The transcribed utterances, without those that a coder added, which are always the judge's."""
    return Utterance.objects.exclude(speaker="", first_text="", said_by=speakers.JUDGE)
