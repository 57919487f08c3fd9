"""Read several formulas in the light of each other: is `a(b)` a function or a product?"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from derive.notation import Vocabulary, read
from derive.notation.tree import Apply, Chain, Key, Mul, Node, Number, Symbol, children, walk

_NO_NAMES = Vocabulary()


def spelled(index: Node) -> str | None:
    if isinstance(index, Number):
        return str(index.value)
    return index.name if isinstance(index, Symbol) and not index.indices else None


def vocabulary_of(trees: Iterable[Node], known: Vocabulary = _NO_NAMES) -> Vocabulary:
    """`known`, with the names that these surface trees use."""
    defined, applied, values = set(known.functions), set[Key](), set(known.values)
    subscripted = set(known.subscripted)
    stack = list(trees)
    while stack:
        node = stack.pop()
        match node:
            case Chain((Apply(function), *_), (":=", *_)) if function.name not in ("p", "P"):
                defined.add(function.key)
        if isinstance(node, Apply):
            applied.add(node.function.key)
            stack += node.arguments
        elif isinstance(node, Symbol):
            values.add(node.key)
            parts = [spelled(index) for index in node.indices]
            if parts and all(parts):
                subscripted.add((node.name, "".join(filter(None, parts))))
        else:
            stack += children(node)
    functions = defined | {key for key in applied - values if key[0] not in ("p", "q", "P")}
    return replace(
        known,
        functions=frozenset(functions),
        values=frozenset(values),
        subscripted=frozenset(subscripted),
    )


def _defined_function(tree: Node) -> Key | None:
    """The left of `y(x) := ...` is a function, even where y is a value too."""
    match tree:
        case Chain((Mul((Symbol() as name, _)), _), (":=",)):
            return name.key
    return None


def read_together(
    texts: Sequence[str], vocabulary: Vocabulary = _NO_NAMES
) -> tuple[Vocabulary, tuple[Node, ...]]:
    first = [read(text, vocabulary) for text in texts]
    defined = {key for tree in first if (key := _defined_function(tree))}
    known = vocabulary_of(first, replace(vocabulary, functions=vocabulary.functions | defined))
    trees = tuple(
        read(text, known) if _may_change(text, tree) else tree
        for text, tree in zip(texts, first, strict=True)
    )
    return vocabulary_of(trees, replace(vocabulary, functions=known.functions)), trees


def _may_change(text: str, tree: Node) -> bool:
    """Only brackets, a T, and typed names are read differently once the names are known."""
    if "(" in text or "T" in text or not text.isascii():
        return True
    return "\\" not in text and any(isinstance(node, Mul) for node in walk(tree))
