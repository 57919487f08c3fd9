"""Read several formulas in the light of each other: is `a(b)` a function or a product?"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from derive.notation import Vocabulary, read
from derive.notation.tree import Apply, Chain, Key, Mul, Node, Number, Symbol, children

_NO_NAMES = Vocabulary()
_FIXED = re.compile(
    r"\\(?:left|right|ln|log|exp|det|sqrt|frac|sum|prod|top|in|mathbb\{\w\})(?![A-Za-z])"
)
# Only these are read differently once the names are known: a bracket after something that may be
# a name, a capital T or E, a run of typed letters or digits, and Unicode.
_DEPENDS_ON_NAMES = re.compile(
    r"[\w}'][\s#]*(?:\\[,;!Bb]\w*\s*)?[(\[]|\^\{\(|[TE]|(?<![\\\w])\w*[A-Za-z][^\W_]|[^\x00-\x7f]"
)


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
    first = tuple(read(text, vocabulary) for text in texts)
    defined = {key for tree in first if (key := _defined_function(tree))}
    known = vocabulary_of(first, replace(vocabulary, functions=vocabulary.functions | defined))
    trees = tuple(
        read(text, known) if _DEPENDS_ON_NAMES.search(_FIXED.sub("#", text)) else tree
        for text, tree in zip(texts, first, strict=True)
    )
    if trees == first:
        return known, trees
    return vocabulary_of(trees, replace(vocabulary, functions=known.functions)), trees
