"""A study's utterances and tags under real names, for reports and exports."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from judging.domain.access import rights
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.domain.participants import consent
from judging.models import Participant, Seat, Study
from recordings.coding.domain import counted_remarks, tag_outcomes
from recordings.coding.domain.counted_remarks import CountedRemarks
from recordings.coding.domain.tag_outcomes import Label, State, Status
from recordings.think_aloud.domain import think_aloud_settings

NO_TAG = Label("", "", "")
#: The status of an utterance without tags, where it is not "reviewed".
UNTAGGED = {State.UNCODED: "", State.CODED_ONCE: Status.CODED_ONCE.value}


@dataclass(frozen=True)
class Remark:
    """One tag, or an utterance that has none."""

    recording: str
    utterance: int
    judge: str
    match: str
    start_ms: int
    end_ms: int
    speaker: str
    text: str
    alias: str
    player: str
    kind: str
    factor: str
    polarity: str
    #: Empty for an untagged utterance that nobody has reviewed.
    status: str
    may_quote: bool
    #: The factor's present name. The key in `factor` never changes.
    factor_name: str
    #: As in “Recording 412” on the pages.
    recording_number: int


def remarks_of(study: Study, *, by: Actor) -> Iterator[Remark]:
    rights.require(study, Right.ANALYSE, by=by)
    quotable = set(consent.agreeing(study, "quoted").values_list("name", flat=True))
    return _remarks(CountedRemarks(study), quotable, dict(study.factors.values_list("key", "name")))


def opponents_heard(study: Study, *, by: Actor) -> set[tuple[str, str]]:
    """Each judge with each player whom they met in a match in which any of the judge's words are reviewed."""
    rights.require(study, Right.ANALYSE, by=by)
    is_reviewed = counted_remarks.is_reviewed(double=think_aloud_settings.settings_of(study).double_coding)
    reviewed = study.recordings.filter(pk__in=CountedRemarks(study).utterances.filter(is_reviewed).values("recording"))
    pairs = reviewed.values_list("assignment__judge__name", "assignment__match__seats__player__name").distinct()
    return {(judge, player) for judge, player in pairs if judge and player and judge != player}


def _remarks(counted: CountedRemarks, quotable: set[str], factors: dict[str, str]) -> Iterator[Remark]:
    recordings = counted.recordings
    players: defaultdict[int, dict[str, Participant]] = defaultdict(dict)
    for seat in Seat.objects.filter(match__in=recordings.values("assignment__match")).select_related("player"):
        players[seat.match_id][seat.alias] = seat.player
    rows = recordings.values_list(
        "pk", "key", "number", "assignment__judge__name", "assignment__match__key", "assignment__match"
    )
    about = {row[0]: row[1:] for row in rows}
    for utterance in counted_remarks.each_with_labels(counted.utterances):
        if utterance.recording_id not in about:
            # The recording began to count after the list of assignments was read, so it is left for the next export.
            continue
        key, number, judge, match, match_id = about[utterance.recording_id]
        tags: list[tuple[Label, str]] = [*tag_outcomes.outcome(utterance)]
        for label, status in tags or [(NO_TAG, UNTAGGED.get(tag_outcomes.state_of(utterance), Status.REVIEWED))]:
            player = players[match_id].get(label.target) if label.target else None
            yield Remark(
                recording=key,
                utterance=utterance.pk,
                judge=judge,
                match=match,
                start_ms=utterance.start_ms,
                end_ms=utterance.end_ms,
                speaker=utterance.speaker,
                text=utterance.text,
                alias=label.target,
                player=player.name if player else "",
                kind=player.kind if player else "",
                factor=label.factor,
                polarity=label.polarity,
                status=str(status),
                may_quote=judge in quotable,
                factor_name=factors.get(label.factor, ""),
                recording_number=number,
            )
