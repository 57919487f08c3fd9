"""Expressions as nested tuples, with a printer and a NumPy evaluator that share nothing with the
product. In the source form, `*` is by a scalar and `@` is between matrices."""

import ast
import math
import operator
from functools import cache

import numpy as np

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(16)
_SIGNS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow"}
_SIGNS |= {ast.MatMult: "matmul", ast.USub: "neg"}
_NAMES = {"xn": "x_n", "yn": "y_n", "S": r"\Sigma"}


def _compared(holds):
    def compare(left, right):
        gap = (left - right) / (1 + abs(left) + abs(right))
        if not np.isfinite(gap) or 0 < abs(gap) < 1e-6:
            raise FloatingPointError("too close to call")
        return float(holds(gap, 0))

    return compare


def _terms(body, world):
    members = enumerate(zip(world["xs"], world["ys"], strict=True), 1)
    return [value(body, world | {"n": n, "xn": x, "yn": y}) for n, (x, y) in members]


def _mean(world, body):
    return sum(p * value(body, world | {"X": x, "Y": y}) for p, x, y in world["law"])


def _covariance(world, one, other):
    return _mean(world, ("mul", one, other)) - _mean(world, one) * _mean(world, other)


def _integral(world, body, low, high):
    low, high = value(low, world), value(high, world)
    heights = [value(body, world | {"t": low + (high - low) * (t + 1) / 2}) for t in _NODES]
    return (high - low) / 2 * np.dot(_WEIGHTS, heights)


def _slope(body, world, name, direction):
    at = [value(body, world | {name: world[name] + k * 1e-3 * direction}) for k in (-2, -1, 1, 2)]
    return np.dot([1, -8, 8, -1], at) / 12e-3


def _gradient(world, body):
    return np.array([_slope(body, world, "w", axis) for axis in np.eye(len(world["w"]))])


FUNCTIONS = {
    "add": ("(# + #)", operator.add),
    "sub": ("(# - #)", operator.sub),
    "neg": ("(-#)", operator.neg),
    "mul": (r"(# \cdot #)", operator.mul),
    "div": (r"\frac{#}{#}", operator.truediv),
    "pow": ("(#)^{#}", math.pow),
    "exp": (r"\exp(#)", math.exp),
    "ln": (r"\ln(#)", math.log),
    "sqrt": (r"\sqrt{#}", math.sqrt),
    "sin": (r"\sin(#)", math.sin),
    "cos": (r"\cos(#)", math.cos),
    "abs": (r"\left|(#)\right|", abs),
    "max": (r"\max(#, #)", max),
    "min": (r"\min(#, #)", min),
    "matmul": ("(# #)", operator.matmul),
    "T": (r"(#)^\top", np.transpose),
    "inv": ("(#)^{-1}", np.linalg.inv),
    "tr": (r"\mathrm{tr}(#)", np.trace),
    "det": (r"\det(#)", np.linalg.det),
    "dot": (r"((#)^\top #)", np.dot),
    "outer": (r"(# (#)^\top)", np.outer),
    "norm": (r"\left\|#\right\|", np.linalg.norm),
    "eq": ("# = #", _compared(operator.eq)),
    "lt": ("# < #", _compared(operator.lt)),
    "gt": ("# > #", _compared(operator.gt)),
    "either": (r"# \text{ or } #", max),
    "both": (r"# \text{ and } #", min),
}
BINDERS = {
    "Sum": (r"(\sum_{n=1}^N #)", lambda world, body: sum(_terms(body, world))),
    "Prod": (r"(\prod_{n=1}^N #)", lambda world, body: math.prod(_terms(body, world))),
    "E": (r"\mathbb{E}[#]", _mean),
    "Var": (r"\mathrm{Var}(#)", lambda world, body: _covariance(world, body, body)),
    "Cov": (r"\mathrm{Cov}(#, #)", _covariance),
    "Int": (r"(\int_{#}^{#} # \, dt)", lambda world, a, b, body: _integral(world, body, a, b)),
    "D": (r"(\frac{d}{dx}(#))", lambda world, body: _slope(body, world, "x", 1)),
    "Grad": (r"(\nabla_w (#))", _gradient),
}


@cache
def parse(source):
    return _term(ast.parse(source.strip(), mode="eval").body)


def _term(node):
    match node:
        case ast.BinOp(left, sign, right):
            return (_SIGNS[type(sign)], _term(left), _term(right))
        case ast.UnaryOp(sign, operand):
            return (_SIGNS[type(sign)], _term(operand))
        case ast.Call(name, arguments):
            return (name.id, *map(_term, arguments))
    return node.id if isinstance(node, ast.Name) else node.value


def latex(term):
    if not isinstance(term, tuple):
        return _NAMES.get(term, str(term))
    form = (FUNCTIONS.get(term[0]) or BINDERS[term[0]])[0]
    return form.replace("#", "%s") % tuple(map(latex, term[1:]))


def value(term, world):
    if not isinstance(term, tuple):
        return world.get(term, term)
    if term[0] in BINDERS:
        return BINDERS[term[0]][1](world, *term[1:])
    return FUNCTIONS[term[0]][1](*(value(part, world) for part in term[1:]))


def _world(seed):
    """Values that meet every theory's givens. Whole values of x are the equations' roots."""
    chance = np.random.default_rng(seed)
    size, count = 2 + seed % 2, 1 + seed % 4
    shapes = {"y": (), "xs": count, "ys": count, "u": size, "w": size, "M": (size + 1, size)}
    shapes |= dict.fromkeys("ABS", (size, size))
    world = {name: chance.uniform(-1.5, 1.5, shape)[()] for name, shape in shapes.items()}
    law = zip(chance.dirichlet([2] * 4), *chance.uniform(-2, 2, (2, 4)), strict=True)
    return world | {
        "x": [1.0, 2.0, 3.0, -1.3, 0.4, -2.6][seed],
        "a": chance.uniform(0.3, 2),
        "N": count,
        "I": np.eye(size),
        "S": world["S"] @ world["S"].T + np.eye(size),
        "law": list(law),
    }


WORLDS = [_world(seed) for seed in range(6)]


def distance(one, other, world):
    """Relative, and NaN where either is undefined."""
    try:
        with np.errstate(all="raise"):
            left, right = value(one, world), value(other, world)
            return np.max(np.abs(left - right)) / (1 + np.max(np.abs(left) + np.abs(right)))
    except (ArithmeticError, ValueError):
        return math.nan
