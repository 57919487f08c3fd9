"""What a brace or a cancelling stroke says of the part that it marks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from derive.notation.tree import Span
from worked_solutions.text.layout import group_end

_MARKED = re.compile(r"\\(?:under|over)brace(?![A-Za-z])|\\cancelto(?![A-Za-z])")
_SAYS = re.compile(r"\s*[_^]")
_EQUALS = re.compile(r"\s*\{?\s*(?:\\[,;: ]\s*)*:?=?:?")


class Mark(NamedTuple):
    span: Span
    part: str
    # Without its braces, or the = that it may begin with.
    label: str


def marks_in(text: str) -> Iterator[Mark]:
    for command in _MARKED.finditer(text):
        if mark := _mark_at(text, command):
            yield mark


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
    return Mark((command.start(), end), part, bare)
