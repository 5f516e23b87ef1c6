from django import template

from analysis.domain.coder_agreement import agreement_by_pair

register = template.Library()
register.simple_tag(agreement_by_pair)
