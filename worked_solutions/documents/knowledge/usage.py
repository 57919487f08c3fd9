"""What the way a formula uses its names shows of their sizes and shapes."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import dropwhile, pairwise

from derive.notation.tree import (
    ONE,
    Apply,
    Call,
    Listing,
    Mul,
    Neg,
    Node,
    Number,
    Pow,
    Reduce,
    Symbol,
    every,
    walk,
)
from worked_solutions.documents.names import (
    ANY_INDEX,
    is_index_letter,
    is_matrix_letter,
    name_of,
    parameters,
)

SAMPLE_INDEX = Symbol("i")
_SCALARS = frozenset({r"\lambda", r"\sigma", r"\tau", r"\eta", r"\alpha", r"\pi", *"nNcIt"})


def listed(listing: Listing) -> dict[Symbol, Node]:
    """How many members `x_1, ..., x_n` has."""
    match listing.items:
        case (Symbol(first, (Number(1),)), *_, Symbol(last, (Symbol() as count,))) if first == last:
            return {Symbol(first, (ANY_INDEX,)): count}
    return {}


def covariance_of(law: Apply) -> list[Symbol]:
    """The V of `σ² V` and `(τ V)⁻¹`, but neither factor of `A B`."""
    spread = parameters(law)[-1]
    spread = spread.base if isinstance(spread, Pow) and spread.exponent == Neg(ONE) else spread
    factors = spread.factors if isinstance(spread, Mul) else (spread,)
    matrices = [f for f in factors if any(map(is_matrix_letter, walk(f)))]
    bases = [getattr(f, "base", f) for f in matrices]
    return [name_of(base) for base in bases if isinstance(base, Symbol) and len(bases) == 1]


def _is_transposed(node: Node) -> bool:
    match node:
        case Call("prime", (Symbol(name),)):
            return name.isupper()
    return isinstance(node, Call) and node.function == "transpose"


def transposing_marks(tree: Node) -> Iterator[str]:
    """Those of X'X, X^t y, x'x, x'β or (Ax)'y. But f'g may be a derivative, and x x' two points."""
    for first, second in (pair for each in every(Mul, tree) for pair in pairwise(each.factors)):
        match first, second:
            case Call("prime", (Symbol(turned),)), Symbol(name) if _is_usual_pair(turned, name):
                yield "prime"
            case Call("prime", (Mul((left, Symbol())),)), Symbol() if is_matrix_letter(left):
                yield "prime"
            case Pow(Symbol(turned, bold=bold), Symbol("t", ())), Symbol(name) if (
                bold or turned.isupper()
            ) and _is_usual_pair(turned, name):
                yield "t"


def _is_usual_pair(turned: str, other: str) -> bool:
    partners = {"X": "XyY", "Z": "ZyY", "x": ("x", r"\beta")}
    return other in tuple(partners.get(turned, ()))


def not_scalars(node: Node) -> list[Symbol]:
    match node:
        case Call("transpose" | "det" | "trace", (Symbol() as operand,)):
            return [operand] if node.function == "transpose" or not operand.name.islower() else []
        case Call("norm", (Symbol() as operand, *_)):
            return [operand]
        case Mul(factors):
            # What a transpose is followed by: the A of x^T A, and the u of X'u.
            after = list(dropwhile(lambda factor: not _is_transposed(factor), factors))
            bases = (factor.base if isinstance(factor, Pow) else factor for factor in after)
            found = [
                b
                for b in bases
                if isinstance(b, Symbol) and is_matrix_letter(b) and b.name not in "KM"
            ]
            last = after[-1] if after else None
            return (
                [*found, last] if isinstance(last, Symbol) and last.name not in _SCALARS else found
            )
    return []


def is_over_the_sample(node: Reduce) -> bool:
    """A sum or product with no limits, over i or over the only index that it has, which is i."""
    if node.operator not in ("sum", "product") or node.lower or node.upper or node.condition:
        return False
    indices = {index for name in every(Symbol, node.body) for index in name.indices}
    letters = {index for index in indices if is_index_letter(index)}
    return node.index == SAMPLE_INDEX or (node.index is None and letters == {SAMPLE_INDEX})
