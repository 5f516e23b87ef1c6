"""The Questions page: what each ballot asks."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from botprize.base.errors import BotprizeError
from judging.admin.pages.access import back, show, study_page
from judging.admin.pages.question_form import CHOICE_NAMES, TYPE_NAMES, QuestionForm
from judging.domain import studies
from judging.domain.actors import Actor
from judging.domain.voting import ballot_questions, question_edits
from judging.measures import AnswerType
from judging.models import Study
from judging.questions.presets import presets
from judging.questions.specs import BallotKind

TITLES = {BallotKind.LIVE: "The judges' ballot", BallotKind.CLIP: "The viewers' ballot"}


@study_page("GET")
def questions_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    offered = {
        key: each for key, each in presets().items() if not each.needs or getattr(study.protocol_spec, each.needs)
    }
    ballots = [
        {
            "kind": ballot,
            "title": TITLES[ballot],
            "questions": (asked := ballot_questions.asked_on(study, ballot)),
            "locked": _why_locked(study, ballot),
            "is_standard": asked == tuple(each for each in study.protocol_spec.questions if each.ballot == ballot),
        }
        for ballot in study.protocol_spec.ballots
    ]
    context = {"ballots": ballots, "presets": offered, "types": _types(study)}
    imported = ballot_questions.asked_on(study, BallotKind.IMPORTED)
    return show(
        request,
        study,
        "judging/admin/design/questions.html",
        "Questions",
        shown=_digest(study),
        imported=imported,
        **context,
    )


@study_page("GET", "POST")
def edit_question(request: HttpRequest, study: Study, by: Actor, ballot: str, question: str = "") -> HttpResponse:
    """Change the question whose key the address holds, or add one."""
    kind = _ballot_of(study, ballot)
    earlier = next((each for each in ballot_questions.asked_on(study, kind) if each.key == question), None)
    if request.method == "GET" and (reason := _why_locked(study, kind)):
        messages.error(request, reason)
        return redirect("organise:ballot-questions", study.slug)
    if request.method == "GET" and question and not earlier:
        raise Http404
    asked_for = request.GET.get("type", "")
    type_ = AnswerType(asked_for) if asked_for in _types(study) else earlier.type if earlier else AnswerType.SCALE
    form = QuestionForm(request.POST or None, kind, type_, earlier)
    shown = request.POST.get("shown", _digest(study))
    if form.is_valid():
        try:
            question_edits.save_question(study, form.question, in_place_of=question, shown=shown, by=by)
        except BotprizeError as error:
            form.add_error(None, str(error))
            # They have now been told of any other change, so a second try may replace it.
            shown = _digest(study)
        else:
            messages.success(request, f"The question “{form.question.key}” is saved.")
            return redirect("organise:ballot-questions", study.slug)
    title = "Change a question" if question else "Add a question"
    context = {"form": form, "type": type_, "types": _types(study), "shown": shown, "ballot": TITLES[kind]}
    return show(request, study, "judging/admin/design/question.html", title, **context)


@study_page("POST")
def add_preset(request: HttpRequest, study: Study, by: Actor, ballot: str) -> HttpResponse:
    preset, shown = request.POST.get("preset", ""), request.POST.get("shown")
    replaced = question_edits.add_preset(study, _ballot_of(study, ballot), preset, shown=shown, by=by)
    in_place = f", in place of the earlier “{'”, “'.join(replaced)}”" if replaced else ""
    return back(request, study, f"“{presets()[preset].name}” is on the ballot{in_place}.")


@study_page("POST")
def remove_question(request: HttpRequest, study: Study, by: Actor, ballot: str, question: str) -> HttpResponse:
    question_edits.remove_question(study, _ballot_of(study, ballot), question, shown=request.POST.get("shown"), by=by)
    return back(request, study, f"The question “{question}” is removed.")


@study_page("POST")
def move_question_up(request: HttpRequest, study: Study, by: Actor, ballot: str, question: str) -> HttpResponse:
    question_edits.move_question_up(study, _ballot_of(study, ballot), question, shown=request.POST.get("shown"), by=by)
    return back(request, study)


@study_page("POST")
def restore_standard_questions(request: HttpRequest, study: Study, by: Actor, ballot: str) -> HttpResponse:
    question_edits.restore_standard_questions(study, _ballot_of(study, ballot), shown=request.POST.get("shown"), by=by)
    return back(request, study, "The ballot asks the protocol's standard questions again.")


def _ballot_of(study: Study, ballot: str) -> BallotKind:
    if ballot not in study.protocol_spec.ballots:
        raise Http404
    return BallotKind(ballot)


def _types(study: Study) -> dict[AnswerType, str]:
    return TYPE_NAMES | (CHOICE_NAMES if study.protocol_spec.may_compare else {})


def _why_locked(study: Study, ballot: BallotKind) -> str:
    return ballot_questions.why_locked(study, ballot) or (studies.CLOSED if study.closed_at else "")


def _digest(study: Study) -> str:
    return ballot_questions.digest_of(ballot_questions.questions_of(study))
