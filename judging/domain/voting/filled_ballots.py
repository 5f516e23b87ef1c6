"""Answers that have been checked against a ballot's questions, and the rows in which they are stored."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from botprize.base.errors import InputError
from judging.domain.voting import ballot_questions
from judging.domain.voting.ballot_questions import Questions
from judging.models import Ballot, BallotAnswer, Choice, Judgement, Seat, Study
from judging.questions.answers import MATCH, MATCH_REASON, Answers, Value, blanks_of, fits, missing
from judging.questions.forced_choices import comparisons, forced_choice_among, is_whole_ranking
from judging.questions.specs import CHOICE, REASON, BallotKind


class QuestionsChangedError(InputError):
    def __init__(self) -> None:
        super().__init__(_("The questions have changed since this page was opened. Please check your answers."))


@dataclass(frozen=True)
class FilledBallot:
    questions: Questions
    #: The answers by seat and key, without the reason for the whole match. An answer about the match has no seat.
    values: dict[tuple[Seat | None, str], Value]
    reason: str
    #: What a pick or a ranking says of each two seats, of which the earlier comes first.
    comparisons: list[tuple[Seat, Seat, str]]

    def by_position(self) -> list[tuple[int, str, Value]]:
        """The answers in an order that does not depend on how they were sent."""
        return sorted((seat.position if seat else MATCH, key, value) for (seat, key), value in self.values.items())

    def reasons_by_alias(self) -> dict[str, str]:
        return {seat.alias: str(text) for (seat, key), text in self.values.items() if seat and key == REASON}

    def store_on(self, ballot: Ballot) -> None:
        judgements, others = [], []
        for (seat, key), value in self.values.items():
            if isinstance(value, str):
                others.append(BallotAnswer(ballot=ballot, seat=seat, key=key, text=value))
            elif seat is None or value is None or key == CHOICE:
                others.append(BallotAnswer(ballot=ballot, seat=seat, key=key, number=value))
            else:
                judgements.append(Judgement(ballot=ballot, seat=seat, measure=key, value=value))
        Judgement.objects.bulk_create(judgements)
        BallotAnswer.objects.bulk_create(others)
        Choice.objects.bulk_create(
            Choice(ballot=ballot, a=a, b=b, outcome=outcome) for a, b, outcome in self.comparisons
        )

    def is_stored_on(self, ballot: Ballot) -> bool:
        if ballot.reason != self.reason:
            return False
        stored: set[tuple[int | None, str, Value]] = set(ballot.judgements.values_list("seat_id", "measure", "value"))
        stored |= {(answer.seat_id, answer.key, answer.value) for answer in ballot.answers.all()}
        return stored == {(seat.pk if seat else None, key, value) for (seat, key), value in self.values.items()}


def checked(study: Study, ballot: BallotKind, seats: Sequence[Seat], answers: Answers) -> FilledBallot:
    """`seats` are those on the ballot, in the order shown."""
    questions = ballot_questions.asked_on(study, ballot)
    blanks = blanks_of(questions, len(seats))
    if not all(blank in blanks and fits(blanks[blank], value, seats=len(seats)) for blank, value in answers.items()):
        raise InputError(_("Those answers do not fit this ballot."))
    if missing(blanks, answers, may_skip_seats=may_skip_seats(study, ballot)):
        raise InputError(_("Answer for every player, and every question that is not optional."))
    require_whole_ranking(questions, answers, len(seats))
    values = {
        (None if blank.seat == MATCH else seats[blank.seat - 1], blank.key): value
        for blank, value in answers.items()
        if blank != MATCH_REASON
    }
    compared = [(seats[a - 1], seats[b - 1], outcome) for a, b, outcome in comparisons(answers, len(seats))]
    return FilledBallot(questions, values, str(answers.get(MATCH_REASON, "")), compared)


def require_whole_ranking(questions: Questions, answers: Answers, seats: int) -> None:
    if (question := forced_choice_among(questions)) and not is_whole_ranking(question, answers, seats):
        raise InputError(
            _("Give every player a place.") if question.ties else _("Give every player a different place.")
        )


def may_skip_seats(study: Study, ballot: BallotKind) -> bool:
    return ballot == BallotKind.LIVE and study.protocol_spec.may_skip_seats
