"""Each kind of claim, reduced to zero tests and sign tests."""

from __future__ import annotations

from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass

from derive.meaning.claim import Claim, Equal, Holds, SameSolutions
from derive.meaning.context import Context
from derive.notation import tree
from derive.notation.tree import Node
from derive.proof.domain import Requirement
from derive.proof.facts import Contradiction, take_in
from derive.proof.generic import is_generically_nonzero
from derive.proof.lemmas import note_evident_signs
from derive.proof.polynomial import NONZERO, Poly, total
from derive.proof.rational import content_of, factor
from derive.proof.relations import (
    Comparison,
    Evaluator,
    Statement,
    comparisons,
    read_statement,
)
from derive.proof.scaling import differ_by_constant, differ_by_scale
from derive.proof.signs import flipped, is_consistent
from derive.proof.translation import Translator, text_of
from derive.proof.workspace import Exhausted, OutOfReach, working_in
from derive.proof.zero import is_zero

_MAY_NOT_EXIST = tree.Statistic | tree.Integral | tree.Derivative


@dataclass(frozen=True, slots=True)
class Proof:
    conditions: tuple[Node, ...] = ()
    """Assumed so that both sides are defined; those that the givens settle are left out."""
    right_is_total: bool = False
    """For `Equal`: `right` was shown to be defined wherever `left` is, null sets aside."""


def prove(claim: Claim, context: Context) -> Proof | None:
    """A proof for every size and every value that the givens allow. None says nothing."""
    with working_in(context), suppress(OutOfReach, Exhausted, Contradiction, RecursionError):
        translate = Translator(context)
        take_in(context.facts, translate)
        if isinstance(claim, Equal):
            return _prove_equal(claim, translate)
        if isinstance(claim, Holds):
            return _prove_holds(claim, translate)
        return _prove_same_solutions(claim, translate)
    return None


def _conditions(requirements: list[Requirement]) -> tuple[Node, ...]:
    statements = [each.statement for each in requirements]
    return tuple(dict.fromkeys(each for each in statements if isinstance(each, tree.Relation)))


def _names(variables: tuple[tree.Symbol, ...]) -> Set[str]:
    return frozenset(text_of(symbol.key) for symbol in variables)


def _prove_equal(claim: Equal, translate: Translator) -> Proof | None:
    found = translate.domain.requirements
    left = translate(claim.left)
    from_left = len(found)
    right = translate(claim.right)
    if found and not is_consistent():
        return None
    if claim.up_to is None:
        holds = is_zero(left - right)
    elif claim.up_to == "constant":
        holds = differ_by_constant(left, right, _names(claim.variables))
    else:
        holds = differ_by_scale(
            left, right, _names(claim.variables), claim.up_to == "positive_scale"
        )
    if not holds:
        return None
    shared = {each.statement for each in found[:from_left]}
    extra = [each for each in found[from_left:] if each.exact or each.statement not in shared]
    is_total = all(map(_fails_on_a_null_set, extra)) and not any(
        map(_may_not_exist, tree.walk(claim.right))
    )
    return Proof(_conditions(found), is_total)


def _may_not_exist(node: Node) -> bool:
    return isinstance(node, _MAY_NOT_EXIST) or node == tree.INFINITY


def _fails_on_a_null_set(needed: Requirement) -> bool:
    if needed.signs != NONZERO:
        return False
    pieces = [
        content_of(atom) for atom, e in factor(needed.value)[1].items() if e > 0 and atom.free
    ]
    return all(map(is_generically_nonzero, pieces))


def _subject(*statements: Statement) -> Poly:
    """A form that mentions every atom of the statements."""
    values = [each.value for statement in statements for each in comparisons(statement)]
    return total(atom.poly for value in values for atom in value.atoms)


def _prove_holds(claim: Holds, translate: Translator) -> Proof | None:
    found = translate.domain.requirements
    node = claim.statement
    if isinstance(node, tree.Relation):
        gap = translate(node.left) - translate(node.right)
        if not is_consistent():
            return None
        if node.operator in ("=", "<=", ">=") and is_zero(gap):
            return Proof(_conditions(found))
    note_evident_signs(node, translate)
    statement = read_statement(node, translate)
    evaluator = Evaluator(frozenset(), ignores_null_sets=False)
    seen = set()

    def check() -> bool:
        seen.add(value := evaluator.truth(statement))
        return value is not False

    holds = evaluator.always(check, _subject(statement)) and True in seen
    return Proof(_conditions(found)) if holds else None


def _are_one_comparison(left: Statement, right: Statement) -> bool:
    """Both are defined everywhere, and one is the other with terms moved and times a number."""
    if not (isinstance(left, Comparison) and isinstance(right, Comparison)):
        return False
    if left.requirements or right.requirements or not (left.value and right.value):
        return False
    scale = left.value.leading / right.value.leading
    signs = right.signs if scale > 0 else flipped(right.signs)
    return left.signs == signs and left.value == right.value.scaled(scale)


def _prove_same_solutions(claim: SameSolutions, translate: Translator) -> Proof | None:
    note_evident_signs(tree.Logic("and", (claim.left, claim.right)), translate)
    left, right = (read_statement(side, translate) for side in (claim.left, claim.right))
    if _are_one_comparison(left, right):
        return Proof()
    evaluator = Evaluator(_names(claim.variables), ignores_null_sets=True)

    def check() -> bool:
        if evaluator.truth(left):
            return bool(evaluator.truth(right))
        return claim.one_way or not evaluator.truth(right)

    return Proof() if evaluator.always(check, _subject(left, right)) else None
