"""Relations between names that every reader assumes, stated as the definitions that they are."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from derive.meaning.binders import with_index
from derive.meaning.givens import subjects_of
from derive.meaning.scopes import free_symbols
from derive.meaning.spelling import parts_of
from derive.notation import to_text
from derive.notation import tree as t


def sample_means(
    givens: Sequence[t.Node], formulas: Sequence[t.Node], unknowns: Collection[t.Node]
) -> list[t.Chain]:
    """x̄ := ∑ x_i / n, where the x_i are summed or listed from 1 and no given is about x̄."""
    trees = [*givens, *formulas]
    bars = {
        node.name: node
        for node in t.every(t.Symbol, *trees)
        if node.name.startswith("\\bar{") and not node.indices
    }
    if not bars:
        return []
    spoken_of = {key[0] for tree in (*givens, *unknowns) for key in free_symbols(tree)}
    spoken_of |= {
        key[0]
        for node in (node for tree in trees for node in t.walk(tree))
        if isinstance(node, t.Derivative)
        for key in free_symbols(node.variable)
    }
    sums: dict[str, dict[t.Node | None, t.Reduce]] = {}
    for node in (node for tree in trees for node in t.walk(tree)):
        for each in _samples(node):
            assert isinstance(each.body, t.Symbol)
            sums.setdefault(f"\\bar{{{each.body.name}}}", {}).setdefault(each.upper, each)
    return [
        t.Chain((bars[name], t.Div(total, count)), (":=",))
        for name, by_count in sums.items()
        if name in bars and name not in spoken_of and len(by_count) == 1
        for count, total in by_count.items()
        if count
    ]


def _samples(node: t.Node) -> Iterator[t.Reduce]:
    """The sum of each family that `node` runs through from its first member."""
    match node:
        case t.Reduce("sum" | "product", _, t.ONE, t.Symbol() | t.Number(), body, None):
            index = with_index(node).index
            for member in t.walk(body):
                if isinstance(member, t.Symbol) and member.indices == (index,):
                    yield replace(node, operator="sum", index=index, body=member)
        case t.Listing((t.Symbol(name, (t.ONE,)), *_, t.Dots(), last)):
            last = last.sides[0] if isinstance(last, t.Chain) else last
            if isinstance(last, t.Symbol) and last.name == name and len(last.indices) == 1:
                index = t.Symbol("i")
                yield t.Reduce(
                    "sum", index, t.ONE, last.indices[0], replace(last, indices=(index,))
                )


def as_functions(statements: Sequence[t.Node], trees: list[t.Node]) -> tuple[list[t.Node], str]:
    """Where y′ or dy/dx is written beside d/dx y², y is a function of x. Also says so."""
    slopes = t.every(t.Derivative, *trees)
    variables = {slope.variable for slope in slopes}
    if len(variables) != 1 or not all(slope.total for slope in slopes):
        return trees, ""
    (variable,) = variables
    compound = [slope.body for slope in slopes if not isinstance(slope.body, t.Symbol)]
    inside = {symbol for body in compound for symbol in free_symbols(body).values()}
    moving = {slope.body for slope in slopes} | {
        name for tree in trees for node in t.walk(tree) if (name := _differentiated(node))
    }
    moving = (moving & inside) - {variable, *(s for each in statements for s in subjects_of(each))}
    if not moving or not isinstance(variable, t.Symbol):
        return trees, ""

    def applied(node: t.Node) -> t.Node:
        name, primes = node, 0
        while name not in moving and (inner := _differentiated(name)):
            name, primes = inner, primes + 1
        if name in moving and isinstance(name, t.Symbol):
            return t.Apply(name, (variable,), primes, span=node.span)
        if isinstance(node, t.Apply):
            return replace(node, arguments=tuple(map(applied, node.arguments)))
        return node if isinstance(node, t.Symbol) else t.map_children(node, applied)

    names = ", ".join(sorted(map(to_text, moving)))
    return list(map(applied, trees)), f"{names} is a function of {to_text(variable)}"


def _differentiated(node: t.Node) -> t.Node | None:
    """The y of y′ or ẏ."""
    if isinstance(node, t.Call) and node.function == "prime":
        return node.arguments[0]
    if isinstance(node, t.Symbol) and (name := parts_of(node.name)).accents == ("dot",):
        return replace(node, name=name.base)
    return None
