from django import template

from judging.languages import activation, display

register = template.Library()
register.filter("stock", display.stock)
register.filter("alias", display.alias)
register.filter("round_title", display.round_title)
register.filter("locale", activation.locale_of)
