"""A name applied to arguments: a customary function, a named density, or an unknown function."""

from __future__ import annotations

from dataclasses import replace

from derive.core import tree as c
from derive.core.scopes import free_symbols
from derive.core.writing import name_text
from derive.meaning import orders
from derive.meaning.arguments import Arguments
from derive.meaning.constructs import activations, symbols
from derive.meaning.errors import Unsupported
from derive.meaning.lowering import Lowering
from derive.meaning.spelling import is_capital
from derive.meaning.templates import spliced
from derive.notation import to_text
from derive.notation import tree as t

# Letters that are functions by convention, unless a given defines them, and what to call each.
_CUSTOMARY = {
    ("\\Gamma", 1): ("gamma", ""),
    ("\\gamma", 1): ("gamma", "the gamma function"),
    ("\\Phi", 1): ("Phi", ""),
    ("\\psi", 1): ("digamma", "the digamma function"),
    ("\\sigma", 1): ("sigmoid", ""),
    ("B", 2): ("beta", ""),
    ("\\mathcal{B}", 2): ("beta", "the beta function"),
    ("\\mathrm{Beta}", 2): ("beta", ""),
    ("\\beta", 2): ("beta", "the beta function"),
    ("\\mathrm{Gamma}", 1): ("gamma", ""),
    ("C", 2): ("binomial", ""),
}


# Words for a number that is made of a matrix. Others may give a matrix.
_OF_MATRICES = frozenset(f"\\mathrm{{{word}}}" for word in ("rank", "rk", "dim"))


def inverse(lowering: Lowering, node: t.Call) -> c.Node | None:
    """The inverse of an unknown function is another, of which no more is known here."""
    match node:
        case t.Call("inverse_function", (t.Apply(function, (_,), 0) as call,)):
            lowering.space.reservations.append(f"define {to_text(function)} or its inverse")
            return unknown(
                lowering, replace(call, function=replace(function, name=f"{function.name}^{{-1}}"))
            )
    return None


def customary(lowering: Lowering, node: t.Apply) -> c.Node | None:
    function, space = node.function, lowering.space
    known = _CUSTOMARY.get((function.name, len(node.arguments)))
    if not known or function.indices or Arguments.of(node.arguments).first != node.arguments:
        return None
    values = [lowering.value(argument) for argument in node.arguments]
    if known[0] != "sigmoid" and (space.about(function).shape or any(v.shape for v in values)):
        return None  # A feature map, such as Φ(x).
    if function.name == "\\gamma" and not function.is_spelled_out:
        return None  # A responsibility, as likely as not.
    if known[0] == "sigmoid" and _is_spread(lowering, values[0]):
        raise Unsupported("write SD(X) for a standard deviation, or sigmoid(X)", node)
    if known[1]:
        space.say(f"{to_text(function)} is {known[1]}")
    if not node.primes:
        return lowering.value(t.Call(known[0], tuple(map(spliced, values)), span=node.span))
    if len(values) != 1:
        raise Unsupported("a prime needs a function of one number", node)
    return activations.slope_of(lowering, known[0], values[0], node.primes)


def _is_spread(lowering: Lowering, value: c.Node) -> bool:
    """σ(X) of a random X may be its standard deviation."""
    scalars = (name for name in free_symbols(value).values() if not name.shape)
    return any(name.name.base in "XY" or lowering.space.about(name).random for name in scalars)


def unknown(lowering: Lowering, node: t.Apply) -> c.Node:
    match node:
        case t.Apply(outer, (t.Call("inverse_function", (t.Apply(inner, (value,), 0),)),), 0) if (
            outer == inner
        ):
            return lowering.value(value)
    arguments, function = Arguments.of(node.arguments), symbols.plain(lowering, node.function)
    name = function.name
    if orders.is_order(node) and name.base != "o":
        raise Unsupported("I read O only as a term of an equation", node)
    is_word = name.base.startswith("\\mathrm") and name.base.islower()
    # A divergence is a function of whole laws, and not of their values at a point.
    of_values = arguments.against and not all(isinstance(a, t.Symbol) for a in arguments.all)
    groups, advice = arguments.separated, f"I do not know the function {name_text(name)}; define it"
    if of_values or (len(groups) > 1 and arguments.against):
        raise Unsupported(advice, node)
    values = tuple(map(lowering.value, arguments.all))
    if is_word:
        # It has a meaning that is not known here, so only what holds for any function is told.
        if name.base not in _OF_MATRICES and any(value.shape for value in values):
            raise Unsupported(advice, node)
        if any(isinstance(each, (t.Derivative, t.Integral)) for each in lowering.written) or any(
            map(lowering.space.is_random, values)
        ):
            raise Unsupported(advice, node)
        lowering.space.reservations.append(advice)
    if len(groups) > 1:
        name = name._replace(marks=(*name.marks, f";{len(arguments.after_semicolon)}"))
    if node.primes and (len(values) != 1 or values[0].shape):
        raise Unsupported("a prime needs a function of one variable", node)
    if groups:
        name = name._replace(marks=(*name.marks, "\\|")) if arguments.against else name
        about = lowering.space.about(function)
        function = replace(function, name=name._replace(bar=len(arguments.first)))
        lowering.space.declare(function, shape=about.shape, positive=about.positive)
    # J(x) and H(x) of a vector may well be matrices.
    is_unshaped = is_capital(name) and not (function.shape or lowering.space.is_declared(function))
    lowering.space.guessed_shapes |= is_unshaped and any(value.shape for value in values)
    parameters = tuple(map(lowering.value, arguments.under))
    return c.Apply(function, values, node.primes, parameters, span=node.span)
