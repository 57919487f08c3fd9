r"""The immutable tree that every formula is read into.

`-\frac{1}{2} x_n^2` is

    Neg ── Mul ─┬─ Div ─┬─ Number 1
                │       └─ Number 2
                └─ Pow ─┬─ Symbol x, indices (Symbol n,)
                        └─ Number 2

This *surface* tree follows the writing. `derive.meaning` lowers it to a `derive.core` tree, which
is all that the prover and the counterexample search see.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import field
from fractions import Fraction
from typing import Literal, TypeVar

from derive import trees
from derive.trees import Span as Span
from derive.trees import Tree, fraction, node_class

Key = tuple[str, int]
"""A symbol's name and number of indices: `N` and the family `N_k` are different things."""


@node_class
class Node(Tree):
    """Any part of a formula as it was written."""


children: Callable[[Node], tuple[Node, ...]] = trees.children
walk: Callable[[Node], tuple[Node, ...]] = trees.walk
map_children: Callable[[Node, Callable[[Node], Node]], Node] = trees.map_children


@node_class
class Number(Node):
    """A non-negative rational. A decimal keeps the unit of its last digit: 1/100 for `1.31`."""

    value: Fraction
    last_place: Fraction | None = None


@node_class
class Constant(Node):
    """The reader leaves `e` and `\\pi` as symbols, since a given may declare them."""

    name: Literal["pi", "e", "infinity"]


@node_class
class Symbol(Node):
    r"""A named quantity. The name is canonical LaTeX: `x`, `\mu`, `\hat{\mu}`, `\mathrm{RSS}`.

    Every subscript is in `indices`, after the `raised` ones of `x^{(i)}`.
    """

    name: str
    indices: tuple[Node, ...] = ()
    bold: bool = field(default=False, compare=False)
    raised: int = field(default=0, compare=False)
    # A factor directly before a bracket, which other formulas may show to be a function.
    before_bracket: bool = field(default=False, compare=False)
    # A function typed as a calculator's `gamma(x)` is, with no backslash.
    is_spelled_out: bool = field(default=False, compare=False)
    key: Key = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        self.key = self.name, len(self.indices)  # type: ignore[misc]


@node_class
class Entry(Node):
    """A component of a vector (one index) or of a matrix (two), counted from 1."""

    of: Node
    indices: tuple[Node, ...]


@node_class
class Add(Node):
    terms: tuple[Node, ...]


@node_class
class Neg(Node):
    operand: Node


@node_class
class Mul(Node):
    """A product in written order, of any shapes."""

    factors: tuple[Node, ...]
    # The factors that follow a centred dot, which joins two vectors as x^T y.
    dotted: tuple[int, ...] = field(default=(), compare=False)


@node_class
class Div(Node):
    numerator: Node
    denominator: Node


@node_class
class Pow(Node):
    base: Node
    exponent: Node


@node_class
class Call(Node):
    """A built-in function, or a construct that is written like one."""

    function: str
    arguments: tuple[Node, ...]
    # Its spelling leaves room for another meaning: a `transpose` with a plain T, which on a
    # scalar may be a power, or an `ln` written as log, which may have another base.
    is_loose: bool = field(default=False, compare=False)


SEPARATED = ("given", "with", "against")
"""The calls that wrap what follows a bar, a semicolon and a double bar among arguments."""


@node_class
class Apply(Node):
    """A function that the author named: `f(x)`, `p(x | A)`.

    `primes` counts derivatives.
    """

    function: Symbol
    arguments: tuple[Node, ...]
    primes: int = 0


@node_class
class Reduce(Node):
    """A sum, product or extremum over the integers `lower` to `upper` that meet `condition`.

    The index, bounds and condition may be missing, and the condition may be `i in S`.
    """

    operator: Literal["sum", "product", "max", "min", "argmax", "argmin"]
    index: Symbol | None
    lower: Node | None
    upper: Node | None
    body: Node
    condition: Node | None = None


@node_class
class Derivative(Node):
    """By a symbol of any shape, an `Entry`, or a square such as σ² (as `Pow`, with σ > 0).

    A scalar by a vector or matrix has the variable's shape, with entries varied one at a time
    even if the matrix is symmetric. A vector by a vector is the Jacobian, a row per output.
    """

    body: Node
    variable: Node
    # Written with d, rather than ∂ or ∇.
    total: bool = field(default=False, compare=False)
    # Written with ∇, which unlike a fraction has the variable's shape in every layout.
    nabla: bool = field(default=False, compare=False)


@node_class
class At(Node):
    """`body`, derivatives taken first, with `variable` then set to `value`."""

    body: Node
    variable: Symbol
    value: Node


@node_class
class Integral(Node):
    """Over one scalar. Bounds may be infinite, or missing."""

    body: Node
    variable: Symbol
    lower: Node | None
    upper: Node | None
    # No dx names the variable, and another letter of the body could be meant.
    guessed: bool = field(default=False, compare=False)


@node_class
class Matrix(Node):
    """Explicit entries, or blocks. A flat list is a column that is not `oriented`."""

    rows: tuple[tuple[Node, ...], ...]
    oriented: bool = True


@node_class
class Cases(Node):
    """The value of the first condition that holds; `None` is "otherwise". Also indicators."""

    values: tuple[Node, ...]
    conditions: tuple[Node | None, ...]


COMPARISONS = frozenset({"=", "!=", "<", "<=", ">", ">="})


@node_class
class Logic(Node):
    """An empty `and` is true, an empty `or` false."""

    operator: Literal["and", "or", "not", "implies", "iff"]
    parts: tuple[Node, ...]


@node_class
class Chain(Node):
    """Sides joined by relation signs: `0 < p < 1`, `a = b = c`.

    Beside `COMPARISONS`: `:=`, `=:`, `approx`, `propto`, `in`, `notin`, `~`, `iid`, `succ`,
    `succeq`, `prec`, `preceq`, `perp`, `to`, and `is` before `Words` (`X, Y \\text{ random}`).
    """

    sides: tuple[Node, ...]
    operators: tuple[str, ...]


@node_class
class Listing(Node):
    """Items between commas or semicolons, with their brackets.

    `brackets` is empty for a bare list, `{}` for a set, or a pair such as `()`, `[]` or `(]`:
    a flat vector or an interval, as the context decides.
    """

    items: tuple[Node, ...]
    brackets: str = ""


@node_class
class Dots(Node):
    """The ellipsis in `x_1 + ... + x_N` or `1, ..., K`."""


@node_class
class Words(Node):
    """Plain words in a formula, such as `independent`."""

    text: str


def number(value: int | Fraction) -> Node:
    return Neg(Number(fraction(-value))) if value < 0 else Number(fraction(value))


def minus(left: Node, right: Node) -> Node:
    return Add((left, Neg(right)))


def call(function: str, *arguments: Node) -> Call:
    return Call(function, arguments)


ZERO, ONE, TWO = (Number(fraction(value)) for value in range(3))
INFINITY = Constant("infinity")


DECIMAL, SUBSCRIPT = "a decimal", "a subscript"
Feature = type[Node] | str
N = TypeVar("N", bound=Node)


def features(*trees: Node) -> frozenset[Feature]:
    """The classes of node and the built-in functions that occur, with `DECIMAL` and `SUBSCRIPT`.

    Most passes over a tree concern something rare, and this spares them the walk.
    """
    if len(trees) != 1:
        return frozenset().union(*[tree._features or features(tree) for tree in trees])
    tree = trees[0]
    if tree._features is None:
        found: set[Feature] = set()
        for node in walk(tree):
            found.add(type(node))
            if type(node) is Symbol:
                if node.indices:
                    found.add(SUBSCRIPT)
            elif type(node) is Call:
                found.add(node.function)
            elif type(node) is Number and node.last_place is not None:
                found.add(DECIMAL)
        tree._features = frozenset(found)  # type: ignore[misc]
    return tree._features  # type: ignore[no-any-return]


def every(kind: type[N], *trees: Node) -> list[N]:
    """The nodes of one class, in the order of `walk`."""
    return [
        node
        for tree in trees
        if kind in (tree._features or features(tree))
        for node in walk(tree)
        if type(node) is kind
    ]


def map_values(node: Node, change: Callable[[Node], Node]) -> Node:
    """As `map_children`, but the name of a function can only be given another name."""
    changed = map_children(node, change)
    if isinstance(node, Apply) and not isinstance(children(changed)[0], Symbol):
        return Apply(node.function, children(changed)[1:], node.primes, span=node.span)
    return changed


def approaching(node: Node) -> tuple[Symbol, ...]:
    """The names that a `limit`, `sup` or `inf` binds. Any other node has none."""
    match node:
        case Call("limit" | "limsup" | "liminf" | "sup" | "inf", (_, Call("under", below))):
            names = (each.sides[0] if isinstance(each, Chain) else each for each in below)
            bases = (name.base if isinstance(name, Pow) else name for name in names)
            return tuple(name for name in bases if isinstance(name, Symbol))
    return ()


def _averages_over(node: Node, name: Symbol | None) -> bool:
    """E_{q(z)}, KL(q(z) ‖ p(z)) and H(z) leave no z. A bare E_q leaves nothing but indices."""
    match node:
        case Apply(Symbol("H" | "I" | "\\mathrm{KL}"), arguments):
            groups = (each.arguments if type(each) is Call else (each,) for each in arguments)
            laws = [law for group in groups for law in group]
            if name in laws:
                return True
        case Call("E" | "Var" | "Cov", (*_, Call("under", below))):
            laws = [
                law for each in below for law in (each.factors if type(each) is Mul else [each])
            ]
            if any(type(law) is Symbol and law.name in ("p", "q") for law in laws):
                return name is not None and name.name not in "ijklmnt"
        case _:
            return False
    return any(
        (type(law) is Apply and law.function.name in ("p", "P", "q") and name in law.arguments)
        or (type(law) is Chain and name in walk(law.sides[0]))
        for law in laws
    )


def _implied_index(node: Reduce) -> Node | None:
    """`∑ x_i` runs over the one letter that it has for a subscript."""
    if node.index:
        return node.index
    found = {i for name in every(Symbol, node.body) for i in name.indices if type(i) is Symbol}
    return found.pop() if len(found) == 1 else node


def uses(node: Node, index: Symbol | None) -> bool:
    if node == index:
        return True
    if (type(node) is Call and index in approaching(node)) or _averages_over(node, index):
        return False
    if isinstance(node, Reduce) and index in (node.index, _implied_index(node)):
        return any(uses(bound, index) for bound in (node.lower, node.upper) if bound)
    return any(uses(child, index) for child in children(node))
