"""Read a list of class labels as students write one: `A, A, B`, `aab`, `x=3: class A; ...`."""

from __future__ import annotations

import re

from worked_solutions.sheets.answers import Answer
from worked_solutions.sheets.ties import read_labels

_FILLERS = {"class", "classes", "and", "then", "respectively", "answer", "is", "are", "the", "in"}
_NUMBER = re.compile(r"[-−]?\d+(?:\.\d+)?")
_SEPARATORS = re.compile(r"""[/|&:=→⇒∈'"*`]|[-=]>|\s-\s|(?<=[^\W\d])-(?=[^\W\d])|\.(?!\d)""")
_POINT_NAME = re.compile(r"\b(?:x|point)(?:_?\{?\d\}?)?\s*(?==)", re.I)


def labels_in(text: str, answer: Answer) -> list[str] | None:
    """In lower case and in the order of the points. None if the text holds anything else."""
    known = {label.lower() for label in answer.labels}
    words = read_labels(_SEPARATORS.sub(" ", _POINT_NAME.sub(" ", text)))
    words = [word for word in words if word in known or word not in _FILLERS]
    if len(words) == 1 and words[0] not in known:
        words = list(words[0])
    if words and set(words) <= known:
        return words
    return _by_point(words, known, answer.tie.points if answer.tie else "")


def _by_point(words: list[str], known: set[str], points: str) -> list[str] | None:
    """Each label follows its point, so they may come in any order."""
    wanted = [point.strip() for point in points.split(",")]
    places, labels = words[::2], words[1::2]
    if len(places) != len(labels) or not set(labels) <= known:
        return None
    if not all(map(_NUMBER.fullmatch, (*wanted, *places))):
        return None
    given = {float(at.replace("−", "-")): label for at, label in zip(places, labels, strict=True)}
    if len(given) != len(places) or set(given) != set(map(float, wanted)):
        return None
    return [given[float(point)] for point in wanted]
