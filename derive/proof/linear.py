"""Linear inequalities between monomials, decided by Fourier-Motzkin elimination."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from derive.proof.polynomial import NEGATIVE, NIL, POSITIVE, Monomial, Poly
from derive.proof.workspace import spend

Row = tuple[Poly, bool]
"""The polynomial is at least 0, or above 0 if the flag is set."""

_MOST_ROWS = 200


def rows_of(value: Poly, signs: int) -> list[Row]:
    sides = [side for side, barred in ((value, NEGATIVE), (-value, POSITIVE)) if not signs & barred]
    if signs & NIL:
        return [(side, False) for side in sides]
    return [(side - 1, False) if side.is_integer() else (side, True) for side in sides]


def is_feasible(given: Iterable[Row]) -> bool:
    """False only if the rows contradict each other."""
    rows = list(given)
    while True:
        open_rows = []
        for value, strict in rows:
            if (number := value.rational) is None:
                open_rows.append((value, strict))
            elif number < 0 or (strict and number == 0):
                return False
        if not open_rows or len(open_rows) > _MOST_ROWS:
            return True
        spend(len(open_rows))
        rows = _eliminate(open_rows)


def _eliminate(rows: list[Row]) -> list[Row]:
    above: Counter[Monomial] = Counter()
    below: Counter[Monomial] = Counter()
    for value, _ in rows:
        for monomial, c in value.terms.items():
            if monomial:
                (above if c > 0 else below)[monomial] += 1
    # A monomial bounded on one side only can satisfy all of its rows.
    if loose := above.keys() ^ below.keys():
        return [row for row in rows if loose.isdisjoint(row[0].terms)]
    chosen = min(above, key=lambda monomial: above[monomial] * below[monomial])
    kept: list[Row] = []
    lower: list[Row] = []
    upper: list[Row] = []
    for value, strict in rows:
        if (weight := value.terms.get(chosen)) is None:
            kept.append((value, strict))
        else:
            (lower if weight > 0 else upper).append((value.scaled(1 / abs(weight)), strict))
    spend(len(lower) * len(upper))
    return kept + [(a + b, s or t) for a, s in lower for b, t in upper]
