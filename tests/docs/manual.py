"""The code blocks of the manual."""

from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]


def fences(page):
    return [token for token in MarkdownIt().parse(page.read_text("utf-8")) if token.type == "fence"]


def block(page, holding):
    """The one block of a page in `docs/` that holds these words."""
    (found,) = (each.content for each in fences(ROOT / "docs" / page) if holding in each.content)
    return found
