"""The coders' pages. Their templates get plain values, through which nothing can reach a player."""

from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from judging.domain.voting.ballots import aliases_of
from judging.models import Study
from recordings.coding.domain import codebook, coders, line_groups, review_page, tagging_language
from recordings.coding.views.access import coder_page, has_chosen_to_code, recording_page
from recordings.models import Recording, Utterance
from recordings.storage.byte_ranges import media_response
from recordings.think_aloud.domain import think_aloud_settings


@require_safe
@coder_page
def worklist(request: HttpRequest, coder: User) -> HttpResponse:
    studies = coders.reviewable_studies(coder).filter(think_aloud__isnull=False)
    if slug := request.GET.get("study"):
        studies = studies.filter(slug=slug)
    listed = [
        _about(study)
        | {"is_double": study.think_aloud.double_coding}
        | {"recordings": review_page.worklist(study, coder, overseeing=coders.oversees(coder, study))}
        | {"themes": _themes(study, coder)}
        for study in studies
    ]
    return render(request, "recordings/review/worklist.html", {"studies": listed})


@require_safe
@recording_page
def review(request: HttpRequest, coder: User, recording: Recording) -> HttpResponse:
    study, shown = recording.study, page_data(recording, coder, has_chosen_to_code(request), held="")
    listed = review_page.worklist(study, coder, overseeing=shown["overseeing"])
    unfinished = (row for row in listed if row.coded < row.utterances)
    may_choose = coders.is_double(study) and coders.organises(coder, study)
    context = {
        "study": _about(recording.study),
        "key": recording.key,
        "name": str(recording),
        "problems": recording.playable.problems,
        "guessed_language": recording.language_name if recording.is_language_guessed else "",
        "missing_suggestions": _missing_suggestions(recording, shown),
        "may_choose": may_choose,
        "tags": "own" if may_choose and not shown["overseeing"] else "counted",
        "has_coded": may_choose and coders.codings_by(coder, study).exists(),
        "lacks_judge": any(line["said_by"] == Utterance.SaidBy.UNKNOWN for line in shown["lines"]),
        "next": next((row.key for row in unfinished if row.key != recording.key), None),
        "media": _media(recording),
        "page_data": shown,
    }
    return render(request, "recordings/review/review.html", context)


@require_safe
@recording_page
def refresh(request: HttpRequest, coder: User, recording: Recording) -> HttpResponse:
    return JsonResponse(page_data(recording, coder, has_chosen_to_code(request), request.GET.get("held")))


@require_safe
@recording_page
def audio(request: HttpRequest, coder: User, recording: Recording) -> HttpResponseBase:
    return media_response(request, recording.playable.audio, "audio/mpeg")


@require_safe
@recording_page
def picture(request: HttpRequest, coder: User, recording: Recording, pk: int) -> HttpResponseBase:
    part = get_object_or_404(recording.playable.parts, pk=pk)
    return media_response(request, part.picture, part.picture_type)


def page_data(
    recording: Recording, coder: User, joins_as_coder: bool | None, held: str | None = None
) -> dict[str, Any]:
    """The review page's data: all lines or, given the digests that the page holds, only those that changed."""
    overseeing = coders.oversees(coder, recording.study, joins_as_coder)
    if held is None:
        lines, merging = review_page.lines_of(recording, coder, overseeing=overseeing), {}
    else:
        update = review_page.update_of(recording, coder, held, overseeing=overseeing)
        lines = update.lines
        merging = {"groups": line_groups.GROUPS, "replaced": update.replaced, "digests": update.digests}
    return {
        "overseeing": overseeing,
        "lines": [vars(line) for line in lines],
        **merging,
        "aliases": aliases_of(recording.assignment) if recording.assignment else [],
        "factors": [
            {"key": factor.key, "name": factor.name, "description": factor.description, "adopted": factor.adopted}
            for factor in codebook.factors_of(recording.study)
        ],
    }


def _missing_suggestions(recording: Recording, shown: dict[str, Any]) -> str:
    if think_aloud_settings.settings_of(recording.study).hide_suggestions or shown["overseeing"]:
        return ""
    texts = [line["text"] for line in shown["lines"]]
    return tagging_language.why_suggestions_are_missing(recording, texts, shown["aliases"])


def _media(recording: Recording) -> dict[str, Any]:
    sound = recording.playable
    return {
        "audio": reverse("review:audio", args=[recording.key]) if sound.audio else None,
        "duration_ms": max(recording.duration_ms, sound.duration_ms),
        "peaks": sound.peaks,
        "gaps": sound.gaps,
        "pictures": [
            {
                "url": reverse("review:picture", args=[recording.key, part.pk]),
                "start_ms": part.offset_ms,
                "end_ms": part.offset_ms + part.picture_ms,
            }
            for part in sound.parts.exclude(picture="")
        ],
    }


def _about(study: Study) -> dict[str, Any]:
    return {"name": study.name, "slug": study.slug, "simulated": study.simulated, "is_pilot": study.is_pilot}


def _themes(study: Study, coder: User) -> list[dict[str, Any]]:
    only_by = coder if think_aloud_settings.settings_of(study).double_coding else None
    return [
        {"name": entry.factor.name, "judges": entry.judges, "recurring": entry.is_recurring}
        for entry in sorted(codebook.entries(study, only_by=only_by, themes_only=True), key=lambda entry: -entry.judges)
    ]
