"""The projector's link, and revealing to judges who was who once a study is published."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from math import isclose
from statistics import fmean
from typing import cast

from django.db import transaction
from django.utils import timezone
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from botprize.base.errors import StudyError
from judging.answer_words import word_for
from judging.domain import audit, links, studies
from judging.domain.actors import Actor
from judging.domain.voting import ballot_questions
from judging.domain.voting.ballot_questions import Questions
from judging.domain.voting.counting import Counted
from judging.languages import display
from judging.measures import FPA, AnswerType
from judging.models import Ballot, BallotAnswer, Choice, Hit, Judgement, Match, Participant, Seat, Study
from judging.questions.answers import Value
from judging.questions.specs import CHOICE, LIVE_VOTE, BallotKind, QuestionSpec


@dataclass(frozen=True)
class Revealed:
    round: int
    alias: str
    player: str
    kind: str
    answer: str
    #: None for an answer in the middle of its scale, or for none.
    is_right: bool | None
    is_late: bool


def projector_token(study: Study) -> str:
    return links.get_or_create_token(study, "projector_token")


@transaction.atomic
def set_published(study: Study, published: bool, *, by: Actor) -> None:
    studies.lock(study)
    if not study.closed_at:
        raise StudyError("Close the study before revealing who was who.")
    study.published_at = timezone.now() if published else None
    study.save(update_fields=["published_at"])
    audit.record("study.published" if published else "study.unpublished", study, study_id=study.pk, by=by)


def reveal_to(judge: Participant) -> list[Revealed]:
    """Who was behind each alias that the judge answered on. Nothing, until the study is published."""
    if not judge.study.is_published:
        return []
    # Later sources outrank earlier ones. Something late is shown only where the judge gave nothing in time.
    hits = Hit.objects.filter(shooter__player=judge, target__isnull=False).exclude(target__player=judge)
    answers: dict[int, tuple[dict[str, Value], bool]] = {}
    for is_late, state in (True, Ballot.State.LATE), (False, Ballot.State.CURRENT):
        tags = hits.filter(came_after_close=is_late).order_by("at", "sender_id").values_list("target", "voted_human")
        given: defaultdict[int, dict[str, Value]] = defaultdict(dict)
        for seat, key, value in *((seat, FPA.key, int(vote)) for seat, vote in tags), *_on_ballots(judge, state):
            given[seat][key] = value
        answers |= {seat: (values, is_late) for seat, values in given.items()}
    seats = Seat.objects.filter(pk__in=answers, match__in=Counted(judge.study).matches(), match__kind=Match.Kind.LIVE)
    ordered = seats.select_related("player", "match__round").order_by("match__round__number", "match", "position")
    questions = ballot_questions.asked_on(judge.study, BallotKind.LIVE)
    return [_revealed(seat, questions, *answers[seat.pk]) for seat in ordered]


def _on_ballots(judge: Participant, state: str) -> list[tuple[int, str, Value]]:
    """The judge's answers about seats, on the last ballot of each match that is in this state.

    For a pick or a ranking, it is how many more of its comparisons the seat won than it lost.
    """
    ballots = Ballot.objects.filter(assignment__judge=judge, state=state).order_by("pk")
    latest = list(dict(ballots.values_list("assignment", "pk")).values())
    others = BallotAnswer.objects.filter(ballot__in=latest).exclude(key=CHOICE)
    leads = Counter[int]()
    for a, b, outcome in Choice.objects.filter(ballot__in=latest).values_list("a", "b", "outcome"):
        lead = (outcome == Choice.Outcome.A) - (outcome == Choice.Outcome.B)
        leads.update({a: lead, b: -lead})
    return [
        *Judgement.objects.filter(ballot__in=latest).values_list("seat", "measure", "value"),
        *((answer.seat_id, answer.key, answer.value) for answer in others if answer.seat_id),
        *((seat, CHOICE, lead) for seat, lead in leads.items()),
    ]


def _revealed(seat: Seat, questions: Questions, values: Mapping[str, Value], is_late: bool) -> Revealed:
    answer, share = _humanness(questions, values)
    return Revealed(
        round=seat.match.round.number if seat.match.round else 0,
        alias=display.alias(seat.alias),
        player=seat.player.name,
        kind=seat.player.kind,
        answer=answer,
        is_right=None if isclose(share, 0.5) else (share > 0.5) == (seat.player.kind == "human"),
        is_late=is_late,
    )


def _humanness(questions: Questions, values: Mapping[str, Value]) -> tuple[str, float]:
    """The first thing that the judge said about a player's humanness, and where it lies from bot (0) to human (1)."""
    # The judging gun votes even where the ballot does not.
    answered = [question for question in (*questions, LIVE_VOTE) if question.humanness and question.key in values]
    if not answered:
        return "–", 0.5
    if (question := answered[0]).is_forced_choice:
        return _standing_in_a_choice(question, cast(int, values[CHOICE]))
    items = [item for item in answered if item.score == question.score] if question.score else [question]
    if not (shares := [item.share_of_scale(value) for item in items if isinstance(value := values[item.key], int)]):
        return word_for(question, None), 0.5
    if question.score:
        mean = question.low + fmean(shares) * (question.high - question.low)
        return number_format(f"{mean:.3g}"), fmean(shares)
    return word_for(question, values[question.key]), shares[0]


def _standing_in_a_choice(question: QuestionSpec, lead: int) -> tuple[str, float]:
    if lead < 0 and question.type == AnswerType.CHOICE:
        # A pick is one answer, so only the player who was picked is marked.
        return "", 0.5
    if lead == 0:
        return _("In the middle"), 0.5
    return (_("More human"), 1) if lead > 0 else (_("Less human"), 0)
