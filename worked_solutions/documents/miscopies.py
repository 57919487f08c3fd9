"""The edits that undo a slip of the pen, and what the neighbouring sides say for each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from derive.notation import to_text
from derive.notation.tree import (
    ONE,
    TWO,
    Add,
    Call,
    Derivative,
    Div,
    Dots,
    Integral,
    Mul,
    Neg,
    Node,
    Number,
    Pow,
    Symbol,
    children,
    every,
    map_children,
    number,
    walk,
)
from worked_solutions.documents.formal import agree, has_twin_terms
from worked_solutions.documents.judging.parts import shows_differences
from worked_solutions.documents.names import is_order, quantities, size, unsigned
from worked_solutions.judge.edits import Edit, negated

_LARGEST_SIDE = 250
_LARGEST_QUOTED = 12
_COUNTS = (TWO, number(3))
_POWERS = (TWO, number(-1))


@dataclass(frozen=True, slots=True)
class Mend:
    """One edit of a side. `path` has each part that holds it, as written and as mended, from the
    edited part out to the whole side."""

    edit: Edit
    path: tuple[tuple[Node, Node], ...]
    # No property of the names could make it idle, as x² = x or U⁻¹ = Uᵀ would a power.
    is_telling: bool

    @property
    def side(self) -> Node:
        return self.path[-1][1]

    def excerpt(self) -> tuple[str, str]:
        """The smallest part with a name, as written and as mended. Of a long sum, only the term."""
        old, new = self._smallest_with_a_name()
        term = self.edit.focus
        if isinstance(old, Add) and old is self.edit.old and term and size(old) > _LARGEST_QUOTED:
            body = to_text(Neg(unsigned(term)))[1:]
            return (
                (f"- {body}", f"+ {body}") if isinstance(term, Neg) else (f"+ {body}", f"- {body}")
            )
        return to_text(old), to_text(new)

    def gain(self, neighbour: Node | None) -> int:
        """How much more of the neighbour the side has once it is mended."""
        if neighbour is None:
            return 0
        theirs = _patterns(neighbour)
        written, mended = ((_patterns(each) & theirs).total() for each in self.path[-1])
        return mended - written

    def restores(self, neighbour: Node) -> int:
        """The size of the largest part of the neighbour that it brings back, if the side had no
        such part and the neighbour nothing of the one that it replaces."""
        theirs, own = _patterns(neighbour), _patterns(self.path[-1][0])
        back = [(written, mended, size(mended)) for written, mended in self._parts()]
        return max(
            (n for old, new, n in back if new in theirs and new not in own and old not in theirs),
            default=0,
        )

    def familiarity(self, earlier: Sequence[Node]) -> int:
        """1 if the passage has had the part only as mended, and -1 if only as written."""
        old, new = self._smallest_with_a_name()
        written, mended = (any(part in _patterns(each) for each in earlier) for part in (old, new))
        return mended - written

    def is_expected(self, before: Node | None, earlier: Sequence[Node]) -> bool:
        """It brings back what the side before has, or a part that the passage or the rest of its
        own side has only as mended."""
        old, new = self._smallest_with_a_name()
        own = _patterns(self.path[-1][0])
        has_a_twin = new in own and own[old] == 1 and not isinstance(new, Symbol)
        familiarity = self.familiarity(earlier)
        # A square that is added anywhere gains by any square of the side before.
        is_back = self.is_telling and self.gain(before) > 0
        return is_back or familiarity > 0 or (has_a_twin and not familiarity)

    def _smallest_with_a_name(self) -> tuple[Node, Node]:
        return next((pair for pair in self.path if quantities(pair[0])), self.path[0])

    def _parts(self) -> Iterator[tuple[Node, Node]]:
        yield from self.path
        if self.edit.kind == "sign" and (term := self.edit.focus):
            yield _as_a_term(term), _as_a_term(negated(term))


class Sides(NamedTuple):
    """The two sides of a step in a chain, those before and after, and those of earlier lines."""

    before: Node | None
    left: Node
    right: Node
    after: Node | None
    earlier: tuple[Node, ...] = ()
    # The step that led to the left side was confirmed.
    is_left_vouched: bool = False
    # It would hold with a further given, as x³ = x² does of a binary x.
    is_excused: bool = False
    # That step was left open, in notes. There a slip is more often a row's own than carried on
    # through the rows after it.
    suspects_the_left: bool = False
    # Those of earlier lines, and this line's but for the right one.
    passage: tuple[Node, ...] = ()
    # Whether the step from the right side to the next holds. It is judged only if asked.
    leads_on: Callable[[], bool] = lambda: True
    # It holds on some reading, though that was no ground for a tick.
    has_a_true_reading: bool = False
    # Whether the left side equals a given one with nothing taken from the text, if that is known.
    is_an_identity: Callable[[Node], bool | None] = lambda _: None


class Miscopy(NamedTuple):
    mend: Mend
    is_left: bool = False
    # It is the sides before and after that show it.
    is_between: bool = False
    # It is how the rest of the passage is written that shows it.
    is_stray: bool = False
    makes_an_identity: bool = False


def likeliest(sides: Sides, admits: Callable[[Mend, Node | None], bool]) -> Miscopy | None:
    """The edit that best makes the sides alike. `admits` is given each with the side beyond.

    A slip is taken to be on the right, unless the lines before speak for the left one's edit.
    """

    def best(side: Node, other: Node, beyond: Node | None) -> tuple[tuple[int, ...], Mend] | None:
        scored = [
            ((m.gain(beyond), m.familiarity(sides.earlier), m.gain(other)), m)
            for m in reconciling(side, other)
            if admits(m, beyond)
        ]
        return max(scored, key=itemgetter(0), default=None)

    of_right = best(sides.right, sides.left, sides.after)
    of_left = None if sides.is_left_vouched else best(sides.left, sides.right, sides.before)
    if of_left and of_right:
        for_left, for_right = of_left[0][:2], of_right[0][:2]
        is_unopposed = for_left >= (0, 0) > for_right
        is_left = for_left > max(for_right, (0, 0)) or (sides.suspects_the_left and is_unopposed)
        of_left = of_left if is_left else None
    if of_left:
        return Miscopy(of_left[1], is_left=True)
    return Miscopy(of_right[1]) if of_right else None


def differ_in_calculus(*sides: Node) -> bool:
    """Whether an integral or a derivative comes or goes between them."""
    kinds = (Integral, Derivative)
    return any(len({len(every(kind, side)) for side in sides}) > 1 for kind in kinds)


def with_other_sign(term: Node, side: Node, **traits: bool) -> Miscopy | None:
    """The slip of giving that term of a sum the wrong sign."""
    found = (m for m in mends(side, side) if m.edit.kind == "sign" and m.edit.focus is term)
    return next((Miscopy(mend, **traits) for mend in found), None)


def mends(side: Node, other: Node) -> list[Mend]:
    """Each change of one sign, whole number or power. New numbers are near, or are in `other`."""
    if size(side) > _LARGEST_SIDE:
        return []
    numbers = tuple(dict.fromkeys(n for n in walk(other) if _is_whole(n)))
    found = _within(side, numbers, is_term=False, is_whole=True)
    return [mend for mend in found if not _may_be_orthogonal(mend.edit, side)]


def _may_be_orthogonal(edit: Edit, side: Node) -> bool:
    """VᵀV is put in and taken out again for good reason, and lacks no inverse."""
    old = edit.old
    if edit.kind != "inverse":
        return False
    matrix = old.arguments[0] if isinstance(old, Call) and old.function == "transpose" else old
    pair = {matrix, Call("transpose", (matrix,))}
    return any(pair <= {*each.factors} for each in every(Mul, side))


def reconciling(side: Node, other: Node) -> list[Mend]:
    """Those that make the sides alike. Among bare numbers or twins, a factor would by chance."""
    # Dots stand for terms, so have no value to set against a side without as many.
    if agree(side, other) or walk(side).count(Dots()) != walk(other).count(Dots()):
        return []
    found = (mend for mend in mends(side, other) if agree(mend.side, other))
    takes_numbers = quantities(side) and not (has_twin_terms(side) or has_twin_terms(other))
    takes_numbers = takes_numbers and not any(map(is_order, walk(side)))
    return [m for m in found if takes_numbers or m.edit.kind in ("sign", "power")]


def _within(
    node: Node, numbers: tuple[Node, ...], *, is_term: bool, is_whole: bool = False
) -> Iterator[Mend]:
    for edit, is_telling in _edits(node, numbers, is_term=is_term, is_whole=is_whole):
        yield Mend(edit, ((node, edit.new),), is_telling)
    is_open = shows_differences(node, node) or isinstance(node, Pow)
    for child in _operands(node):
        for inner in _within(child, numbers, is_term=isinstance(node, (Add, Neg))):
            whole = _with_part(node, child, inner.side)
            yield Mend(inner.edit, (*inner.path, (node, whole)), inner.is_telling and is_open)


def _with_part(node: Node, old: Node, new: Node) -> Node:
    return map_children(node, lambda child: new if child is old else child)


def _operands(node: Node) -> tuple[Node, ...]:
    """Not a subscript, a limit or a function's name."""
    match node:
        case Symbol() | Call("under"):
            return ()
        case _ if body := getattr(node, "body", None):
            return (body,)
    return getattr(node, "arguments", None) or children(node)


def _edits(
    node: Node, numbers: tuple[Node, ...], *, is_term: bool, is_whole: bool
) -> Iterator[tuple[Edit, bool]]:
    match node:
        case Add(terms):
            # The sign before dots is that of a term which is not written.
            for at, term in enumerate(terms):
                flipped = Add((*terms[:at], negated(term), *terms[at + 1 :]))
                if Dots() not in (unsigned(term), *children(unsigned(term))[:1]):
                    yield Edit("sign", node, flipped, term), True
        case Neg(operand) if not is_term and operand != ONE:
            yield Edit("sign", node, operand), True
        case Pow(base, exponent):
            for other in _other_numbers(exponent, ()):
                yield Edit("power", node, base if other == ONE else Pow(base, other)), other != ONE
            if exponent == number(-1):
                yield Edit("inverse", node, base), False
        case Mul() | Div():
            for part in children(node):
                for other in _other_numbers(part, numbers):
                    yield Edit("factor", node, _tidied(_with_part(node, part, other)), part), True
    if not isinstance(node, (Add, Neg, Number)) and (is_term or is_whole):
        factors = node.factors if isinstance(node, Mul) else (node,)
        for count in dict.fromkeys((*_COUNTS, *numbers)):
            yield Edit("factor", node, Mul((count, *factors)), added=count), True
        yield Edit("factor", node, Div(node, TWO)), True
    # A letter before a bracket may be a function that was read as a factor.
    if isinstance(node, (Symbol, Add, Mul, Call)) and not getattr(node, "before_bracket", False):
        for power in _POWERS:
            yield Edit("power" if power == TWO else "inverse", node, Pow(node, power)), False


def _tidied(node: Node) -> Node:
    """Without a factor or divisor of 1."""
    match node:
        case Mul((first, *rest)) if first == ONE:
            return rest[0] if len(rest) == 1 else Mul(tuple(rest))
        case Div(top, bottom) if bottom == ONE:
            return top
    return node


def _other_numbers(node: Node, numbers: tuple[Node, ...]) -> list[Node]:
    if not (isinstance(node, Number) and _is_whole(node)):
        return []
    near = (node.value - 1, node.value + 1, node.value * 2, node.value / 2)
    others = (*(Number(value) for value in near if value > 0), *numbers)
    return [each for each in dict.fromkeys(others) if _is_whole(each) and each != node]


def _is_whole(node: Node) -> bool:
    """Not 0, which would mend anything by wiping it out."""
    if not isinstance(node, Number) or node.last_place:
        return False
    return node.value.denominator == 1 and node.value > 0


def _as_a_term(term: Node) -> Node:
    """Told apart from the same thing under a minus sign."""
    return term if isinstance(term, Neg) else Add((term,))


@lru_cache(maxsize=1024)
def _patterns(side: Node) -> Counter[object]:
    """Its parts, and the signs, powers and fractions that outlast a rewriting of their names."""
    found: Counter[object] = Counter(n for n in walk(side) if not isinstance(n, (Symbol, Number)))
    for node in walk(side):
        match node:
            case Add(terms):
                signs = [isinstance(term, Neg) for term in terms]
                found.update(("signs", *pair) for pair in pairwise(signs))
                found.update(_as_a_term(each) for each in terms if not isinstance(each, Neg))
            case Pow(_, exponent):
                found["power", exponent] += 1
    return found
