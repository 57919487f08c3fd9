"""Two statements at one point, and the evidence that they have the same solutions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from flint import fmpq

from derive.core.claim import SameSolutions
from numeric.witness.checks.check import Check, Finding
from numeric.witness.checks.coverage import Coverage
from numeric.witness.checks.systems import every_solution
from numeric.witness.checks.walks import has_known_roots, walk_along
from numeric.witness.numbers.scalars import Scalar, integer
from numeric.witness.numbers.signals import NoValue, Singular, Undefined
from numeric.witness.sampling.facts import Facts
from numeric.witness.sampling.relevance import keys_in
from numeric.witness.sampling.solving import solve_linear, solve_newton
from numeric.witness.sampling.truth import Atom, Statement
from numeric.witness.sampling.world import Knob, World
from numeric.witness.values.evaluator import Evaluator

_SMALL_INTEGERS = range(-3, 13)
_MAX_SYSTEMS, _MAX_TO_ENUMERATE = 12, 200
_PARAMETER_TURNS = 4


class Equivalence(Check):
    needs_roots = True

    def __init__(self, claim: SameSolutions, evaluator: Evaluator, facts: Facts) -> None:
        super().__init__(evaluator, facts, claim.left, claim.right)
        self._one_way = claim.one_way
        self._sides = Statement(evaluator, claim.left), Statement(evaluator, claim.right)
        self.atoms = [atom for side in self._sides for atom in side.atoms]
        self.variables = evaluator.sampler.variables = {symbol.key for symbol in claim.variables}
        self._systems = [
            [equations for atoms in side.alternatives() if (equations := _equations(atoms))]
            for side in self._sides
        ]
        self._solved: set[Atom] = set()
        self._has_solutions = False
        self._has_every_root = False
        # The systems that no walk along a line can solve, and how often all solutions were found.
        self._exhausted: dict[tuple[Atom, ...], int] = {}

    def begin(self, is_thorough: bool) -> None:
        super().begin(is_thorough)
        # What follows from equations need only be checked at their roots.
        premises = self._sides[0].atoms
        is_pinned = self._one_way and all(_equations(way) for way in self._sides[0].alternatives())
        needed = premises if is_pinned else self.atoms
        self.coverage = Coverage(self.evaluator, needed) if is_thorough else None

    def measurements(self, world: World) -> list[Scalar]:
        return [x for atom in self.atoms for pair in atom.pairs(world) for x in pair]

    def examine(self, world: World) -> Finding:
        left, right = (side.truth(world) for side in self._sides)
        self._solved.update(atom for atom in self.atoms if atom in world.level)
        if left.holds and right.holds:
            self._has_solutions = True
            return Finding("agree", world)
        if left.holds == right.holds or (self._one_way and right.holds):
            return Finding("idle" if left.undefined and self.variables else "agree", world)
        if self._is_degenerate(left.undefined or right.undefined):
            return Finding("idle", world)
        return Finding(
            "differ" if left.certain and right.certain else "doubt", world, [left], [right]
        )

    def _is_degenerate(self, failure: Undefined | None) -> bool:
        """Whoever writes (XᵀX)⁻¹ or 1/(N - 1) has ruled out the sizes at which it fails."""
        if failure is None or failure.requirement is None or failure.needs != "!=":
            return False
        free = set(keys_in(failure.requirement)).isdisjoint(self.variables or ())
        return isinstance(failure, Singular) or free

    def around(self, world: World, lines: int, turn: int) -> Iterator[tuple[World, bool]]:
        inside = []
        if self.coverage:
            self.coverage.expect(self.movable_knobs(world))
        for point, is_open in super().around(world, lines, turn):
            inside += [point] * is_open
            yield point, is_open
        if lines > 1 and turn < _PARAMETER_TURNS:
            yield from self._with_other_parameters(inside, turn)
        knobs, sampler = self.movable_knobs(world), self.evaluator.sampler
        if lines > 1 and len(world.knobs) == len(knobs) == 1:
            self._has_every_root |= all(
                has_known_roots(world, knobs[0], atom) for atom in self.atoms
            )
        counts = [knob for knob in knobs if sampler.is_integer(knob)]
        if counts and lines > 1:
            knob = world.random.choice(counts)
            yield from ((world.fork({knob: fmpq(n)}), True) for n in self._integers(world, knob))
        tied = self.facts.equations(world.fork())
        for system in self._joint_systems(len(knobs) > 1 or bool(tied)):
            world.meter.start_point()
            with suppress(NoValue):
                if solution := self._solve(world.fork(), system, knobs, bool(tied)):
                    yield solution, False
        if self.is_thorough and world.style.is_generic:
            yield from ((solution, False) for solution in self._exhaust(world, knobs))

    def _integers(self, world: World, knob: Knob) -> Iterator[int]:
        """All of its values if they are few, or else the small ones."""
        domain = self.evaluator.sampler.domain(world, knob)
        if (
            domain.low is None
            or domain.high is None
            or domain.high - domain.low > _MAX_TO_ENUMERATE
        ):
            yield from _SMALL_INTEGERS
            return
        yield from range(integer(domain.low), integer(domain.high) + 1)
        if self.coverage:
            self.coverage.enumerated(knob)
        if len(world.knobs) == 1:
            self._solved.update(self.atoms)

    def _exhaust(self, world: World, knobs: list[Knob]) -> Iterator[World]:
        """Every solution of each system, with the facts that are equations in the unknowns."""
        scratch = world.fork()
        self.facts.equations(scratch)
        is_tied = any(knob in scratch.read for knob in knobs)
        knobs = knobs + [
            k for k in scratch.read if k not in knobs and k.role == "value" and is_tied
        ]
        knobs = [knob for knob in knobs if not self.evaluator.sampler.is_integer(knob)]
        for system in (tuple(s) for side in self._systems[: 2 - self._one_way] for s in side):
            equations = partial(self._pairs, system, is_tied)
            world.meter.start_point()
            with suppress(NoValue):
                if len(knobs) < 2 or len(equations(scratch)) < 2:
                    continue
                if self._exhausted.setdefault(system, 0) >= _PARAMETER_TURNS:
                    continue
                solutions, are_all = every_solution(scratch, equations, knobs)
                self._exhausted[system] += are_all
                for solution in solutions:
                    solution.level = frozenset(system)
                    yield solution

    def _pairs(
        self, system: Sequence[Atom], with_facts: bool, point: World
    ) -> list[tuple[Scalar, Scalar]]:
        pairs = [pair for atom in system for pair in atom.pairs(point)]
        return pairs + self.facts.equations(point) if with_facts else pairs

    def _with_other_parameters(
        self, points: list[World], turn: int
    ) -> Iterator[tuple[World, bool]]:
        """An inequality may bind only for a narrow range of a parameter, which draws would miss."""
        limits = [atom for atom in self.atoms if atom.relation.operator not in ("=", "!=")]
        is_integer = self.evaluator.sampler.is_integer
        for point in points[::3][:_MAX_SYSTEMS] if limits else ():
            fixed = [k for k in point.knobs if k not in self.movable_knobs(point)]
            if reals := [k for k in fixed if k.role == "value" and not is_integer(k)]:
                with suppress(NoValue):
                    moved = walk_along(point, reals[turn % len(reals)], limits, (), False)
                    yield from ((other, True) for other, is_open in moved if is_open)

    def _joint_systems(self, several_unknowns: bool) -> list[list[Atom]]:
        """Each side's equations, alone and on the boundary of each inequality."""
        if not several_unknowns:
            return []
        systems = [system for side in self._systems for system in side]
        limits = [atom for atom in self.atoms if atom.relation.operator != "="]
        return [*systems, *([*s, limit] for s in systems for limit in limits)][:_MAX_SYSTEMS]

    def _solve(
        self, world: World, system: list[Atom], knobs: list[Knob], tied: bool
    ) -> World | None:
        equations = partial(self._pairs, system)
        if len(equations(False, world)) == 1 and not tied:
            return None  # The walks find its roots.
        knobs = world.random.sample(knobs, len(knobs))
        if tied:
            world.forget()
            self.facts.equations(world)
            knobs += [knob for knob in world.read if knob not in knobs and knob.role == "value"]
        knobs = [knob for knob in knobs if not self.evaluator.sampler.is_integer(knob)] or knobs
        exact = solve_linear(world, partial(equations, tied), knobs)
        changes = solve_newton(world, partial(equations, tied), knobs) if exact is None else exact
        if changes is None:
            return None
        solution = world.fork(changes)
        solution.level = frozenset(system)
        solution.by_newton |= exact is None
        return solution

    def shortfall(self) -> str | None:
        if unsolved := self.unsolved_function():
            return unsolved
        if not self.variables or self._has_every_root:
            return None
        if not self._has_solutions:
            return "no solution of either statement was found"
        for systems in self._systems[: 1 if self._one_way else 2]:
            if systems and not any(self._solved.issuperset(system) for system in systems):
                return "one of the equations could not be solved numerically"
        if self.coverage and not (self.coverage.is_complete() and all(self._exhausted.values())):
            return "there may be solutions besides those that were found"
        return None


def _equations(atoms: list[Atom]) -> list[Atom]:
    return [atom for atom in atoms if atom.relation.operator == "="]
