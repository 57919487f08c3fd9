"""Surface expressions to core ones, each with its shape."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from derive.meaning import functions, products, statements
from derive.meaning.errors import MeaningError, Unsupported
from derive.meaning.names import split_digits
from derive.meaning.ranges import Ranges
from derive.meaning.scopes import free_symbols, substitute
from derive.meaning.shapes import derivative_shape
from derive.meaning.sizes import is_column, is_row, length
from derive.meaning.workspace import Typed, Workspace
from derive.notation import to_text
from derive.notation import tree as t

_MAX_NODES = 60_000
_NUMBER_SETS = tuple(f"\\mathbb{{{letter}}}" for letter in "RNZQC")


class Lowering:
    def __init__(self, space: Workspace, trees: Sequence[t.Node]) -> None:
        self.space = space
        self.ranges = Ranges(self, trees)
        self.subscripts_of_means: set[t.Node | None] = set()
        self.explicit_matrices = any(
            isinstance(n, t.Matrix) or _is_nested_list(n) for tree in trees for n in t.walk(tree)
        )
        self._room = _MAX_NODES

    def formula(self, node: t.Node) -> t.Node:
        return (
            statements.lower(self, node) if statements.is_statement(node) else self.typed(node).node
        )

    def scalar(self, node: t.Node, role: str) -> t.Node:
        return products.scalar(self.typed(node), role, node, self.space)

    def typed(self, node: t.Node) -> Typed:
        self._room -= 1
        if self._room < 0:
            raise Unsupported("this formula is too large once it is written out", node)
        space = self.space
        match node:
            case t.Symbol():
                return self._symbol(node)
            case t.Number() | t.Constant():
                return Typed(node)
            case t.Add(terms):
                return products.added([self.typed(term) for term in terms], node, space)
            case t.Mul(factors):
                return products.multiplied([self.typed(factor) for factor in factors], node, space)
            case t.Neg(operand):
                inner = self.typed(operand)
                return Typed(t.Neg(inner.node, span=node.span), inner.shape)
            case t.Div(numerator, denominator):
                top, bottom = self.typed(numerator), self.scalar(denominator, "a denominator")
                return Typed(t.Div(top.node, bottom, span=node.span), top.shape)
            case t.Pow(base, exponent):
                return products.powered(self.typed(base), self.typed(exponent), node, space)
            case t.Call():
                return functions.built_in(self, node)
            case t.Apply():
                return functions.applied(self, node)
            case t.Reduce():
                return self.ranges.reduction(node)
            case t.Entry():
                return self._entry(node)
            case t.Derivative():
                return self._derivative(node)
            case t.Integral():
                return self._integral(node)
            case t.At():
                return self._at(node)
        return self._collection(node)

    def _symbol(self, node: t.Symbol) -> Typed:
        space = self.space
        if node.key not in space.declared and (special := self._conventional(node)):
            return special
        if component := self._component(node):
            return component
        if node.indices:
            node = replace(node, indices=self.indices(node.indices))
        return Typed(node, space.about(node).shape)

    def _conventional(self, node: t.Symbol) -> Typed | None:
        space = self.space
        written = space.names.labels.get(node.name, node)
        if node.name in ("e", "\\pi") and not node.indices:
            if node in space.bound or space.about(node).shape or space.about(node).random:
                return None
            return Typed(t.Constant("e" if node.name == "e" else "pi", span=node.span))
        if written.name == "I" and len(written.indices) < 2:
            if space.has_matrices or self.explicit_matrices or node.bold:
                return self.filled("identity", written.indices)
        elif written.name == "\\mathbf{1}":
            return self.filled("ones", written.indices)
        elif node.name == "\\delta" and len(node.indices) == 2:
            return self.typed(t.call("indicator", t.Chain(node.indices, ("=",))))
        elif node.name.startswith(_NUMBER_SETS):
            raise Unsupported(f"{to_text(node)} is a set, not a value", node)
        return None

    def filled(
        self, kind: Literal["identity", "zeros", "ones"], written: tuple[t.Node, ...]
    ) -> Typed:
        if len(written) == 1 and isinstance(written[0], t.Mul):
            written = written[0].factors
        sizes = [self.scalar(size, "a size") for size in written] or [self.space.sizes.unknown()]
        for size in sizes if written else ():
            self.space.count(size)
        columns = sizes[-1] if kind == "identity" or len(sizes) > 1 else t.ONE
        if sizes[0] == columns == t.ONE:
            return Typed(t.ZERO if kind == "zeros" else t.ONE)
        return Typed(t.Filled(kind, sizes[0], columns), (sizes[0], columns))

    def indices(self, written: tuple[t.Node, ...]) -> tuple[t.Node, ...]:
        lowered = tuple(self.scalar(index, "an index") for index in written)
        for index in lowered:
            for symbol in free_symbols(index).values():
                if symbol not in self.space.bound:
                    self.space.declare(symbol, integer=True)
        return lowered

    def _component(self, node: t.Symbol) -> Typed | None:
        """x_i is an entry of x if x is a vector and x_i has no shape of its own."""
        space = self.space
        written = space.names.labels.get(node.name, node)
        if not written.indices or not space.has_matrices or space.about(node).shape:
            return None
        for cut in range(len(written.indices)):
            owner = replace(written, indices=written.indices[:cut])
            shape, rest = space.about(owner).shape, written.indices[cut:]
            if shape is None:
                continue
            vector = is_column(shape) or is_row(shape)
            rest = rest if vector else split_digits(rest)
            if len(rest) == (1 if vector else 2) and (node.indices or _counts_in(rest, shape)):
                return self._entry(t.Entry(owner, rest, span=node.span))
        return None

    def _entry(self, node: t.Entry) -> Typed:
        if node.of in (t.ZERO, t.ONE):
            return self.filled("zeros" if node.of == t.ZERO else "ones", node.indices)
        whole = self.typed(node.of)
        if whole.shape is None:
            raise Unsupported(f"{to_text(node.of)} is not known to be a vector or matrix", node)
        vector = is_column(whole.shape) or is_row(whole.shape)
        sizes = (length(whole.shape),) if vector else whole.shape
        indices = self.indices(node.indices if vector else split_digits(node.indices))
        if len(indices) != len(sizes):
            raise Unsupported("I read entries of a matrix, but not its rows or columns", node)
        for index, size in zip(indices, sizes, strict=True):
            self.ranges.keep_within(index, size, node)
        return Typed(t.Entry(whole.node, indices, span=node.span))

    def _derivative(self, node: t.Derivative) -> Typed:
        space = self.space
        name = node.variable.base if isinstance(node.variable, t.Pow) else node.variable
        if plainer := _by_a_name(node):
            return self.typed(plainer)
        if isinstance(name, t.Symbol) and name.name in ("e", "\\pi"):
            space.declared.add(name.key)
        variable, body = self.typed(node.variable), self.typed(node.body)
        match variable.node:
            case t.Pow(t.Symbol() as root, t.TWO) if not variable.shape:
                space.assume(t.Relation(">", root, t.ZERO), _index_names(root))
            case t.Symbol() | t.Entry(t.Symbol()):
                pass
            case _:
                raise Unsupported(f"I cannot differentiate by {to_text(node.variable)}", node)
        varied = next(iter(free_symbols(variable.node)))
        unknown = body.node.of if isinstance(body.node, t.Entry) else body.node
        if (
            isinstance(node.body, t.Symbol)
            and isinstance(unknown, t.Symbol)
            and unknown.key != varied
        ):
            names = to_text(node.body), to_text(node.variable)
            raise Unsupported("I do not know how {} depends on {}; define it".format(*names), node)
        if (
            body.shape
            and variable.shape
            and not (is_column(variable.shape) and t.ONE in body.shape)
        ):
            raise Unsupported("the derivative of a matrix by a vector or matrix is a tensor", node)
        shape = derivative_shape(body.shape, variable.shape)
        return Typed(t.Derivative(body.node, variable.node, span=node.span), shape)

    def _integral(self, node: t.Integral) -> Typed:
        lower, upper = node.lower, node.upper
        if lower == t.Symbol("\\mathbb{R}"):
            lower, upper = t.Neg(t.INFINITY), t.INFINITY
        if lower is None or upper is None:
            raise Unsupported("I need both limits of this integral", node)
        written = replace(node.variable, name=node.variable.name.rstrip("′"))
        if self.space.about(written).shape or node.variable.indices:
            raise Unsupported("I integrate over one scalar at a time", node)
        ends = self.scalar(lower, "a limit"), self.scalar(upper, "a limit")
        self.space.bound.append(node.variable)
        body = self.typed(node.body)
        self.space.bound.pop()
        return Typed(t.Integral(body.node, node.variable, *ends, span=node.span), body.shape)

    def _at(self, node: t.At) -> Typed:
        variable, value = self.typed(node.variable), self.typed(node.value)
        if not isinstance(variable.node, t.Symbol):
            raise Unsupported(f"I cannot set {to_text(node.variable)} alone", node)
        if variable.shape is None and value.shape:
            raise Unsupported(
                f"say that {to_text(node.variable)} is {self.space.sizes.describe(value.shape)}",
                node,
            )
        variable, value = products.alike([variable, value], "this equates", node, self.space)
        assert isinstance(variable.node, t.Symbol)
        body = self.typed(node.body)
        return Typed(t.At(body.node, variable.node, value.node, span=node.span), body.shape)

    def _collection(self, node: t.Node) -> Typed:
        match node:
            case t.Matrix(rows):
                return self._grid(rows, node, oriented=True)
            case t.Listing(items, brackets) if brackets in ("", "()", "[]"):
                inner = [item.items for item in items if isinstance(item, t.Listing)]
                if len(inner) < len(items):
                    return self._grid([(item,) for item in items], node, oriented=False)
                if len({len(row) for row in inner}) > 1:
                    raise MeaningError("the rows of this matrix differ in length", node)
                return self._grid(inner, node, oriented=True)
            case t.Listing((item,), "{}"):
                return self.typed(item)
            case t.Cases(values, conditions):
                parts = [self.typed(value) for value in values]
                parts = products.alike(parts, "these cases are", node, self.space)
                rules = tuple(rule and statements.lower(self, rule) for rule in conditions)
                return Typed(
                    t.Cases(tuple(p.node for p in parts), rules, span=node.span), parts[0].shape
                )
            case t.Listing() | t.Dots():
                raise Unsupported(f"I cannot calculate with {to_text(node)}", node)
        raise MeaningError(f"'{to_text(node)}' is not a value, and one is needed here", node)

    def _grid(self, rows: Sequence[Sequence[t.Node]], whole: t.Node, *, oriented: bool) -> Typed:
        typed = [[self.typed(entry) for entry in row] for row in rows]
        if not oriented and any(row[0].shape for row in typed):
            raise Unsupported("write a list of vectors as a matrix", whole)
        return products.stacked(typed, whole, self.space, oriented=oriented)


def _by_a_name(node: t.Derivative) -> t.Node | None:
    """A derivative by wᵀ, Σ⁻¹ or ln σ, in terms of one by w, Σ or σ."""
    match node.body, node.variable:
        case t.Derivative(body, t.Call("transpose" | "prime", (inner,))), outer:
            return t.Derivative(t.Derivative(body, inner), outer)
        case t.Derivative(), t.Call("transpose" | "prime", (name,)):
            return t.Derivative(node.body, name)
        case body, t.Pow(t.Symbol() as name, t.Neg(t.ONE)):
            undone: t.Node = node.variable
        case body, t.Call("ln", (t.Symbol() as name,)):
            undone = t.call("exp", name)
        case _:
            return None
    return t.At(t.Derivative(substitute(body, {name: undone}), name), name, node.variable)


def _is_nested_list(node: t.Node) -> bool:
    return isinstance(node, t.Listing) and any(isinstance(item, t.Listing) for item in node.items)


def _counts_in(indices: tuple[t.Node, ...], shape: tuple[t.Node, t.Node]) -> bool:
    """x_1 and x_d are entries of x in R^d, while w_0 and μ_A are other quantities."""
    return all(
        (isinstance(index, t.Number) and index.value >= 1)
        or index in shape
        or (isinstance(index, t.Symbol) and index.name in "lmn")
        for index in indices
    )


def _index_names(symbol: t.Symbol) -> tuple[t.Symbol, ...]:
    return tuple(index for index in symbol.indices if isinstance(index, t.Symbol))
