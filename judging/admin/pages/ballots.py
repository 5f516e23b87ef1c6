"""The Ballots page: every stored version, exclusions, late ballots and entry from paper."""

from collections import defaultdict
from math import inf
from typing import Any

from django.contrib import messages
from django.db.models import F, Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from botprize.base.errors import BotprizeError
from judging.admin.pages.access import back, page_of, show, study_page
from judging.answer_words import word_for
from judging.ballot_form import BallotForm
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.domain.voting import ballot_questions, ballot_states, ballots, counting, exclusions
from judging.models import Assignment, Ballot, BallotAnswer, Choice, Judgement, Match, Participant, Study
from judging.questions.specs import CHOICE, BallotKind


@study_page("GET")
def ballots_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    rounds = list(study.rounds.all())
    chosen = next((round_ for round_ in rounds if str(round_.number) == request.GET.get("round")), None)
    assignments = _assignments(study).filter(match__round=chosen) if chosen else _assignments(study)
    judgements = Prefetch("ballots__judgements", Judgement.objects.select_related("seat__player"))
    others = Prefetch("ballots__answers", BallotAnswer.objects.select_related("seat__player"))
    choices = Prefetch("ballots__choices", Choice.objects.select_related("a__player", "b__player"))
    rows = (
        assignments.select_related("judge", "match__round")
        .prefetch_related(Prefetch("ballots", Ballot.objects.order_by("-pk")), judgements, others, choices)
        .order_by(F("match__round__number").asc(nulls_last=True), "judge_id", "pk")
    )
    page = page_of(request, rows)
    counted = set(counting.Counted(study).ballots().filter(assignment__in=list(page)).values_list("pk", flat=True))
    listed = [(assignment, _versions(study, assignment, counted)) for assignment in page]
    context = {"page": page, "rows": listed, "rounds": rounds, "chosen": chosen}
    return show(request, study, "judging/admin/run/ballots.html", "Ballots", **context)


@study_page("POST")
def exclude_ballot(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    exclusions.exclude_ballot(get_object_or_404(_assignments(study), pk=pk), request.POST.get("reason", ""), by=by)
    return back(request, study, "The ballot is left out of the results.")


@study_page("POST")
def restore_ballot(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    exclusions.restore_ballot(assignment := get_object_or_404(_assignments(study), pk=pk), by=by)
    return back(request, study, _whether_it_counts(assignment, "The ballot counts again."))


@study_page("POST")
def accept_ballot(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    assignment = get_object_or_404(_assignments(study), pk=pk)
    ballots.accept_late_ballot(assignment, request.POST.get("reason", ""), by=by)
    return back(request, study, _whether_it_counts(assignment, "The late ballot counts."))


@study_page("GET", "POST", right=Right.RUN)
def enter_ballot(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    """The form starts empty, whatever is stored, since crew may see no answer."""
    assignment = get_object_or_404(_assignments(study), pk=pk, match__kind=Match.Kind.LIVE)
    form = BallotForm(request.POST or None, study, BallotKind.LIVE, ballots.aliases_of(assignment))
    if form.is_valid():
        try:
            ballot = ballots.enter_paper_ballot(
                assignment,
                form.answers(),
                nonce=form.sent_nonce(),
                replaces=request.POST.get("replaces"),
                by=by,
            )
        except BotprizeError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"The paper ballot is stored. Write {ballot.receipt} on it, and keep it.")
            return redirect("organise:control", study.slug)
    current = ballots.current_ballot(assignment)
    context = {"form": form, "assignment": assignment, "replaces": current.receipt if current else ""}
    return show(request, study, "judging/admin/run/enter.html", "Enter a paper ballot", **context)


def _versions(study: Study, assignment: Assignment, counted: set[int]) -> list[dict[str, Any]]:
    versions = list(assignment.ballots.all())
    paper = next((each for each in versions if each.from_paper and each.state == Ballot.State.CURRENT), None)
    ruled_out = {"accept"} if study.closed_at or assignment.match.voided_because else set()
    return [
        {
            "ballot": ballot,
            "choices": ballot.choices.all(),
            "answers": _answers_by_player(study, assignment.match.ballot_kind, ballot),
            "counts": ballot.pk in counted,
            "follows_paper": paper is not None and ballot.pk > paper.pk,
            "actions": ballot_states.LIFECYCLE.allowed(ballot_states.state_of(ballot, versions)) - ruled_out,
        }
        for ballot in versions
    ]


def _answers_by_player(
    study: Study, kind: BallotKind, ballot: Ballot
) -> list[tuple[Participant | None, list[tuple[str, str]]]]:
    """Each player, or None for the match, with the keys and answers. A key is left out if the ballot has no other."""
    # An imported ballot can answer any of the study's questions, or a standard one that the study does not ask.
    asked = (
        ballot_questions.questions_of(study) if kind == BallotKind.IMPORTED else ballot_questions.asked_on(study, kind)
    )
    questions = {question.key: question for question in asked}
    given = [(each.seat, each.measure, each.value, str(each)) for each in ballot.judgements.all()]
    rows = [*given, *((each.seat, each.key, each.value, "") for each in ballot.answers.all() if each.key != CHOICE)]
    order = [*questions, *(key for _, key, _, _ in rows)]
    has_one_key = {key for _, key, _, _ in rows} <= {study.protocol_spec.measure}
    by_player = defaultdict(list)
    for seat, key, value, plain in sorted(
        rows, key=lambda row: (row[0].position if row[0] else inf, order.index(row[1]))
    ):
        word = word_for(questions[key], value) if key in questions else plain
        by_player[seat.player if seat else None].append(("" if has_one_key else key, word))
    return list(by_player.items())


def _whether_it_counts(assignment: Assignment, success: str) -> str:
    if counting.Counted(assignment.judge.study).ballots().filter(assignment=assignment).exists():
        return success
    return "Done, but the ballot still does not count: it or its judge is excluded, or its match is void or practice."


def _assignments(study: Study) -> QuerySet[Assignment]:
    return Assignment.objects.filter(match__in=counting.loaded_matches(study))
