"""What the viewers' pages have in common. Templates get plain values, through which nothing can reach a player."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import Any

from django.db.models import Avg
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from judging.languages import display
from judging.views.private_pages import study_context
from recordings.clips.domain import clips
from recordings.clips.domain.viewers import viewings
from recordings.clips.domain.viewers.offers import OnOffer
from recordings.clips.views.clip_form import ClipForm, aliases_shown
from recordings.models import Crowd, ThinkAloud, Viewing
from recordings.tagging.codebook import standard_factors
from recordings.think_aloud.domain import think_aloud_settings

ANSWERING_SECONDS = 20
#: The standard factors have the names that their paper gave them, which a crowd would not understand.
EVERYDAY_FACTORS = {
    "items": _("Picking things up"),
    "attack": _("Aiming and shooting"),
    "weapon_change": _("Switching weapons"),
    "multiple_opponents": _("Fighting several opponents at once"),
    "movement": _("Moving and dodging"),
}


def page(request: HttpRequest, name: str, crowd: Crowd, *, status: int = 200, **context: Any) -> HttpResponse:
    context["study"] = study_context(crowd.study)
    return render(request, f"recordings/viewer/{name}.html", context, status=status)


def outline(crowd: Crowd) -> dict[str, Any]:
    """What the start page promises: how many clips, how many minutes, and whether the viewer is recorded."""
    offer = OnOffer(crowd)
    practice, count = len(offer.practice()), sum(1 for _ in islice(offer.real(), crowd.clips_each))
    length_ms = clips.ready_clips(crowd.study).aggregate(mean=Avg("duration_ms", default=0))["mean"]
    seconds = length_ms * crowd.plays_in_a_row / 1000 + ANSWERING_SECONDS
    return {
        "clips": count,
        "trial_size": crowd.trial_size if crowd.study.protocol_spec.has_trials else None,
        "has_marks": crowd.marking != Crowd.Marking.OFF and not crowd.study.protocol_spec.has_trials,
        "has_practice": practice > 0,
        "minutes": math.ceil((count + practice) * seconds / 60),
        "records": think_aloud_settings.settings_or_defaults(crowd.study).capture != ThinkAloud.Capture.OFF,
    }


def clip_context(
    crowd: Crowd, viewing: Viewing, form: ClipForm, *, key: str, video_urls: Sequence[str], number: int, count: int
) -> dict[str, Any]:
    """What the clip page shows, to a viewer and in a preview alike. It is clip `number` of their `count`."""
    clip, must_watch = viewing.clip, crowd.must_watch and all(video_urls)
    shown = {
        "key": key,
        "videos": list(zip(map(display.alias, aliases_shown(crowd)), video_urls, strict=True)),
        "is_trial": crowd.study.protocol_spec.has_trials,
        "playback": crowd.playback,
        "is_practice": clip.is_practice,
        "number": number,
        "count": count,
        "needed_ms": str(round(viewing.length_ms * viewings.WHOLE_CLIP) + 1) if must_watch else "",
        "factors": _factors(crowd) if crowd.marking == Crowd.Marking.FACTORS else [],
    }
    # The recorder records for a `match`, and only checks the microphone without one.
    return {"clip": shown, "match": None if clip.is_practice else {"key": key}, "form": form}


def leaves_by_itself(crowd: Crowd) -> bool:
    """Whether the last page redirects. It does not if that could cut off a recording, or the reading of the debrief."""
    return bool(crowd.completion_url) and not outline(crowd)["records"] and not crowd.study.debrief


def _factors(crowd: Crowd) -> list[tuple[str, str]]:
    """A factor that the organiser has added or renamed keeps their name for it."""
    standard = [(factor.key, factor.name) for factor in standard_factors()]
    adopted = list(crowd.study.factors.filter(adopted=True).values_list("key", "name"))
    # The codebook is made with the crowd's row, and a preview can come before both.
    offered = adopted if adopted or crowd.pk else standard
    return [(key, str(EVERYDAY_FACTORS[key]) if (key, name) in standard else name) for key, name in offered]
