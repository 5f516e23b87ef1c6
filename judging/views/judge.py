"""A judge's private link: the ballot that is due, its receipt, corrections, and the polls that keep them fresh."""

import hashlib
from dataclasses import asdict
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRefresh

from botprize.base.errors import BotprizeError
from judging.absolute_urls import private_path
from judging.ballot_form import BallotForm
from judging.domain import publication
from judging.domain.contest_day import clocks
from judging.domain.voting import ballots, judge_page, receipts
from judging.domain.voting.judge_page import Agenda, ShownMatch
from judging.domain.voting.receipts import Receipt
from judging.models import Participant, Round
from judging.questions.specs import BallotKind
from judging.views import entry_pages, notices
from judging.views.private_pages import private_page, private_view, study_context


@require_http_methods(["GET", "HEAD", "POST"])
@private_view
def home(request: HttpRequest, judge: Participant) -> HttpResponse:
    """The latest receipt, above the ballot that is due or the wait for one."""
    if private_path(judge) != request.path:
        return redirect(private_path(judge))
    if judge.replaced_at:
        return private_page(request, "judging/judge/replaced.html", judge, debrief=judge.study.debrief)
    if entry_page := entry_pages.before(request, judge):
        return entry_page
    if "match" in request.POST:
        return _take_ballot(request, judge)
    agenda = judge_page.agenda_of(judge)
    if agenda.finished and (entry_page := entry_pages.after(request, judge)):
        return entry_page
    if request.method == "POST":
        return _page(request, "unknown_match", judge, agenda, status=400)
    receipt = receipts.latest_receipt(judge.study, agenda)
    if not agenda.due:
        waiting: dict[str, Any] = {"version": _version(judge, agenda, receipt), "is_absent": judge.is_absent}
        waiting |= {"has_schedule": bool(judge.study.released_at), **_ending(judge, agenda)}
        return _page(request, "waiting", judge, agenda, receipt=receipt, **waiting)
    # If the round of a late ballot has been reopened, the form starts with that ballot's answers.
    late = receipt if receipt and receipt.match == agenda.due else None
    form = _blank_form(judge, agenda.due, late)
    return _ballot_page(request, judge, agenda, agenda.due, form, receipt=receipt)


@require_safe
@private_view
def ballot(request: HttpRequest, judge: Participant, key: str) -> HttpResponse:
    """One open match's ballot: to correct it, or to answer it ahead of an earlier one."""
    agenda = judge_page.agenda_of(judge)
    match = agenda.match(key)
    if match is None or match not in (*agenda.correctable, *agenda.unanswered) or entry_pages.is_any_due(judge):
        return redirect("judge:home", judge.link_token)
    stored = receipts.current_receipt(judge.study, agenda, match)
    form = _blank_form(judge, match, stored)
    return _ballot_page(request, judge, agenda, match, form, corrects=stored.code if stored else "")


@require_safe
@private_view
def changes(request: HttpRequest, judge: Participant) -> HttpResponse:
    """Polled by the waiting page, which reloads only when it would look different."""
    agenda = judge_page.agenda_of(judge)
    unchanged = request.GET.get("since") == _version(judge, agenda, receipts.latest_receipt(judge.study, agenda))
    return HttpResponse(status=204) if unchanged and not entry_pages.is_any_due(judge) else HttpResponseClientRefresh()


@require_safe
@private_view
def live(request: HttpRequest, judge: Participant, key: str) -> HttpResponse:
    """Polled by the ballot page, which must not reload under the judge's hands."""
    agenda = judge_page.agenda_of(judge)
    match = agenda.match(key)
    clock = clocks.reading(Round.objects.get(matches__key=key)) if match and match.has_clock else None
    stored = receipts.current_receipt(judge.study, agenda, match) if match and match.has_ballot else None
    notice = notices.on_ballot(
        judge,
        agenda,
        match,
        was_open=request.GET.getlist("open"),
        has_newer_ballot=stored is not None and stored.code != request.GET.get("corrects", stored.code),
    )
    return JsonResponse(
        {
            "clock": clock and asdict(clock),
            "message": judge.study.message,
            "is_off": match is None or match.is_void,
            "notice": notice and asdict(notice),
        }
    )


def _take_ballot(request: HttpRequest, judge: Participant) -> HttpResponse:
    # The form names its match: were it taken to be the one now due, a repeat would land on the next round's ballot.
    key = request.POST["match"].replace("\0", "\N{REPLACEMENT CHARACTER}")
    form = None
    if blank := ballots.blank_ballot(judge, key):
        form = BallotForm(request.POST, judge.study, BallotKind.LIVE, blank.aliases)
        if form.is_valid() and _store(blank, form):
            return redirect(request.path)
    agenda = judge_page.agenda_of(judge)
    if form is None or (match := agenda.match(key)) is None:
        return _page(request, "unknown_match", judge, agenda, status=400)
    stored = receipts.current_receipt(judge.study, agenda, match)
    return _ballot_page(request, judge, agenda, match, form, corrects=stored.code if stored else "")


def _store(blank: ballots.BlankBallot, form: BallotForm) -> bool:
    """Store a valid form's ballot, or add the refusal to its errors."""
    try:
        ballots.submit_ballot(blank.assignment, form.answers(), nonce=form.sent_nonce(), seats=blank.seats)
    except BotprizeError as error:
        form.add_error(None, str(error))
    return not form.errors


def _ballot_page(
    request: HttpRequest,
    judge: Participant,
    agenda: Agenda,
    match: ShownMatch,
    form: BallotForm,
    *,
    corrects: str = "",
    receipt: Receipt | None = None,
) -> HttpResponse:
    """`corrects` is the receipt of the stored ballot that sending this one would replace."""
    # The page tells the server what it knew, so that each poll can say what has changed.
    was_open = [str(each.round) for each in agenda.unanswered]
    known = {"open": was_open, "corrects": corrects}
    context: dict[str, Any] = {
        "live_url": reverse("judge:live", args=[judge.link_token, match.key], query=known),
        "notice": notices.on_ballot(judge, agenda, match, was_open=was_open),
    }
    return _page(
        request, "ballot", judge, agenda, match=match, form=form, corrects=corrects, receipt=receipt, **context
    )


def _blank_form(judge: Participant, match: ShownMatch, earlier: Receipt | None) -> BallotForm:
    """`earlier` has answers with which to fill the form in."""
    if (blank := ballots.blank_ballot(judge, match.key)) is None:
        # A replan took the match away while this page was being made.
        raise Http404
    return BallotForm(
        None, judge.study, BallotKind.LIVE, blank.aliases, earlier.answers(blank.aliases) if earlier else None
    )


def _version(judge: Participant, agenda: Agenda, receipt: Receipt | None) -> str:
    study = judge.study
    shown = (
        agenda,
        receipt,
        judge.is_absent,
        judge.replaced_at,
        study_context(study),
        study.debrief,
        study.state,
        study.published_at,
    )
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:16]


def _ending(judge: Participant, agenda: Agenda) -> dict[str, Any]:
    if not agenda.finished:
        return {}
    revealed = publication.reveal_to(judge)
    return {
        "debrief": judge.study.debrief,
        "revealed": revealed,
        "right": sum(row.is_right is True for row in revealed),
        "undecided": sum(row.is_right is None for row in revealed if row.answer),
        "decided": sum(row.is_right is not None for row in revealed),
        "standings": judge.study.is_published and publication.projector_token(judge.study),
    }


def _page(
    request: HttpRequest, name: str, judge: Participant, agenda: Agenda, *, status: int = 200, **context: Any
) -> HttpResponse:
    return private_page(request, f"judging/judge/{name}.html", judge, status=status, agenda=agenda, **context)
