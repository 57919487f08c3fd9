"""Decimals that may each stand for one value that rounds to them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice, product

from flint import arb, fmpq

from derive.notation.tree import Node, Number, walk
from numeric.witness.checks import Check, Finding
from numeric.witness.evaluator import Decimal
from numeric.witness.order import APART, compare_all
from numeric.witness.scalars import HALF, ZERO, Scalar, rational
from numeric.witness.signals import NoValue
from numeric.witness.solving import newton, widened
from numeric.witness.statements import Atom
from numeric.witness.world import World

Meanings = dict[Decimal, Scalar]
Box = dict[Decimal, tuple[Scalar, Scalar]]

_MAX_BOXES = 300
_MAX_CORNERS = 8


def permitted(trees: Sequence[Node]) -> Box:
    """The least and greatest value that each decimal may stand for."""
    return {
        (node, node.span): (
            rational(node.value - node.last_place / 2),
            rational(node.value + node.last_place / 2),
        )
        for tree in trees
        for node in walk(tree)
        if isinstance(node, Number) and node.last_place is not None
    }


def as_balls(box: Box) -> Meanings:
    return {decimal: arb(low).union(arb(high)) for decimal, (low, high) in box.items()}


def corners(box: Box) -> Iterator[Meanings]:
    choices = islice(product(*box.values()), _MAX_CORNERS)
    return (dict(zip(box, choice, strict=True)) for choice in choices)


@contextmanager
def standing_for(check: Check, meanings: Meanings) -> Iterator[None]:
    decimals = check.evaluator.decimals
    before = dict(decimals)
    decimals.update(meanings)
    try:
        yield
    finally:
        decimals.clear()
        decimals.update(before)


def pin_boundaries(check: Check, box: Box, worlds: Sequence[World]) -> list[World]:
    """Points on an exact boundary, each marked with the inexact ones that could pass through it."""
    inexact = {atom: permitted([atom.relation]) for atom in check.atoms}
    anchors = [atom for atom in check.atoms if not inexact[atom]] or check.atoms[:1]
    pinned = []
    for world in worlds:
        if world.level and world.level.issubset(anchors):
            point = world.fork()
            with standing_for(check, as_balls(box)):
                movable = (atom for atom in check.atoms if inexact[atom] and atom not in anchors)
                point.level = frozenset(atom for atom in movable if _may_pass(atom, point))
            pinned += [point] if point.level else []
    return pinned


def _may_pass(atom: Atom, world: World) -> bool:
    try:
        return compare_all(atom.pairs(world)) not in APART
    except NoValue:
        return False


def fit(check: Check, box: Box, worlds: Sequence[World]) -> Meanings | None:
    """Permitted values that best suit all the points. One that strays is held at its limit."""
    held: Meanings = {}
    while True:
        free = [decimal for decimal in box if decimal not in held]
        try:
            shares = newton(
                lambda shares, free=free: _mismatches(check, worlds, held | _at(box, free, shares)),  # type: ignore[misc]
                [ZERO] * len(free),
            )
        except NoValue:
            return None
        strays = [(abs(s).mid(), k) for k, s in enumerate(shares) if abs(s) > 1]
        if not strays:
            return held | {d: widened(x) for d, x in _at(box, free, shares).items()}
        worst = max(strays)[1]
        held[free[worst]] = box[free[worst]][1 if shares[worst] > 0 else 0]


def _at(box: Box, decimals: Sequence[Decimal], shares: Sequence[Scalar]) -> Meanings:
    """Shares run from -1 to 1 across each decimal's range."""
    return {
        decimal: (sum(box[decimal]) + (box[decimal][1] - box[decimal][0]) * share) * HALF
        for decimal, share in zip(decimals, shares, strict=True)
    }


def _mismatches(check: Check, worlds: Sequence[World], meanings: Meanings) -> list[Scalar]:
    found: list[Scalar] = []
    with standing_for(check, meanings):
        for world in worlds:
            world.forget()
            world.meter.start_point()
            found += check.mismatches(world)
    return found or [ZERO]


def exclude(check: Check, box: Box, worlds: Sequence[World]) -> list[Finding] | None:
    """A few of the points, such that every permitted value of the decimals fails at one of them."""
    used: dict[World, Finding] = {}
    boxes = [box]
    for _ in range(_MAX_BOXES):
        part = boxes.pop()
        with standing_for(check, as_balls(part)):
            failure = _first_failure(check, [*used, *(w for w in worlds if w not in used)])
        if failure:
            used.setdefault(failure.world, failure)
        else:
            widest = max(part, key=lambda d: (part[d][1] - part[d][0]) / (box[d][1] - box[d][0]))
            low, high = part[widest]
            middle = (low + high) * fmpq(1, 2)
            boxes += [part | {widest: (low, middle)}, part | {widest: (middle, high)}]
        if not boxes:
            return list(used.values())
    return None


def _first_failure(check: Check, worlds: Sequence[World]) -> Finding | None:
    for world in worlds:
        with suppress(NoValue):
            world.forget()
            if (finding := check.examine(world)).kind == "differ":
                return finding
    return None
