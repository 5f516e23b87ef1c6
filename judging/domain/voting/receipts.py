"""What a judge is shown of the ballots that they have sent. Like the agenda, it is copied out of the models."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from judging.answer_words import word_for
from judging.domain.voting import ballot_questions
from judging.domain.voting.ballot_questions import Questions
from judging.domain.voting.judge_page import Agenda, SentBallot, ShownMatch
from judging.languages import display
from judging.models import Ballot, BallotAnswer, Study
from judging.models.ballots import receipt_code
from judging.questions.answers import MATCH, MATCH_REASON, Answers, Blank, Value
from judging.questions.specs import REASON, About, BallotKind, QuestionSpec

# These are built once, because Django takes longer to build a query than the database takes to answer it.
_BALLOT_ROWS = Ballot.objects.values_list(
    "submission_id",
    "received_at",
    "reason",
    "judgements__seat__position",
    "judgements__seat__alias",
    "judgements__measure",
    "judgements__value",
)
_OTHER_ANSWERS = BallotAnswer.objects.values_list("seat__position", "seat__alias", "key", "number", "text")


@dataclass(frozen=True)
class Receipt:
    match: ShownMatch
    code: str
    received_at: datetime
    late: bool
    questions: Questions
    #: The answers by alias and key, in the order of the seats. An answer about the match has no alias.
    values: dict[tuple[str, str], Value]
    reason: str
    #: The ballot whose place this one took.
    replaced: "Receipt | None" = None

    @cached_property
    def has_several_questions(self) -> bool:
        return sum(not _is_match_reason(question) for question in self.questions) > 1

    @cached_property
    def lines(self) -> list[tuple[str, list[tuple[str, str]]]]:
        """Each answered question's text, with its aliases and answers. A ballot's only question goes unnamed."""
        given = defaultdict(list)
        for (alias, key), value in self.values.items():
            given[key].append((alias, value))
        return [
            (
                display.stock(question.text) if self.has_several_questions else "",
                [(display.alias(alias), word_for(question, value)) for alias, value in given[question.key]],
            )
            for question in self.questions
            if question.key in given
        ]

    def answers(self, aliases: list[str]) -> Answers:
        """What fills in a form whose seats have these aliases."""
        seats = {alias: number for number, alias in enumerate(aliases, start=1)} | {"": MATCH}
        answers = {Blank(seats[alias], key): value for (alias, key), value in self.values.items() if alias in seats}
        return answers | {MATCH_REASON: self.reason}


def latest_receipt(study: Study, agenda: Agenda) -> Receipt | None:
    """The receipt of the ballot that the judge sent last, with that of the ballot which it corrected."""
    receipt = _receipt(study, agenda, agenda.ballots)
    if receipt is None or receipt.late:
        return receipt
    superseded = _ballots_on(agenda, receipt.match, Ballot.State.SUPERSEDED)
    return replace(receipt, replaced=_receipt(study, agenda, superseded))


def current_receipt(study: Study, agenda: Agenda, match: ShownMatch) -> Receipt | None:
    """The receipt of the judge's ballot on this match that is neither late nor corrected."""
    return _receipt(study, agenda, _ballots_on(agenda, match, Ballot.State.CURRENT))


def _ballots_on(agenda: Agenda, match: ShownMatch, state: str) -> list[SentBallot]:
    return [ballot for ballot in agenda.ballots if (ballot.match_key, ballot.state) == (match.key, state)]


def _receipt(study: Study, agenda: Agenda, ballots: list[SentBallot]) -> Receipt | None:
    """The receipt of the last of these ballots. There is none if a withdrawal has just erased it."""
    if not ballots or not (match := agenda.match(ballots[-1].match_key)):
        return None
    if not (rows := list(_BALLOT_ROWS.filter(pk=ballots[-1].id))):
        return None
    submission_id, received_at, reason = rows[0][:3]
    given: list[tuple[int, str, str, Value]] = [row[3:] for row in rows if row[5]]
    questions = ballot_questions.asked_on(study, BallotKind.LIVE)
    if any(question.cant_tell or not (question.is_judgement or _is_match_reason(question)) for question in questions):
        others = _OTHER_ANSWERS.filter(ballot=ballots[-1].id)
        given += [
            (position or MATCH, alias or "", key, text or number) for position, alias, key, number, text in others
        ]
    return Receipt(
        match=match,
        code=receipt_code(submission_id),
        received_at=received_at,
        late=ballots[-1].state == Ballot.State.LATE,
        questions=questions,
        values={(alias, key): value for _position, alias, key, value in sorted(given)},
        reason=reason,
    )


def _is_match_reason(question: QuestionSpec) -> bool:
    return (question.key, question.about) == (REASON, About.MATCH)
