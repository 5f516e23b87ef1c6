from typing import Any, cast

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.template.defaultfilters import pluralize

from judging.admin.pages.access import back, require_valid, show, study_page
from judging.admin.pages.team import member_row, welcome_of
from judging.domain.access import team
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.models import Membership, Study
from judging.slow_views import slow
from recordings import job_kinds
from recordings.coding import downloads
from recordings.coding.domain import codebook, coders, codings, counted_remarks, suggestions
from recordings.coding.domain.counted_remarks import CountedRemarks
from recordings.jobs import job_queue
from recordings.models import Factor, ThinkAloud
from recordings.think_aloud.domain import think_aloud_settings


class SettingsForm(forms.ModelForm[ThinkAloud]):
    class Meta:
        model = ThinkAloud
        fields = ["double_coding", "hide_suggestions"]
        labels = {
            "double_coding": "Double coding: two coders tag everything, without seeing each other's tags",
            "hide_suggestions": "Hide suggestions: coders start from an untagged transcript",
        }
        help_texts = {
            "double_coding": "You get their agreement as Cohen's kappa, and settle where they differ. It cannot be "
            "switched off once two coders have tagged the same utterance.",
            "hide_suggestions": "This is slower, but the suggestions cannot sway the coders.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = True


@study_page("GET")
def coding_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    entries, settings, counted = codebook.entries(study), think_aloud_settings.settings_of(study), CountedRemarks(study)
    reviewed = counted_remarks.is_reviewed(double=settings.double_coding)
    uses = codebook.uses(study)
    invited = study.memberships.filter(role=Membership.Role.CODER).select_related("user")
    themes = sorted((entry for entry in entries if not entry.factor.adopted), key=lambda entry: -entry.judges)

    def row(entry: codebook.Entry) -> dict[str, Any]:
        targets = codebook.merge_targets(entry.factor, (other.factor for other in entries))
        return {"entry": entry, "uses": _in_words(*uses.get(entry.factor.pk, (0, 0))), "merge_targets": targets}

    return show(
        request,
        study,
        "recordings/admin/coding.html",
        "Coding",
        form=SettingsForm(instance=settings),
        progress=counted.utterances.aggregate(total=Count("pk"), reviewed=Count("pk", filter=reviewed)),
        coded_by=list(coders.coded_by_each(study, counted).items()),
        may_withdraw=settings.double_coding and coders.codings_by(cast(User, request.user), study).exists(),
        coders=[member_row(request, member, by) for member in invited],
        factors=[row(entry) for entry in entries if entry.factor.adopted],
        themes=[row(entry) for entry in themes],
        job=job_queue.jobs_of(job_kinds.SUGGEST_TAGS, [study.pk]).get(study.pk),
    )


@study_page("POST")
def change_settings(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    form, name = SettingsForm(request.POST), request.POST.get("username", "")
    settings = require_valid(form)
    if name:
        # Inviting from a stale page must not undo what a colleague has set since.
        settings = {setting: settings[setting] for setting in form.changed_data}
    if settings:
        think_aloud_settings.change_settings(study, settings, by=by)
        messages.success(request, "The settings are saved.")
    return back(request, study, welcome_of(team.invite(study, name, Membership.Role.CODER, by=by)) if name else "")


@study_page("POST")
def suggest(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    suggestions.request_suggestions(study.pk)
    return back(request, study, "New suggestions are on their way, for utterances that nobody has coded.")


@study_page("POST")
def withdraw(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    count = codings.withdraw_all(study, cast(User, request.user))
    return back(request, study, f"Your own tags on {count} utterance{pluralize(count)} are withdrawn.")


@study_page("POST")
def add_factor(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    factor = codebook.add_factor(study, *_wording(request), adopted=True, by=by)
    return back(request, study, f"Added “{factor.name}”.")


@study_page("POST")
def describe_factor(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    codebook.describe_factor(_factor(study, pk), *_wording(request), by=by)
    return back(request, study, "The codebook is saved.")


@study_page("POST")
def adopt_theme(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    codebook.adopt_theme(theme := _factor(study, pk), by=by)
    return back(request, study, f"“{theme.name}” is now a factor.")


@study_page("POST")
def remove_factor(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    into = get_object_or_404(study.factors, key=key) if (key := request.POST.get("into")) else None
    codebook.remove_factor(factor := _factor(study, pk), into=into, by=by)
    return back(request, study, f"Merged “{factor.name}” into “{into.name}”." if into else f"Removed “{factor.name}”.")


@slow
@study_page("GET", right=Right.INSPECT)
def export(request: HttpRequest, study: Study, by: Actor) -> HttpResponseBase:
    return downloads.remarks_csv(study, by=by, for_spreadsheet=True)


def _in_words(tags: int, marks: int) -> str:
    """Such as "12 tags and 1 mark", or "" for neither."""
    return " and ".join(f"{n:,} {noun}{pluralize(n)}" for n, noun in ((tags, "tag"), (marks, "mark")) if n)


def _factor(study: Study, pk: int) -> Factor:
    return get_object_or_404(study.factors, pk=pk)


def _wording(request: HttpRequest) -> tuple[str, str]:
    return request.POST.get("name", ""), request.POST.get("description", "")
