"""What it means to test a claim at one point."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from derive.notation.tree import Key, Node
from numeric.witness.evaluator import Evaluator
from numeric.witness.facts import Facts
from numeric.witness.landmarks import landmarks
from numeric.witness.matrices import Value
from numeric.witness.relevance import subjects
from numeric.witness.scalars import Scalar
from numeric.witness.signals import Rejected
from numeric.witness.statements import Atom, Truth
from numeric.witness.walks import walk_along
from numeric.witness.world import Evaluate, Knob, World


@dataclass(frozen=True, slots=True)
class Finding:
    """`agree` is evidence for the claim, `idle` is none, and `doubt` is against but unproven."""

    kind: Literal["agree", "idle", "doubt", "differ", "gap"]
    world: World
    # Each side's value at the point, and then at its partner if that matters.
    left: Sequence[Value | Truth] = ()
    right: Sequence[Value | Truth] = ()
    requirement: Node | None = None


class Check(ABC):
    # The relations whose roots are worth a visit.
    atoms: Sequence[Atom] = ()
    # The symbols that may be moved to special values; `None` for all.
    variables: Collection[Key] | None = None
    # Whether a point says little unless it was found by solving.
    needs_roots = False

    def __init__(self, evaluator: Evaluator, facts: Facts, *trees: Node) -> None:
        self.evaluator, self.facts, self.trees = evaluator, facts, trees

    @abstractmethod
    def examine(self, world: World) -> Finding:
        """Raises `NoValue` if the point says nothing."""

    @abstractmethod
    def mismatches(self, world: World) -> list[Scalar]:
        """What must be zero at this point, for the decimals to stand for the right values."""

    def visit(self, world: World, movable: Collection[Key] | None = None) -> Finding:
        """Examine a point that meets the facts, even those on members that only the claim reads."""
        world.meter.start_point()
        world.meter.spend(30 + 2 * len(world.knobs))
        self._settle(world, movable)
        for _ in range(3):
            world.forget()
            drawn = len(world.knobs)
            finding = self.examine(world)
            read = dict(world.read)
            if drawn == len(world.knobs) or not self._settle(world, movable):
                world.shown = read
                return finding
        raise Rejected

    def _settle(self, world: World, movable: Collection[Key] | None) -> bool:
        mended = self.facts.settle(world, movable)
        if mended:
            world.level, world.partner = frozenset(), None
        return mended

    @cached_property
    def _landmarks(self) -> list[tuple[Evaluate, bool, list[Key]]]:
        found = self.evaluator.plain(landmarks(*self.trees))
        return [(self.evaluator.metered(part), edge, [*subjects(part)]) for part, edge in found]

    def movable_knobs(self, world: World) -> list[Knob]:
        return [
            knob
            for knob in world.knobs
            if knob.role in ("value", "table")
            and (self.variables is None or knob.key in self.variables)
        ]

    def around(self, world: World, lines: int, turn: int) -> Iterator[tuple[World, bool]]:
        """Special points near `world`. Successive turns walk along different symbols."""
        by_symbol: dict[Key, list[Knob]] = {}
        for knob in self.movable_knobs(world):
            if self.atoms or any(knob.key in keys for _, _, keys in self._landmarks):
                by_symbol.setdefault(knob.key, []).append(knob)
        symbols = sorted(by_symbol)
        for line in range(min(lines, len(symbols))):
            knob = world.random.choice(by_symbol[symbols[(turn * lines + line) % len(symbols)]])
            marks = [(part, edge) for part, edge, keys in self._landmarks if knob.key in keys]
            integer = self.evaluator.sampler.is_integer(knob)
            yield from walk_along(world, knob, self.atoms, marks, integer)

    def shortfall(self) -> str | None:
        """Why the points so far, however many, do not bear the claim out."""
        return None
