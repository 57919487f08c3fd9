"""Turn `x_1 + ... + x_N` and `x_1 x_2 ... x_N` into sums and products."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from derive.meaning.arguments import Arguments
from derive.meaning.errors import Unsupported
from derive.meaning.joint import runs
from derive.meaning.laws import law_name
from derive.meaning.progressions import (
    Linear,
    Overlay,
    combined,
    constant,
    linear,
    plainest,
    written,
)
from derive.meaning.scopes import fresh
from derive.notation.tree import (
    INFINITY,
    ONE,
    ZERO,
    Add,
    Apply,
    Call,
    Derivative,
    Dots,
    Integral,
    Listing,
    Mul,
    Neg,
    Node,
    Reduce,
    Symbol,
    features,
    map_children,
    number,
    walk,
)

# The steps that the term before the first may show. With no such term, a run counts in ones.
_STEPS = (1, -1, -2, *range(2, 11))
_LONGEST_BLOCK = 6
_FAR_BACK = 12


def without_dots(node: Node) -> Node:
    return _without_dots(_with_whole_samples(node)) if Dots in features(node) else node


def _with_whole_samples(tree: Node) -> Node:
    """The x_1, …, x_n of f(x_1, …, x_n) are one argument, as long as none of them varies."""
    varied = {
        name.name
        for node in walk(tree)
        if isinstance(node, (Derivative, Integral, Reduce))
        for name in walk(getattr(node, "variable", None) or getattr(node, "index", None) or ONE)
        if isinstance(name, Symbol)
    }

    def gathered(node: Node) -> Node:
        node = map_children(node, gathered)
        if not isinstance(node, Apply) or Dots() not in (
            listed := Arguments.of(node.arguments).all
        ):
            return node
        members = [each for each in listed if isinstance(each, Symbol) and each.indices]
        if any(each.name in varied for each in members) or law_name(node.function):
            return node
        return runs.gathered(node)

    return gathered(tree)


def _without_dots(node: Node) -> Node:
    node = map_children(node, _without_dots)
    if isinstance(node, Add) and any(_is_dots(term) for term in node.terms):
        terms = _folded(list(node.terms), node)
        return terms[0] if len(terms) == 1 else replace(node, terms=tuple(terms))
    if isinstance(node, Call) and node.function in ("max", "min"):
        return _extremum(node)
    if isinstance(node, Mul) and any(map(_is_dots, node.factors)):
        return Mul(tuple(_folded(list(node.factors), node)), span=node.span)
    return node


def _extremum(node: Call) -> Node:
    first = node.arguments[0]
    items = (
        first.items if isinstance(first, Listing) and len(node.arguments) == 1 else node.arguments
    )
    if not any(map(_is_dots, items)):
        return node
    parts = [
        replace(part, operator="max" if node.function == "max" else "min")
        if part not in items and isinstance(part, Reduce)
        else part
        for part in _folded(list(items), node)
    ]
    return parts[0] if len(parts) == 1 else replace(node, arguments=tuple(parts))


def general_term(items: Sequence[Node], whole: Node) -> Reduce | None:
    """The sum of items with dots among them, if one term gives them all."""
    run, *others = with_runs(items, whole)
    return run if isinstance(run, Reduce) and not others else None


def with_runs(items: Sequence[Node], whole: Node) -> list[Node]:
    """The items, with a sum in place of each run; or as they are, if any dots are unclear."""
    try:
        parts = _folded(list(items), whole)
    except Unsupported:
        return list(items)
    return [
        replace(each, operator="sum") if isinstance(each, Reduce) and each not in items else each
        for each in parts
    ]


def _is_dots(node: Node) -> bool:
    return isinstance(node.operand if isinstance(node, Neg) else node, Dots)


def _folded(parts: list[Node], whole: Node) -> list[Node]:
    while (at := next((at for at, p in enumerate(parts) if _is_dots(p)), None)) is not None:
        index = fresh(Symbol("i"), {s.key for s in walk(whole) if isinstance(s, Symbol)})
        # In a product, one term may be several factors: λ e^{-λ x_1} ⋯ λ e^{-λ x_n}.
        for size in range(1, _LONGEST_BLOCK + 1 if isinstance(whole, Mul) else 2):
            before = _blocks(parts[:at][::-1], size, backwards=True)
            after = _blocks(parts[at + 1 :], size, backwards=False)
            if found := _run(before, after, index, is_endless=at + 1 == len(parts)):
                break
        else:
            raise Unsupported(
                "I cannot tell what these dots stand for; write a sum or product", whole
            )
        run, earlier, later = found
        taken = parts[at - earlier * size : at + 1 + later * size]
        if [part for part in taken if isinstance(part, Neg)] == [parts[at]]:
            raise Unsupported("these dots are subtracted, but no term beside them is", whole)
        run = replace(run, operator="sum" if isinstance(whole, Add) else "product", span=whole.span)
        parts[at - earlier * size : at + 1 + later * size] = [run]
    return parts


def _blocks(parts: list[Node], size: int, *, backwards: bool) -> list[Node]:
    """The terms on one side of the dots, the nearest first."""
    groups = [parts[at : at + size] for at in range(0, len(parts) - size + 1, size)]
    return [
        group[0] if size == 1 else Mul(tuple(reversed(group) if backwards else group))
        for group in groups
    ]


def _run(
    before: list[Node], after: list[Node], index: Symbol, *, is_endless: bool
) -> tuple[Reduce, int, int] | None:
    """With how many of the written terms it takes in, before the dots and after them."""
    if len(before) + min(len(after), 1) < 2 or not before or not (is_endless or after):
        return None
    overlay = Overlay.of(*((before[1], before[0]) if is_endless else (before[0], after[0])))
    earlier = before[1 + is_endless :]
    found = _endless(overlay, earlier) if is_endless else _bounded(overlay, earlier)
    if not found:
        return None
    steps, last = found
    starts = [constant(first) for first, _ in overlay.holes.values()]
    # The index is a number that counts in the terms, if one does.
    origin = next((n for n, step in zip(starts, steps, strict=True) if step == 1 and n), 0)
    taken = _matching(overlay, steps, earlier, _place(-1), -1)
    # The term before must not be one of the run, from further back than the next.
    stray = earlier[taken : taken + 1]
    if any(_matching(overlay, steps, stray, _place(-taken - n), -1) for n in range(2, _FAR_BACK)):
        return None
    beyond = (
        0 if last is None else _matching(overlay, steps, after[1:], combined(last, _place(1)), 1)
    )
    upper = INFINITY if last is None else written(combined(last, _place(origin + beyond)))
    term = overlay.term(steps, combined({index: Fraction(1)}, _place(-origin)))
    run = Reduce("sum", index, number(origin - taken), upper, term)
    return (
        _from_its_own_start(run, overlay, steps),
        1 + is_endless + taken,
        beyond + (not is_endless),
    )


def _from_its_own_start(run: Reduce, overlay: Overlay, steps: list[Fraction]) -> Reduce:
    """x_k + … + x_n runs from k to n."""
    (first, _), *others = overlay.holes.values()
    if others or steps != [1] or constant(first) is not None or run.lower != ZERO:
        return run
    assert run.index is not None and run.upper is not None
    upper = run.upper if run.upper == INFINITY else written(combined(first, linear(run.upper)))
    term = overlay.term(steps, combined({run.index: Fraction(1)}, first, -1))
    return replace(run, lower=written(first), upper=upper, body=term)


def _place(count: Fraction | int) -> Linear:
    return {ONE: Fraction(count)} if count else {}


def _matching(
    overlay: Overlay, steps: list[Fraction], terms: list[Node], place: Linear, way: int
) -> int:
    for count, term in enumerate(terms):
        if plainest(term) != plainest(overlay.term(steps, combined(place, _place(count * way)))):
            return count
    return len(terms)


def _endless(overlay: Overlay, earlier: list[Node]) -> tuple[list[Fraction], None] | None:
    """Two terms settle a count in ones. Anything more needs a third that bears it out."""
    gaps = [constant(gap) for gap in overlay.gaps]
    steps = [gap for gap in gaps if gap and gap.denominator == 1]
    if not steps or len(steps) < len(gaps):
        return None
    if _matching(overlay, steps, earlier[:1], _place(-1), -1):
        return steps, None
    is_evident = overlay.in_subscript or not overlay.is_padded
    counts = {*steps} == {1} or (overlay.in_subscript and {*steps} <= {1, -1})
    return (steps, None) if is_evident and counts else None


def _bounded(overlay: Overlay, earlier: list[Node]) -> tuple[list[Fraction], Linear] | None:
    """The step of each hole, and how many places after the first term the last one stands."""
    gaps = overlay.gaps
    if not gaps or not all(gaps) or not all(map(_can_count, overlay.holes.values())):
        return None
    lead = next((term for term in gaps[0] if term != ONE), ONE)
    ratios = [gap.get(lead, Fraction(0)) / gaps[0][lead] for gap in gaps]
    if any(gap != combined({}, gaps[0], ratio) for gap, ratio in zip(gaps, ratios, strict=True)):
        return None
    unit = min(map(abs, ratios))
    ratios, span = [ratio / unit for ratio in ratios], combined({}, gaps[0], unit)
    if any(ratio.denominator != 1 for ratio in ratios):
        return None
    for step in _STEPS:
        steps, last = [ratio * step for ratio in ratios], combined({}, span, Fraction(1, step))
        if _matching(overlay, steps, earlier[:1], _place(-1), -1):
            is_whole = all(weight.denominator == 1 for weight in last.values())
            return (steps, last) if is_whole and _is_ahead(last) else None
    way = 1 if _is_ahead(span) else -1
    steps = [ratio * way for ratio in ratios]
    starts = [constant(first) for first, _ in overlay.holes.values()]
    # 2 + ... + 2n may count in ones or in twos, and so may the powers of x² + ... + x^{2n}.
    is_even = all(start not in (0, 1) for start in starts) and any(
        abs(weight) > 1 for term, weight in span.items() if term != ONE
    )
    is_bare = overlay.pattern in overlay.holes and starts[0] not in (0, 1)
    if is_even or is_bare:
        return None
    return steps, combined({}, span, way)


def _can_count(ends: tuple[Linear, Linear]) -> bool:
    """A hole runs from a number, or between expressions in plain letters: not from y_1 to x_n."""
    first, last = ends
    letters = all(
        term == ONE or (type(term) is Symbol and not term.indices) for term in first | last
    )
    whole = all(weight.denominator == 1 for weight in (*first.values(), *last.values()))
    return whole and (letters or constant(first) is not None)


def _is_ahead(places: Linear) -> bool:
    weights = [weight for term, weight in places.items() if term != ONE] or [*places.values()]
    return any(weight > 0 for weight in weights)
