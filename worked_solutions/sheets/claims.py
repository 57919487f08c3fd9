"""A printed step, and the claim that it puts to the judge."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from derive.notation.tree import ZERO, Chain
from worked_solutions.judge import Verdict, judge_step
from worked_solutions.sheets.outcomes import Outcome, remembered
from worked_solutions.sheets.scope import Scope, unambiguous
from worked_solutions.sheets.source import Place, Text

TRUE = Chain((ZERO, ZERO), ("=",))


@dataclass(frozen=True)
class Claim:
    """The sides are the text as printed. With no `left`, the statement `right` is claimed."""

    left: str
    operator: str
    right: str
    scope: Scope
    unknowns: tuple[str, ...] = ()

    def __call__(self) -> Outcome:
        return _outcome(replace(self, scope=self.scope.narrowed(self._texts)))

    def verdict(self, *, hint: bool = False) -> Verdict:
        givens, trees = self.scope.read(*map(unambiguous, self._texts))
        left, right, *unknowns = trees if self.left else (TRUE, *trees)
        return judge_step(left, self.operator, right, givens, variables=unknowns, hint=hint)

    @property
    def _texts(self) -> tuple[str, ...]:
        return (*filter(None, [self.left]), self.right, *self.unknowns)


@remembered
def _outcome(claim: Claim) -> Outcome:
    """Most claims are the same in every variant, once the givens that they ignore are gone."""
    return Outcome.of(claim.verdict())


@dataclass(frozen=True)
class Unreadable:
    """The check of a step that could not be made into a claim."""

    message: str

    def __call__(self) -> Outcome:
        return Outcome("unreadable", self.message)


@dataclass(frozen=True, eq=False)
class Step:
    """Something that a sheet states. Only a step of the kind "claim" has a `check`.

    The other kinds are definition, parameter, given, model, condition, argued and computed.
    """

    kind: str
    text: str
    place: Place
    check: Callable[[], Outcome] | None = None
    # Where it is printed: in this passage, at this offset.
    passage: Text | None = None
    offset: int = 0
    answer_id: str | None = None
    note: str = ""
