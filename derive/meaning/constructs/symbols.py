"""Names: constants, the identity, entries of vectors and matrices, and plain symbols."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from string import ascii_letters
from typing import Literal, cast

from derive.core import tree as c
from derive.core.writing import name_text
from derive.meaning.errors import Unsupported
from derive.meaning.lowering import Lowering
from derive.meaning.spelling import NUMBER_SETS, capitalised, split_digits
from derive.notation import to_text
from derive.notation import tree as t
from derive.notation.lexicon import CHARACTER_OF

_CONVENTIONAL = frozenset({"e", "\\pi", "I", "\\mathbf{1}", "\\delta", *NUMBER_SETS})
_ONES_TRANSPOSED = t.call("transpose", t.Symbol("\\mathbf{1}"))
_ORDINARY = frozenset({*ascii_letters, *CHARACTER_OF}).difference(_CONVENTIONAL)


def plain(lowering: Lowering, node: t.Symbol) -> c.Symbol:
    key = lowering.space.names.key(node)
    indices = lowering.indices(node.indices) if node.indices else ()
    about = lowering.space.declarations.get(key)
    return c.Symbol(key[0], indices, about.shape if about else None, node.bold, span=node.span)


def letter(lowering: Lowering, node: t.Symbol) -> c.Node | None:
    """The commonest name, which no later rule would take."""
    is_bare = not node.indices and node.name in _ORDINARY
    return plain(lowering, node) if is_bare else None


def conventional(lowering: Lowering, node: t.Symbol) -> c.Node | None:
    """e, π, I, 1 and δ, unless a given is about them."""
    space = lowering.space
    name = space.names.of(node)
    if name.base not in _CONVENTIONAL or name.accents or name.copy or space.is_declared(node):
        return None
    if name.base in NUMBER_SETS:
        raise Unsupported(f"{to_text(node)} is a set, not a value", node)
    below = space.names.as_written(node).indices
    if name.marks or name.raised:
        return None
    if name.base in ("e", "\\pi") and not below:
        about = space.about(node)
        if about.shape or about.random or c.Symbol(name) in space.bound:
            return None
        return c.Constant("e" if name.base == "e" else "pi", span=node.span)
    if name.base == "I" and len(below) < 2 and not _runs(lowering, node.indices):
        is_matrix = space.has_matrices or node.bold or any(map(_is_explicit, lowering.written))
        is_matrix = is_matrix or _ONES_TRANSPOSED in lowering.written
        return filled(lowering, "identity", below) if is_matrix else None
    if name.base == "\\mathbf{1}":
        return filled(lowering, "ones", below)
    pair = node.indices or split_digits(below)
    is_identity = name.base == "I" and len(node.indices) == 2 and space.has_matrices
    if is_identity or (name.base == "\\delta" and len(pair) == 2 and not any(map(_is_word, pair))):
        same = c.Relation("=", *lowering.indices(pair))
        return c.Cases((c.ONE, c.ZERO), (same, None), span=node.span)
    return None


def _runs(lowering: Lowering, indices: tuple[t.Node, ...]) -> bool:
    """The I_k of ∑_k I_k is one of a family. Outside such a sum, k is the size."""
    space = lowering.space
    letters = (node for index in indices for node in t.walk(index) if isinstance(node, t.Symbol))
    return any(c.Symbol(space.names.of(letter)) in space.bound for letter in letters)


def _is_word(index: t.Node) -> bool:
    return isinstance(index, t.Words) or (isinstance(index, t.Symbol) and not index.name.islower())


def _is_explicit(node: t.Node) -> bool:
    nested = isinstance(node, t.Listing) and any(isinstance(i, t.Listing) for i in node.items)
    return nested or isinstance(node, t.Matrix)


def filled(
    lowering: Lowering, kind: Literal["identity", "zeros", "ones"], written: tuple[t.Node, ...]
) -> c.Node:
    space = lowering.space
    if len(written) == 1 and isinstance(written[0], t.Mul):
        written = written[0].factors
    if len(written) > 2 or any(isinstance(size, (t.Words, t.Chain)) for size in written):
        raise Unsupported("the subscript of I, 0 or 1 is its size", written[0])
    sizes = [lowering.scalar(size, "a size") for size in written] or [space.sizes.unknown()]
    for size in sizes if written else ():
        space.count(size)
    space.sizes.of_ones += sizes if kind == "ones" and not written else ()
    space.sizes.of_identities += sizes if kind == "identity" and not written else ()
    columns = sizes[-1] if kind == "identity" or len(sizes) > 1 else c.ONE
    if sizes[0] == columns == c.ONE:
        return c.ZERO if kind == "zeros" else c.ONE
    return c.Filled(kind, sizes[0], columns)


def component(lowering: Lowering, node: t.Symbol) -> c.Node | None:
    """x_i is an entry of a vector x, and a_{ij} of a matrix A, unless it has its own shape."""
    space = lowering.space
    written = space.names.as_written(node)
    if not written.indices or not space.has_matrices or space.about(node).shape:
        return None
    for named, rest in _owners(written):
        owner = named if space.about(named).shape else cast("t.Symbol", space.names.resolve(named))
        if (shape := space.about(owner).shape) is None:
            continue
        rest = rest if c.is_vector(shape) else split_digits(rest)
        is_capital = named.name != written.name
        if len(rest) != 2 - c.is_vector(shape) or (is_capital and len(rest) == 1):
            continue
        if written.raised == len(written.indices) and not node.indices:
            continue  # x^{(1)} is a sample or an iterate, where y^{(i)} is an entry of y.
        if _is_drawn_alone(lowering, node, owner):
            continue
        if node.indices or _counts_in(lowering, rest, shape):
            if is_capital:
                small, big = (name_text(space.names.of(each)) for each in (written, owner))
                space.say(f"{small}_{{ij}} is an entry of {big}")
            return entry(lowering, t.Entry(owner, rest, span=node.span))
    return None


def _is_drawn_alone(lowering: Lowering, member: t.Symbol, owner: t.Symbol) -> bool:
    """Y_i has a law and Y has none, and nothing is said of Y but its shape."""
    space = lowering.space
    is_random = space.about(member).random and not space.about(owner).random
    return is_random and owner not in lowering.written


def _owners(member: t.Symbol) -> Iterator[tuple[t.Symbol, tuple[t.Node, ...]]]:
    for cut in range(member.raised, len(member.indices)):
        yield replace(member, indices=member.indices[:cut]), member.indices[cut:]
    if member.raised and len(member.indices) <= 2:
        yield t.Symbol(member.name), member.indices
    if len(member.name) == 1 or member.name == "\\sigma":
        yield t.Symbol(capitalised(c.Name(member.name)).base), member.indices


def _counts_in(
    lowering: Lowering, indices: tuple[t.Node, ...], shape: tuple[c.Node, c.Node]
) -> bool:
    """x_1 and x_d are entries of x in R^d, while w_0 and μ_A are other quantities."""

    def counts(index: t.Node) -> bool:
        if isinstance(index, t.Symbol) and not index.indices:
            return index.name in ("l", "m", "n") or lowering.space.size(index) in shape
        return isinstance(index, t.Number) and index.value >= 1 and index.value.denominator == 1

    return all(map(counts, indices))


def entry(lowering: Lowering, node: t.Entry) -> c.Node:
    if node.of in (t.ZERO, t.ONE):
        return filled(lowering, "zeros" if node.of == t.ZERO else "ones", node.indices)
    whole = lowering.value(node.of)
    if whole.shape is None:
        raise Unsupported("this has a subscript, but is not known to be a vector or matrix", node)
    sizes = (c.length(whole.shape),) if c.is_vector(whole.shape) else whole.shape
    indices = lowering.indices(node.indices if len(sizes) == 1 else split_digits(node.indices))
    if len(indices) != len(sizes):
        raise Unsupported("I read entries of a matrix, but not its rows or columns", node)
    for index, size in zip(indices, sizes, strict=True):
        lowering.ranges.keep_within(index, size, node)
    if type(whole) is c.Row:
        return c.Entry(whole.of, (whole.index, *indices), span=node.span)
    return c.Entry(whole, indices, span=node.span)
