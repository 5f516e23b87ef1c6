from typing import Any, cast

from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.defaultfilters import pluralize

from botprize.base.errors import InputError
from judging.admin.pages.access import back, show, study_page
from judging.domain.actors import Actor
from judging.domain.voting.ballots import aliases_of
from judging.models import Study
from judging.name_redaction import NameHider
from recordings.coding.domain import codebook, codings, disputes
from recordings.coding.domain.tag_outcomes import Label
from recordings.models import Polarity, Utterance
from recordings.think_aloud.domain import speakers


@study_page("GET")
def disputes_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    """Shows aliases only, so that an organiser too can settle without knowing who is meant."""
    found = disputes.disputes(study)
    page = Paginator(found, 20).get_page(request.GET.get("page"))
    factors = {factor.key: factor.name for factor in codebook.factors_of(study)}
    coders, hide = dict(User.objects.values_list("pk", "username")), speakers.name_hider(study)
    return show(
        request,
        study,
        "recordings/admin/disputes.html",
        "Agreement",
        page=page,
        rows=[_row(dispute, factors, coders) | {"excerpt": _excerpt(dispute.utterance, hide)} for dispute in page],
        unsettled=sum(not dispute.settled for dispute in found),
        changed=sum(bool(dispute.changed_since) for dispute in found),
        factors=list(factors.items()),
        polarities=Polarity.values,
    )


@study_page("POST")
def settle(request: HttpRequest, study: Study, by: Actor, key: str, pk: int) -> HttpResponse:
    try:
        labels = [Label(*kept.split(" ", 2)) for kept in request.POST.getlist("keep")]
    except TypeError:
        raise InputError("Those tags cannot be read. Reload the page.") from None
    added = Label(*(request.POST.get(name, "") for name in Label._fields))
    if added.polarity:
        labels.append(added)
    elif any(added):
        # The page's script stops this form first, which keeps what was chosen.
        raise InputError("Nothing was settled: the added tag needs a polarity. Choose humanlike, botlike or neutral.")
    recording = get_object_or_404(study.recordings, key=key)
    codings.settle(recording, pk, labels, seen=request.POST.get("seen", ""), organiser=cast(User, request.user))
    count = len(set(labels))
    return back(request, study, f"Settled. The utterance has {count or 'no'} tag{pluralize(count)}.")


@study_page("POST")
def unsettle(request: HttpRequest, study: Study, by: Actor, key: str, pk: int) -> HttpResponse:
    recording = get_object_or_404(study.recordings, key=key)
    codings.unsettle(recording, pk, seen=request.POST.get("seen", ""), organiser=cast(User, request.user))
    return back(request, study, "The settlement is taken back. The coders' own tags decide again.")


def _excerpt(disputed: Utterance, hide: NameHider) -> list[dict[str, Any]]:
    return [
        {
            "start_ms": line.start_ms,
            "text": hide(line.text),
            "is_disputed": line == disputed,
            "is_by_other": line.said_by == Utterance.SaidBy.OTHER,
        }
        for line in disputes.with_neighbours(disputed)
    ]


def _row(dispute: disputes.Dispute, factors: dict[str, str], coders: dict[Any, str]) -> dict[str, Any]:
    assignment = dispute.utterance.recording.assignment
    return {
        "dispute": dispute,
        "counting": [_in_words(option.label, factors) for option in dispute.options if option.chosen],
        "coders": [coders.get(coder, "simulated") for coder in dispute.coders],
        "gave_no_tag": [coders.get(coder, "simulated") for coder in dispute.gave_no_tag],
        "changed_by": [coders.get(coder, "simulated") for coder in dispute.changed_since],
        "aliases": aliases_of(assignment) if assignment else [],
        "options": [
            {
                "value": " ".join(option.label),
                "label": _in_words(option.label, factors),
                "given_by": [coders.get(coder, "simulated") for coder in option.given_by],
                "chosen": option.chosen,
            }
            for option in dispute.options
        ],
    }


def _in_words(label: Label, factors: dict[str, str]) -> str:
    return " · ".join([label.target or "Nobody named", factors.get(label.factor, "Verdict only"), label.polarity])
