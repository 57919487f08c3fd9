""" "Instead" or "a different" may have given a name another meaning, which no formula states."""

from __future__ import annotations

from worked_solutions.documents.attempts import Failure, Standing
from worked_solutions.documents.conventions.kinds import (
    Example,
    Excuse,
    Misreading,
)
from worked_solutions.documents.discourse.prose import Cue
from worked_solutions.documents.names import (
    is_probability,
)


def _excuse(failure: Failure) -> Excuse | None:
    reading, is_opening = failure.reading, failure.standing is Standing.OPENING
    if not (is_opening and Cue.CHANGE in failure.line.cues and reading.definitions):
        return None
    is_new = any(map(is_probability, reading.unexplained()[0]))
    return Excuse("The text may have changed what a name in it stands for.", is_condition=is_new)


_PASSAGE = r"Let $f(x) = x^2 + a x$. @ $$\frac{d}{dx} f(x) = 2 x - a$$"

CONVENTION = Misreading(
    id="changed-meaning",
    rule="After words that announce a change, an earlier definition refutes no opening sign.",
    applies=Example(_PASSAGE.replace("@", "If instead the slope is reversed,"), "assumed"),
    does_not_apply=Example(_PASSAGE.replace("@", "Then"), "refuted"),
    excuse=_excuse,
)
