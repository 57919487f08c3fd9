"""The second-order condition: the Hessian of a log likelihood at its stationary point."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations_with_replacement

import sympy as sp

from derive.topics.data_sums import Limits, derivatives, hide_sums, renamed, split_sums, summed
from derive.topics.derivation import Derivation, ModelError, Role, Step
from derive.topics.written import plain

L = sp.Symbol("L")


def second_order(
    terms: list[sp.Expr], over: Limits, hats: dict[sp.Symbol, sp.Symbol], givens: Sequence[sp.Basic]
) -> Derivation:
    """L is the sum of `terms` over the data, and `hats` names each parameter's estimate.

    Results, in the parameters: `hessian`, and the `conditions` that make it negative definite.
    """
    gradient = [summed(derivatives(terms, each), over) for each in hats]
    second = {
        (row, column): summed(derivatives(derivatives(terms, row), column), over)
        for row in hats
        for column in hats
    }
    hessian = _at_stationary_point(second, gradient, [*hats])
    hessian = hessian.applyfunc(lambda entry: _signs_shown(entry, givens))
    steps, conditions = _sylvester(second, hessian, hats)
    results = {"hessian": hessian, "conditions": conditions}
    return Derivation("The second-order condition", steps, results, givens)


def _at_stationary_point(
    second: dict[tuple[sp.Symbol, sp.Symbol], sp.Expr],
    gradient: list[sp.Expr],
    parameters: Sequence[sp.Symbol],
) -> sp.ImmutableMatrix:
    """The Hessian, with as many sums as the stationary equations allow traded for parameters."""
    entries = [split_sums(entry, parameters) for entry in second.values()]
    equations = [split_sums(slope, parameters) for slope in gradient]
    (entries, equations), sums = hide_sums(sp.Tuple(sp.Tuple(*entries), sp.Tuple(*equations)))
    rarest_first = sorted(sums, key=lambda name: sum(entry.has(name) for entry in entries))
    numerators = [sp.expand(sp.together(equation).as_numer_denom()[0]) for equation in equations]
    (values,) = sp.linsolve(numerators, rarest_first)
    traded = dict(zip(rarest_first, values, strict=True))
    simplest = [sp.factor(entry.xreplace(traded)).xreplace(sums) for entry in entries]
    return sp.ImmutableMatrix(len(parameters), len(parameters), simplest)


def _signs_shown(product: sp.Expr, givens: Sequence[sp.Basic]) -> sp.Expr:
    """With p - 1 turned into -(1 - p), where that is given to be positive."""
    positive = {given.lhs for given in givens if isinstance(given, sp.Gt)}
    factors = []
    for base, power in (factor.as_base_exp() for factor in sp.Mul.make_args(product)):
        factors += [(-1) ** power, (-base) ** power] if -base in positive else [base**power]
    return sp.Mul(*factors)


def _sylvester(
    second: dict[tuple[sp.Symbol, sp.Symbol], sp.Expr],
    hessian: sp.ImmutableMatrix,
    hats: dict[sp.Symbol, sp.Symbol],
) -> tuple[list[Step], list[sp.Basic]]:
    """At a maximum the leading minors go negative, positive, negative..."""
    size, order = len(hats), [*hats]
    names = sp.Matrix(size, size, lambda i, j: sp.Symbol(f"h_{{{min(i, j) + 1}{max(i, j) + 1}}}"))
    steps, conditions = [], []
    for i, j in combinations_with_replacement(range(size), 2):
        entry = second[order[i], order[j]]
        steps.append(Step(sp.Derivative(L, order[i], order[j]), "=", entry))
        steps.append(Step(names[i, j], ":=", renamed(entry, hats), "at the estimate", Role.MODEL))
        if (value := renamed(hessian[i, j], hats)) != plain(steps[-1].right):
            steps.append(Step(None, "=", value))
    for count in range(1, size + 1):
        minor, left = hessian[0, 0], names[0, 0]
        if count > 1:
            hidden, sums = hide_sums(hessian[:count, :count])
            minor, left = sp.factor(hidden.det()).xreplace(sums), None
            steps.append(Step(sp.Determinant(names[:count, :count]), "=", renamed(minor, hats)))
        needed = _conditions_for_positive((-1) ** count * minor, order)
        provided = tuple(renamed(each, hats) for each in needed)
        reason = "a maximum" if count == size else ""
        steps.append(Step(left, "<" if count % 2 else ">", sp.S.Zero, reason, conditions=provided))
        conditions += needed
    return steps, [*dict.fromkeys(conditions)]


def _conditions_for_positive(product: sp.Expr, parameters: list[sp.Symbol]) -> list[sp.Basic]:
    """A parameter may be declared positive, but data can still make its estimate 0."""
    if product.is_positive is False:
        raise ModelError("The stationary point of L fails the test for a strict maximum.")
    powers = [each.as_base_exp() for each in sp.Mul.make_args(product) if not each.is_positive]
    doubtful = sp.Mul(*(base ** (2 if power.is_even else 1) for base, power in powers))
    bounded = [each for each in parameters if each.is_positive and product.has(each)]
    return [sp.Gt(each, 0, evaluate=False) for each in [*bounded, doubtful] if each != 1]
