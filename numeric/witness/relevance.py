"""Which symbols and facts bear on a claim."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from derive.meaning.context import Context, Fact
from derive.meaning.scopes import free_symbols
from derive.notation.tree import Apply, Filled, Key, Node, Reduce, Symbol, children, walk


def keys_in(node: Node) -> list[Key]:
    """Free symbols and unknown functions."""
    functions = (part.function.key for part in walk(node) if isinstance(part, Apply))
    return [*free_symbols(node), *functions]


def subjects(node: Node) -> Iterator[Key]:
    """The symbols in `node`, apart from those that only give a sum or a matrix its size."""
    if isinstance(node, Symbol):
        yield node.key
    elif isinstance(node, Reduce):
        yield from subjects(node.body)
    elif not isinstance(node, Filled):
        for child in children(node):
            yield from subjects(child)


def relevant(trees: Iterable[Node], context: Context) -> tuple[list[Key], list[Fact]]:
    """The symbols that the trees depend on, however indirectly, and the facts about those."""
    waiting: dict[Key | None, list[int]] = {}
    for number, fact in enumerate(context.facts):
        bound = {index.key for index in fact.for_all}
        for subject in subjects(fact.statement):
            if subject not in bound:
                waiting.setdefault(subject, []).append(number)
    keys = list(dict.fromkeys(key for tree in trees for key in keys_in(tree)))
    chosen: set[int] = set()
    for key in keys:
        onward: list[Key] = []
        if about := context.declarations.get(key):
            parts = (*(about.shape or ()), *(about.law.parameters if about.law else ()))
            onward += (other for part in parts for other in keys_in(part))
        for number in waiting.get(key, ()):
            if number not in chosen:
                chosen.add(number)
                fact = context.facts[number]
                bound = {index.key for index in fact.for_all}
                onward += (other for other in keys_in(fact.statement) if other not in bound)
        keys += (other for other in dict.fromkeys(onward) if other not in keys)
    return keys, [context.facts[number] for number in sorted(chosen)]
