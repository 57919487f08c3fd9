"""A page of prose, mathematics and figures as HTML, PDF and LaTeX."""

from worked_solutions.sheets.render.page import (
    Account,
    Block,
    Box,
    Display,
    Figure,
    Mark,
    Page,
    Prose,
    Row,
)

__all__ = ["Account", "Block", "Box", "Display", "Figure", "Mark", "Page", "Prose", "Row"]
