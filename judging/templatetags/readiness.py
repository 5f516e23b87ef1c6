from django import template

from judging.domain import readiness
from judging.domain.readiness import Concern
from judging.models import Study

register = template.Library()


@register.simple_tag(takes_context=True)
def not_ready(context: template.Context, study: Study) -> list[Concern]:
    """Worked out once for a page, on which every round can have a button."""
    known = vars(context["request"])
    if "not_ready" not in known:
        known["not_ready"] = [] if study.opened_at else readiness.concerns(study)
    return list(known["not_ready"])


@register.simple_tag(takes_context=True)
def question_before_opening(context: template.Context, study: Study) -> str:
    lines = "".join(f"• {concern.message}\n" for concern in not_ready(context, study))
    return lines and f"Not everything is ready:\n\n{lines}\nOpen the study all the same?"
