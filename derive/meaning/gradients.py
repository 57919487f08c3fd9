"""What a bare ∇ varies, and what a loss that nobody defines is a function of."""

from __future__ import annotations

from collections.abc import Sequence

from derive.meaning.definitions import Definitions
from derive.meaning.errors import Unsupported
from derive.meaning.scopes import free_symbols, fresh
from derive.meaning.spelling import INDEX_LETTERS, is_index_letter, parts_of
from derive.notation import to_text
from derive.notation import tree as t

_PARAMETERS = frozenset({"w", "W", "\\theta", "\\Theta", "\\beta", "\\phi"})
_CONSTANTS = frozenset({"e", "\\pi", "I", "\\mathbf{1}", *INDEX_LETTERS, *"NKMd"})
_LOSSES = frozenset({"L", "J", "C", "E", "\\ell", "\\mathcal{L}"})
_TARGETS = (("y", 0), ("t", 0))


def with_variables(
    trees: list[t.Node], nodes: Sequence[t.Node], definitions: Definitions, said: list[str]
) -> list[t.Node]:
    """Each bare ∇ as a derivative by the one evident parameter."""
    named = {node.variable for node in nodes if type(node) is t.Derivative and node.nabla}

    def varied(node: t.Node) -> t.Node:
        order, body = 0, node
        while type(body) is t.Call and body.function == "gradient":
            order, body = order + 1, body.arguments[0]
        if not order:
            return t.map_children(node, varied)
        body = varied(body)
        point: t.Node | None
        match body:
            case t.Apply(function, (point,), 0) if type(point) is not t.Chain and all(
                map(is_index_letter, function.indices)
            ):
                variable = fresh(t.Symbol("u"), {n.key for n in nodes if type(n) is t.Symbol})
                body = t.Apply(function, (variable,))
            case _:
                point, variable = None, _evident(body, named, definitions)
                said.append(f"∇ is by {to_text(variable)}")
        for _ in range(order):
            body = t.Derivative(body, variable, nabla=True, span=node.span)
        return t.At(body, variable, point, span=node.span) if point else body

    return list(map(varied, trees))


def _evident(body: t.Node, named: set[t.Node], definitions: Definitions) -> t.Symbol:
    calls = [part for part in t.walk(body) if type(part) is t.Apply]
    below = {i for call in calls for i in call.function.indices if _is_parameter(i)}
    formals = {
        formal for name in free_symbols(body).values() for formal in definitions.formals(name)
    }
    present = free_symbols(definitions.expand(body))
    names = [each for each in present.values() if each.name not in _CONSTANTS]
    lone = [each for each in names if not each.indices]
    weights = [each for each in lone if _is_parameter(each)]
    # In wᵀx alone, either may vary. Beside a target or in a law, x is data.
    is_open = t.Symbol("x") in lone and not (calls or any(key in present for key in _TARGETS))
    wholes = {t.Symbol(each.name, bold=each.bold) for each in names}
    for found in (
        below,
        formals,
        named & wholes,
        wholes if len(wholes) == 1 else (),
        (*weights, t.Symbol("x")) if is_open else weights,
    ):
        if len(found) == 1 and isinstance(variable := next(iter(found)), t.Symbol):
            return variable
        if found:
            break
    raise Unsupported("say what this gradient varies, as in \\nabla_w", body)


def _is_parameter(node: t.Node) -> bool:
    return type(node) is t.Symbol and parts_of(node.name).base in _PARAMETERS


def losses(nodes: Sequence[t.Node], definitions: Definitions) -> list[t.Chain]:
    """With z := Wx, the L of ∂L/∂x = Wᵀ ∂L/∂z is some function of z."""
    by: dict[t.Symbol, dict[t.Symbol, None]] = {}
    for node in nodes:
        match node:
            case t.Derivative(t.Symbol(name, ()) as loss, t.Symbol() | t.Entry(t.Symbol())):
                if name in _LOSSES and not definitions.defines(loss):
                    variable = node.variable.of if type(node.variable) is t.Entry else node.variable
                    by.setdefault(loss, {})[_whole(variable, definitions)] = None
    found: list[t.Chain] = []
    for loss, variables in by.items():
        sources = set[t.Symbol]().union(*map(definitions.sources, variables))
        last = tuple(each for each in variables if each not in sources)
        if len(variables) > len(last) and all(map(definitions.sources, last)):
            found.append(
                t.Chain((loss, t.Apply(fresh(t.Symbol("F"), _names(nodes)), last)), (":=",))
            )
    return found


def _whole(variable: t.Node, definitions: Definitions) -> t.Symbol:
    """The z of z_j, unless z_j has a definition of its own."""
    assert isinstance(variable, t.Symbol)
    is_entry = all(map(is_index_letter, variable.indices)) and not definitions.sources(variable)
    return t.Symbol(variable.name, bold=variable.bold) if is_entry else variable


def _names(nodes: Sequence[t.Node]) -> set[t.Key]:
    return {node.key for node in nodes if type(node) is t.Symbol}
