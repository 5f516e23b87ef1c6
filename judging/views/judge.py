import hashlib
import secrets
from dataclasses import asdict
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRefresh

from judging.addresses import private_path
from judging.ballot_form import BallotForm
from judging.domain import agenda as agendas
from judging.domain import ballots, clocks, publication
from judging.domain.agenda import Agenda, Fixture
from judging.errors import BotprizeError
from judging.models import Assignment, Participant, Round
from judging.views import gates
from judging.views.access import judge_page, private_page


@require_http_methods(["GET", "HEAD", "POST"])
@judge_page
def home(request: HttpRequest, judge: Participant) -> HttpResponse:
    """The latest receipt, above the ballot that is due or the wait for one."""
    if private_path(judge) != request.path:
        return redirect(private_path(judge))
    # A ballot on a void match is kept, in case the match counts again.
    agenda = agendas.agenda_of(judge, with_void="match" in request.POST)
    if gate := gates.before(request, judge) or (agenda.finished and gates.after(request, judge)):
        return gate
    if request.method == "POST":
        return _take_ballot(request, judge, agenda)
    receipt = agendas.latest_receipt(judge, agenda)
    if not agenda.due:
        return _page(
            request,
            "waiting",
            judge,
            agenda,
            receipt=receipt,
            version=_version(judge, agenda),
            **_ending(judge, agenda),
        )
    # A late ballot's answers are offered again once its round is reopened.
    late = receipt if receipt and receipt.fixture == agenda.due else None
    form = _form(request, judge, _assignment(judge, agenda.due), late)
    return _page(request, "ballot", judge, agenda, receipt=receipt, fixture=agenda.due, form=form)


@require_safe
@judge_page
def correct(request: HttpRequest, judge: Participant, key: str) -> HttpResponse:
    agenda = agendas.agenda_of(judge)
    fixture = agenda.fixture(key)
    if fixture is None or fixture not in agenda.correctable:
        return redirect("judge:home", judge.link_token)
    form = _form(request, judge, _assignment(judge, fixture), agendas.current_receipt(judge, agenda, fixture))
    return _page(request, "ballot", judge, agenda, fixture=fixture, form=form)


@require_safe
@judge_page
def changes(request: HttpRequest, judge: Participant) -> HttpResponse:
    """Polled by the waiting page, which reloads only when it would look different."""
    unchanged = request.GET.get("since") == _version(judge, agendas.agenda_of(judge))
    return HttpResponse(status=204) if unchanged else HttpResponseClientRefresh()


@require_safe
@judge_page
def live(request: HttpRequest, judge: Participant, key: str) -> HttpResponse:
    """Polled by the ballot page, which must not reload under the judge's hands."""
    assignment = agendas.scheduled_assignments(judge).filter(match__key=key).select_related("match__round").first()
    clock = clocks.reading(assignment.match.round) if assignment and assignment.match.round else None
    return JsonResponse(
        {"clock": clock and asdict(clock), "message": judge.study.message, "is_off": assignment is None}
    )


def _take_ballot(request: HttpRequest, judge: Participant, agenda: Agenda) -> HttpResponse:
    # The form names its match: were it taken to be the one now due, a repeat would land on the next round's ballot.
    fixture = agenda.fixture(request.POST.get("match", ""))
    if fixture is None or fixture.round_state == Round.State.WAITING:
        return _page(request, "unknown_match", judge, agenda, status=400)
    assignment = _assignment(judge, fixture)
    form = _form(request, judge, assignment)
    if form.is_valid():
        nonce = form.cleaned_data["nonce"] or secrets.token_hex(16)
        try:
            ballots.submit_ballot(assignment, form.answers(), reason=form.cleaned_data["reason"], nonce=nonce)
        except BotprizeError as error:
            form.add_error(None, str(error))
        else:
            return redirect("judge:home", judge.link_token)
    return _page(request, "ballot", judge, agenda, fixture=fixture, form=form)


def _assignment(judge: Participant, fixture: Fixture) -> Assignment:
    if assignment := agendas.assignment_for(judge, fixture):
        return assignment
    # A replan took the match away while this page was being made.
    raise Http404


def _form(
    request: HttpRequest, judge: Participant, assignment: Assignment, earlier: agendas.Receipt | None = None
) -> BallotForm:
    return BallotForm(request.POST or None, ballots.seats_to_judge(assignment), judge.study.rules, earlier)


def _version(judge: Participant, agenda: Agenda) -> str:
    return hashlib.sha256(repr((agenda, judge.study.message, judge.study.published_at)).encode()).hexdigest()[:16]


def _ending(judge: Participant, agenda: Agenda) -> dict[str, Any]:
    if not agenda.finished:
        return {}
    revealed = publication.reveal_to(judge)
    return {
        "debrief": judge.study.debrief,
        "revealed": revealed,
        "right": sum(row.is_right is True for row in revealed),
        "standings": judge.study.is_published and publication.projector_token(judge.study),
    }


def _page(
    request: HttpRequest, name: str, judge: Participant, agenda: Agenda, *, status: int = 200, **context: Any
) -> HttpResponse:
    return private_page(request, f"judging/judge/{name}.html", judge, status=status, agenda=agenda, **context)
