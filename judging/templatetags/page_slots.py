from django import template

from judging import page_slots

register = template.Library()


@register.inclusion_tag("judging/_slot.html", takes_context=True)
def slot(context: template.Context, name: str) -> dict[object, object]:
    return {**context.flatten(), "slot_templates": page_slots.templates_in(name)}  # type: ignore[dict-item]
