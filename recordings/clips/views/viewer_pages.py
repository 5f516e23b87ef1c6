"""What the viewers' pages have in common. Templates get plain values, through which nothing can reach a player."""

import math
from typing import Any

from django.db.models import Avg
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from judging.views.private_pages import study_context
from recordings.clips.domain import clips
from recordings.clips.domain.viewers import crowd_queries, viewings
from recordings.clips.views.clip_form import ClipForm
from recordings.models import Clip, Crowd, ThinkAloud
from recordings.tagging.codebook import standard_factors
from recordings.think_aloud.domain import think_aloud_settings

ANSWERING_SECONDS = 20


def page(request: HttpRequest, name: str, crowd: Crowd, *, status: int = 200, **context: Any) -> HttpResponse:
    context["study"] = study_context(crowd.study)
    return render(request, f"recordings/viewer/{name}.html", context, status=status)


def outline(crowd: Crowd) -> dict[str, Any]:
    """What the start page promises: how many clips, how many minutes, and whether the viewer is recorded."""
    offered = crowd_queries.clips_on_offer(crowd.study_id)
    practice = sum(row.is_practice for row in offered)
    count = min(crowd.clips_each, len(offered) - practice)
    seconds = (
        clips.ready_clips(crowd.study).aggregate(mean=Avg("duration_ms", default=0))["mean"] / 1000 + ANSWERING_SECONDS
    )
    return {
        "clips": count,
        "has_practice": practice > 0,
        "minutes": math.ceil((count + practice) * seconds / 60),
        "records": think_aloud_settings.settings_or_defaults(crowd.study).capture != ThinkAloud.Capture.OFF,
    }


def clip_context(
    crowd: Crowd, clip: Clip, form: ClipForm, *, key: str, video_url: str, number: int, count: int
) -> dict[str, Any]:
    """What the clip page shows, to a viewer and in a preview alike. It is clip `number` of their `count`."""
    must_watch = crowd.must_watch and video_url
    shown = {
        "key": key,
        "video_url": video_url,
        "is_practice": clip.is_practice,
        "number": number,
        "count": count,
        "needed_ms": str(round(clip.duration_ms * viewings.WHOLE_CLIP) + 1) if must_watch else "",
        "factors": _factors(crowd) if crowd.marking == Crowd.Marking.FACTORS else [],
    }
    # The recorder records for a `match`, and only checks the microphone without one.
    return {"clip": shown, "match": None if clip.is_practice else {"key": key}, "form": form}


def leaves_by_itself(crowd: Crowd) -> bool:
    """Whether the last page redirects. It does not if that could cut off a recording, or the reading of the debrief."""
    return bool(crowd.completion_url) and not outline(crowd)["records"] and not crowd.study.debrief


def _factors(crowd: Crowd) -> list[tuple[str, str]]:
    adopted = list(crowd.study.factors.filter(adopted=True).values_list("key", "name"))
    # The codebook is made with the crowd's row, and a preview can come before both.
    return adopted if adopted or crowd.pk else [(factor.key, factor.name) for factor in standard_factors()]
