"""Show that a normal form is zero, where it is not so on its face."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from derive.proof.cases import find_choice, find_kink, in_every_case
from derive.proof.equations import simplified
from derive.proof.matrices import Inverse, by_word, in_entries, inverse
from derive.proof.polynomial import (
    NIL,
    NONNEGATIVE,
    NONZERO,
    ONE,
    POSITIVE,
    ZERO,
    Poly,
    bare,
    collect,
    constant,
    deep_atoms,
    without,
)
from derive.proof.powers import Exp, Log, exp, exponent_of
from derive.proof.rational import Group, as_fraction, content_of, numerator, reciprocal
from derive.proof.rewriting import substitute, swap
from derive.proof.signs import flipped, is_known, sign
from derive.proof.sums import Sum, new_index, sum_over_all
from derive.proof.symbols import Binder, Variable
from derive.proof.trigonometry import Circular, in_common_angles
from derive.proof.words import (
    Letter,
    Spelled,
    Unit,
    Word,
    entry,
    is_matrix,
    multiply,
    shape,
    transpose,
    word,
)
from derive.proof.workspace import OutOfReach, spend, workspace

_DEEPEST = 7


def is_zero(value: Poly, depth: int = 0) -> bool:
    if not value or not numerator(value):
        return True
    spend(20)
    value = simplified(value)
    top = numerator(value)
    if not top or depth > _DEEPEST or top.rational is not None:
        return not top
    if is_matrix(top):
        return _matrix_is_zero(top, depth + 1)
    if not top.free and sign(top) & NIL == 0:
        return False
    if any(known.signs == NIL for known in workspace().knowledge.constraints) and sign(top) == NIL:
        return True
    for restate in _RESTATEMENTS:
        with suppress(OutOfReach):
            other = restate(top, depth + 1)
            if other is not None and other != top and is_zero(other, depth + 1):
                return True
    with suppress(OutOfReach):
        if _by_induction(value, depth + 1):
            return True
    cases = find_kink(top) or find_choice(top)
    return cases is not None and in_every_case(cases, lambda: is_zero(value, depth + 1))


def _written_out(value: Poly, _: int) -> Poly | None:
    atoms = list(deep_atoms(value))
    if any(isinstance(atom, Circular) for atom in atoms):
        value = in_common_angles(value)
    small = [a for a in atoms if isinstance(a, Letter) and type(a) is not Unit and a.shape[0].whole]
    return in_entries(value) if small else value


def _exponentials_merged(value: Poly, depth: int) -> Poly | None:
    """Exponents that are equal may still have been split into different terms."""
    groups = collect(value, lambda atom: type(atom) is Exp)
    for a, b in combinations(groups, 2):
        gap = exponent_of(a) - exponent_of(b)
        if any(not isinstance(x, Variable) for x in gap.atoms) and is_zero(gap, depth + 2):
            return value + groups[b] * (bare(a) - bare(b))
    return None


def _arguments_merged(value: Poly, depth: int) -> Poly | None:
    """f(a) = f(b) if a = b."""
    functions = [a for a in value.atoms if not isinstance(a, (Binder, Spelled, Exp, Variable))]
    for a, b in combinations(functions, 2):
        alike = (type(a), a.label, a.free, len(a.parts)) == (type(b), b.label, b.free, len(b.parts))
        gaps = (p - q for p, q in zip(a.parts, b.parts, strict=True))
        if alike and all(not gap.random and is_zero(gap, depth + 2) for gap in gaps):
            return swap(value, {b: a.poly})
    return None


def _exponentiated(value: Poly, _: int) -> Poly | None:
    if all(type(bare(m).lone) is Log for m in value.terms):
        return exp(value) - 1
    return None


def _squared(value: Poly, _: int) -> Poly | None:
    """a + b = 0 if a² = b² and their signs are opposite."""
    roots = [a for m in value.terms for a, e in m if type(a) is Group and e.denominator == 2]
    if not roots or not content_of(max(roots)).atoms:
        return None
    a = Poly({m: c for m, c in value.terms.items() if max(roots) in dict(m)})
    b = value - a
    if b and sign(a) & NONZERO != NONZERO and is_known(b, flipped(sign(a)) | NIL):
        return a * a - b * b
    return None


def summand(value: Poly, _: int = 0) -> Poly | None:
    """One term of `value` written as a single sum, whose sign is therefore that of `value`."""
    sums = [atom for atom in value.atoms if isinstance(atom, Sum) and atom.is_finite]
    if not sums:
        return None
    lower, upper = bounds = sums[-1].ranges[0]
    index, body, rest = new_index(lower, upper), ZERO, ZERO
    for monomial, c in value.terms.items():
        found = [
            a
            for a, e in monomial
            if e == 1 and a in sums and isinstance(a, Sum) and bounds in a.ranges
        ]
        if not found:
            rest += Poly({monomial: c})
            continue
        indices, inner = found[-1].opened()
        inner = substitute(inner, {indices.pop(found[-1].ranges.index(bounds)): index.poly})
        body += (sum_over_all(indices, inner) * without(monomial, found[-1])).scaled(c)
    if rest and sign(upper - lower + 1) != POSITIVE:
        return None
    return (body + rest * reciprocal(upper - lower + 1) if rest else body) if body else None


_RESTATEMENTS = (
    _written_out,
    _exponentials_merged,
    summand,
    _arguments_merged,
    _exponentiated,
    _squared,
)


def _by_induction(value: Poly, depth: int) -> bool:
    """Σ_1^N f = g(N) if g(0) = 0 and g(n) - g(n - 1) = f(n)."""
    sums = [atom for atom in value.atoms if isinstance(atom, Sum)]
    size = sums[0].ranges[0][1].lone if sums else None
    if not isinstance(size, Variable) or size.indices or not is_known(size.poly, NONNEGATIVE):
        return False
    if any(a.ranges != [(ONE, size.poly)] or size.free <= a.parts[0].free for a in sums):
        return False
    if any(
        size.free <= a.free and isinstance(a, (Binder, Letter)) and a not in sums
        for a in deep_atoms(value)
    ):
        return False
    m = new_index(ZERO, size.poly)
    below = [content_of(a) for a in as_fraction(value)[1]]
    below += [a.poly for monomial in value.terms for a, e in monomial if e < 0]
    if not all(
        is_known(substitute(b, {size: m.poly}), NONZERO) for b in below if size.free <= b.free
    ):
        return False
    n = new_index(ONE, size.poly)
    step = substitute(value, {size: n.poly}) - substitute(value, {size: n.poly - 1})
    if any(isinstance(atom, Sum) for atom in step.atoms):
        return False
    return is_zero(substitute(value, {size: constant(0)}), depth) and is_zero(step, depth)


def peelings(form: Poly) -> Iterator[Poly]:
    """The form times invertible matrices that may cancel a letter at either end of its words."""
    for side in (form, transpose(form)):
        outer = dict.fromkeys(a.label[0] for a in side.atoms if isinstance(a, Word))
        for first in outer:
            if isinstance(first[0], Inverse) or first[0].is_invertible():
                yield multiply(inverse(word((first,))), side)


def _matrix_is_zero(form: Poly, depth: int) -> bool:
    if all(is_zero(c, depth) for c in by_word(form).values()):
        return True
    if (written := in_entries(form)) != form:
        return is_zero(written, depth)
    if any(isinstance(atom, Inverse) for atom in deep_atoms(form)):
        for once in peelings(form):
            if not numerator(once) or any(not numerator(twice) for twice in peelings(once)):
                return True
    i, j = (ONE if size == ONE else new_index(ONE, size).poly for size in shape(form))
    return is_zero(entry(form, i, j), depth)
