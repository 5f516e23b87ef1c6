"""The expert's private page. As on a judge's, the link is the credential and no cookie is needed."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRefresh

from botprize.base.errors import InputError, StudyError
from botprize.evolution.domain import generations, review_clips, reviews, runs
from botprize.evolution.models import Individual, Run
from botprize.evolution.review_form import RATING_ENDS, ReviewForm, genome_text
from judging.domain.actors import Actor
from judging.languages.activation import answer_in
from judging.views.private_pages import unknown_link
from recordings.storage.byte_ranges import media_response

EXPERT = Actor("expert", organises=False)


@csrf_exempt
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def review(request: HttpRequest, token: str) -> HttpResponse:
    if (run := Run.objects.filter(expert_token=token).first()) is None:
        return unknown_link(request)
    answer_in(run.language)
    shown = reviews.shown_at_review(run)
    form = ReviewForm(request.POST if request.method == "POST" else None, run, shown if run.to_score else [])
    if form.is_valid():
        try:
            reviews.submit_review(run, form.answers(), generation=form.cleaned_data["generation"], by=EXPERT)
        except InputError as error:
            form.add_error(None, str(error))
        except StudyError as error:
            return _waiting(request, run, problem=str(error), status=409)
        else:
            return redirect("evolution:expert", token)
    if not shown:
        return _waiting(request, run)
    individuals = [_individual_context(run, form, each) for each in shown]
    context = {"run": run, "form": form, "best": individuals[0], "others": individuals[1:], "ends": RATING_ENDS}
    return render(request, "evolution/review.html", context)


@never_cache
@require_safe
def changes(request: HttpRequest, token: str) -> HttpResponse:
    """Polled by the waiting page."""
    run = get_object_or_404(Run, expert_token=token)
    is_waiting = run.state == Run.State.EVALUATING and runs.next_review(run) is not None
    unchanged = is_waiting and request.GET.get("since") == str(run.generation)
    return HttpResponse(status=204) if unchanged else HttpResponseClientRefresh()


@require_safe
def clip(request: HttpRequest, token: str, pk: int) -> Any:
    individual = get_object_or_404(Individual, run__expert_token=token, pk=pk)
    review_clips.remake_lost_video(individual)
    return media_response(request, individual.video, "video/mp4")


def _individual_context(run: Run, form: ReviewForm, individual: Individual) -> dict[str, Any]:
    review_clips.remake_lost_video(individual)
    score = form[f"score-{individual.pk}"] if run.to_score else None
    match = individual.filmed_match or individual.matches.earliest("pk")
    return {"individual": individual, "match": match, "job": review_clips.clip_job(individual), "score": score}


def _waiting(request: HttpRequest, run: Run, *, problem: str = "", status: int = 200) -> HttpResponse:
    latest = generations.latest_review(run)
    context = {
        "run": run,
        "problem": problem,
        "review": latest,
        "locked": [genome_text(run, block) for block in latest.humanlike] if latest else [],
        "due": runs.next_review(run),
    }
    return render(request, "evolution/waiting.html", context, status=status)
