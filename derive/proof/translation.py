"""Core trees into normal forms."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from derive.meaning import shape_of
from derive.meaning.context import Context, Shape
from derive.meaning.scopes import free_symbols
from derive.notation import tree
from derive.notation.tree import Key, Node, Relation, Symbol
from derive.proof import functions, matrices, words
from derive.proof.domain import SIGNS_OF, Domain
from derive.proof.expectations import Condition, statistic
from derive.proof.integrals import integrate, variable_between
from derive.proof.polynomial import (
    NIL,
    NONNEGATIVE,
    NONZERO,
    ONE,
    POSITIVE,
    ZERO,
    Atom,
    Poly,
    constant,
    product,
    total,
)
from derive.proof.powers import exp, raised, sqrt
from derive.proof.products import extremum, product_over
from derive.proof.rational import reciprocal
from derive.proof.rewriting import rewrite, vary
from derive.proof.signs import assume, is_known, sign
from derive.proof.steps import delta, indicator
from derive.proof.sums import new_index, sum_over
from derive.proof.symbols import Name, Named, Signature, Unknown, Variable, infinity, pi
from derive.proof.workspace import OutOfReach, new_name, over_all_outcomes, spend

Binding = Callable[[tuple[Poly, ...]], Poly]
"""The value of a symbol, or of a family's member from its indices."""


def text_of(key: Key) -> str:
    return f"{key[0]}/{key[1]}"


class Translator:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.domain = Domain()
        self.bindings: dict[Key, Binding] = {}

    def __call__(self, node: Node) -> Poly:
        spend(1)
        method: Callable[[Node], Poly] = getattr(self, f"_{type(node).__name__.lower()}")
        return method(node)

    @contextmanager
    def binding(self, values: dict[Key, Binding]) -> Iterator[None]:
        outer = self.bindings
        self.bindings = outer | values
        try:
            yield
        finally:
            self.bindings = outer

    def fixing(self, values: dict[Symbol, Poly]) -> Any:
        return self.binding({symbol.key: _always(value) for symbol, value in values.items()})

    def require(self, node: Node, value: Poly, operator: str, *, exact: bool = True) -> None:
        statement = Relation(operator, node, tree.ZERO)
        self.domain.require(statement, value, SIGNS_OF[operator], exact=exact)

    def size(self, shape: Shape) -> tuple[Poly, Poly]:
        return (ONE, ONE) if shape is None else (self(shape[0]), self(shape[1]))

    def truth(self, node: Node) -> Poly:
        """1 where the statement holds, otherwise 0."""
        if isinstance(node, Relation):
            gap = self(node.left) - self(node.right)
            gap = functions.squared_norm(gap) if words.is_matrix(gap) else gap
            return indicator(gap, SIGNS_OF[node.operator])
        assert isinstance(node, tree.Logic)
        parts = [self.truth(part) for part in node.parts]
        if node.operator == "and":
            return product(parts)
        none = product(ONE - part for part in parts)
        return none if node.operator == "not" else ONE - none

    def law_of(self, variable: Named) -> tuple[str, list[Poly]] | None:
        declared = self.context.declarations.get(variable.name.key or ("", 0))
        if declared is None or declared.law is None:
            return None
        with self.fixing(dict(zip(declared.indices, variable.indices, strict=False))):
            return declared.law.name, [self(each) for each in declared.law.parameters]

    def _name(self, symbol: Symbol) -> Name:
        declared = self.context.about(symbol)
        return Name(text_of(symbol.key), symbol.key, declared.integer, declared.random)

    def _lookup(self, symbol: Symbol) -> Binding:
        if symbol.key in self.bindings:
            return self.bindings[symbol.key]
        declared = self.context.about(symbol)
        return self._family(words.Traits(self._name(symbol), declared.properties), declared.shape)

    def _family(self, traits: words.Traits, shape: Shape) -> Binding:
        if shape is None:
            return lambda indices: Variable.make(traits.name, *indices).poly
        size = self.size(shape)
        return lambda indices: words.single(words.MatrixSymbol.make(traits, *indices, *size))

    def _number(self, node: tree.Number) -> Poly:
        return constant(node.value)

    def _constant(self, node: tree.Constant) -> Poly:
        if node.name == "infinity":
            raise OutOfReach
        return pi() if node.name == "pi" else exp(ONE)

    def _bound(self, node: Node | None) -> Poly:
        assert node is not None
        if isinstance(node, tree.Neg):
            return -self._bound(node.operand)
        return infinity() if node == tree.INFINITY else self(node)

    def _symbol(self, node: Symbol) -> Poly:
        return self._lookup(node)(tuple(map(self, node.indices)))

    def _entry(self, node: tree.Entry) -> Poly:
        form = self(node.of)
        return words.entry(form, *self._position(node, words.shape(form)))

    def _position(self, node: tree.Entry, size: tuple[Poly, Poly]) -> tuple[Poly, Poly]:
        first, *others = map(self, node.indices)
        place = (first, others[0]) if others else (ONE, first) if size[0] == ONE else (first, ONE)
        for index, extent in zip(place, size, strict=True):
            if self.domain.watching and extent != ONE:
                self.domain.require(tree.Logic("and", ()), index - 1, NONNEGATIVE)
                self.domain.require(tree.Logic("and", ()), extent - index, NONNEGATIVE)
        return place

    def _add(self, node: tree.Add) -> Poly:
        return total([self(each) for each in node.terms])

    def _neg(self, node: tree.Neg) -> Poly:
        return -self(node.operand)

    def _mul(self, node: tree.Mul) -> Poly:
        return words.multiply(*map(self, node.factors))

    def _div(self, node: tree.Div) -> Poly:
        top, bottom = self(node.numerator), self(node.denominator)
        self.require(node.denominator, bottom, "!=")
        return top * reciprocal(bottom)

    def _pow(self, node: tree.Pow) -> Poly:
        base, exponent = self(node.base), self(node.exponent)
        if words.is_matrix(base):
            if exponent.whole is None:
                raise OutOfReach
            if exponent.whole < 0 and self.domain.watching:
                self.require(tree.call("det", node.base), matrices.determinant(base), "!=")
            return matrices.matrix_power(base, exponent.whole, words.shape(base)[0])
        if not base and shape_of(node.base, self.context) is not None and not exponent:
            raise OutOfReach
        return self._scalar_power(node.base, base, exponent)

    def _scalar_power(self, node: Node, base: Poly, exponent: Poly) -> Poly:
        fixed = exponent.rational is not None
        if not exponent.is_integer():
            self.require(node, base, ">=" if sign(exponent) == POSITIVE else ">", exact=fixed)
        elif not is_known(exponent, NONNEGATIVE):
            self.require(node, base, "!=", exact=fixed)
        return raised(base, exponent)

    def _call(self, node: tree.Call) -> Poly:
        name, first = node.function, node.arguments[0]
        values = [self(each) for each in node.arguments]
        if name in functions.OTHER:
            return functions.OTHER[name](*values)
        if name == "norm":
            square = functions.squared_norm(values[0])
            assume(square, NONNEGATIVE)
            return sqrt(square)
        if name == "root":
            if (degree := values[1].whole) is not None and degree > 0 and degree % 2:
                return functions.odd_root(values[0], degree)
            if degree is None and sign(values[0]) != POSITIVE:
                raise OutOfReach
            return self._scalar_power(first, values[0], reciprocal(values[1]))
        size = words.shape(values[0]) if values[0] else self.size(shape_of(first, self.context))
        if size == (ONE, ONE):
            return self._scalar_function(name, first, values[0])
        with self.domain.scope(None):
            return matrices.tabulate(
                *size, lambda i, j: self._scalar_function(name, first, words.entry(values[0], i, j))
            )

    def _scalar_function(self, name: str, node: Node, value: Poly) -> Poly:
        for operator, edge in functions.DOMAINS.get(name, ()):
            self.domain.require(
                Relation(operator, node, edge), value - self(edge), SIGNS_OF[operator]
            )
        if (least := functions.SAFE_ABOVE.get(name)) is not None:
            statement = Relation(">", node, least)
            self.domain.require(statement, value - self(least), POSITIVE, exact=False)
        if name == "tan":
            self.require(tree.call("cos", node), functions.SCALAR["cos"](value), "!=")
        return functions.SCALAR[name](value)

    def _apply(self, node: tree.Apply) -> Poly:
        declared, name = self.context.about(node.function), self._name(node.function)
        parts = [self(each) for each in (*node.function.indices, *node.arguments)]
        if declared.shape is None:
            orders = (node.primes,) * len(node.arguments)
            return Unknown.make(Signature(name, declared.positive, orders), *parts).poly
        if node.primes:
            raise OutOfReach
        traits = words.Traits(name, declared.properties)
        return words.single(words.MatrixSymbol.make(traits, *parts, *self.size(declared.shape)))

    def _reduce(self, node: tree.Reduce) -> Poly:
        assert node.index is not None
        lower, upper = self._bound(node.lower), self._bound(node.upper)
        index = new_index(lower, upper)
        inhabited = index.bounds[1] is None or is_known(upper - lower, NONNEGATIVE)
        certain = index.free if inhabited and node.condition is None else None
        with self.domain.scope(certain), self.fixing({node.index: index.poly}):
            chosen = ONE if node.condition is None else self.truth(node.condition)
            body = self(node.body)
        if node.operator == "sum":
            return sum_over(index, chosen * body)
        if node.operator == "product":
            if chosen != ONE and sign(body) == POSITIVE:
                return exp(sum_over(index, chosen * functions.SCALAR["ln"](body)))
            return product_over(index, chosen * body + (ONE - chosen))
        if chosen != ONE:
            raise OutOfReach
        if node.operator.endswith("max"):
            return extremum(node.operator, index, body)
        mirrored = extremum(node.operator.replace("min", "max"), index, -body)
        return -mirrored if node.operator == "min" else mirrored

    def _refuse_to_move_a_law(self, symbol: Symbol, body: Node) -> None:
        """A statistic depends on its variable's law in ways that its normal form may not show."""
        if any(isinstance(each, tree.Statistic) for each in tree.walk(body)):
            laws = [d.law for d in self.context.declarations.values() if d.law is not None]
            sources = [each for law in laws for each in law.parameters]
            sources += [f.statement for f in self.context.facts if _has_statistic(f.statement)]
            if self.context.about(symbol).random or any(
                symbol.key in free_symbols(s) for s in sources
            ):
                raise OutOfReach

    def _at(self, node: tree.At) -> Poly:
        self._refuse_to_move_a_law(node.variable, node.body)
        value, before = self(node.value), self._lookup(node.variable)
        place = [self(each) for each in node.variable.indices]

        def member(indices: tuple[Poly, ...]) -> Poly:
            here = _same(indices, place)
            return value if here == ONE else here * value + (ONE - here) * before(indices)

        with self.binding({node.variable.key: member}):
            return self(node.body)

    def _derivative(self, node: tree.Derivative) -> Poly:
        """The variable is replaced by a stand-in of which nothing is known, and put back after."""
        target = node.variable
        symbol = target.base if isinstance(target, tree.Pow) else target
        symbol = symbol.of if isinstance(symbol, tree.Entry) else symbol
        if not isinstance(symbol, Symbol):
            raise OutOfReach
        self._refuse_to_move_a_law(symbol, node.body)
        if self.domain.watching:
            self(node.body)
        actual, shape = self._lookup(symbol), self.context.about(symbol).shape
        name = Name(new_name(), symbol.key)
        with (
            self.domain.ignored(),
            self.binding({symbol.key: self._family(words.Traits(name), shape)}),
        ):
            body = self(node.body)
        place = [self(each) for each in symbol.indices]

        def along(step: Poly) -> Poly:
            return vary(
                body,
                name.text,
                lambda a: (
                    _same(a.indices, place) * step
                    if _is(a, name) and isinstance(a, Named)
                    else None
                ),
            )

        slope = self._gradient(target, self.size(shape), words.shape(body), along)
        slope = rewrite(
            slope,
            lambda a: actual(a.indices) if _is(a, name) and isinstance(a, Named) else None,
            {name.text},
        )
        if isinstance(target, tree.Pow):
            if target.exponent != tree.TWO:
                raise OutOfReach
            self.require(target.base, self(target.base), ">")
            return slope * reciprocal(self(target.base).scaled(2))
        return slope

    def _gradient(
        self,
        target: Node,
        size: tuple[Poly, Poly],
        outputs: tuple[Poly, Poly],
        along: Callable[[Poly], Poly],
    ) -> Poly:
        if size == (ONE, ONE):
            return along(ONE)
        if isinstance(target, tree.Entry):
            return along(matrices.basis(*self._position(target, size), *size))
        if outputs == (ONE, ONE):
            return matrices.tabulate(*size, lambda i, j: along(matrices.basis(i, j, *size)))
        if outputs[1] != ONE or size[1] != ONE:
            raise OutOfReach
        j = new_index(ONE, size[0])
        axis = words.unit(j.poly, size[0])
        return sum_over(j, words.multiply(along(axis), words.transpose(axis)))

    def _integral(self, node: tree.Integral) -> Poly:
        lower, upper = self._bound(node.lower), self._bound(node.upper)
        x = variable_between(lower, upper)
        with (
            self.domain.scope(x.free if any(x.bounds) else None),
            self.fixing({node.variable: x.poly}),
        ):
            body = self(node.body)
        return integrate(x, body, lower, upper)

    def _statistic(self, node: tree.Statistic) -> Poly:
        events = [each for each in node.given if isinstance(each, (Relation, tree.Logic))]
        with self.domain.scope(None), over_all_outcomes():
            quantities = tuple(self(each) for each in node.given if each not in events)
            condition = Condition(self.law_of, quantities, tuple(map(self.truth, events)))
            points = {
                each.left: self(each.right)
                for each in events
                if isinstance(each, Relation) and each.operator == "=" and _is_plain(each.left)
            }
            pinned = {k: v for k, v in points.items() if isinstance(k, Symbol) and not v.random}
            if any(map(_has_statistic, tree.children(node))):
                pinned = {}
            with self.fixing(pinned):
                return statistic(node.kind, self(node.body), condition)

    def _matrix(self, node: tree.Matrix) -> Poly:
        grid: matrices.Grid = []
        for row in node.rows:
            blocks = [self._block(each) for each in row]
            grid += [[x for block in blocks for x in block[i]] for i in range(len(blocks[0]))]
        return matrices.from_grid(grid)

    def _block(self, node: Node) -> matrices.Grid:
        form = self(node)
        size = words.shape(form) if form else self.size(shape_of(node, self.context))
        if (grid := matrices.to_grid(form, size)) is None:
            raise OutOfReach
        return grid

    def _filled(self, node: tree.Filled) -> Poly:
        rows, columns = self(node.rows), self(node.columns)
        if node.kind == "ones":
            return words.multiply(words.ones(rows), words.transpose(words.ones(columns)))
        return words.identity(rows) if node.kind == "identity" else ZERO

    def _cases(self, node: tree.Cases) -> Poly:
        result, remaining = ZERO, ONE
        with self.domain.scope(None):
            for value, condition in zip(node.values, node.conditions, strict=True):
                holds = ONE if condition is None else self.truth(condition)
                if weight := remaining * holds:
                    with self.domain.scope(None):
                        self._suppose(condition, True)
                        result += weight * self(value)
                remaining *= ONE - holds
                if not remaining:
                    break
                self._suppose(condition, False)
        covered = tree.Logic("or", tuple(each for each in node.conditions if each is not None))
        self.domain.require(covered, remaining, NIL)
        return result

    def _suppose(self, condition: Node | None, holds: bool) -> None:
        if isinstance(condition, Relation):
            gap, signs = self(condition.left) - self(condition.right), SIGNS_OF[condition.operator]
            if not words.is_matrix(gap):
                assume(gap, signs if holds else (NIL | NONZERO) & ~signs)


def _always(value: Poly) -> Binding:
    return lambda _: value


def _is(atom: Atom, name: Name) -> bool:
    return isinstance(atom, (Variable, words.MatrixSymbol)) and atom.name == name


def _same(indices: tuple[Poly, ...], place: list[Poly]) -> Poly:
    return product(delta(i - j) for i, j in zip(indices, place, strict=True))


def _is_plain(node: Node) -> bool:
    return isinstance(node, Symbol) and not node.indices


def _has_statistic(node: Node) -> bool:
    return any(isinstance(each, tree.Statistic) for each in tree.walk(node))
