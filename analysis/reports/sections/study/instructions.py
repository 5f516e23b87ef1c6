"""The organiser's instructions as the participants read them, without the marks of Markdown."""

from collections.abc import Iterator

from markdown_it.tree import SyntaxTreeNode

from judging.markdown_parser import parser


def as_read(markdown: str) -> str:
    """Plain text, with a bullet or a number before each item of a list and its address after each link."""
    return "\n\n".join(_blocks(SyntaxTreeNode(parser().parse(markdown))))


def _blocks(parent: SyntaxTreeNode) -> Iterator[str]:
    for node in parent.children:
        if node.type in ("bullet_list", "ordered_list"):
            yield "\n".join(_item(item) for item in node.children)
        elif text := _inline(node).strip("\n"):
            yield text


def _item(item: SyntaxTreeNode) -> str:
    mark = f"{item.info}{item.markup}" if item.info else "•"
    return f"{mark} " + "\n".join(_blocks(item)).replace("\n", "\n  ")


def _inline(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    text = "".join(map(_inline, node.children)) if node.children or node.is_nested else node.content
    return f"{text} ({node.attrs['href']})" if node.type == "link" and node.markup != "autolink" else text
