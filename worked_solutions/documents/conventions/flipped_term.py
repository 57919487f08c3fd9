"""A term that is rewritten in its place keeps its sign."""

from __future__ import annotations

from derive.notation.tree import Node
from worked_solutions.documents.conventions.kinds import Example, Likeness
from worked_solutions.documents.formal import agree
from worked_solutions.documents.miscopies import Miscopy, Sides, with_other_sign
from worked_solutions.documents.names import quantities
from worked_solutions.documents.parallels import Flip, flips, keeps_its_sign, may_hide_a_sign


def _find(sides: Sides) -> Miscopy | None:
    left, right = sides.left, sides.right
    if agree(left, right):
        return None
    for flip in flips(right, left):
        if _is_outvoted(flip, right, sides.after):
            return _mending(flip, right, is_between=True)
        if keeps_its_sign(*flip.terms) and not flip.is_an_argument and _is_telling(flip):
            return _on_the_left(flip, sides) or _mending(flip, right)
    return None


def _on_the_left(flip: Flip, sides: Sides) -> Miscopy | None:
    found = _mending(flip.turned(), sides.left, is_left=True) if sides.suspects_the_left else None
    is_carried_on = sides.after and agree(sides.right, sides.after)
    is_odd = found and found.mend.is_expected(sides.before, sides.earlier)
    return found if is_carried_on or is_odd else None


def _is_outvoted(flip: Flip, side: Node, after: Node | None) -> bool:
    """The side after has the sign that the side before had."""
    again = (each for each in flips(side, after) if each[:2] == flip[:2]) if after else ()
    terms = next(((*flip.terms, each.terms[1]) for each in again), None)
    return terms is not None and len({*map(may_hide_a_sign, terms)}) == 1


def _is_telling(flip: Flip) -> bool:
    """A bare number is like any other, so the terms beside it must be carried over."""
    pairs = [*zip(flip.sum.terms, flip.other.terms, strict=True)]
    if all(map(quantities, flip.terms)):
        # A term that turns into a number, as P(A) into 1 − P(not A), leaves its rest to this one.
        return all(bool(quantities(one)) == bool(quantities(other)) for one, other in pairs)
    return bool(quantities(*flip.terms)) or sum(not agree(*pair) for pair in pairs) == 1


def _mending(flip: Flip, side: Node, **traits: bool) -> Miscopy | None:
    return with_other_sign(flip.sum.terms[flip.at], side, **traits)


CONVENTION = Likeness(
    id="flipped-term",
    rule="Where two sides have sums of as many terms, a term that is carried over, or is positive "
    "in both, does not change its sign. Nor does any term for one row alone.",
    applies=Example(
        r"$$m = u(a) + P(B) = v(a) - P(C) P(D)$$",
        "refuted",
    ),
    does_not_apply=Example(r"$$m = u(a) + H = v(a) - \sum_i p_i \ln p_i$$", "undecided"),
    find=_find,
)
