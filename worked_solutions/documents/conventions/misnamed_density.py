"""A named density that is set against its own formula may have one name wrong."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.notation.tree import (
    Apply,
    Node,
    Pow,
    Symbol,
    walk,
)
from worked_solutions.documents.attempts import Attempt
from worked_solutions.documents.conventions.kinds import (
    Example,
    Misnaming,
)
from worked_solutions.documents.names import (
    law_name,
    name_of,
    rewrite,
)
from worked_solutions.documents.readings import Reading


def _renamed(attempt: Attempt) -> Iterator[Reading]:
    step, reading = attempt.step, attempt.reading
    if not (isinstance(step.left, Apply) and law_name(step.left)):
        return
    vanished, appeared = reading.unexplained()
    if len(vanished) != 1 or len(appeared) != 1:
        return
    written = (node for node in walk(reading.right) if isinstance(node, Symbol))
    right = next((symbol for symbol in written if name_of(symbol) == appeared[0]), None)
    for whole_power in (False, True):

        def renamed(node: Node, whole_power: bool = whole_power) -> Node | None:
            base = node.base if whole_power and isinstance(node, Pow) else node
            return right if isinstance(base, Symbol) and name_of(base) == vanished[0] else None

        yield replace(step, left=rewrite(step.left, renamed))


_PASSAGE = r"$$\mathrm{Poisson}(k \mid @) = \frac{r^k e^{-r}}{k!}$$"

CONVENTION = Misnaming(
    id="misnamed-density",
    rule="A named density differs from its formula in just one name.",
    applies=Example(_PASSAGE.replace("@", "m"), "refuted"),
    does_not_apply=Example(_PASSAGE.replace("@", "r"), "confirmed"),
    renamed=_renamed,
)
