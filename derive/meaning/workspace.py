"""What is known while one question is being given its meaning."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, NoReturn

from derive.meaning.context import Declaration, Fact, Shape
from derive.meaning.errors import ShapeClash, Unsupported
from derive.meaning.names import Names
from derive.meaning.sizes import Sizes
from derive.notation.tree import ONE, Key, Node, Relation, Symbol

_UNDECLARED = Declaration()


class Typed(NamedTuple):
    node: Node
    shape: Shape = None


@dataclass
class Workspace:
    names: Names
    sizes: Sizes = field(default_factory=Sizes)
    declarations: dict[Key, Declaration] = field(default_factory=dict)
    facts: dict[Fact, None] = field(default_factory=dict)
    independent: list[frozenset[Key]] = field(default_factory=list)
    # Names that a given is about, and that therefore keep no conventional meaning.
    declared: set[Key] = field(default_factory=set)
    inferred: dict[Key, str] = field(default_factory=dict)
    guessed_shapes: bool = False
    bound: list[Symbol] = field(default_factory=list)

    def about(self, symbol: Symbol) -> Declaration:
        return self.declarations.get(symbol.key, _UNDECLARED)

    def declare(self, symbol: Symbol, **changes: Any) -> None:
        self.declarations[symbol.key] = replace(self.about(symbol), **changes)

    def assume(self, statement: Node, for_all: tuple[Symbol, ...] = ()) -> None:
        self.facts[Fact(statement, for_all)] = None

    def count(self, size: Node) -> None:
        """Make a name a whole number from 1."""
        if isinstance(size, Symbol) and size not in self.bound and not size.indices:
            self.declare(size, integer=True)
            self.assume(Relation(">=", size, ONE))

    @property
    def has_matrices(self) -> bool:
        return any(declaration.shape for declaration in self.declarations.values())

    def clash(self, message: str, node: Node, first: Shape, second: Shape) -> NoReturn:
        """A clash of shapes that were only guessed may be the guess's fault."""
        if self.guessed_shapes:
            remedy = "state each shape with a given such as x \\in \\mathbb{R}^d"
            raise Unsupported(f"{message}, as far as I can tell the shapes; {remedy}", node)
        raise ShapeClash(message, node, (self.sizes.describe(first), self.sizes.describe(second)))
