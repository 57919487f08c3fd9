"""Givens that go without saying: σ is positive, and what is averaged is random."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from derive.notation.tree import (
    ONE,
    ZERO,
    Add,
    Apply,
    Call,
    Chain,
    Neg,
    Node,
    Number,
    Symbol,
    Words,
    children,
)
from worked_solutions.documents.checking.names import (
    is_statistic,
    member,
    only_in,
    quantities,
    sizes,
    symbols,
)

if TYPE_CHECKING:
    from worked_solutions.documents.checking.readings import Reader, Reading

_DEVIATIONS = frozenset({r"\sigma", r"\hat{\sigma}"})
_USUALLY_FIXED = frozenset(
    {"a", "b", "c", r"\mu", r"\sigma", r"\alpha", r"\lambda", r"\Sigma", "n"}
)


def unstated_givens(reader: Reader, reading: Reading) -> list[Node]:
    undeclared = symbols(*only_in(reading.names, reading.declared))
    # With two subscripts, σ is a covariance.
    deviations = [n for n in undeclared if n.name in _DEVIATIONS and len(n.indices) < 2]
    positive = [Chain((member(name), ZERO), (">",)) for name in deviations]
    random = [_randomness(reader, name) for name in _random(reader, reading)]
    return [*positive, *random, *_implied_ranges(reading)]


def _randomness(reader: Reader, name: Symbol) -> Node:
    """Inside a mean, authors write x for the X whose law they gave."""
    capital = replace(name, name=name.name.upper())
    for fact in reader.knowledge.declarations([capital]) if len(name.name) == 1 else ():
        match fact.tree:
            case Chain((subject, law), ("~",)) if (
                subject == capital and fact.section == reader.section
            ):
                return Chain((name, law), ("~",))
    return Chain((member(name), Words("random")), ("is",))


def _random(reader: Reader, reading: Reading) -> list[Symbol]:
    """Names met only inside means and variances. To take one for a constant might pass a
    wrong step, while the opposite mistake only leaves a step open."""
    inside = [node for node in reading.nodes() if is_statistic(node)]
    if not inside:
        return []
    outside = only_in(reading.with_sides(no_statistic).names, _averaged_over(inside))
    laws = [_randomness(reader, name) for name in symbols(*inside)]
    parameters = symbols(*(children(law)[1] for law in laws))
    fixed = {*outside, *sizes(*inside), *symbols(*reading.givens), *parameters}
    return [
        name
        for name in quantities(*inside)
        if isinstance(name, Symbol)
        and name not in fixed
        and (name.name not in _USUALLY_FIXED or reader.lookup(name))
    ]


def no_statistic(node: Node) -> Node | None:
    return ZERO if is_statistic(node) else None


def _averaged_over(statistics: Sequence[Node]) -> list[Symbol]:
    """The z of `E_{q(z | x)}` and `E_{z ~ q}`."""
    found: list[Node] = []
    for node in (part for statistic in statistics for part in children(statistic)):
        match node:
            case Call("under", (Apply(_, (subject, *_)) | Chain((subject, _), ("~",)),)):
                found.append(subject)
    return symbols(*found)


def _implied_ranges(reading: Reading) -> list[Node]:
    """Whoever writes "n choose k" has a count k of no more than n; and 1 − π, a probability π."""
    names = reading.names
    found: list[Node] = []
    for node in reading.nodes():
        match node:
            case Call("binomial", (Symbol() as n, Symbol() as k)) if n in names and k in names:
                whole = [Chain((name, Symbol(r"\mathbb{Z}")), ("in",)) for name in (n, k)]
                found += [*whole, Chain((ZERO, k, n), ("<=", "<="))]
            case Add((Number(1), Neg(Symbol("\\pi", ()) as share))):
                found.append(Chain((ZERO, share, ONE), ("<", "<")))
    return list(dict.fromkeys(found))
