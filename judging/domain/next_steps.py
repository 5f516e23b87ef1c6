"""Where a study stands, and what its organiser should do next."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from botprize.base.errors import InputError
from judging.domain.contest_day import rounds
from judging.domain.schedule import plans
from judging.domain.voting import ballot_questions, ballot_states
from judging.domain.voting.counting import Counted
from judging.models import Import, Match, Participant, Role, Round, Study
from judging.models.matches import PRACTICE


@dataclass(frozen=True)
class RoundProgress:
    round: Round
    received: int
    #: How many of the received ballots are excluded.
    excluded: int
    late: int
    owing: list[Participant]

    @property
    def expected(self) -> int:
        return self.received + len(self.owing)


@dataclass(frozen=True)
class Step:
    #: Which page or action takes the step.
    key: str
    advice: str
    round: Round | None = None
    owing: bool = False


def round_progress(study: Study) -> list[RoundProgress]:
    owing = defaultdict(list)
    for assignment in rounds.owed(study):
        owing[assignment.match.round_id].append(assignment.judge)
    answered, counted = rounds.answered(study), Counted(study).assignments()
    received = Counter(answered.values_list("match__round", flat=True))
    excluded = answered.exclude(match__round__number=PRACTICE).exclude(Exists(counted.filter(pk=OuterRef("pk"))))
    left_out = Counter(excluded.values_list("match__round", flat=True))
    late = Counter(ballot_states.awaiting_decision(study).values_list("assignment__match__round", flat=True))
    return [
        RoundProgress(round_, received[round_.pk], left_out[round_.pk], late[round_.pk], owing[round_.pk])
        for round_ in study.rounds.all()
    ]


def next_step(study: Study, progress: list[RoundProgress]) -> Step:
    if not study.protocol_spec.has_live_matches and not study.closed_at:
        return _clip_step(study, progress[0].round)
    match study.state:
        case "closed":
            return Step("results", "The study is closed, and its results are final.")
        case "draft":
            return Step(
                "release", "Look over the draft schedule. When it is right, release it, which fixes who plays whom."
            )
        case "preparing":
            return _preparing_step(study)
    return _slot_step(study, progress) if study.protocol_spec.has_slots else _round_step(study, progress)


def names_shown_to_judges(study: Study) -> list[str]:
    """Players named in the text that the organiser wrote for judges, which may give the blinding away."""
    contexts = plans.planned_contexts(study).values_list("name", flat=True)
    questions = ballot_questions.questions_of(study)
    asked = [
        words
        for each in questions
        for words in (each.text, each.low_label, each.high_label, *each.labels, *each.options)
    ]
    return _players_named(study, "\n".join([study.name, study.instructions, study.debrief, *contexts, *asked]))


def warning_of_names(study: Study) -> str:
    if not (names := names_shown_to_judges(study)):
        return ""
    return (
        f"Judges can read “{'”, “'.join(names)}” in the study's name, instructions, questions, debrief or contexts. "
        "Check that this does not give the blinding away."
    )


def require_blind(study: Study, message: str) -> None:
    if named := _players_named(study, message, judges_too=study.protocol_spec.judges_are_judged):
        raise InputError(f"The message names “{named[0]}”, which could give the blinding away. Reword it.")


def _players_named(study: Study, text: str, *, judges_too: bool = False) -> list[str]:
    roles = [Role.HUMAN, Role.BOT, *([Role.JUDGE] if judges_too else [])]
    players = plans.on_roster(study).filter(role__in=roles).values_list("name", flat=True)
    # Names of one or two letters, such as "A", are too often ordinary words to be searched for.
    return [name for name in players if len(name) > 2 and re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", text)]


def _preparing_step(study: Study) -> Step:
    if plans.on_roster(study).exists():
        return Step("schedule", "When everyone is on the roster, make the schedule of who plays whom.")
    if study.imports.filter(state=Import.State.COMPLETE).exists():
        return Step("close-study", "The study holds imported judgements. Close it to make its results final.")
    return Step("roster", f"List who takes part, on the roster. {study.protocol_spec.roster_advice}")


def _clip_step(study: Study, round_: Round) -> Step:
    if round_.state == Round.State.OPEN:
        return Step(
            "close-round",
            "Viewers can join through the study's link. Shut them out when enough have finished.",
            round_,
        )
    if round_.state == Round.State.CLOSED:
        return Step("close-study", "No more viewers can join. Close the study to make its results final.", round_)
    if not plans.on_roster(study).exists():
        return _preparing_step(study)
    if not study.matches.filter(kind=Match.Kind.CLIP).exists():
        return Step("clips", "Upload each player's clips.")
    return Step("open-round", "Check the clips and the viewers' settings, then let viewers in.", round_)


def _round_step(study: Study, progress: list[RoundProgress]) -> Step:
    for entry in progress:
        if entry.round.state == Round.State.OPEN:
            waiting = f"has {entry.received} of {entry.expected} ballots" if entry.owing else "has all its ballots"
            advice = "Wait for the rest, then close it." if entry.owing else "You can close it."
            return Step("close-round", f"{entry.round} is open and {waiting}. {advice}", entry.round, bool(entry.owing))
    if round_ := rounds.still_to_play(study).first():
        first = "" if study.opened_at else "Hand out the judges' links and the crew sheet. "
        return Step("open-round", f"{first}Open {str(round_).lower()} when the players are ready.", round_)
    return Step("close-study", "Every round has been played. Close the study to make its results final.")


def _slot_step(study: Study, progress: list[RoundProgress]) -> Step:
    if round_ := rounds.still_to_play(study).first():
        advice = "Open every round and leave it open. Each judge plays round 1, then round 2, whenever they arrive."
        return Step("open-round", advice, round_)
    if any(entry.round.state == Round.State.OPEN and (entry.owing or not entry.expected) for entry in progress):
        return Step("roster", "Add judges as they arrive, and give each their link.")
    return Step("close-study", "No ballot is awaited. Add more judges, or close the study to make its results final.")
