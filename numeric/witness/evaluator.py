"""Turns a core tree into a function of a point."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial, reduce
from typing import Any

from flint import arb, ctx, fmpq

from derive.meaning.context import Context, Fact
from derive.meaning.scopes import free_symbols
from derive.notation import tree
from derive.notation.tree import Key, Node, Relation, Span, Symbol
from numeric.witness import calculus, functions, matrices
from numeric.witness.chance import Chance
from numeric.witness.dependence import Dependence
from numeric.witness.invariants import Loop, hoisted
from numeric.witness.matrices import Grid, Value, add, each, entries, multiply
from numeric.witness.order import SIGNS
from numeric.witness.reductions import compile_reduction
from numeric.witness.sampler import Sampler
from numeric.witness.scalars import ONE, ZERO, Scalar, branch, integer, rational, reciprocal
from numeric.witness.signals import OutOfReach, Singular, Undefined
from numeric.witness.statistics import compile_statistic
from numeric.witness.unknown_functions import UnknownFunctions
from numeric.witness.world import Cell, Evaluate, World

Decimal = tuple[tree.Number, Span | None]
"""One written decimal. Copies of it, as from a definition that is used twice, share its span."""

_CONSTANTS = {"pi": arb.pi, "e": arb.const_e, "infinity": arb.pos_inf}
_OF_SEVERAL: dict[str, Callable[[Value, Value], Value]] = {
    "max": functions.larger,
    "min": functions.smaller,
    "binomial": functions.binomial,
    "root": functions.root,
    "hadamard": operator.mul,
}
_ARITHMETIC = frozenset({tree.Add, tree.Neg, tree.Mul, tree.Div, tree.Pow, tree.Call})
_VARY_A_SYMBOL = frozenset({tree.Derivative, tree.At, tree.Integral, tree.Statistic})
_LEVELLING_OFF = frozenset({"Phi", "erf", "tanh"})
_SLOW = (tree.Statistic, tree.Integral, tree.Derivative, tree.Apply)


class Evaluator:
    def __init__(self, context: Context, facts: Sequence[Fact], keys: Sequence[Key]) -> None:
        self.context = context
        self.sampler = Sampler(context, facts, self.shared)
        self.functions = UnknownFunctions(self.sampler)
        random = [key for key in keys if key in context.declarations]
        random = [key for key in random if context.declarations[key].random]
        self.chance = Chance(self.sampler, Dependence(context, random), self.shared)
        # What each decimal that may be rounded stands for just now; otherwise, its face value.
        self.decimals: dict[Decimal, Scalar] = {}
        self._shared: dict[Node, Evaluate] = {}
        self._indices: list[Cell] = []
        self._loops: list[Loop] = []
        self._nodes = 0
        self._varying = 0  # Of those, how many may have another value at another point.

    def compile(self, node: Node) -> Evaluate:
        self._nodes += 1
        kind, before, loops = type(node), self._varying, self._loops
        if kind in _VARY_A_SYMBOL:
            self._loops = []
        evaluate = _COMPILERS[kind](self, node)
        self._loops = loops
        if kind not in _ARITHMETIC:
            self._varying += not _is_fixed(node)
        elif self._varying == before:
            return _remembered(evaluate)
        return hoisted(node, evaluate, loops) if loops else evaluate

    def shared(self, node: Node) -> Evaluate:
        """For sizes, bounds and parameters, which are met again and again."""
        if (known := self._shared.get(node)) is None:
            loops, self._loops = self._loops, []
            known = self._shared[node] = self.compile(node)
            self._loops = loops
        return known

    def metered(self, node: Node, cost: int = 1) -> Evaluate:
        """For a part that is evaluated many times over."""
        start = self._nodes
        evaluate = self.compile(node)
        work = (self._nodes - start + 2) * cost

        def counted(world: World) -> Value:
            world.meter.spend(work)
            return evaluate(world)

        return counted

    @contextmanager
    def binding(self, index: Cell) -> Iterator[Loop]:
        outer, self._loops = self._loops, [*self._loops, Loop(index)]
        self._indices.append(index)
        try:
            yield self._loops[-1]
        finally:
            self._indices.pop()
            self._loops = outer

    def indices_in(self, node: Node) -> list[Cell]:
        """The indices of enclosing sums that `node` depends on."""
        used = free_symbols(node) if self._indices else {}
        return [index for index in self._indices if (index[0], 0) in used]

    def is_random(self, node: Node) -> bool:
        if isinstance(node, tree.Statistic):
            given = (part for part in node.given if not isinstance(part, (Relation, tree.Logic)))
            return any(map(self.is_random, given))
        if isinstance(node, Symbol) and self.context.about(node).random:
            return True
        return any(map(self.is_random, tree.children(node)))

    def plain(self, parts: Mapping[Node, bool]) -> list[tuple[Node, bool]]:
        """Those landmarks that are edges, or else quick to evaluate."""
        return [
            (part, is_edge)
            for part, is_edge in parts.items()
            if is_edge or not any(isinstance(node, _SLOW) for node in tree.walk(part))
        ]

    def cell(self, symbol: Symbol) -> Callable[[World], Cell]:
        name, indices = symbol.name, [self.compile(index) for index in symbol.indices]
        if not indices:
            return lambda _: (name, ())
        if len(indices) == 1:
            only = indices[0]
            return lambda world: (name, (integer(only(world)),))
        return lambda world: (name, tuple([integer(index(world)) for index in indices]))

    def condition(self, node: Node) -> Callable[[World], bool]:
        if isinstance(node, tree.Logic):
            parts = [self.condition(part) for part in node.parts]
            if node.operator == "not":
                return lambda world: not parts[0](world)
            join = all if node.operator == "and" else any
            return lambda world: join(part(world) for part in parts)
        assert isinstance(node, Relation)
        left, right, signs = self.compile(node.left), self.compile(node.right), SIGNS[node.operator]
        difference = tree.minus(node.left, node.right)

        def holds(world: World) -> bool:
            pairs = matrices.paired(left(world), right(world))
            sides = (branch(world.snapped(difference, x - y)) for x, y in pairs)
            return next(filter(None, sides), 0) in signs

        return holds

    def _number(self, node: tree.Number) -> Evaluate:
        value = rational(node.value)
        if node.last_place is None:
            return lambda _: value
        decimal, meanings = (node, node.span), self.decimals
        return lambda _: meanings.get(decimal, value) if meanings else value

    def _constant(self, node: tree.Constant) -> Evaluate:
        value = _CONSTANTS[node.name]
        return lambda _: value()

    def _symbol(self, node: Symbol) -> Evaluate:
        cell_of, is_random = self.cell(node), self.context.about(node).random
        fixed = None if node.indices else (node.name, ())

        def symbol(world: World) -> Value:
            cell = fixed or cell_of(world)
            value = world.values.get(cell)
            if value is not None:
                return value
            if is_random:
                return self.chance.value(world, cell)
            value = world.values[cell] = self.sampler.value(world, cell)
            return value

        return symbol

    def _entry(self, node: tree.Entry) -> Evaluate:
        of, indices = self.compile(node.of), [self.compile(index) for index in node.indices]
        return lambda world: matrices.entry(of(world), [integer(i(world)) for i in indices])

    def _add(self, node: tree.Add) -> Evaluate:
        first, *others = (self.compile(term) for term in node.terms or (tree.ZERO,))

        def total(world: World) -> Value:
            result = first(world)
            for term in others:
                before, value = result, term(world)
                is_scalar = type(before) is not Grid and type(value) is not Grid
                result = before + value if is_scalar else add(before, value)
                if type(result) is arb and world.is_watched and not world.is_in_quadrature:
                    world.lost_a_part |= _is_lost(before, result) or _is_lost(value, result)
            return result

        return total

    def _neg(self, node: tree.Neg) -> Evaluate:
        operand = self.compile(node.operand)

        def negated(world: World) -> Value:
            value = operand(world)
            return each(operator.neg, value) if type(value) is Grid else -value

        return negated

    def _mul(self, node: tree.Mul) -> Evaluate:
        first, *others = (self.compile(factor) for factor in node.factors or (tree.ONE,))

        def product(world: World) -> Value:
            result = first(world)
            for factor in others:
                value = factor(world)
                if type(value) is Grid:
                    world.meter.spend(
                        len(value.entries) * matrices.shape(result)[0] * 2**world.depth
                    )
                elif type(result) is not Grid:
                    result = result * value
                    continue
                result = multiply(result, value)
            return result

        return product

    def _div(self, node: tree.Div) -> Evaluate:
        numerator = self.compile(node.numerator)
        before = self._varying
        inverse = self._guarded(reciprocal, node.denominator)
        if self._varying == before:
            inverse = _remembered(inverse)
        return lambda world: multiply(numerator(world), inverse(world))

    def _pow(self, node: tree.Pow) -> Evaluate:
        if (
            isinstance(node.base, tree.Call)
            and node.base.function == "norm"
            and node.exponent == tree.TWO
        ):
            inside = self.compile(node.base.arguments[0])
            return lambda world: matrices.squared_norm(inside(world))
        return self._guarded(_power, node.base, node.exponent)

    def _call(self, node: tree.Call) -> Evaluate:
        if node.function in functions.UNARY:
            call = self._guarded(partial(each, functions.UNARY[node.function]), *node.arguments)
            return _watched(call) if node.function in _LEVELLING_OFF else call
        if node.function in matrices.OF_A_MATRIX:
            return self._guarded(matrices.OF_A_MATRIX[node.function], *node.arguments)
        combine = partial(matrices.entrywise, _OF_SEVERAL[node.function])
        return self._guarded(lambda *values: reduce(combine, values), *node.arguments)

    def _guarded(self, function: Callable[..., Value], *arguments: Node) -> Evaluate:
        """`function` of the arguments. If it is undefined, says what the first one lacked."""
        parts = [self.compile(argument) for argument in arguments]
        is_cubic = function in (_power, matrices.determinant)
        first, others = parts[0], parts[1:]

        def applied(world: World) -> Value:
            values = [first(world)]
            for part in others:
                values.append(part(world))
            if world.zeros:
                values[0] = world.snapped(arguments[0], values[0])
            if type(values[0]) is Grid:
                world.meter.spend(
                    len(values[0].entries) * (values[0].rows if is_cubic else 1) * 5**world.depth
                )
            try:
                return function(*values)
            except Undefined as failure:
                operand = arguments[0]
                if isinstance(failure, Singular):
                    failure.requirement = Relation("!=", tree.call("det", operand), tree.ZERO)
                elif failure.needs and type(values[0]) is not Grid:
                    failure.requirement = Relation(failure.needs, operand, tree.ZERO)
                raise

        return applied

    def _apply(self, node: tree.Apply) -> Evaluate:
        cell, arguments = self.cell(node.function), [self.compile(a) for a in node.arguments]

        def derived(world: World, order: int, inputs: list[Scalar]) -> Value:
            if order == 0:
                return self.functions.value(world, cell(world), inputs)
            if len(inputs) != 1:
                raise OutOfReach("a prime in it is on a function of a vector")
            return calculus.differentiate(
                world, lambda x: derived(world, order - 1, [x]), inputs[0]
            )

        return lambda world: derived(
            world, node.primes, [x for argument in arguments for x in entries(argument(world))]
        )

    def _matrix(self, node: tree.Matrix) -> Evaluate:
        rows = [[self.compile(part) for part in row] for row in node.rows]
        return lambda world: matrices.blocks([[part(world) for part in row] for row in rows])

    def _filled(self, node: tree.Filled) -> Evaluate:
        def filled(world: World) -> Value:
            rows, columns = self.sampler.size(world, node.rows, node.columns)
            if node.kind == "identity":
                return matrices.identity(rows, columns)
            entry = ONE if node.kind == "ones" else ZERO
            return matrices.matrix(rows, columns, [entry] * (rows * columns))

        return filled

    def _cases(self, node: tree.Cases) -> Evaluate:
        conditions = [part and self.condition(part) for part in node.conditions]
        cases = list(zip(conditions, map(self.compile, node.values), strict=True))

        def chosen(world: World) -> Value:
            for condition, value in cases:
                if not callable(condition) or condition(world):
                    return value(world)
            raise Undefined

        return chosen


def _is_lost(term: Value, total: arb) -> bool:
    return type(term) in (arb, fmpq) and bool(0 < abs(term) < total.rad())


def _watched(call: Evaluate) -> Evaluate:
    """Φ(100) cannot be told from 1, yet is not 1."""

    def watched(world: World) -> Value:
        value = call(world)
        if type(value) is arb and world.is_watched and not world.is_in_quadrature:
            world.lost_a_part |= abs(value).contains(1)
        return value

    return watched


def _is_fixed(node: Node) -> bool:
    return type(node) is tree.Constant or (type(node) is tree.Number and node.last_place is None)


def _remembered(evaluate: Evaluate) -> Evaluate:
    """For a part such as √(2π), which depends only on the precision."""
    values: dict[int, Value] = {}

    def constant(world: World) -> Value:
        if (value := values.get(ctx.prec)) is None:
            value = values[ctx.prec] = evaluate(world)
        return value

    return constant


def _power(base: Value, exponent: Scalar) -> Value:
    if type(exponent) is Grid:
        return each(partial(functions.power, base), exponent)
    if type(base) is not Grid:
        return functions.power(base, exponent)
    return matrices.matrix_power(base, exponent)


_COMPILERS: dict[type[Node], Callable[[Evaluator, Any], Evaluate]] = {
    tree.Number: Evaluator._number,
    tree.Constant: Evaluator._constant,
    tree.Symbol: Evaluator._symbol,
    tree.Entry: Evaluator._entry,
    tree.Add: Evaluator._add,
    tree.Neg: Evaluator._neg,
    tree.Mul: Evaluator._mul,
    tree.Div: Evaluator._div,
    tree.Pow: Evaluator._pow,
    tree.Call: Evaluator._call,
    tree.Apply: Evaluator._apply,
    tree.Matrix: Evaluator._matrix,
    tree.Filled: Evaluator._filled,
    tree.Cases: Evaluator._cases,
    tree.Reduce: compile_reduction,
    tree.Derivative: calculus.compile_derivative,
    tree.At: calculus.compile_at,
    tree.Integral: calculus.compile_integral,
    tree.Statistic: compile_statistic,
}
