"""Random symbols, and averages over them.

An average first just evaluates its body. On meeting a random symbol that has no value yet, it
starts again once for each value that the symbol can take. A symbol with a named law is first
tried as an indeterminate, whose powers are then replaced by exact moments.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial, reduce
from typing import cast

from flint import arb, fmpq

from derive.core.context import Declaration
from derive.core.tree import Key, Law, Name, Node
from numeric.witness.numbers import matrices
from numeric.witness.numbers.functions import sqrt
from numeric.witness.numbers.laws import FAMILIES, Family
from numeric.witness.numbers.matrices import Grid, Value, add, entries, multiply
from numeric.witness.numbers.quadrature import Break, by_moments, integrate, is_infinite, series
from numeric.witness.numbers.scalars import (
    ONE,
    ZERO,
    Scalar,
    ball,
    divide,
    integer,
    midpoint,
    sign,
)
from numeric.witness.numbers.signals import NotPolynomial, OutOfReach, Rejected, Unsure
from numeric.witness.sampling.dependence import Dependence, Source
from numeric.witness.sampling.sampler import Sampler
from numeric.witness.sampling.styles import Domain
from numeric.witness.sampling.world import CHANCE, Cell, Evaluate, Knob, World

Breaks = Callable[[World, Callable[[Scalar, Evaluate], Value]], list[Break]]
"""Finds where an integrand bends, given a way to evaluate any part of it at a given place."""

_MAX_DRAWS = 40
_DEEPEST_LAW = 16
_RICH_STATES, _RICH_WEIGHT = 8, 60
_NORMAL = FAMILIES["normal"]


class Undrawn(Exception):
    """Asks the enclosing average to go through the values of a source or a named symbol."""

    def __init__(self, slot: Hashable) -> None:
        self.slot = slot


class Chance:
    def __init__(
        self, sampler: Sampler, dependence: Dependence, compiled: Callable[[Node], Evaluate]
    ) -> None:
        self._sampler, self.dependence, self._compiled = sampler, dependence, compiled
        # The symbols that something is conditioned on.
        self.observed: set[Key] = set()
        self.conditioning = False
        self._laws_open = 0
        self._plans: dict[Cell, tuple[Declaration, tuple[Source, ...]]] = {}
        # Medians and modes agree with each other on small laws, and tie under small weights.
        self.needs_rich_laws = False

    def law(self, world: World, cell: Cell) -> tuple[Family, list[Value]]:
        about = self._sampler.about(cell)
        law = cast("Law", about.law)
        parts = [self._compiled(parameter) for parameter in law.parameters]
        indices: dict[Cell, Value] = {
            (i.name, ()): fmpq(n) for i, n in zip(about.indices, cell[1], strict=False)
        }
        # μ_k ~ N(μ_0, 1) and x_t ~ N(x_{t-1}, 1) never reach a first member.
        if self._laws_open >= _DEEPEST_LAW:
            raise OutOfReach("a law in it rests on itself")
        self._laws_open += 1
        try:
            values = world.with_values(indices, lambda inner: [part(inner) for part in parts])
        finally:
            self._laws_open -= 1
        return FAMILIES[law.name], entries(values[0]) if law.name == "categorical" else values

    def value(self, world: World, cell: Cell) -> Value:
        about, sources = self._plans.get(cell) or self._plan(cell)
        if about.law is None:
            self._note_unstated(world, cell)
            states = tuple([self._state(world, source) for source in sources])
            return self._tabled(world, cell, about, states)
        if world.outcome is None:
            return self._possible_value(world, cell)
        if cell not in world.outcome:
            raise Undrawn(cell)
        return world.outcome[cell]

    def _plan(self, cell: Cell) -> tuple[Declaration, tuple[Source, ...]]:
        self._plans[cell] = self._sampler.about(cell), self.dependence.sources(cell)
        return self._plans[cell]

    def _tabled(
        self, world: World, cell: Cell, about: Declaration, states: tuple[int, ...]
    ) -> Value:
        if about.independent_members and (about.alike_members or not world.style.unlike):
            cell = (cell[0], (1,) * len(cell[1]))
        knob = Knob(*cell, "table", states)
        if about.shape is not None:
            return self._tabled_matrix(world, knob)
        if knob not in world.knobs and self._repeats(world, knob):
            earlier = _other_states(world, knob)
            if earlier:
                world.knobs[knob] = world.random.choice(earlier)
        return self._sampler.read(world, knob)

    def _tabled_matrix(self, world: World, state: Knob) -> Value:
        """It is put together once for each state, and its cost is counted each time."""
        size = self._sampler.shape(world, state.cell)
        if (known := world.tables.get((state, size))) is None:
            if state.key in self.observed:
                _often_repeat_a_matrix(world, state)
            known = world.tables[state, size] = self._sampler.array(world, state, *size)
        return known

    def _repeats(self, world: World, knob: Knob) -> bool:
        """Values are often repeated, or else conditioning on one would fix the whole outcome."""
        if not self.needs_rich_laws:
            return self.conditioning and world.random.random() < 0.5
        if knob.key in self.observed:
            return len(_other_states(world, knob)) > 1
        return world.random.random() < 0.3

    def _states(self, world: World, source: Source) -> int:
        knob = Knob(CHANCE, _model(world, source), "states")
        if knob not in world.knobs:
            fewest = 2 if len(source) > 1 else 3 + world.style.is_generic + self.conditioning
            if self.needs_rich_laws:
                fewest = 3 if len(source) > 1 else max(_RICH_STATES // self.dependence.width, 3)
            world.knobs[knob] = fmpq(fewest + world.random.randint(0, 1))
        return integer(self._sampler.read(world, knob))

    def _state(self, world: World, source: Source) -> int:
        if world.outcome is None:
            state = integer(self._sampler.read(world, Knob(CHANCE, source, "outcome")))
            return state % self._states(world, source)
        if source not in world.outcome:
            raise Undrawn(source)
        return cast("int", world.outcome[source])

    def _possible_value(self, world: World, cell: Cell) -> Value:
        family, parameters = self.law(world, cell)
        if self._sampler.about(cell).shape is not None:
            return self._sampler.value(world, cell)
        domain, (low, high) = Domain(family.discrete), family.support(*parameters)
        if ball(low).is_finite():
            domain.above(midpoint(low), not family.discrete)
        if ball(high).is_finite():
            domain.below(midpoint(high), not family.discrete)
        value = self._sampler.read(world, Knob(*cell), domain)
        if type(value) in (fmpq, arb) and value not in domain:
            raise Rejected
        return value

    def mean_of(self, world: World, cell: Cell) -> Value:
        with self.afresh(world):
            return self.average(world, lambda inner: self.value(inner, cell))

    @contextmanager
    def afresh(self, world: World, pinned: dict[Cell, Value] | None = None) -> Iterator[None]:
        """Within this, random symbols have no value until an average gives them one."""
        outer, world.outcome = world.outcome, dict((pinned or {}).items())
        try:
            yield
        finally:
            world.outcome = outer

    def average(self, world: World, body: Evaluate, breaks: Breaks | None = None) -> Value:
        try:
            return body(world)
        except Undrawn as request:
            slot = request.slot
        return self._over(world, slot, lambda: self.average(world, body, breaks), breaks)

    def outcomes(self, world: World, body: Evaluate) -> list[tuple[Scalar, Value]]:
        """The probability of each outcome of finite laws, and the value of `body` in it."""
        try:
            return [(ONE, body(world))]
        except Undrawn as request:
            slot = request.slot
        return [
            (share * rest, value)
            for state, share in self._finite_law(world, slot)
            for rest, value in _holding(world, slot, state, lambda: self.outcomes(world, body))
        ]

    def _finite_law(self, world: World, slot: Hashable) -> list[tuple[Value, Scalar]]:
        if _is_source(slot):
            source = cast("Source", slot)
            knobs = [
                Knob(CHANCE, _model(world, source), "weight", (k,))
                for k in range(self._states(world, source))
            ]
            for knob in knobs if self.needs_rich_laws else ():
                if knob not in world.knobs:
                    world.knobs[knob] = fmpq(world.random.randint(1, _RICH_WEIGHT))
            weights = [self._sampler.read(world, knob) for knob in knobs]
            total = sum(weights, ZERO)
            return [(state, divide(weight, total)) for state, weight in enumerate(weights)]
        try:
            family, parameters = self.law(world, cast("Cell", slot))
        except Undrawn:
            raise OutOfReach("it needs every outcome of a law that is itself random") from None
        return _masses(world, family, parameters)

    def _over(
        self,
        world: World,
        slot: Hashable,
        rest: Callable[[], Value],
        breaks: Breaks | None,
        waiting: tuple[Hashable, ...] = (),
    ) -> Value:
        """`waiting` are those whose laws need this one drawn first."""
        drawn = cast("dict[Hashable, Value]", world.outcome)
        if len(drawn) > _MAX_DRAWS:
            raise OutOfReach("it has too many random variables")
        if _is_source(slot):
            return _weighted(
                self._finite_law(world, slot), lambda s: _holding(world, slot, s, rest)
            )
        cell = cast("Cell", slot)
        try:
            family, parameters = self.law(world, cell)
        except Undrawn as request:
            if request.slot in (slot, *waiting):
                raise OutOfReach("a law in it is defined by itself") from None
            return self._over(world, request.slot, rest, breaks, (slot, *waiting))
        self._note_unstated(world, cell)

        def at(value: Value, then: Callable[[], Value] = rest) -> Value:
            return _holding(world, cell, value, then)

        if type(parameters[0]) is Grid or type(parameters[-1]) is Grid:
            return over_normal_vector(world, parameters[0], parameters[1], at)
        if family is _NORMAL and self._is_coupled(world):
            return self._over_shared_normal(world, cell, parameters, at)

        def bends() -> list[Break]:
            return self._bends(world, cell, breaks) if breaks else []

        return over_law(world, family, parameters, at, bends)

    def _bends(self, world: World, cell: Cell, breaks: Breaks) -> list[Break]:
        """An edge that involves a later variable bends the average where it leaves that range."""
        later: set[Hashable] = set()

        def at_end(side: int, part: Evaluate) -> Value:
            try:
                return part(world)
            except Undrawn as request:
                if _is_source(slot := request.slot):
                    raise
            later.add(slot)
            family, parameters = self.law(world, cast("Cell", slot))
            if any(type(parameter) is Grid for parameter in parameters):
                raise Unsure
            if is_infinite(end := family.support(*parameters)[side]):
                raise Unsure
            return _holding(world, slot, end, partial(at_end, side, part))

        def at(side: int, x: Scalar, part: Evaluate) -> Value:
            return _holding(world, cell, x, partial(at_end, side, part))

        found = breaks(world, partial(at, 0))
        return found + breaks(world, partial(at, 1)) if later else found

    def _note_unstated(self, world: World, cell: Cell) -> None:
        for other in cast("Iterable[Cell]", world.outcome or ()):
            is_named = type(other[0]) is Name and other[0] != CHANCE
            if is_named and not self.dependence.is_stated(cell, other):
                world.assumed_independent.update({other: None, cell: None})

    def _is_coupled(self, world: World) -> bool:
        return world.style.coupled and not (self.conditioning or self.dependence.is_hierarchical)

    def _over_shared_normal(
        self, world: World, cell: Cell, parameters: list[Scalar], at: Callable[[Scalar], Value]
    ) -> Value:
        slot = (CHANCE, self.dependence.sources(cell)[0])
        world.coupled[cell] = slot

        def scaled(z: Scalar) -> Value:
            return at(parameters[0] + sqrt(parameters[1]) * z)

        if world.outcome and slot in world.outcome:
            return scaled(world.outcome[slot])
        mean = over_law(
            world, _NORMAL, [ZERO, ONE], lambda z: _holding(world, slot, z, lambda: scaled(z))
        )
        world.is_blind |= world.by_quadrature  # It was not told where the edges are.
        return mean


def _other_states(world: World, knob: Knob) -> list[Scalar]:
    """The values that the symbol already has in other states."""
    return [value for other, value in world.knobs.items() if other[:3] == knob[:3]]


def _often_repeat_a_matrix(world: World, state: Knob) -> None:
    """Its entries in a new state may be those of an earlier one. A part begins with the state."""
    name, indices, role, part = state
    count, tables = len(part), dict[tuple[int, ...], list[Knob]]()
    for entry in world.knobs:
        if entry[0] == name and entry[1] == indices and entry[2] == role:
            if (earlier := entry[3][:count]) == part:
                return
            tables.setdefault(earlier, []).append(entry)
    if tables and world.random.random() < 0.5:
        for entry in world.random.choice([*tables.values()]):
            world.knobs[Knob(name, indices, role, part + entry.part[count:])] = world.knobs[entry]


def _model(world: World, source: Source) -> Source:
    """The source whose law this one has."""
    return source if world.style.unlike else (source[0], *(1 for _ in source[1:]))


def _is_source(slot: Hashable) -> bool:
    return isinstance(cast("tuple[object, ...]", slot)[0], int)


def _holding(world: World, slot: Hashable, value: Value, then: Callable[[], Value]) -> Value:
    drawn = cast("dict[Hashable, Value]", world.outcome)
    world.meter.spend(10)
    drawn[slot] = value
    try:
        return then()
    finally:
        del drawn[slot]


def _weighted(masses: Sequence[tuple[Value, Scalar]], at: Callable[[Value], Value]) -> Value:
    return reduce(add, (multiply(at(value), mass) for value, mass in masses), ZERO)


def _masses(world: World, family: Family, parameters: list[Scalar]) -> list[tuple[Scalar, Scalar]]:
    low, high = family.support(*parameters)
    if not family.discrete or not ball(high).is_finite():
        raise OutOfReach("it needs every outcome of a law that has infinitely many")
    values = range(integer(low), integer(high) + 1)
    count = values.stop - values.start
    # The digits of each exact mass grow with the number of outcomes.
    world.meter.spend(count * (20 + count // 8))
    masses = [(fmpq(k), family.density(fmpq(k), *parameters)) for k in values]
    return [(value, mass) for value, mass in masses if type(mass) is not fmpq or mass != 0]


def over_law(
    world: World,
    family: Family,
    parameters: list[Scalar],
    at: Callable[[Scalar], Value],
    bends: Callable[[], list[Break]] = list,
) -> Value:
    exact = by_moments(at, partial(_moment, world, family, parameters))
    if exact is not None:
        return exact
    low, high = family.support(*parameters)
    if family.discrete and ball(high).is_finite():
        return _weighted(_masses(world, family, parameters), at)

    def term(x: Scalar) -> Value:
        world.meter.spend(20)
        return multiply(at(x), family.density(x, *parameters))

    world.by_quadrature = True
    breaks = [Break(family.moment(1, *parameters)), *bends()]
    if family.discrete:
        return series(world, lambda k: term(fmpq(k)), integer(low), breaks)
    return integrate(world, term, low, high, breaks)


def _moment(world: World, family: Family, parameters: list[Scalar], power: int) -> Scalar:
    world.meter.spend(5 * power)
    return family.moment(power, *parameters) if power else ONE


def over_normal_vector(
    world: World, mean: Value, covariance: Value, at: Callable[[Value], Value]
) -> Value:
    """The vector is its mean plus L z, where the entries of z are independent."""
    if type(covariance) is not Grid:
        covariance = multiply(matrices.identity(mean.rows, mean.rows), covariance)
    lower, variances = matrices.factorise(covariance)

    def given(z: list[Scalar]) -> Value:
        if len(z) == len(variances):
            return at(add(mean, multiply(lower, matrices.matrix(len(z), 1, z))))
        with suppress(NotPolynomial):
            if sign(variances[len(z)]) == 0:
                return given([*z, ZERO])
        return over_law(world, _NORMAL, [ZERO, variances[len(z)]], lambda x: given([*z, x]))

    return given([])
