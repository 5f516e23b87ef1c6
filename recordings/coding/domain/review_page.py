"""What a coder is shown. It is copied out of the models, so that nothing can reach from an alias to a player."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import Min, QuerySet

from judging.models import Study
from judging.name_redaction import NameHider
from recordings.coding.domain import coding_states, codings, counted_remarks, line_groups, tag_outcomes
from recordings.coding.domain.coding_states import CODING
from recordings.coding.domain.counted_remarks import CodingCounts, CountedRemarks
from recordings.coding.domain.tag_outcomes import State, Status
from recordings.models import Recording, Utterance
from recordings.think_aloud.domain import speakers, think_aloud_settings


@dataclass(frozen=True)
class Line:
    id: int
    version: int
    start_ms: int
    end_ms: int
    text: str
    #: A number in place of a name, where a transcript has several speakers.
    speaker: int | None
    flags: list[str]
    #: The coding that a change would replace.
    coding: int | None
    tags: list[dict[str, str]]
    #: The words as they were transcribed, where they have been corrected since.
    original: str | None
    said_by: str
    #: The state of coding. A blind coder is told only about their own part in it.
    state: str
    actions: list[str]


@dataclass(frozen=True)
class Listing:
    key: str
    name: str
    duration_ms: int
    utterances: int
    coded: int


@dataclass(frozen=True)
class Update:
    """What brings a page's copy of a transcript up to date."""

    #: Every line of the groups that are replaced.
    lines: list[Line]
    replaced: list[int]
    #: The digests that the page holds after this update, and sends with its next request.
    digests: str


def lines_of(recording: Recording, coder: User, *, overseeing: bool = False) -> list[Line]:
    """The transcript with the coder's tags or, for an organiser who is `overseeing`, with the tags that count."""
    hide = speakers.name_hider(recording.study_id)
    return _lines(recording, recording.utterances.all(), coder, hide, _voices(recording), overseeing=overseeing)


def update_of(recording: Recording, coder: User, held: str, *, overseeing: bool = False) -> Update:
    """The same lines, but only from the groups that have changed since the page was given the digests `held`."""
    settings, voices = think_aloud_settings.settings_of(recording.study), _voices(recording)
    hide = speakers.name_hider(recording.study_id)
    # Merging two factors rewrites tags in place, and shows here as a factor gone.
    factors = list(recording.study.factors.values_list("pk", flat=True))
    common = (coder.pk, overseeing, settings.double_coding, settings.hide_suggestions, hide.names, voices, factors)
    # Digests come first, so that a change which lands before the lines are read is sent again, and never missed.
    digests = line_groups.digests_of(recording, (recording.pk, *common))
    replaced = line_groups.differing(held, digests)
    utterances = line_groups.utterances_in(recording, replaced)
    return Update(_lines(recording, utterances, coder, hide, voices, overseeing=overseeing), replaced, digests)


def _voices(recording: Recording) -> list[tuple[str, str]]:
    """Each speaker's name and whether they are the judge, in the order in which they first speak."""
    voices = recording.utterances.values("speaker", "said_by").annotate(start=Min("start_ms"), first=Min("pk"))
    return [(voice["speaker"], voice["said_by"]) for voice in voices.order_by("start", "first")]


def _lines(
    recording: Recording,
    chosen: QuerySet[Utterance],
    coder: User,
    hide: NameHider,
    speaking: list[tuple[str, str]],
    *,
    overseeing: bool,
) -> list[Line]:
    settings = think_aloud_settings.settings_of(recording.study)
    names = dict.fromkeys(name for name, _ in speaking if name)
    numbers = {name: number for number, name in enumerate(names, 1)} if len(names) > 1 else {}
    moves_in = {state: sorted(CODING.allowed(state) - ({"code"} if overseeing else set())) for state in State}

    def line(utterance: Utterance) -> Line:
        coding = codings.coding_shown(utterance, coder, double=settings.double_coding)
        state = tag_outcomes.state_of(utterance)
        if overseeing:
            given = [(label, status) for label, status in tag_outcomes.outcome(utterance) if status != Status.SUGGESTED]
            tags = [label._asdict() | {"status": status.value} for label, status in given]
            actions = moves_in[coding_states.state_for(utterance, coder, "split")]
        else:
            if state is not State.CONTEXT:
                state = State.CODED if coding else State.UNCODED
            proposed = [] if settings.hide_suggestions else tag_outcomes.suggested(utterance)
            labels = [] if state is State.CONTEXT else tag_outcomes.labels_of(coding) if coding else proposed
            tags, actions = [label._asdict() for label in labels], moves_in[state]
        # The texts are compared with names hidden. Otherwise a coder could test a guess at a hidden name.
        text, original = hide(utterance.text), hide(utterance.first_text)
        is_corrected = text != original
        return Line(
            id=utterance.pk,
            version=utterance.version,
            start_ms=utterance.start_ms,
            end_ms=utterance.end_ms,
            text=text,
            speaker=numbers.get(utterance.speaker),
            # The quality flags describe Whisper's text, so they are hidden while a correction stands.
            flags=[] if is_corrected else utterance.flags,
            coding=coding.pk if coding else None,
            tags=tags,
            original=original if is_corrected and original else None,
            said_by=utterance.said_by,
            state=state.value,
            actions=actions,
        )

    return [line(utterance) for utterance in tag_outcomes.with_labels(chosen)]


def worklist(study: Study, coder: User, *, overseeing: bool = False) -> list[Listing]:
    """The recordings, with those that this coder has not finished first. Their numbers hide the schedule's order."""
    double = think_aloud_settings.settings_of(study).double_coding
    is_blind = double and not overseeing
    done = counted_remarks.is_coded(by=coder) if is_blind else counted_remarks.is_reviewed(double=double)
    ready = CountedRemarks(study).recordings.filter(duration_ms__gt=0)
    progress = counted_remarks.progress_of(ready, done)
    listed = [
        Listing(row.key, str(row), row.duration_ms, *progress.get(row.pk, CodingCounts(0, 0, 0))[:2])
        for row in ready.only("key", "number", "origin", "duration_ms", "study").order_by("number")
    ]
    return sorted(listed, key=lambda row: row.coded == row.utterances)
