"""Whoever writes "n choose k" has a count k of no more than n; and 1 − π, a probability π."""

from __future__ import annotations

from derive.notation.tree import ONE, ZERO, Add, Call, Chain, Neg, Node, Number, Reduce, Symbol
from worked_solutions.documents.attempts import Scene
from worked_solutions.documents.conventions.kinds import Default, Example
from worked_solutions.documents.names import symbols
from worked_solutions.documents.readings import Reading

_INTEGERS = Symbol(r"\mathbb{Z}")


def _apply(reading: Reading, scene: Scene) -> Reading:
    found: list[Node] = []
    for node in reading.nodes():
        match node:
            case Call("binomial", (Symbol() as n, Symbol() as k)) if {n, k} <= {*reading.names}:
                whole = [Chain((name, _INTEGERS), ("in",)) for name in (n, k)]
                found += [*whole, Chain((ZERO, k, n), ("<=", "<="))]
            case Add((Number(1), Neg(Symbol("\\pi", ()) as share))):
                found.append(Chain((ZERO, share, ONE), ("<", "<")))
            case Reduce(_, _, Add((Symbol() as cut, Number(1))), Symbol() as end) if {cut, end} <= {
                *reading.names
            }:
                found.append(Chain((cut, end), ("<=",)))
            case Reduce(_, _, Number(), Add((Symbol(), Neg(Symbol()), *_)) as last) if {
                *symbols(last)
            } <= {*reading.names}:
                found.append(Chain((ZERO, last), ("<=",)))
    return reading.assuming(found)


CONVENTION = Default(
    id="implied-ranges",
    rule="In a binomial coefficient, k is a count of at most n. Beside 1 − π, π is a probability. "
    "A sum from M + 1 to D, or up to D − M, has M ≤ D.",
    applies=Example(r"$$f = \pi^x (1-\pi) = \exp\{x \ln\pi + \ln(1-\pi)\}$$", "confirmed"),
    does_not_apply=Example(r"$$f = \cos(\pi - x) = -\cos x$$", "confirmed"),
    apply=_apply,
)
