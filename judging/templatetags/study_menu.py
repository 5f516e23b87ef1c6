from django import template

from judging import study_menu
from judging.admin.request_actor import actor_of
from judging.models import Study

register = template.Library()


@register.inclusion_tag("judging/admin/_menu.html", takes_context=True)
def menu_of(context: template.Context, study: Study) -> dict[str, object]:
    """A page whose address lies outside its section names one inside it, as `menu_path`."""
    request = context["request"]
    return {"sections": study_menu.sections(study, actor_of(request), context.get("menu_path") or request.path)}
