"""The organiser's page for one run, and its actions."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import wraps
from statistics import fmean
from typing import Any, Concatenate

from csp.decorators import csp_update
from django import forms
from django.contrib import admin, messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from botprize.base.errors import BotprizeError, InputError
from botprize.evolution.domain import (
    comparison_studies,
    expert_scores,
    generations,
    matches,
    progress,
    review_clips,
    runs,
)
from botprize.evolution.models import Individual, Review, Run, Stage
from judging.absolute_urls import public_url
from judging.admin.pages.access import View, page_of
from judging.admin.request_actor import actor_of
from judging.domain.access import tokens
from judging.domain.actors import Actor
from judging.downloads import attachment

RunView = Callable[Concatenate[HttpRequest, Run, Actor, ...], HttpResponse]


class TokenForm(forms.Form):
    label = forms.CharField(label="The machine's name", max_length=200, help_text="To find its token by, later.")


def run_page(*methods: str) -> Callable[[RunView], View]:
    """Load the run, check that the user is an organiser, and show any BotprizeError as a message on the run's page."""

    def decorate(view: RunView) -> View:
        @require_http_methods(list(methods))
        @wraps(view)
        def with_run(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
            runs.require_organiser(by := actor_of(request))
            try:
                return view(request, get_object_or_404(Run, slug=slug), by, **arguments)
            except BotprizeError as error:
                messages.error(request, str(error))
                return redirect("evolution:run", slug)

        return admin.site.admin_view(with_run)

    return decorate


# plotly sets styles inline.
@csp_update({"style-src": ["'self'", "'unsafe-inline'"]})
@run_page("GET")
def overview(request: HttpRequest, run: Run, by: Actor) -> HttpResponse:
    asked = request.GET.get("generation", "")
    number = min(max(int(asked[:9]), 1), run.generation) if asked.isdecimal() else run.generation
    members = run.generations.get(number=number).members.order_by(F("fitness").desc(nulls_last=True), "pk")
    page, awaiting = page_of(request, members), matches.awaiting(run)
    scheduled = matches.of_run(run).filter(generation=run.generation, stage=run.stage).count()
    for individual in page:
        review_clips.remake_lost_video(individual)
    finalists = run.individuals.filter(matches__stage=Stage.PLAY_OFF).distinct().order_by("-fitness")
    reviews = Review.objects.filter(generation__run=run).select_related("generation")
    context = {
        "title": run.slug,
        "run": run,
        "scheduled": scheduled,
        "played": scheduled - awaiting.count(),
        "leased": awaiting.filter(leased_until__gt=timezone.now()).count(),
        "due": runs.next_review(run),
        "locked": generations.locked_blocks(run),
        "expert_url": public_url(request, reverse("evolution:expert", args=[run.expert_token])),
        "server_url": public_url(request, "/").removesuffix("/"),
        "first_best": runs.first_best(run),
        "best": runs.best_of(run),
        "protocols": comparison_studies.PROTOCOLS,
        "history": progress.history(run),
        "gain": progress.gain(run),
        "finalists": _standings(run, finalists),
        # A template would take `suggested.items` for the block called "items".
        "reviews": [(review, list(review.suggested.items())) for review in reviews],
        "number": number,
        "page": page,
        "members": _standings(run, page),
    }
    return render(request, "evolution/run.html", admin.site.each_context(request) | context)


@run_page("POST")
def replace_link(request: HttpRequest, run: Run, by: Actor) -> HttpResponse:
    runs.replace_expert_link(run, by=by)
    messages.success(request, "The old link no longer works. Give the expert the new one.")
    return redirect("evolution:run", run.slug)


@run_page("POST")
def end(request: HttpRequest, run: Run, by: Actor) -> HttpResponse:
    runs.end_breeding(run, by=by)
    messages.success(request, f"Generation {run.generation} is the last.")
    return redirect("evolution:run", run.slug)


@run_page("GET", "POST")
def game_tokens(request: HttpRequest, run: Run, by: Actor) -> HttpResponse:
    """A POST makes a token, and shows it in its own answer: a message would be kept in a cookie."""
    form, secret = TokenForm(request.POST if request.method == "POST" else None), ""
    if form.is_valid():
        try:
            secret, form = runs.issue_token(run, form.cleaned_data["label"], by=by), TokenForm()
        except InputError as error:
            form.add_error("label", str(error))
    server_url = public_url(request, "/").removesuffix("/")
    context = {
        "title": "Game servers",
        "run": run,
        "form": form,
        "secret": secret,
        "command": f"BOTPRIZE_TOKEN={secret} botprize arena evolve {run.slug} --url {server_url}",
        "tokens": runs.tokens_of(run),
    }
    return render(request, "evolution/tokens.html", admin.site.each_context(request) | context)


@run_page("POST")
def revoke_token(request: HttpRequest, run: Run, by: Actor) -> HttpResponse:
    asked = request.POST.get("token")
    for token in runs.tokens_of(run):
        if str(token.pk) == asked:
            tokens.revoke_token(token, by=by)
            messages.success(request, f"The token “{token}” no longer works.")
    return redirect("evolution:tokens", run.slug)


@run_page("POST")
def make_study(request: HttpRequest, run: Run, by: Actor) -> HttpResponse:
    study = comparison_studies.make_study(run, request.POST.get("protocol", ""), request.POST.get("slug", ""), by=by)
    return redirect("organise:overview", study.slug)


@run_page("GET")
def individual_file(request: HttpRequest, run: Run, by: Actor, pk: int) -> HttpResponse:
    described = runs.individual_file(get_object_or_404(run.individuals, pk=pk))
    return JsonResponse(described, json_dumps_params={"indent": 2}, headers=attachment(f"{run.slug}-{pk}.json"))


def _standings(run: Run, individuals: Iterable[Individual]) -> list[dict[str, Any]]:
    """A table's row for each individual, with its means for a match."""
    listed, results = list(individuals), defaultdict[int, list[Any]](list)
    for pk, result in matches.counted(run).filter(individual__in=listed).values_list("individual", "result"):
        results[pk].append(result)
    scores = expert_scores.scores_of(run, listed)
    return [
        {"individual": each, "matches": len(played := results[each.pk]), "score": scores.get(each.pk)}
        | {name: fmean(result[name] for result in played) for name in ("frags", "deaths") if played}
        for each in listed
    ]
