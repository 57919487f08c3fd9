"""Moves one knob of a point to every root along its line, and to both sides of each."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from flint import arb, fmpq

from numeric.witness.matrices import Grid
from numeric.witness.roots import polynomial_roots, roots
from numeric.witness.scalars import HALF, ONE, Scalar, ball, midpoint
from numeric.witness.signals import NoValue, Unsure
from numeric.witness.solving import residuals_after
from numeric.witness.statements import Atom
from numeric.witness.world import Evaluate, Knob, World

_MAX_STOPS = 16
_NARROW = arb(2) ** -150
_BESIDE = fmpq(1, 10**12 + 39)


@dataclass(slots=True)
class _Stop:
    place: Scalar
    level: frozenset[Atom] = frozenset()


def walk_along(
    world: World,
    knob: Knob,
    atoms: Sequence[Atom],
    landmarks: Sequence[tuple[Evaluate, bool]],
    integer: bool,
) -> Iterator[tuple[World, bool]]:
    """Each point, and whether it stands for an open stretch of the line."""
    scratch = world.fork()
    stops = _stops(scratch, knob, atoms, landmarks)
    if integer:
        near = (midpoint(stop.place).floor() + step for stop in stops for step in (0, 1, -1, 2))
        for place in dict.fromkeys(near):
            yield scratch.fork({knob: fmpq(place)}), True
        return
    edges = [(midpoint(ball(s.place).lower()), midpoint(ball(s.place).upper())) for s in stops]
    stretches = list(
        zip([None, *(e[1] for e in edges)], [*(e[0] for e in edges), None], strict=True)
    )
    for low, high in stretches if stops else ():
        if low is None or high is None or low < high:
            yield scratch.fork({knob: simplest_between(low, high)}), False
    for stop in stops:
        point = scratch.fork({knob: stop.place})
        point.level = stop.level
        yield point, False
    for low, high in stretches if stops else ():
        for end, other, side in ((low, high, 1), (high, low, -1)):
            if end is not None:
                room = abs(end) + HALF if other is None else min(abs(end) + HALF, abs(other - end))
                yield scratch.fork({knob: _short(end, side * room * _BESIDE)}), True


def _short(end: Scalar, step: Scalar) -> Scalar:
    """A fraction with few digits, about `step` away from `end`."""
    return simplest_between(*sorted((end + step, end + 2 * step))) if step else end


def _stops(
    world: World, knob: Knob, atoms: Sequence[Atom], landmarks: Sequence[tuple[Evaluate, bool]]
) -> list[_Stop]:
    def line(sides: Callable[[World], list[tuple[Scalar, Scalar]]], t: Scalar) -> Scalar:
        world.meter.start_point()
        residuals = residuals_after(world, sides, {knob: t})
        if len(residuals) != 1:
            raise Unsure
        return residuals[0]

    def against_zero(part: Evaluate, inner: World) -> list[tuple[Scalar, Scalar]]:
        value = part(inner)
        return [(value.entries[0] if type(value) is Grid else value, 0)]

    marks: list[Scalar] = []
    for part, is_edge in landmarks:
        marks += (roots if is_edge else polynomial_roots)(
            partial(line, partial(against_zero, part))
        ) or ()
    found: list[_Stop] = []
    for atom in atoms:
        near = [*marks[:_MAX_STOPS], *(stop.place for stop in found[:_MAX_STOPS])]
        found += (_Stop(x, frozenset({atom})) for x in roots(partial(line, atom.pairs), near))
    found.sort(key=lambda stop: abs(ball(stop.place)).mid())
    return _merged(found[: 2 * _MAX_STOPS] + [_Stop(x) for x in marks[:_MAX_STOPS]])


def _is_narrow(x: Any) -> bool:
    return bool(x.rad() <= _NARROW * (1 + abs(x)))


def _merged(stops: list[_Stop]) -> list[_Stop]:
    """Roots that agree to some forty digits are one root."""
    usable = []
    for stop in stops:
        with suppress(NoValue):
            midpoint(stop.place)
            usable.append(stop)
    merged: list[_Stop] = []
    for stop in sorted(usable, key=lambda stop: midpoint(stop.place)):
        if merged and _coincide(merged[-1].place, stop.place):
            last = merged.pop()
            stop = _Stop(
                last.place if type(last.place) is fmpq else stop.place, last.level | stop.level
            )
        merged.append(stop)
    return merged


def _coincide(x: Scalar, y: Scalar) -> bool:
    if type(x) is fmpq and type(y) is fmpq:
        return bool(x == y)
    return bool(ball(x).overlaps(ball(y))) and _is_narrow(ball(x)) and _is_narrow(ball(y))


def simplest_between(low: Scalar | None, high: Scalar | None) -> Scalar:
    """The decimal with the fewest digits strictly between the ends; `None` is no end."""
    if (low is None or low < 0) and (high is None or high > 0):
        return fmpq(0)
    if low is None or (high is not None and high <= 0):
        return -simplest_between(-high, None if low is None else -low)  # type: ignore[operator]
    unit = ONE
    while high is not None and ((low / unit).floor() + 1) * unit >= high:
        unit /= 10
    return ((low / unit).floor() + 1) * unit
