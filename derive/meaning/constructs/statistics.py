"""Means, variances and the like: of the random symbols, or under a law in a subscript."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from derive.core import tree as c
from derive.core.scopes import free_symbols
from derive.core.writing import to_text
from derive.meaning import products
from derive.meaning.arguments import Arguments
from derive.meaning.constructs import densities, reductions
from derive.meaning.constructs.distributions import law_of
from derive.meaning.errors import MeaningError, Unsupported
from derive.meaning.joint.uses import is_named, items_of
from derive.meaning.lowering import Lowering
from derive.meaning.randomness import STATISTICS, looks_random
from derive.meaning.spelling import capitalised
from derive.meaning.statements import is_statement
from derive.meaning.workspace import Workspace
from derive.notation import tree as t

Mean = Callable[[c.Node], c.Node]
Drawn = tuple[tuple[t.Node, ...], c.Node]
"""Variables, still free, and the law or the formula that they are drawn from."""


def statistic(lowering: Lowering, node: t.Call) -> c.Node | None:
    function, space = node.function, lowering.space
    if function not in STATISTICS:
        return None
    arguments = Arguments.of(node.arguments)
    if not 0 < len(arguments.first) <= (2 if function in ("Cov", "Corr") else 1):
        error = Unsupported if function == "median" else MeaningError
        raise error(f"{function} has too many arguments", node)
    if arguments.after_semicolon or arguments.against:
        raise Unsupported(f"put what {function} is conditional on after a single bar", node)
    drawn = [_law(lowering, each) for each in arguments.under]
    values = [lowering.value(value) for value in arguments.first]
    first, second = values[0], values[-1]
    given = tuple(_condition(lowering, part) for part in arguments.given)
    if function in ("median", "mode"):
        if arguments.under:
            raise Unsupported(f"I cannot take a {function} under a law", node)
        _check_what_is_random(lowering, values, node)
        lowering.as_scalar(first, f"the argument of {function}", node)
        return c.Statistic("median" if function == "median" else "mode", first, given)
    mean = _mean(lowering, arguments.under, drawn, values, given, node)

    def covariance(left: c.Node, right: c.Node) -> c.Node:
        a, b = (c.minus(part, mean(part)) for part in (left, right))
        if a == b and a.shape is None:
            return mean(c.Pow(a, c.TWO))
        return mean(products.multiplied([a, products.transposed(b)], node, space))

    if function in ("E", "Var", "Cov"):
        return mean(first) if function == "E" else covariance(first, second)
    for value in values:
        lowering.as_scalar(value, f"the argument of {function}", node)
    spreads = tuple(c.call("sqrt", covariance(part, part)) for part in (first, second))
    return spreads[0] if function == "SD" else c.Div(covariance(first, second), c.Mul(spreads))


def _condition(lowering: Lowering, written: t.Node) -> c.Node:
    """E[Y | x] is E[Y | X = x]."""
    if is_statement(written):
        return lowering.statement(written)
    value, space = lowering.value(written), lowering.space
    if space.is_random(value):
        return value
    if isinstance(value, c.Symbol):
        capital = replace(value, name=capitalised(value.name))
        if space.about(capital).random and space.sizes.fit(space.about(capital).shape, value.shape):
            return c.Relation("=", capital, value)
        is_parameter = any(
            value.key in free_symbols(known.law)
            for known in space.declarations.values()
            if known.law
        )
        if value.shape or is_parameter:
            return value
    raise Unsupported(f"say whether {to_text(value)} is random, since it is a condition", written)


def _mean(
    lowering: Lowering,
    under: tuple[t.Node, ...],
    laws: list[Drawn | None],
    values: list[c.Node],
    given: tuple[c.Node, ...],
    whole: t.Node,
) -> Mean:
    if laws and all(laws) and not given:
        return lambda body: _under_laws(lowering, [law for law in laws if law], body, whole)
    if any(laws):
        raise Unsupported("I cannot tell which law this mean is taken under", whole)
    _check_what_is_random(lowering, values, whole)
    if under:
        given += _held_fixed(lowering, under, values, whole)
    return lambda body: c.Statistic("mean", body, given, span=whole.span)


def _law(lowering: Lowering, under: t.Node) -> Drawn | None:
    """Of a subscript that has been spelled out as `z ~ N(0, 1)` or `z ~ q(z | x)`."""
    if not (isinstance(under, t.Chain) and under.operators == ("~",)):
        return None
    variables, law = items_of(under.sides[0]), under.sides[1]
    is_stated = isinstance(law, t.Call) and law.function in ("exp", "binomial")
    is_stated &= variables[0] not in t.walk(law)
    if isinstance(law, t.Apply) and not densities.names_a_law(lowering, law):
        written = Arguments.of(law.arguments).all
        is_stated = is_named(law) or variables[0] not in written
        law = replace(law, arguments=written[is_stated and written[0] == variables[0] :])
    if is_stated and len(variables) == 1 and isinstance(variables[0], t.Symbol):
        return variables, law_of(lowering, variables[0], law)
    return variables, lowering.scalar(under.sides[1], "a density")


def _under_laws(lowering: Lowering, laws: list[Drawn], body: c.Node, whole: t.Node) -> c.Node:
    for free, law in reversed(laws):
        if not isinstance(law, (c.Law, c.Density)):
            body = reductions.over_values(lowering, free, c.Mul((law, body)), whole)
            continue
        variables = []
        for symbol in free:
            if isinstance(law, c.Law):
                own, (body,) = reductions.bound_over(lowering, symbol, whole, body)
            else:
                own, (law, body) = reductions.bound_over(lowering, symbol, whole, law, body)
            variables.append(own)
        if isinstance(law, c.Density) and variables != [getattr(p, "value", None) for p in law.of]:
            raise Unsupported("I cannot tell what this law draws", whole)
        body = c.Expectation(tuple(variables), law, body, span=whole.span)
    return body


def _check_what_is_random(lowering: Lowering, values: list[c.Node], whole: t.Node) -> None:
    space = lowering.space
    if not any(declaration.random for declaration in space.declarations.values()):
        raise Unsupported("say what is random here, with a given such as X \\text{ random}", whole)
    for symbol in (symbol for value in values for symbol in free_symbols(value).values()):
        if _has_only_its_entries_random(symbol, space):
            raise Unsupported(
                f"give the law of {to_text(symbol)} as a whole, not by entries", whole
            )
        is_known = space.is_declared(symbol) or symbol.key in space.described
        if is_known or space.about(symbol).random or symbol in space.bound:
            continue
        if looks_random(symbol.name, symbol.shape) or "bar" in symbol.name.accents:
            raise Unsupported(f"say whether {to_text(symbol)} is random or constant", whole)


def _has_only_its_entries_random(symbol: c.Symbol, space: Workspace) -> bool:
    """After `Y ∈ R^n` and `Y_i ~ N(0, 1)`, Y is no constant."""
    if not symbol.shape or symbol.indices or space.about(symbol).random:
        return False
    is_vector = c.is_vector(symbol.shape)
    bases = {symbol.name.base} if is_vector else {symbol.name.base, symbol.name.base.lower()}
    return any(
        name.base in bases
        and (name.accents, name.marks) == (symbol.name.accents, symbol.name.marks)
        and ((is_vector and name.labels) or count == 2 - is_vector)
        for (name, count), about in space.declarations.items()
        if about.random and not about.shape
    )


def _held_fixed(
    lowering: Lowering, under: tuple[t.Node, ...], values: list[c.Node], whole: t.Node
) -> tuple[c.Node, ...]:
    """E_X averages over X. E_θ and E_q name the one law that the whole question is under."""
    space = lowering.space
    inside = {s.key: s for v in values for s in free_symbols(v).values() if space.about(s).random}
    if all(isinstance(each, t.Symbol) and space.about(each).random for each in under):
        named = {space.key(each) for each in under if isinstance(each, t.Symbol)}
        others = [symbol for key, symbol in inside.items() if key not in named]
        is_apart = any(named | inside.keys() <= group for group in space.independent)
        if others and not is_apart:
            space.say(f"{to_text(others[0])} is held fixed in a mean over the others")
            space.reservations.append(f"say whether this mean is given {to_text(others[0])}")
        return tuple(others)
    subscripts = {
        Arguments.of(node.arguments).under
        for formula in lowering.formulas
        for node in t.walk(formula)
        if isinstance(node, t.Call) and node.function in STATISTICS
    }
    parameters = [lowering.value(each) for each in under if isinstance(each, t.Symbol)]
    stated = [law for symbol in inside.values() if (law := space.about(symbol).law)]
    is_its_own = all(each in c.walk(law) for law in stated for each in parameters)
    moves = not stated and any(isinstance(node, t.Derivative) for node in lowering.written)
    has_density = any(isinstance(node, c.Density) for value in values for node in c.walk(value))
    if (
        len(subscripts) > 1
        or len(parameters) < len(under)
        or not is_its_own
        or moves
        or has_density
    ):
        raise Unsupported("I cannot tell apart means taken under different laws", whole)
    space.say(f"every mean is under {', '.join(map(to_text, parameters))}")
    return ()
