"""The dialect of Markdown in an organiser's texts, for the pages that show them and the reports that quote them."""

from functools import cache

from markdown_it import MarkdownIt

_LINK_SCHEMES = ("https://", "http://", "mailto:", "tel:")
#: Images would be loaded from elsewhere. The others would swallow parts of a plain text: an indent, a line of dashes,
#: "> 18 years", "[1]: a source" and "&copy".
_LEFT_OUT = ["image", "code", "lheading", "blockquote", "reference", "entity"]


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        return url.lower().startswith(_LINK_SCHEMES)


@cache
def parser() -> MarkdownIt:
    return _Parser("commonmark", {"html": False, "breaks": True, "xhtmlOut": False}).disable(_LEFT_OUT)
