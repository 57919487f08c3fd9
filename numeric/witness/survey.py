"""Takes a check through many points, and weighs what they show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random

from flint import ctx

from numeric.witness.checks import Check, Finding
from numeric.witness.scalars import Scalar
from numeric.witness.signals import NoValue, OutOfReach, Rejected, Undefined, Unsure
from numeric.witness.styles import Style
from numeric.witness.world import WORK_PER_POINT, Knob, Meter, World

PRECISION, HIGH_PRECISION = 256, 4096

_QUICK = (
    Style("plain", (2, 3, 4)),
    Style("generic", (3, 2, 5, 4), coupled=True),
    Style("generic", (4, 5, 2, 3), sign=1),
    Style("generic", (1, 2, 3), sign=-1),
)
_THOROUGH = (
    *_QUICK,
    Style("round", (2, 1, 3)),
    Style("generic", (5, 3, 2, 4), scale=-1),
    Style("generic", (3, 4, 6, 2), scale=1),
    Style("same", (2,), sign=1),
    Style("generic", (2, 3, 1), scale=-6),
    Style("generic", (3, 2, 1), scale=3),
    Style("round", (1,)),
    Style("same", (3, 2), sign=0),
    Style("mixed", (2, 4, 3), scale=2),
    Style("generic", (7, 2, 3)),
    Style("generic", (2, 6, 3), scale=-1, sign=1),
    Style("round", (3, 2, 4), coupled=True),
    Style("mixed", (4, 2, 3), scale=12),
    Style("generic", (2, 3), scale=9, sign=1),
    Style("generic", (3, 1, 2), scale=2, sign=-1),
    Style("same", (3,), sign=-1),
    Style("round", (4, 3, 2), sign=1),
    Style("mixed", (3, 3, 2), scale=1),
    Style("generic", (2, 2, 5), scale=-20),
    Style("generic", (12, 3, 2)),
    Style("generic", (2, 11, 3)),
    Style("generic", (23, 2, 3), sign=1),
)
# Tried again and again if too few of the above were points at which the claim has a value.
_SPARE = (
    Style("generic", (2, 3, 4), sign=1),
    Style("mixed", (3, 2, 2), scale=1),
    Style("generic", (3, 4, 2), scale=-1),
    Style("generic", (2, 1, 3)),
)


@dataclass(frozen=True, slots=True)
class Effort:
    styles: Sequence[Style]
    enough: int  # Points that must agree.
    walks: int  # Points from which to walk to the roots and edges.
    lines: int
    work: int


QUICK = Effort(_QUICK, enough=2, walks=1, lines=1, work=30_000)
THOROUGH = Effort(_THOROUGH, enough=12, walks=8, lines=2, work=120_000)
_SLOW_ENOUGH, _SLOW_WORK = 6, 12
_ATTEMPTS = 8
_LEAST_ALLOWANCE = 6_000
_IMPRECISE = "its values are too large or too close together to compute"


@dataclass(slots=True)
class Survey:
    check: Check
    meter: Meter
    effort: Effort
    seed: int = 0
    agreed: int = 0
    drawn_and_agreed: int = 0
    unreached: int = 0
    met_facts: bool = False
    is_constant: bool = False
    gap: Finding | None = None
    doubt: str | None = None
    obstacle: str | None = None
    _walked: int = 0
    _costs: list[int] = field(default_factory=list)
    _start: int = field(init=False, default=0)

    def differences(self) -> Iterator[Finding]:
        """The points at which the claim fails; the counts are complete once these run out."""
        self._start, self.meter.allowance = self.meter.used, WORK_PER_POINT
        for number, style in enumerate(self._styles()):
            if self.is_constant or self._is_spent():
                return
            yield from (found for found in self._from(style, number) if found.kind == "differ")

    def _styles(self) -> Iterator[Style]:
        yield from self.effort.styles
        for style in _SPARE * (self.effort.enough // 2):
            if self.drawn_and_agreed < self.effort.enough:
                yield style

    def _is_spent(self) -> bool:
        """Slow claims stop early, but only once they have a fair number of points."""
        used, effort = self.meter.used - self._start, self.effort
        if effort is not THOROUGH:
            return used > effort.work
        return used > effort.work * (1 if self.drawn_and_agreed >= effort.enough else _SLOW_WORK)

    def _from(self, style: Style, number: int) -> Iterator[Finding]:
        before = self.meter.used
        world, finding = self._draw(style, number)
        if finding:
            self._ration(self.meter.used - before)
            self.is_constant = not world.knobs and not world.assumed_independent
            self.drawn_and_agreed += finding.kind == "agree"
            yield self._recorded(finding, style.is_generic)
        if world.knobs and self._is_worth_walking(world):
            self._walked += 1
            yield from self._walk(world)

    def _walk(self, world: World) -> Iterator[Finding]:
        with suppress(NoValue):
            for point, is_open in self.check.around(world, self.effort.lines, self._walked - 1):
                with suppress(NoValue):
                    found = self.check.visit(point, self.check.variables)
                    is_typical = is_open and (world.style.is_generic or len(world.knobs) == 1)
                    yield self._recorded(found, is_typical)
        if self.meter.is_exhausted and self.check.needs_roots:
            self.doubt = "it is too large to solve numerically"

    def _ration(self, cost: int) -> None:
        """Once a few points have shown what one costs, larger ones may cost only so much more."""
        self._costs.append(cost)
        if len(self._costs) == 3:
            self.meter.allowance = min(max(_LEAST_ALLOWANCE, 6 * max(self._costs)), WORK_PER_POINT)

    def _is_worth_walking(self, world: World) -> bool:
        if self._walked and len(world.knobs) == 1:
            return False  # There is only the one line.
        if world.style.kind == "same" or max(world.style.sizes) > 6:
            return False
        if self.check.needs_roots:
            return self._walked < 2 * self.effort.walks
        if world.by_quadrature and self._walked:
            return False
        return self.effort is THOROUGH and self._walked < self.effort.walks

    def _draw(self, style: Style, number: int) -> tuple[World, Finding | None]:
        random = Random(1000 * self.seed + number)
        if self.check.variables is not None and style.kind == "plain":
            style = replace(style, kind="generic")
        kept: dict[Knob, Scalar] = {}
        for attempt in range(_ATTEMPTS):
            world = World(style, random, self.meter)
            world.sizes_dealt = attempt // 2
            world.knobs.update(kept)
            try:
                return world, self._visit(world, careful=number == 1 and self.effort is THOROUGH)
            except Rejected:
                kept = {}
            except Undefined:
                self.met_facts = True
                self.is_constant = not world.knobs
                if not world.read:
                    break
                # Most likely the symbol that was read last is the one that is out of range.
                culprit = next(reversed(world.read)).cell
                kept = {k: x for k, x in world.knobs.items() if k.cell != culprit and attempt != 4}
                if style.is_generic and attempt:
                    style = replace(style, kind="mixed", scale=1, sign=0)
            except (Unsure, OutOfReach) as failure:
                self.met_facts = True
                self.is_constant = not world.knobs
                self.unreached += 1
                self.obstacle = self.obstacle or (failure.args or [_IMPRECISE])[0]
                return World(style, random, self.meter), None
            if self._is_spent():
                break
        return world, None

    def _visit(self, world: World, careful: bool) -> Finding:
        """Again with more digits if the balls were too wide, or to see a very small difference."""
        finding = None
        try:
            finding = self.check.visit(world)
        except Unsure:
            if world.approximate:
                raise
        if finding and (world.approximate or finding.kind not in ("agree", "doubt")):
            return finding
        if finding and finding.kind == "agree" and not careful and world.knobs:
            return finding
        with ctx.workprec(HIGH_PRECISION):
            try:
                return self.check.visit(world)
            except NoValue:
                if finding is None:
                    raise
        return finding

    def _recorded(self, finding: Finding, is_typical: bool) -> Finding:
        world = finding.world
        self.met_facts = True
        self.agreed += finding.kind == "agree"
        if finding.kind == "gap" and (is_typical or not world.knobs or self._is_discrete(world)):
            self.gap = self.gap or finding
        if finding.kind == "doubt" and not world.style.is_extreme:
            self.doubt = "at some point its sides are too close to tell apart"
        if world.assumed_independent or self.check.evaluator.chance.dependence.overstated:
            self.doubt = "it could only be tested with more independence than is given"
        return finding

    def _is_discrete(self, world: World) -> bool:
        return all(map(self.check.evaluator.sampler.is_integer, world.knobs))

    def shortfall(self) -> str | None:
        """Why the points that agreed are not enough, if they are not."""
        if self.doubt:
            return self.doubt
        enough = 1 if self.is_constant else self.effort.enough
        if self.meter.used - self._start > self.effort.work:
            enough = min(enough, _SLOW_ENOUGH if self.effort is THOROUGH else 1)
        if self.agreed < enough or self.unreached > 3 * self.agreed:
            return self.obstacle or "too few points were found at which it is defined"
        return self.check.shortfall()
