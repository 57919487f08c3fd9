"""A power changes only where its base meets itself, or is differentiated or integrated."""

from __future__ import annotations

from derive.notation.tree import (
    At,
    Derivative,
    Dots,
    Integral,
    Node,
    Pow,
    Reduce,
    every,
    number,
    walk,
)
from worked_solutions.documents.conventions.kinds import Example, Likeness
from worked_solutions.documents.formal import agree
from worked_solutions.documents.miscopies import Mend, Miscopy, Sides, mends

# In nodes: of what holds the power, and is otherwise carried over from one neighbour or from both.
_SMALLEST_PART, _SMALLEST_BETWEEN = 5, 3


def _find(sides: Sides) -> Miscopy | None:
    left, right, after = sides.left, sides.right, sides.after
    if agree(left, right):
        return None
    for mend in _changes(right, left):
        if after and _may_be_compared(mend, after) and mend.restores(after) >= _SMALLEST_BETWEEN:
            return Miscopy(mend, is_between=True)
    for side, other in ((right, left), (left, right)):
        if side is left and sides.is_left_vouched:
            continue
        if any(each.exponent == number(3) for each in every(Pow, other)):
            continue
        # Of two powers, the higher is far likelier to be the slip: few formulas have a cube.
        lowering = (mend for mend in _changes(side, other) if _lowers_a_cube(mend))
        if found := next((m for m in lowering if m.restores(other) >= _SMALLEST_PART), None):
            return Miscopy(found, is_left=side is left)
    return None


def _changes(side: Node, other: Node) -> list[Mend]:
    powers = (mend for mend in mends(side, other) if mend.edit.kind in ("power", "inverse"))
    return [
        m for m in powers if _may_be_compared(m, other) and m.restores(other) >= _SMALLEST_BETWEEN
    ]


def _may_be_compared(mend: Mend, other: Node) -> bool:
    """The base stands as often in one side as in the other, and nothing acts on it."""
    old, new, side = mend.edit.old, mend.edit.new, mend.path[-1][0]
    if not isinstance(new, Pow) or walk(side).count(new.base) != walk(other).count(new.base):
        return False
    if isinstance(old, Pow) and old.base != new.base:
        return False
    kinds = (Derivative, Integral, At, Reduce)
    acting = ([len(every(kind, each)) for kind in kinds] for each in (side, other))
    return next(acting) == next(acting) and not every(Dots, side, other)


def _lowers_a_cube(mend: Mend) -> bool:
    match mend.edit.old, mend.edit.new:
        case Pow(_, high), Pow(_, low):
            return (getattr(high, "value", 0), getattr(low, "value", 0)) == (3, 2)
    return False


CONVENTION = Likeness(
    id="changed-power",
    rule="A power that the sides before and after both have does not differ between them; nor does "
    "a square that is carried over become a cube.",
    applies=Example(
        r"$$m = q(s^2) u(a) = q(s^3) v(a) = q(s^2) w(a)$$",
        "refuted",
        place=1,
    ),
    does_not_apply=Example(r"$$m = s \, q(a) s^2 = s^3 v(a) = s^2 w(a)$$", "undecided", place=1),
    find=_find,
)
