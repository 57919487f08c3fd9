"""A value as the text that stands in for its placeholder."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import sympy as sp

from derive.topics import Derivation, Role, Step, latex
from derive.topics.written import plain
from worked_solutions.sheets.arithmetic import FormulaError
from worked_solutions.sheets.parameters import DecimalFraction

DEFAULT_DIGITS = 4
_WORD = r"(\d\d?) +(digit|place)s?|(column|row|tuple|matrix|percent)"
_FORMAT = re.compile(rf"(?:\s*(?:{_WORD}))+\s*")
_WIDE = Context(prec=200, rounding=ROUND_HALF_UP)


@dataclass(frozen=True)
class Format:
    digits: int | None = None
    places: int | None = None
    layout: str = ""
    percent: bool = False

    @property
    def rounds(self) -> bool:
        return self.digits is not None or self.places is not None


def split_format(placeholder: str) -> tuple[str, Format]:
    """`root : 4 digits` as its formula and its format."""
    formula, colon, words = placeholder.rpartition(":")
    if not colon or re.search(r"[\"']", words):
        return placeholder.strip(), Format()
    if not _FORMAT.fullmatch(words) or re.search(r"\b0+ +digit", words):
        raise FormulaError(
            f"`{words.strip()}` is no format. Write `4 digits`, `2 places`, `percent`, "
            "`column`, `row`, `tuple` or `matrix`."
        )
    form = Format()
    for count, unit, word in re.findall(_WORD, words):
        if unit:
            form = replace(form, **{unit + "s": int(count)})  # type: ignore[arg-type]
        else:
            form = replace(form, percent=True) if word == "percent" else replace(form, layout=word)
    return formula.strip(), form


def as_markdown(value: Any, form: Format) -> str:
    value = _listed(value, form)
    if isinstance(value, Derivation):
        return _displays(value)
    if isinstance(value, Path):
        return re.sub(r"[^\w .-]|_", lambda sign: "\\" * sign[0].isascii() + sign[0], value.name)
    if isinstance(value, str):
        return value
    if isinstance(value, tuple) and not form.layout:
        inner = replace(form, layout="tuple")
        return ", ".join(as_markdown(v, inner if isinstance(v, tuple) else form) for v in value)
    text = as_latex(value, form)
    return text.replace("\\%", "%") if re.fullmatch(r"[\d.]+(\\%)?", text) else f"${text}$"


def as_latex(value: Any, form: Format) -> str:
    value = _listed(value, form)
    if isinstance(value, str):
        return value
    if isinstance(value, tuple):
        return _list(value, form)
    if isinstance(value, Derivation):
        raise FormulaError("a derivation is a display of its own. Take it out of the `$` signs.")
    if isinstance(value, bool):
        raise FormulaError('it is true or false. Choose words: <<"yes" if a > 0 else "no">>.')
    if not isinstance(value, (int, float, Fraction, sp.Basic)):
        raise FormulaError(f"a {type(value).__name__} cannot be printed here.")
    if form.percent:
        hundredfold = value * 100
        if isinstance(hundredfold, Fraction) and not form.rounds:
            return _decimal(Decimal(float(hundredfold)), Format(digits=10), trim=True) + r"\%"
        return as_latex(hundredfold, replace(form, percent=False)) + r"\%"
    return _rounded(value, form) if form.rounds or isinstance(value, float) else _exact(value)


def _listed(value: Any, form: Format) -> Any:
    """Lists, arrays and matrices as tuples, and NumPy's scalars as Python's."""
    if isinstance(value, sp.MatrixBase) and form.layout:
        value = list(value) if 1 in value.shape and form.layout != "matrix" else value.tolist()
    elif hasattr(value, "tolist") and not isinstance(value, sp.MatrixBase):
        value = value.tolist()
    if isinstance(value, sp.MatrixBase):
        return value.as_immutable()
    if isinstance(value, (list, tuple, sp.Tuple)):
        return tuple(_listed(item, replace(form, layout="tuple")) for item in value)
    return value


def _list(items: tuple[Any, ...], form: Format) -> str:
    inner = replace(form, layout="")
    rows = [item if isinstance(item, tuple) else (item,) for item in items]
    cells = [[as_latex(entry, inner) for entry in row] for row in rows]
    if form.layout in ("matrix", "column", "row"):
        lines = [[cell for row in cells for cell in row]] if form.layout == "row" else cells
        body = r" \\ ".join(" & ".join(line) for line in lines)
        return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"
    texts = [
        bracketed(", ".join(row)) if isinstance(item, tuple) else row[0]
        for item, row in zip(items, cells, strict=True)
    ]
    return bracketed(", ".join(texts)) if form.layout else ", ".join(texts)


def bracketed(text: str) -> str:
    is_tall = re.search(r"\\(frac|sum|prod|int|begin|left)", text)
    return rf"\left({text}\right)" if is_tall else f"({text})"


def _exact(value: Any) -> str:
    if isinstance(value, DecimalFraction):
        return f"{_WIDE.divide(value.numerator, value.denominator):f}"
    return latex(sp.Rational(value) if isinstance(value, (int, Fraction)) else value)


def _rounded(value: Any, form: Format) -> str:
    if isinstance(value, float):
        if not math.isfinite(value):
            raise FormulaError(f"it is {value}, not a finite number.")
        return _decimal(Decimal(value), form)
    if isinstance(value, (int, Fraction, sp.Rational)):
        exact = _WIDE.divide(int(value.numerator), int(value.denominator))
        return _decimal(exact, form, trim=True)
    if isinstance(value, sp.MatrixBase):
        return as_latex(value.tolist(), replace(form, layout="matrix"))
    if (value := plain(value)).is_number and value.evalf().is_real:
        return _decimal(Decimal(str(value.evalf(120))), form)
    return latex(_with_decimals(value, form))


def _with_decimals(part: sp.Basic, form: Format) -> sp.Basic:
    """A formula with each constant rounded, other than whole numbers and exponents."""
    if part.is_Integer or not (part.args or part.is_number):
        return part
    if part.is_number and part.evalf().is_real:
        rounded = _round(Decimal(str(part.evalf(120))), form)
        return sp.Float(str(rounded), len(rounded.as_tuple().digits))
    if isinstance(part, sp.Pow):
        return sp.Pow(_with_decimals(part.base, form), part.exp)
    if isinstance(part, (sp.Add, sp.Mul)) and part.free_symbols:
        constant, rest = part.as_independent(*part.free_symbols, as_Add=part.is_Add)
        parts = (constant, *part.func.make_args(rest))
        return part.func(*(_with_decimals(each, form) for each in parts))
    return part.func(*(_with_decimals(each, form) for each in part.args))


def _round(number: Decimal, form: Format) -> Decimal:
    if form.places is not None and number.adjusted() < 100:
        return _WIDE.quantize(number, Decimal(1).scaleb(-form.places))
    digits = form.digits or DEFAULT_DIGITS
    rounded = Context(prec=digits, rounding=ROUND_HALF_UP).create_decimal(number)
    return _WIDE.quantize(rounded, Decimal(1).scaleb(rounded.adjusted() - digits + 1))


def _decimal(number: Decimal, form: Format, *, trim: bool = False) -> str:
    """With `trim`, a number that needed no rounding is not padded with zeros."""
    rounded = _round(number, form)
    if not number:
        return "0"
    if trim and rounded == number and form.places is None:
        rounded = _WIDE.normalize(rounded)
    if -6 < rounded.adjusted() < 9 or not rounded or form.places is not None:
        # Zeros that only hold a place would be read as exact, so a whole part is never cut short.
        whole = _WIDE.quantize(number, Decimal(1)) if rounded.adjusted() < 9 else rounded
        shown = whole if int(rounded.as_tuple().exponent) > 0 else rounded
        return f"{shown if shown else abs(shown):f}"
    return rf"{rounded.scaleb(-rounded.adjusted(), _WIDE):f} \times 10^{{{rounded.adjusted()}}}"


def _displays(derivation: Derivation) -> str:
    """A condition and the rows that solve it end a display, as they would for an author."""
    displays: list[list[Step]] = [[]]
    for step in derivation.steps:
        if not step.continues and any(above.role is Role.CONDITION for above in displays[-1]):
            displays.append([])
        displays[-1].append(step)
    rows = (" \\\\\n".join(map(_row, steps)) for steps in displays if steps)
    return "\n\n".join(f"$$\n{text}\n$$" for text in rows)


def _row(step: Step) -> str:
    marks = [f"@if{{{latex(condition)}}}" for condition in step.conditions]
    if step.role is Role.ARGUMENT:
        marks.append(f"@argued{{{step.reason}}}")
    elif step.reason:
        marks.append(f"@why{{{step.reason}}}")
    if step.role is Role.MODEL:
        marks.append("@model")
    elif step.role is Role.CONDITION:
        unknowns = ", ".join(map(latex, step.unknowns))
        marks.append(f"@condition{{{unknowns}}}" if unknowns else "@condition")
    return " ".join([step.latex(aligned=True), *marks])
