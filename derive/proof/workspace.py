"""The state of one attempt at a proof: its atoms, what is known, and the work it has left."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from derive.meaning.context import Context

if TYPE_CHECKING:
    from derive.proof.polynomial import Atom, Poly
    from derive.proof.words import Letters

WORK_LIMIT = 150_000
"""In units of about one product of two terms."""


class OutOfReach(Exception):
    """No rule applies, or the work has run out. Says nothing about the claim."""


class Undefined(OutOfReach):
    """A division by zero, or another value that does not exist."""


class Exhausted(Exception):
    """The work has run out. Unlike `OutOfReach`, no rule may catch this and try another way."""


@dataclass(frozen=True, slots=True)
class Constraint:
    """`value` has one of `signs`, for every integer value of `patterns`.

    A `local` one is about the point in hand; the others hold at every outcome of an experiment.
    """

    value: Poly
    signs: int
    patterns: tuple[Atom, ...] = ()
    local: bool = True


@dataclass(frozen=True, slots=True)
class Rule:
    """`atom ** exponent` may be replaced by `value`."""

    atom: Atom
    exponent: int
    value: Poly
    patterns: tuple[Atom, ...] = ()
    local: bool = True


@dataclass(slots=True)
class Knowledge:
    constraints: tuple[Constraint, ...] = ()
    rules: tuple[Rule, ...] = ()
    # Each holds options, of which at least one has all of its constraints true.
    alternatives: tuple[tuple[tuple[Constraint, ...], ...], ...] = ()
    signs: dict[Poly, int] = field(default_factory=dict)


@dataclass(slots=True)
class Workspace:
    context: Context
    work_left: int = WORK_LIMIT
    names_used: int = 0
    knowledge: Knowledge = field(default_factory=Knowledge)
    atoms: dict[Hashable, Any] = field(default_factory=dict)
    # Results that do not depend on `knowledge`.
    memo: dict[Hashable, Any] = field(default_factory=dict)
    word_rules: dict[Letters, Poly] = field(default_factory=dict)
    nonzero_matrices: list[Poly] = field(default_factory=list)


_CURRENT: ContextVar[Workspace] = ContextVar("workspace")
workspace = _CURRENT.get


@contextmanager
def working_in(context: Context) -> Iterator[None]:
    token = _CURRENT.set(Workspace(context))
    try:
        yield
    finally:
        _CURRENT.reset(token)


def spend(work: int) -> None:
    space = workspace()
    space.work_left -= work
    if space.work_left < 0:
        raise Exhausted


def new_name() -> str:
    space = workspace()
    space.names_used += 1
    return f"#{space.names_used}"


@contextmanager
def supposing() -> Iterator[None]:
    """Whatever is assumed inside is forgotten afterwards."""
    space = workspace()
    outer = space.knowledge
    space.knowledge = Knowledge(
        outer.constraints, outer.rules, outer.alternatives, dict(outer.signs)
    )
    try:
        yield
    finally:
        space.knowledge = outer


@contextmanager
def over_all_outcomes() -> Iterator[None]:
    """Inside an expectation, what was supposed of one outcome no longer holds."""
    with supposing():
        known = workspace().knowledge
        known.constraints = tuple(c for c in known.constraints if not (c.local and c.value.random))
        known.rules = tuple(
            r for r in known.rules if not (r.local and (r.atom.random or r.value.random))
        )
        known.signs = {}
        yield
