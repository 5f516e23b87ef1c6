from typing import Any

from django import template

from judging import charts
from judging.models import Role, Study
from recordings.clips.domain import clip_states, crowds
from recordings.clips.domain.viewers import completion_links, viewer_states
from recordings.clips.domain.viewers.viewer_lists import standing
from recordings.clips.domain.viewers.viewer_states import State
from recordings.models import Viewer

register = template.Library()
register.simple_tag(standing, name="crowd_standing")


@register.filter
def crowd_shares(crowd: dict[str, Any]) -> list[charts.Part]:
    """The bar of a crowd's `standing`."""
    free = (crowd["quota"] or 0) - crowd["finished"] - crowd["at_work"]
    return charts.split_bar(
        [
            ("finished", "done", crowd["finished"]),
            ("at work", "under-way", crowd["at_work"]),
            ("still wanted", "ahead", free),
            ("dropped out", "lost", crowd["dropped_out"]),
        ]
    )


@register.simple_tag
def clips_being_made(study: Study) -> int:
    return clip_states.being_made(study).count()


@register.simple_tag
def return_link_for(token: str) -> completion_links.ReturnLink | None:
    """For one of the crowd who has declined or is screened out, and so must tell their recruitment platform."""
    viewer = Viewer.objects.filter(participant__link_token=token, participant__role=Role.VIEWER).first()
    if viewer is None:
        return None
    crowd = crowds.crowd_of(viewer.participant.study)
    match viewer_states.state_of(crowd, viewer):
        case State.SCREENED_OUT:
            return completion_links.after_screening(crowd, viewer)
        case State.DECLINED:
            return completion_links.return_link(crowd, viewer)
    return None
