"""A statement at one point, and descents towards where it is false."""

from __future__ import annotations

from collections.abc import Iterator

from derive.core.claim import Holds
from derive.core.tree import Relation, Statistic, Symbol, walk
from numeric.witness.checks import growth
from numeric.witness.checks.check import Check, Finding
from numeric.witness.checks.descent import descend
from numeric.witness.checks.walks import tidied
from numeric.witness.numbers.scalars import Scalar
from numeric.witness.sampling.facts import Facts
from numeric.witness.sampling.truth import Statement, Truth
from numeric.witness.sampling.world import World
from numeric.witness.values.evaluator import Evaluator

_DESCENTS, _MAX_DESCENTS = 3, 6


class Validity(Check):
    def __init__(self, claim: Holds, evaluator: Evaluator, facts: Facts) -> None:
        super().__init__(evaluator, facts, claim.statement)
        self._statement = Statement(evaluator, claim.statement)
        self.atoms = self._statement.atoms
        self._has_reals = False
        self._descents = 0
        self._is_catching_up = False

    def examine(self, world: World) -> Finding:
        truth = self._statement.truth(world)
        self._has_reals = self._has_reals or not all(
            map(self.evaluator.sampler.is_integer, world.knobs)
        )
        if truth.undefined:
            raise truth.undefined
        if truth.holds or not truth.certain:
            return Finding("agree" if truth.holds else "doubt", world)
        if isinstance(self._statement.node, Relation):
            return Finding(
                "differ", world, [self.atoms[0].left(world)], [self.atoms[0].right(world)]
            )
        return Finding("differ", world, [truth], [Truth(True)])

    def measurements(self, world: World) -> list[Scalar]:
        return [x for atom in self.atoms for pair in atom.pairs(world) for x in pair]

    def begin(self, is_thorough: bool) -> None:
        super().begin(is_thorough)
        self._descents, self._is_catching_up = 0, False

    def around(self, world: World, lines: int, turn: int) -> Iterator[tuple[World, bool]]:
        yield from super().around(world, lines, turn)
        if turn == 0 and self.is_thorough:
            self._watch_growth(world)
        knobs = [knob for knob in world.knobs if not self.evaluator.sampler.is_integer(knob)]
        if not (knobs and self.is_thorough) or world.style.is_extreme:
            return
        if self._descents < _MAX_DESCENTS:
            # By the gap itself, and by its share of the sides, which no common factor can shrink.
            is_relative = self._descents % 2 == 1
            end = descend(
                world, knobs, self._statement, self.facts, self.evaluator.sampler, is_relative
            )
            if end is not None:
                self._descents += 1
                yield end, True
                yield tidied(end, knobs), False

    def _watch_growth(self, world: World) -> None:
        said = self._statement.node
        if isinstance(said, Relation) and growth.has_sizes(said) and world.sizes_dealt:
            self._is_catching_up = growth.is_catching_up(
                self.atoms[0], self.facts, world.sizes_dealt, world.meter
            )

    def shortfall(self) -> str | None:
        is_an_equation = getattr(self._statement.node, "operator", "") == "="
        if not is_an_equation and (unsolved := self.unsolved_function()):
            return unsolved
        if self._is_catching_up:
            return "it holds at small sizes, but comes ever closer to failing as they grow"
        if self.is_thorough and self._has_jumps():
            return "it moves in jumps, so I cannot search for where it comes closest to failing"
        if self.is_thorough and self._has_reals and self._descents < _DESCENTS:
            return "it is too slow to search for the point where it comes closest to failing"
        return None

    def _has_jumps(self) -> bool:
        """Under a table, P(X > t) is a staircase, and a descent stops at its first step."""
        means = (node for node in walk(self._statement.node) if type(node) is Statistic)
        events = (node for mean in means for node in walk(mean) if type(node) is Relation)
        cut = (
            node for event in events if event.operator not in ("=", "!=") for node in walk(event)
        )
        declared = self.evaluator.context.declarations
        about = (declared.get(node.key) for node in cut if type(node) is Symbol)
        return any(each and each.random and each.law is None for each in about)
