from django import template

from recordings.domain.viewer_lists import standing

register = template.Library()
register.simple_tag(standing, name="crowd_standing")
