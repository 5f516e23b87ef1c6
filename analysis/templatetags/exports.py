from django import template

from analysis.domain import results

register = template.Library()
register.filter(results.holds_choices)
