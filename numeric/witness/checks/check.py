"""What it means to test a claim at one point."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Literal

from flint import fmpq

from derive.core.tree import ZERO, Apply, Key, Node, Relation, Symbol, walk
from derive.trees import record
from numeric.witness.checks.coverage import Coverage
from numeric.witness.checks.powers import at_negative_bases
from numeric.witness.checks.walks import Landmark, approach, nudged, tidied, walk_along
from numeric.witness.numbers.matrices import Value
from numeric.witness.numbers.scalars import Scalar
from numeric.witness.numbers.signals import NoValue, Rejected
from numeric.witness.sampling.facts import Facts
from numeric.witness.sampling.relevance import subjects
from numeric.witness.sampling.truth import Atom, Truth
from numeric.witness.sampling.world import Knob, World
from numeric.witness.values.evaluator import Evaluator
from numeric.witness.values.landmarks import landmarks

_MAX_TO_APPROACH = 6
_NUDGES = 16


@record
class Finding:
    """`agree` is evidence for the claim, `idle` is none, and `doubt` is against but unproven."""

    kind: Literal["agree", "idle", "doubt", "differ", "gap"]
    world: World
    # Each side's value at the point, and then at its partner if that matters.
    left: Sequence[Value | Truth] = ()
    right: Sequence[Value | Truth] = ()
    requirement: Node | None = None
    # In bits, if it took more than the usual to see it.
    precision: int | None = None


class Check(ABC):
    # The relations whose roots are worth a visit.
    atoms: Sequence[Atom] = ()
    # The symbols that may be moved to special values; `None` for all.
    variables: Collection[Key] | None = None
    # Whether a point says little unless it was found by solving.
    needs_roots = False
    # A quick look skips what is slow, such as the search for edges that have no formula.
    is_thorough = True
    coverage: Coverage | None = None

    def __init__(self, evaluator: Evaluator, facts: Facts, *trees: Node) -> None:
        self.evaluator, self.facts, self.trees = evaluator, facts, trees

    def begin(self, is_thorough: bool) -> None:
        """Start to gather evidence afresh."""
        self.is_thorough = is_thorough

    @abstractmethod
    def measurements(self, world: World) -> list[Scalar]:
        """Every number that the claim compares at this point."""

    @abstractmethod
    def examine(self, world: World) -> Finding:
        """Raises `NoValue` if the point says nothing."""

    def mismatches(self, world: World) -> list[Scalar]:
        """What must be zero at this point, for the decimals to stand for the right values."""
        return []

    def visit(self, world: World, movable: Collection[Key] | None = None) -> Finding:
        """Examine a point that meets the facts, even those on members that only the claim reads."""
        world.meter.start_point()
        world.meter.spend(30 + 2 * len(world.knobs))
        self._settle(world, movable)
        for _ in range(3):
            world.forget()
            drawn = len(world.knobs)
            finding = self.examine(world)
            read, readings, is_impossible = dict(world.read), world.readings, world.is_impossible
            if drawn == len(world.knobs) or not self._settle(world, movable):
                world.shown, world.readings, world.is_impossible = read, readings, is_impossible
                return (
                    replace(finding, kind="doubt")
                    if is_impossible and finding.kind == "differ"
                    else finding
                )
        raise Rejected

    def _settle(self, world: World, movable: Collection[Key] | None) -> bool:
        mended = self.facts.settle(world, movable)
        if mended:
            world.level, world.zeros, world.partner = frozenset(), frozenset(), None
        return mended

    @cached_property
    def landmarks(self) -> list[Landmark]:
        # A glance at two expressions keeps to the edges, for elsewhere they are smooth.
        found = landmarks(*self.trees, edges_only=not (self.is_thorough or self.atoms))
        return [
            Landmark(part, Atom(self.evaluator, Relation("=", part, ZERO)), edge, [*subjects(part)])
            for part, edge in self.evaluator.plain(found)
        ]

    def movable_knobs(self, world: World) -> list[Knob]:
        return [
            knob
            for knob in world.knobs
            if knob.role in ("value", "table", "state")
            and (self.variables is None or knob.key in self.variables)
        ]

    def around(self, world: World, lines: int, turn: int) -> Iterator[tuple[World, bool]]:
        """Special points near `world`. Successive turns walk along different symbols."""
        for atom in self.atoms:
            with suppress(NoValue):
                atom.pairs(world)  # Draws the symbols that `and` and `or` had no need of.
        sampler = self.evaluator.sampler
        by_symbol: dict[Key, list[Knob]] = {}
        for knob in self.movable_knobs(world):
            if self.atoms or any(knob.key in mark.keys for mark in self.landmarks):
                by_symbol.setdefault(knob.key, []).append(knob)
        symbols = sorted(by_symbol)
        knobs = [k for key in symbols for k in by_symbol[key] if not sampler.is_integer(k)]
        if turn == 0 and not self.needs_roots:
            points = at_negative_bases(
                self.evaluator, self.trees, world, self.movable_knobs(world), self.is_thorough
            )
            yield from ((point, False) for point in points)
        targets = [*self.atoms, *(mark.atom for mark in self.landmarks if mark.is_edge)]
        if (
            turn % 4 == 3
            and targets
            and 1 < len(knobs) <= _MAX_TO_APPROACH
            and not world.approximate
        ):
            with suppress(NoValue):
                jointly = turn % 8 == 3 and not self.atoms
                world = approach(
                    world,
                    knobs,
                    targets if jointly else [world.random.choice(self.atoms or targets)],
                )
                yield world.fork(), True
                yield tidied(world, knobs), False
                yield from ((nudged(world, knobs, fmpq(1, 2)), True) for _ in range(_NUDGES))
        for line in range(min(lines, len(symbols))):
            knob = world.random.choice(by_symbol[symbols[(turn * lines + line) % len(symbols)]])
            marks = [mark for mark in self.landmarks if knob.key in mark.keys]
            if not self.is_thorough:
                marks = [replace(mark, is_edge=False) for mark in marks]
            yield from walk_along(
                world, knob, self.atoms, marks, sampler.is_integer(knob), self.coverage
            )

    def unsolved_function(self) -> str | None:
        """An equation such as f(1) = 2 has no name to solve for, so no point tried has met it."""
        for relation in (atom.relation for atom in self.atoms):
            functions = {node.function for node in walk(relation) if type(node) is Apply}
            names = {node for node in walk(relation) if type(node) is Symbol}
            if relation.operator in ("=", "!=") and functions and names <= functions:
                return "I cannot solve for the values of an unknown function"
        return None

    def shortfall(self) -> str | None:
        """Why the points so far, however many, do not bear the claim out."""
        return None
