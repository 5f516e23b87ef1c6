from django import template

from judging.field_groups import shown_groups

register = template.Library()
register.filter(shown_groups)
