"""Densities of a vector of shares or counts: Dirichlet, multinomial and one-hot categorical."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from derive.core import tree as c
from derive.meaning import products
from derive.meaning.arguments import Arguments
from derive.meaning.errors import Unsupported
from derive.meaning.lowering import Lowering
from derive.meaning.workspace import Use
from derive.notation import tree as t

Term = Callable[..., c.Node]


def density(lowering: Lowering, family: str, written: Arguments, whole: t.Node) -> c.Node | None:
    if family not in ("dirichlet", "multinomial", "categorical") or len(written.separated) != 1:
        return None
    x, values = _vector(lowering, written.first), list(written.separated[0])
    if family == "categorical" and not x.shape:
        return None
    count: c.Node | None = c.ONE if family == "categorical" else None
    if family == "multinomial":
        count = _take_count(lowering, values, is_listed=len(written.first) > 1)
    weights = _vector(lowering, tuple(values))
    if not (c.is_vector(x.shape) and c.is_vector(weights.shape)):
        raise Unsupported("say that this density is of a vector, in \\mathbb{R}^K", whole)
    x, weights = products.alike([x, weights], "this density pairs", whole, lowering.space)
    if family == "dirichlet":
        return _dirichlet(lowering, x, weights, whole)
    return _multinomial(lowering, x, weights, count, whole)


def _vector(lowering: Lowering, written: tuple[t.Node, ...]) -> c.Node:
    if len(written) == 1:
        return lowering.value(written[0])
    if any(isinstance(each, t.Dots) for each in written):
        raise Unsupported("write this list as one vector", written[0])
    return c.Matrix(tuple((lowering.scalar(each, "an entry"),) for each in written))


def _take_count(lowering: Lowering, values: list[t.Node], *, is_listed: bool) -> c.Node | None:
    """The number of trials comes before the chances or after them, if at all."""
    shapes = [lowering.value(each).shape for each in values]
    if len(values) == 1 or not (is_listed or any(shapes)):
        return None
    return lowering.scalar(values.pop(-1 if shapes[0] else 0), "the number of trials")


def _over(lowering: Lowering, operator: str, term: Term, *vectors: c.Node) -> c.Node:
    """The sum or product of `term` over corresponding entries."""
    if (lists := _listed(vectors)) is not None:
        terms = tuple(term(*row) for row in zip(*lists, strict=True))
        return c.Add(terms) if operator == "sum" else c.Mul(terms)
    names = (part for vector in vectors for part in c.walk(vector) if isinstance(part, c.Symbol))
    index, size = lowering.space.new_index(*names), c.length(vectors[0].shape or (c.ONE, c.ONE))
    body = term(*(c.Entry(vector, (index,)) for vector in vectors))
    return c.Reduce("sum" if operator == "sum" else "product", index, c.ONE, size, body)


def _listed(vectors: tuple[c.Node, ...]) -> list[tuple[c.Node, ...]] | None:
    lists = [c.children(each) for each in vectors if isinstance(each, c.Matrix)]
    return lists if len(lists) == len(vectors) else None


def _each(lowering: Lowering, sign: str, vector: c.Node) -> Iterator[c.Relation]:
    lists = _listed((vector,))
    entries = lists[0] if lists else (c.Entry(vector, (lowering.space.new_index(),)),)
    return (c.Relation(sign, entry, c.ZERO) for entry in entries)


def _total(lowering: Lowering, vector: c.Node) -> c.Node:
    return _over(lowering, "sum", lambda entry: entry, vector)


def on_simplex(lowering: Lowering, vector: c.Node) -> Iterator[c.Relation]:
    yield from _each(lowering, ">", vector)
    yield c.Relation("=", _total(lowering, vector), c.ONE)


def _is_named(lowering: Lowering, vector: c.Node) -> bool:
    """Whether each entry is a free name of its own, so that its support can be assumed."""
    lists = _listed((vector,))
    return all(
        isinstance(each, (c.Symbol, c.Entry, c.Row)) and each not in lowering.space.bound
        for each in (lists[0] if lists else (vector,))
    )


def _on_support(lowering: Lowering, use: Use, support: list[c.Relation]) -> c.Node:
    """A list that is written out in numbers or formulas has its support checked instead."""
    if _is_named(lowering, use.x):
        assumed = replace(use, requires=(*use.requires, *support), is_on_simplex=True)
        lowering.space.densities.append(assumed)
        return use.formula
    if _listed((use.x,)) is None:
        raise Unsupported("give this density a vector by its name, or entry by entry", use.x)
    lowering.space.densities.append(use)
    return c.Cases((use.formula, c.ZERO), (c.Logic("and", tuple(support)), None))


def _dirichlet(lowering: Lowering, x: c.Node, alpha: c.Node, whole: t.Node) -> c.Node:
    above = c.call("gamma", _total(lowering, alpha))
    below = _over(lowering, "product", lambda a: c.call("gamma", a), alpha)
    kernel = _over(lowering, "product", lambda s, a: c.Pow(s, c.minus(a, c.ONE)), x, alpha)
    value = c.Mul((c.Div(above, below), kernel), span=whole.span)
    use = Use(value, x, requires=tuple(_each(lowering, ">", alpha)), weights=alpha)
    return _on_support(lowering, use, [*on_simplex(lowering, x)])


def _multinomial(
    lowering: Lowering, x: c.Node, chances: c.Node, count: c.Node | None, whole: t.Node
) -> c.Node:
    total, support = _total(lowering, x), [*_each(lowering, ">=", x)]
    for name in (count, *(c.children(x) if isinstance(x, c.Matrix) else (x,))):
        if isinstance(name, c.Symbol) and name not in lowering.space.bound:
            lowering.space.declare(name, integer=True)
    value = _over(lowering, "product", c.Pow, chances, x)
    if count != c.ONE:
        orders = _over(lowering, "product", lambda k: c.call("factorial", k), x)
        value = c.Mul((c.Div(c.call("factorial", count or total), orders), value), span=whole.span)
    if count is not None:
        support.append(c.Relation("=", total, count))
    return _on_support(lowering, Use(value, x, requires=(*on_simplex(lowering, chances),)), support)
