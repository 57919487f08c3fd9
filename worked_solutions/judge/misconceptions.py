"""What a tutor would take to lie behind the edit that mends an answer."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from derive.meaning.scopes import free_symbols
from derive.notation import tree as t
from worked_solutions.judge.edits import Edit
from worked_solutions.judge.material import Material, inner_functions
from worked_solutions.judge.verdict import Misconception

# Whether the first is the derivative of the second by the third.
IsSlope = Callable[[t.Node, t.Node, t.Symbol], bool]

_DEVIATIONS = (r"\sigma", r"\hat{\sigma}", r"\tau")
_LAWS = ("p", "P", r"\Pr", r"\mathbb{P}")
_DENSITIES = (*_LAWS, "f", r"\mathcal{N}")


def diagnosed(edit: Edit, material: Material, expected: t.Node, is_slope: IsSlope | None) -> Edit:
    if edit.kind == "off_by_one" and _is_about_a_count(edit, material):
        return replace(edit, misconception="count")
    if edit.kind == "power" and _is_a_deviation(edit.focus or edit.old):
        return replace(edit, misconception="variance")
    if edit.added is None or edit.misconception:
        return edit
    return replace(edit, misconception=_left_out(edit, edit.added, material, expected, is_slope))


def _is_about_a_count(edit: Edit, material: Material) -> bool:
    """Whether it trades N for N − 1, or back, in what a sum over the data is divided by."""
    counts = (*material.counts, t.Symbol("N"), t.Symbol("n"))
    fewer = [t.minus(count, t.ONE) for count in counts]
    if not any(isinstance(node, t.Reduce) for node in t.walk(material.answer)):
        return (
            edit.old is material.answer
            and any(each in t.walk(edit.new) for each in fewer)
            and edit.new not in fewer
        )
    below = (node.denominator for node in t.walk(material.answer) if isinstance(node, t.Div))
    is_below = edit.old is material.answer or any(edit.old in t.walk(each) for each in below)
    return is_below and any(each in (*t.walk(edit.old), *t.walk(edit.new)) for each in fewer)


def _is_a_deviation(node: t.Node) -> bool:
    name = node.base if isinstance(node, t.Pow) else node
    return isinstance(name, t.Symbol) and name.name in _DEVIATIONS


def _left_out(
    edit: Edit, added: t.Node, material: Material, expected: t.Node, is_slope: IsSlope | None
) -> Misconception:
    if _is_a_prior(added, expected):
        return "prior"
    if edit.kind == "dropped_term":
        is_covariance = any(getattr(node, "function", "") == "Cov" for node in t.walk(added))
        return "independence" if is_covariance else "missing_term"
    inners = [*inner_functions(edit.old)]
    calls = [node for node in t.walk(edit.old) if isinstance(node, t.Apply)]
    is_moved = any(
        each.function.name in _DENSITIES and each.arguments[0] in inners for each in calls
    )
    if not material.varied and (is_moved or (inners and getattr(added, "function", "") == "bars")):
        return "jacobian"
    for inner in inners if is_slope else ():
        names = [each for each in material.varied if isinstance(each, t.Symbol)]
        if is_slope and any(
            is_slope(added, inner, name) for name in names or free_symbols(inner).values()
        ):
            return "chain_rule" if material.varied else "inner_slope"
    return "missing_factor"


def without_priors(node: t.Node, expected: t.Node) -> t.Node:
    """What comes of taking the classes to be equally likely."""
    if not isinstance(node, (t.Call, t.Div)) and _is_a_prior(node, expected):
        return t.ONE
    return t.map_values(node, lambda child: without_priors(child, expected))


def _is_a_prior(node: t.Node, expected: t.Node) -> bool:
    """π_k, or P(A) where the expected answer has a p(x | A); or a log, or a ratio, of those."""
    match node:
        case t.Symbol(r"\pi", indices):
            return bool(indices)
        case t.Apply(function, (event,)) if function.name in _LAWS:
            conditions = (
                each for each in t.walk(expected) if getattr(each, "function", "") == "given"
            )
            return any(event in t.walk(each) for each in conditions)
        case t.Call("ln", (inside,)) | t.Div(inside, _):
            return _is_a_prior(inside, expected)
    return False
