"""Markdown in the texts that an organiser writes for participants."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from django import template
from django.utils.safestring import SafeString

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

register = template.Library()

MARKDOWN_HELP = "Markdown works: **bold**, *italics*, # headings, - lists and [links](https://example.org)."
_LINK_SCHEMES = ("https://", "http://", "mailto:", "tel:")
#: Images would be loaded from elsewhere. The others would swallow parts of a plain text: an indent, a line of dashes,
#: "> 18 years", "[1]: a source" and "&copy".
_LEFT_OUT = ["image", "code", "lheading", "blockquote", "reference", "entity"]


@register.filter
@lru_cache(maxsize=256)
def markdown(text: str) -> SafeString:
    """Cached, because every ballot page holds the instructions."""
    if not text:
        return SafeString()
    parser = _parser()
    tokens = parser.parse(text)
    for token in tokens:
        _adjust(token)
    return SafeString(f'<div class="prose">{parser.renderer.render(tokens, parser.options, {})}</div>')


@cache
def _parser() -> "MarkdownIt":
    # Django imports every library of tags when it starts, and most processes never show such a text.
    from markdown_it import MarkdownIt

    class Parser(MarkdownIt):
        def validateLink(self, url: str) -> bool:  # noqa: N802
            return url.lower().startswith(_LINK_SCHEMES)

    return Parser("commonmark", {"html": False, "breaks": True, "xhtmlOut": False}).disable(_LEFT_OUT)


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
