"""Markdown in the texts that an organiser writes for participants."""

from functools import lru_cache
from typing import TYPE_CHECKING

from django import template
from django.utils.safestring import SafeString

if TYPE_CHECKING:
    from markdown_it.token import Token

register = template.Library()

MARKDOWN_HELP = "Markdown works: **bold**, *italics*, # headings, - lists and [links](https://example.org)."


@register.filter
@lru_cache(maxsize=256)
def markdown(text: str) -> SafeString:
    """Cached, because every ballot page holds the instructions."""
    if not text:
        return SafeString()
    # Django imports every library of tags when it starts, and most processes never show such a text.
    from judging import markdown_parser

    parser = markdown_parser.parser()
    tokens = parser.parse(text)
    for token in tokens:
        _adjust(token)
    return SafeString(f'<div class="prose">{parser.renderer.render(tokens, parser.options, {})}</div>')


def _adjust(token: "Token") -> None:
    if token.type in ("heading_open", "heading_close"):
        # The page has its own first-level heading.
        token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
    elif token.type == "list_item_open" and token.info:
        # Markdown would count "0. A bot" and "4. A human" as 0 and 1.
        token.attrSet("value", token.info)
    elif token.type == "link_open":
        # The page's address is the participant's credential, and leaving the page could cost a recording.
        token.attrs |= {"rel": "noreferrer noopener", "target": "_blank"}
    for child in token.children or ():
        _adjust(child)
