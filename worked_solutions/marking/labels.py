"""Read a list of class labels as students write one: `A, A, B`, `aab`, `x=3: class A; ...`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from worked_solutions.sheets.ties import read_labels

_FILLERS = {"class", "classes", "and", "then", "respectively", "answer"}


def labels_in(text: str, allowed: Sequence[str]) -> list[str] | None:
    """In lower case and in order. None if the text holds anything else."""
    known = {label.lower() for label in allowed}
    words = [word.strip(".:'\"") for word in read_labels(re.sub(r"[/|&]", " ", text))]
    words = [word for word in words if word in known or word not in {"", *_FILLERS}]
    if len(words) == 1 and words[0] not in known:
        words = list(words[0])
    return words if words and set(words) <= known else None
