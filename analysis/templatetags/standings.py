from typing import Any

from django import template
from django.core.cache import cache
from django.utils.translation import get_language

from analysis.domain import results
from judging.models import Study

register = template.Library()


@register.simple_tag
def standings(token: str) -> list[dict[str, Any]]:
    """Return the standings for the projector page.

    They are cached because every screen in the room polls for them. The key holds the id of the latest audit entry, so
    any change to the study, such as a withdrawal, refreshes them.
    """
    study = Study.objects.get(projector_token=token)
    key = f"standings-{study.pk}-{get_language()}-{study.log.values_list('pk', flat=True).first()}"
    return cache.get_or_set(key, lambda: results.published_standings(study), 600) or []
