"""An estimate or a summary may be made of the other names."""

from __future__ import annotations

from itertools import permutations

from derive.notation import to_text
from derive.notation.tree import Symbol
from worked_solutions.documents.attempts import Failure
from worked_solutions.documents.conventions.kinds import Example, Reservation
from worked_solutions.documents.conventions.subjects import plain_names, undeclared
from worked_solutions.documents.names import (
    ANY_INDEX,
    estimated,
    is_accented,
    is_statistic,
    shown,
    symbols,
)


def _reason(failure: Failure) -> str | None:
    names, reader = plain_names(failure.reading), failure.scene.reader
    for name in undeclared(failure.reading):
        is_derived = is_accented(name) or name in reader.knowledge.dependent
        is_sought = {name, estimated(name)} & {*symbols(*failure.step.variables)}
        if is_derived and not (is_sought or reader.lookup(name)):
            return f"{shown(name)} may be tied to the other names"
        if reader.is_old(name):
            return f"{shown(name)} was defined in another section"
        if not name.indices and any(o.name == name.name and ANY_INDEX in o.indices for o in names):
            return f"{shown(name)} may be made of its indexed namesakes"
    averaged = symbols(*filter(is_statistic, failure.reading.nodes()))
    for name in (each for each in averaged if not each.indices):
        if any(other.name == name.name and other.indices for other in averaged):
            return f"{shown(name)} may have the law of its indexed namesakes"
    for one, other in permutations(_members(failure), 2):
        value = reader.lookup(one.indices[0])
        if one.name == other.name and value and (value.body,) == other.indices:
            return f"{shown(other)} may be {to_text(one)}"
    return None


def _members(failure: Failure) -> set[Symbol]:
    return {n for n in failure.reading.nodes() if isinstance(n, Symbol) and len(n.indices) == 1}


CONVENTION = Reservation(
    id="tied-names",
    rule=r"An undefined `\hat y`, or `N` beside `N_k`, may be made of the other names.",
    applies=Example(
        r"$$S = \sum_{i=1}^n \hat e_i (x_i + y_i^2) = \sum_{i=1}^n \hat e_i (y_i^2 + x_i y_i)$$",
        "doubt",
    ),
    does_not_apply=Example(r"$$S = (y - \hat y)^2 = y^2 + 2 y \hat y + \hat y^2$$", "refuted"),
    reason=_reason,
)
