"""The sentences that change with the numbers. Their formulas are checked like any others."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import sympy as sp

from derive.topics import latex
from derive.topics.boundary import Region
from derive.topics.written import rounded


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def numbers(values: Sequence[Any]) -> str:
    return listed([f"${latex(sp.Rational(value))}$" for value in values])


def widths(var_a: Fraction, var_b: Fraction) -> str:
    if var_a == var_b:
        return "the two curves have the same shape"
    narrow, wide = "AB" if var_a < var_b else "BA"
    return f"the curve of ${narrow}$ is narrower and taller than that of ${wide}$"


def times_as_likely(ratio: Fraction) -> str:
    words = {Fraction(1, 2): "half", Fraction(1): "just", Fraction(2): "twice"}
    return words.get(ratio, f"{numbers([ratio])} times") + " as likely"


def shift(ratio: Fraction) -> str:
    if ratio == 1:
        return "The priors are still equal, so this is the function of part (b)."
    moved, favoured = ("lowered", "B") if ratio > 1 else ("raised", "A")
    amount = latex(sp.log(max(ratio, 1 / ratio)))
    return f"The priors have {moved} the whole curve by ${amount}$, in favour of ${favoured}$."


def verdicts(points: Sequence[Fraction], labels: Sequence[str], ties: Sequence[sp.Expr]) -> str:
    clauses = []
    for label in sorted(set(labels)):
        members = [point for point, each in zip(points, labels, strict=True) if each == label]
        clauses.append(f"${label}$ at {numbers(members)}")
    text = f"So choose {', and '.join(clauses)}."
    if ties:
        text += f" At {numbers(ties)} the classes are equally probable; the tie goes to $B$."
    return text


def changes(points: Sequence[Fraction], before: Sequence[str], after: Sequence[str]) -> str:
    moved = [point for point, old, new in zip(points, before, after, strict=True) if old != new]
    if not moved:
        return "No point has changed class."
    return f"The new priors have changed the decision at {numbers(moved)}."


def regions(roots: Sequence[sp.Expr], between: Sequence[Region]) -> str:
    winners = ["$A$" if region.sign > 0 else "$B$" for region in between]
    ends = [f"${_with_decimal(root)}$" for root in roots]
    if between[0].sign == 0:
        return "The classes tie at every $x$: the measurement cannot tell them apart."
    if not roots:
        return f"It is never zero, so there is no boundary, and {winners[0]} is always chosen."
    if len(roots) == 2:
        inside = f"Class {winners[1]} is chosen between {ends[0]} and {ends[1]}."
        return f"{inside} Class {winners[0]}, with its larger variance, takes both tails."
    if winners[0] == winners[1]:
        return f"The classes tie at {ends[0]}, and {winners[0]} is more probable everywhere else."
    return (
        f"The variances are equal, so the boundary is one point. Class {winners[0]} is chosen "
        f"below {ends[0]}, and class {winners[1]} above it."
    )


def lean(covariance: sp.Matrix) -> str:
    (across, together), (_, upright) = covariance.tolist()
    if together != 0:
        sign, way = ("positive", "up") if together > 0 else ("negative", "down")
        return f"the coordinates have {sign} covariance, so the ellipses slope {way} to the right"
    if across == upright:
        return "the coordinates are uncorrelated and vary equally, so the contours are circles"
    shape = "wider than they are tall" if across > upright else "taller than they are wide"
    return f"the coordinates are uncorrelated, so the ellipses are not tilted, and they are {shape}"


def axes(values: Sequence[sp.Expr], units: Sequence[sp.Matrix]) -> str:
    if values[0] == values[1]:
        return "The eigenvalues are equal, so every direction is an eigenvector: these are circles."
    reaches = [_valued(rf"\sqrt{{\lambda_{at}}}", sp.sqrt(v)) for at, v in enumerate(values, 1)]
    text = f"The innermost contour reaches {reaches[0]} along $v_1$, and {reaches[1]} along $v_2$."
    if all(entry.is_Rational for entry in [*values, *units[0]]):
        return text
    rows = [
        _valued(rf"\lambda_{at}", value).strip("$")
        + rf", \quad \frac{{v_{at}}}{{\lVert v_{at} \rVert}} \approx {latex(rounded(unit))}"
        for at, (value, unit) in enumerate(zip(values, units, strict=True), 1)
    ]
    decimals = r", \qquad ".join(rows)
    return f"In decimals, with the vectors scaled to length 1,\n\n$${decimals}.$$\n\n{text}"


def _with_decimal(value: sp.Expr) -> str:
    return latex(value) + ("" if value.is_Rational else rf" \approx {latex(rounded(value))}")


def _valued(name: str, value: sp.Expr) -> str:
    if value.is_Rational:
        return f"${name} = {latex(value)}$"
    return rf"${name} \approx {latex(rounded(value))}$"
