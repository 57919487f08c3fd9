"""Statements, compared by splitting into cases until each has one truth value."""

from __future__ import annotations

from collections.abc import Callable, Set
from dataclasses import dataclass, field
from itertools import chain

from flint import fmpq

from derive.core.tree import Logic, Node, Relation
from derive.proof.domain import SIGNS_OF, Requirement
from derive.proof.evidence import Region
from derive.proof.forms.cases import by_sign, find_choice, find_kink, in_every_case
from derive.proof.forms.equations import simplified
from derive.proof.forms.generic import is_generically_nonzero
from derive.proof.forms.knowledge import Constraint, knowledge, supposing
from derive.proof.forms.matrices import by_word, is_explicit, peelings, to_grid
from derive.proof.forms.monotone import Unsettled, settled, sign_by_undoing, sign_of_two_sides
from derive.proof.forms.polynomial import NIL, NONZERO, POSITIVE, Poly
from derive.proof.forms.rational import Powers, as_fraction, content_of, factor, numerator, quotient
from derive.proof.forms.signs import SIGNS, even_signs, is_known, number_sign, product_signs, sign
from derive.proof.forms.sums import Sum, summand
from derive.proof.forms.symbols import fresh
from derive.proof.forms.words import is_matrix, transpose
from derive.proof.forms.workspace import OutOfReach, spend, used, workspace
from derive.proof.steps import Rule
from derive.proof.translation import Translator

FACTORISE = Rule("factorise", "factorising")
SIGNS_OF_SUMMANDS = Rule("signs_of_summands", "the sign of each term of the sum")
REARRANGE_EQUATION = Rule("rearrange_equation", "rearranging")
CANCEL_INVERTIBLE = Rule("cancel_invertible", "multiplying by an invertible matrix")

_DEEPEST = 14


@dataclass(frozen=True, slots=True)
class Comparison:
    requirements: tuple[Requirement, ...]
    value: Poly
    signs: int


@dataclass(frozen=True, slots=True)
class Compound:
    operator: str
    parts: tuple[Comparison | Compound, ...]


Statement = Comparison | Compound

Check = Callable[[], tuple[bool | None, ...] | None]
"""The truths of the statements in the case in hand, if they are as they should be."""


def read_statement(node: Node, translate: Translator) -> Statement:
    if isinstance(node, Logic):
        return Compound(
            node.operator, tuple(read_statement(part, translate) for part in node.parts)
        )
    if not isinstance(node, Relation):
        raise OutOfReach
    found = translate.domain.requirements
    start = len(found)
    with supposing():
        value = translate.gap(node)
    needs, signs = tuple(found[start:]), SIGNS_OF[node.operator]
    if is_explicit(value) and (grid := to_grid(value)) is not None:
        entries = tuple(Comparison(needs, each, signs) for row in grid for each in row)
        return Compound("and" if signs == NIL else "or", entries)
    return Comparison(needs, value, signs)


@dataclass(slots=True)
class Evaluator:
    unknowns: Set[str]
    ignores_null_sets: bool
    # Equivalent matrix equations share a stand-in, which is zero where they hold.
    stand_ins: list[tuple[list[Poly], Poly]] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)

    def is_negligible(self, value: Poly) -> bool:
        """Whether the case in which it is zero may be left out."""
        is_parameter = self.unknowns.isdisjoint(value.free) and not any(
            n.startswith("#") for n in value.free
        )
        # With no unknown, what the statements are about is the values of their functions.
        is_parameter &= bool(self.unknowns)
        return self.ignores_null_sets and is_parameter and is_generically_nonzero(value)

    def truth(self, statement: Statement) -> bool | None:
        """None where the statement is undefined."""
        if isinstance(statement, Compound):
            return self._combined(statement)
        for needed in statement.requirements:
            if needed.exact:
                if not self._has(needed.value, needed.signs):
                    return None
            elif self.ignores_null_sets and not self._is_met(needed):
                raise OutOfReach
        value = simplified(statement.value)
        return self._has(self._stand_in(value) if is_matrix(value) else value, statement.signs)

    def _is_met(self, needed: Requirement) -> bool:
        if is_known(needed.value, needed.signs):
            return True
        return needed.signs == NONZERO and self.is_negligible(needed.value)

    def _combined(self, statement: Compound) -> bool | None:
        values = [self.truth(part) for part in statement.parts]
        if None in values and not (statement.operator == "or" and True in values):
            return False if statement.operator == "and" and False in values else None
        if statement.operator == "not":
            return not values[0]
        return all(values) if statement.operator == "and" else any(values)

    def _has(self, value: Poly, signs: int) -> bool:
        for form in (value, value := simplified(value)):
            if not sign(form) & ~signs or not sign(form) & signs:
                return bool(sign(form) & signs)
        if not self.ignores_null_sets and _holds_term_by_term(value, signs):
            used(SIGNS_OF_SUMMANDS)
            return True
        return bool(self.decide(value) & signs)

    def decide(self, value: Poly) -> int:
        spend(20)
        value = simplified(value)
        if (signs := sign(value)) in SIGNS:
            return signs
        if (cases := find_kink(value)) is not None:
            raise Unsettled(cases[0][0].value)
        # Factoring would tear e^(7x) - 1 into pieces whose signs are harder to see.
        top, below = as_fraction(value)
        found = sign_of_two_sides(top, self.unknowns or top.free, self.decide)
        if found is not None:
            return product_signs(
                found, self._of_product(fmpq(1), {a: -e for a, e in below.items()})
            )
        scale, powers = factor(value)
        used(*[FACTORISE] * (list(powers.values()) != [1]))
        return self._of_product(scale, powers)

    def _of_product(self, scale: fmpq, powers: Powers) -> int:
        signs = number_sign(scale)
        for atom, exponent in powers.items():
            if not atom.is_real:
                raise OutOfReach
            found = self._of_factor(content_of(atom))
            if found == NIL and exponent < 0:
                raise OutOfReach
            signs = product_signs(signs, found if exponent % 2 == 1 else even_signs(found))
        return signs

    def _of_factor(self, value: Poly) -> int:
        if (signs := sign(value)) in SIGNS:
            return signs
        names = self.unknowns & value.free or value.free
        found = sign_by_undoing(value, names, self.decide)
        return settled(value) if found is None else found

    def _stand_in(self, form: Poly) -> Poly:
        once = list(peelings(form))
        variants = [form, transpose(form), *once, *chain.from_iterable(map(peelings, once))]
        for others, stand_in in self.stand_ins:
            if any(self._are_proportional(a, b) for a in variants for b in others):
                is_direct = any(self._are_proportional(a, others[0]) for a in variants[:2])
                used(REARRANGE_EQUATION if is_direct else CANCEL_INVERTIBLE)
                return stand_in
        self.stand_ins.append((variants, fresh(integer=False).poly))
        return self.stand_ins[-1][1]

    def _are_proportional(self, a: Poly, b: Poly) -> bool:
        if a == b:
            return True
        first, second = by_word(a), by_word(b)
        if first.keys() != second.keys():
            return False
        ratio = quotient(first[max(first)], second[max(first)])
        if numerator(a - ratio * b):
            return False
        pieces = [content_of(atom) for atom in factor(ratio)[1]]
        return all(is_known(each, NONZERO) or self.is_negligible(each) for each in pieces)

    def always(
        self, check: Check, subject: Poly, case: tuple[Constraint, ...] = (), depth: int = 0
    ) -> bool:
        """Whether `check` passes in every case that it asks to be told apart."""
        trail = workspace().trail
        start = len(trail)
        try:
            if (truths := check()) is not None:
                rules = tuple(each for each in trail[start:] if isinstance(each, Rule))
                self.regions.append(Region(case, knowledge(), truths, rules))
                return True
            cases = find_choice(simplified(subject))
        except Unsettled as unsettled:
            cases = by_sign(unsettled.value)
            if self.is_negligible(unsettled.value):
                cases = [each for each in cases if each[0].signs != NIL]
        if cases is None or depth > _DEEPEST:
            return False
        return in_every_case(
            cases, lambda more: self.always(check, subject, (*case, *more), depth + 1)
        )


def _holds_term_by_term(value: Poly, signs: int) -> bool:
    if signs == NONZERO or (term := summand(value)) is None or not is_known(term, signs):
        return False
    sums = [atom for atom in value.atoms if isinstance(atom, Sum)]
    return bool(signs & NIL) or all(each.signs_given(POSITIVE) == POSITIVE for each in sums)


def comparisons(statement: Statement) -> list[Comparison]:
    if isinstance(statement, Comparison):
        return [statement]
    return [each for part in statement.parts for each in comparisons(part)]
