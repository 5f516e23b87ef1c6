from typing import Any

from django import template
from django.http import HttpRequest

from botprize.designs import pilots
from judging.absolute_urls import crowd_link
from judging.admin.request_actor import actor_of
from judging.domain.access import rights
from judging.domain.voting.counting import Counted
from judging.models import Study
from judging.scheduling.limits import MAX_IN_ROLE

register = template.Library()
register.simple_tag(crowd_link, name="viewers_link")


@register.simple_tag
def design_actions(request: HttpRequest, study: Study) -> dict[str, Any]:
    """What the overview offers: the study's pilots, a new one, a copy and the pre-registration."""
    listed = [
        {"study": pilot, "ballots": Counted(pilot).ballots().count(), "crowd_link": crowd_link(request, pilot)}
        for pilot in study.pilots.order_by("pk")
    ]
    return {
        "pilots": listed,
        "why_no_pilot": pilots.why_not(study),
        "judges": pilots.DEFAULT_JUDGES,
        "most_judges": MAX_IN_ROLE,
        "may_copy": rights.may_add_studies(actor_of(request)),
        "preregistration": study.preregistrations.defer("design", "document").last(),
    }


@register.simple_tag
def piloted_study(request: HttpRequest, pilot: Study) -> Study | None:
    """The study that this pilot tries out, if the user has a role in it."""
    return rights.studies_of(actor_of(request)).filter(pilots=pilot).first()
