"""What is assumed at a point of a sheet, and how long each assumption lasts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from derive.meaning import read_together
from derive.notation import NotationError, read, readings
from derive.notation.tree import TWO, Apply, Chain, Node, Pow, Symbol, walk
from worked_solutions.sheets.outline import Container, Heading, Item, Leaf
from worked_solutions.sheets.source import Text

SHEET, QUESTION, PART = range(3)
"""Depths. Each `::: case` is one deeper than a part."""


@lru_cache(maxsize=4096)
def tree_of(text: str) -> Node:
    return read(text)


@lru_cache(maxsize=4096)
def unambiguous(text: str) -> str:
    """`text`, unless a student could as well read it another way, as with 1/2x."""
    for other in readings(text)[1:]:
        if other.doubt and not other.unlikely:
            message = f"this can be read in two ways; {other.doubt.value}"
            raise NotationError(message, other.span or (0, len(text)))
    return text


def names_in(tree: Node) -> set[str]:
    return {node.name for node in walk(tree) if isinstance(node, Symbol)}


@lru_cache(maxsize=4096)
def _names_in_text(text: str) -> frozenset[str]:
    return frozenset(names_in(tree_of(text)))


def as_name(tree: Node) -> Node | None:
    """What would be named by `tree := ...`, alike for `y(x)` and `y(t)` but not P(A) and P(B)."""
    match tree:
        case Symbol():
            return tree
        case Pow(Symbol() as base, power) if power == TWO:
            return base
        case Apply(function, arguments, 0):
            is_probability = function.name in ("p", "P", r"\Pr", r"\mathbb{P}")
            if is_probability or not all(isinstance(each, Symbol) for each in arguments):
                return tree
            return function
    return None


@dataclass(frozen=True)
class Assumption:
    """`name` is set for a definition, which hides any earlier one of that name."""

    text: str
    kind: str
    depth: int = SHEET
    name: Node | None = None

    @property
    def tree(self) -> Node:
        return tree_of(self.text)

    @property
    def subject(self) -> str | None:
        name = self.name.function if isinstance(self.name, Apply) else self.name
        return name.name if isinstance(name, Symbol) else None


def assumption(text: str, kind: str, depth: int = SHEET) -> Assumption:
    tree = tree_of(unambiguous(text))
    defines = isinstance(tree, Chain) and tree.operators[0] == ":="
    name = as_name(tree.sides[0]) if defines and isinstance(tree, Chain) else None
    return Assumption(text, kind, depth, name)


@dataclass(frozen=True)
class Scope:
    assumptions: tuple[Assumption, ...] = ()

    def adding(self, *more: Assumption) -> Scope:
        return Scope(self.assumptions + more)

    def given(self, texts: Iterable[str]) -> Scope:
        return self.adding(*(assumption(text, "given") for text in texts))

    def without(self, names: Iterable[Node | None]) -> Scope:
        """With these names free again."""
        freed = set(names) - {None}
        return Scope(tuple(each for each in self.assumptions if each.name not in freed))

    def current(self) -> list[Assumption]:
        latest = {each.name or each.text: each for each in self.assumptions}
        return list(latest.values())

    def definition(self, name: Node | None) -> Assumption | None:
        found = (each for each in reversed(self.assumptions) if name and each.name == name)
        return next(found, None)

    def is_argument(self, name: Node) -> bool:
        """Whether it is the variable of a defined function, as x is of `y(x) := ...`."""
        trees = (each.tree for each in self.current() if each.name)
        heads = (tree.sides[0] for tree in trees if isinstance(tree, Chain))
        return any(isinstance(head, Apply) and name in head.arguments for head in heads)

    def is_new(self, left: str, right: str) -> bool:
        """Whether `left = right` can define `left`. Once F is defined, F(3) is no new name."""
        name = as_name(tree_of(left))
        function = name.function if isinstance(name, Apply) else None
        if name is None or self.definition(name) or self.definition(function):
            return False
        return not self._depends_on(tree_of(right), name)

    def _depends_on(self, tree: Node, name: Node) -> bool:
        """Whether `tree` holds `name`, directly or through definitions."""
        seen: set[Node | None] = set()
        pending = [tree]
        while pending:
            for found in {as_name(node) for node in walk(pending.pop())} - seen:
                seen.add(found)
                if definition := self.definition(found):
                    pending.append(definition.tree)
        return name in seen

    def narrowed(self, texts: Sequence[str]) -> Scope:
        """With only what shares a name with `texts`, directly or through one another."""
        return _narrowed(self, frozenset().union(*map(_names_in_text, texts)))

    def read(self, *texts: str) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
        """The givens that matter to `texts`, and `texts`, read together."""
        givens = [each.text for each in self.narrowed(texts).assumptions]
        _, trees = read_together([*givens, *texts])
        return trees[: len(givens)], trees[len(givens) :]


@lru_cache(maxsize=256)
def _narrowed(scope: Scope, wanted: frozenset[str]) -> Scope:
    current = scope.current()
    reached = _through_definitions(wanted, current)
    facts = {
        each: _through_definitions(_names_in_text(each.text), current)
        for each in current
        if each.name is None
    }
    while linked := [names for names in facts.values() if names & reached and names - reached]:
        reached = reached.union(*linked)
    return Scope(
        tuple(
            each
            for each in current
            if (facts[each] & reached if each in facts else each.subject in reached)
        )
    )


def _through_definitions(
    names: frozenset[str], assumptions: Sequence[Assumption]
) -> frozenset[str]:
    while True:
        more = names.union(*(_names_in_text(a.text) for a in assumptions if a.subject in names))
        if more == names:
            return names
        names = more


@dataclass(frozen=True)
class End:
    """The end of everything at this depth or deeper."""

    depth: int


class Tour:
    """Goes through a sheet in order, and keeps `scope` to what still holds."""

    def __init__(self) -> None:
        self.scope = Scope()
        self.depth = SHEET

    def assume(self, new: Assumption, *, lasts_the_question: bool = False) -> None:
        depth = QUESTION if lasts_the_question and self.depth == PART else self.depth
        self.scope = self.scope.adding(replace(new, depth=depth))

    def through(self, items: Sequence[Item]) -> Iterator[Text | Leaf | End]:
        yield from self._visit(items)
        for depth in (PART, QUESTION, SHEET):
            yield from self._end(depth)

    def _visit(self, items: Sequence[Item]) -> Iterator[Text | Leaf | End]:
        for item in items:
            match item:
                case Heading(level, title):
                    for depth in range(PART, level - 1, -1):
                        yield from self._end(depth)
                    self.depth = level
                    yield title
                case Container("case"):
                    outer, self.depth = self.depth, max(self.depth, PART) + 1
                    yield from self._visit(item.items)
                    yield from self._end(self.depth)
                    self.depth = outer
                case Container():
                    yield from self._visit(item.items)
                case _:
                    yield item

    def _end(self, depth: int) -> Iterator[End]:
        yield End(depth)
        self.scope = Scope(tuple(each for each in self.scope.assumptions if each.depth < depth))
