import time
from typing import Any

from django import template
from django.utils.crypto import salted_hmac

from judging.domain.participants import consent
from judging.models import Recorded
from recordings.models import ThinkAloud

register = template.Library()


@register.simple_tag
def recorder_for(token: str, capture: str | None) -> dict[str, Any] | None:
    """What the recorder on this judge's page needs, or None where the study or the judge does not want one."""
    if not capture or capture == ThinkAloud.Capture.OFF:
        return None
    if (judge_id := consent.recordable_with_link(token)) is None:
        return None
    return {
        "screen": capture == ThinkAloud.Capture.SCREEN and bool(consent.recordable_with_link(token, Recorded.SCREEN)),
        # Lets a browser send a judge's waiting chunks under their new link, if the old one was revoked.
        "owner": salted_hmac("recorder", str(judge_id)).hexdigest()[:16],
        "now": _now(),
    }


@register.simple_tag
def preview_recorder(capture: str | None) -> dict[str, Any] | None:
    if not capture or capture == ThinkAloud.Capture.OFF:
        return None
    return {"screen": capture == ThinkAloud.Capture.SCREEN, "owner": "preview", "now": _now()}


def _now() -> str:
    return str(time.time_ns() // 10**6)
