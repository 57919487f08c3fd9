"""What a brace or a cancelling stroke says of the part that it marks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from derive.notation.tree import Node, Span
from worked_solutions.documents.discourse.lines import Term, read_term
from worked_solutions.text.layout import group_end

_MARKED = re.compile(r"\\(?:under|over)brace(?![A-Za-z])|\\cancelto(?![A-Za-z])")
_SAYS = re.compile(r"\s*[_^]")
_EQUALS = re.compile(r"\s*\{?\s*(?:\\[,;: ]\s*)*:?=?:?")


class Mark(NamedTuple):
    span: Span
    part: str
    # Without its braces, or the = that it may begin with.
    label: str
    # It has that =, or is what an arrow points to.
    is_a_value: bool


def marks_in(text: str) -> Iterator[Mark]:
    for command in _MARKED.finditer(text):
        if mark := _mark_at(text, command):
            yield mark


def with_marks_put(term: Term, value_of: Callable[[Mark], str | None]) -> Node | None:
    """The side with each outermost mark that has a value replaced by it. None if none has."""
    written, text, done = term.side.text, "", 0
    for mark in marks_in(written):
        if mark.span[0] >= done and (value := value_of(mark)):
            text, done = f"{text}{written[done : mark.span[0]]}({value})", mark.span[1]
    side = replace(term.side, text=text + written[done:])
    return read_term(side, term.vocabulary).tree if done else None


def _mark_at(text: str, command: re.Match[str]) -> Mark | None:
    middle, is_cancelled = group_end(text, command.end()), command[0] == r"\cancelto"
    if middle is None:
        return None
    says = _SAYS.match(text, middle)
    start = middle if is_cancelled else says.end() if says else None
    if start is None or (end := group_end(text, start)) is None:
        return None
    first, second = text[command.end() : middle], text[start:end]
    part, label = (second, first) if is_cancelled else (first, second)
    bare = _EQUALS.sub("", label.strip().removesuffix("}"), count=1)
    return Mark(
        (command.start(), end), part, bare, is_cancelled or label.lstrip("{ ").startswith("=")
    )
