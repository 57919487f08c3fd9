r"""Givens that a phrase sets up: a density, weights that add up to one, a decomposition."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from derive.notation import to_latex
from derive.notation.tree import Apply, Call, Chain, Listing, Mul, Node, Symbol, walk
from worked_solutions.documents.discourse.descriptions import FORMULA, Described
from worked_solutions.documents.discourse.lines import read_text
from worked_solutions.documents.discourse.prose import FORMULA_MARK
from worked_solutions.documents.names import (
    is_function_head,
    is_matrix_letter,
    suggests_shapes,
    symbols,
)
from worked_solutions.text.formula import Formula

_NAMES = rf"{FORMULA}(?:(?:, (?:and )?| and ){FORMULA})*"
_DENSITY = re.compile(rf"({FORMULA}) has (?:the )?(?:density|pdf) ({FORMULA}) on ({FORMULA})")
_SHARES = re.compile(
    rf"({_NAMES}),? (?:(?:which|that|and) )?(?:sum|add)s? (?:up )?to (?:one|1|unity)\b"
    rf"|({_NAMES}) (?:be|is|are) (?:an? |two |another |strictly |positive )*"
    r"(?:pmfs?|(?:probability )?mass functions?|probability (?:vector|distribution)s?)\b"
    rf"|\b(?:pmfs?|mass functions?|probability vectors?|distributions) ({_NAMES}) on\b"
)
_DECOMPOSITION = re.compile(
    r"(?:singular value|spectral|eigen-?) ?decomposition|\bSVD\b", re.IGNORECASE
)
_EIGENVECTOR = re.compile(
    rf"({FORMULA}) (?:be|is) an? (unit )?eigenvector of ({FORMULA}),? with eigenvalue ({FORMULA})"
)
_ORTHONORMAL_COLUMNS = re.compile(
    rf"(?<![Ii]f the )columns of {FORMULA} are orthonormal"
    rf"|(?<![Ii]f ){FORMULA} (?:has|(?:is|be) a matrix with) orthonormal columns"
)
_ON_A_SPACE = re.compile(rf"{FORMULA}(?: is a(?: valid)? kernel)? on {FORMULA}")
_REALS = Symbol(r"\mathbb{R}")
_NEAR = 60


def described_structures(words: str, formulas: Sequence[Formula]) -> Iterator[Described]:
    """`words` is from `Prose.words`."""

    def marked(text: str) -> list[Formula]:
        return [formulas[int(number)] for number in FORMULA_MARK.findall(text)]

    for found in _DENSITY.finditer(words):
        yield from _density(*marked(found[0]))
    for found in _SHARES.finditer(words):
        for formula in marked(found[1] or found[2] or found[3]):
            subject = _first_side(formula)
            for name in subject.items if isinstance(subject, Listing) else [subject]:
                if isinstance(name, Symbol):
                    yield Described(rf"{to_latex(name)} \text{{ is a distribution}}", formula)
    for found in _DECOMPOSITION.finditer(words):
        for formula in marked(words[max(found.start() - _NEAR, 0) : found.end() + _NEAR]):
            yield from (Described(each, formula) for each in _factors(read_text(formula.text)))
    for found in _ORTHONORMAL_COLUMNS.finditer(words):
        for formula in marked(found[0]):
            if (name := read_text(formula.text)) and is_matrix_letter(name):
                yield Described(rf"{formula.text}^\top {formula.text} = I", formula)
    for found in _ON_A_SPACE.finditer(words):
        yield from _arguments_in(*marked(found[0]))
    for found in _EIGENVECTOR.finditer(words):
        yield from _eigenvector(*marked(found[0]), is_unit=bool(found[2]))


def _first_side(formula: Formula) -> Node | None:
    tree = read_text(formula.text)
    return tree.sides[0] if isinstance(tree, Chain) else tree


def _arguments_in(function: Formula, space: Formula) -> Iterator[Described]:
    """The x and z of "k(x, z) = … on ℝ²"."""
    head, domain = _first_side(function), read_text(space.text)
    if (
        isinstance(head, Apply)
        and is_function_head(head)
        and getattr(domain, "base", None) == _REALS
    ):
        names = head.arguments
        if all(isinstance(each, Symbol) for each in names) and _are_vectors(names, function):
            yield from (
                Described(rf"{to_latex(each)} \in {space.text}", function) for each in names
            )


def _are_vectors(names: Sequence[Node], function: Formula) -> bool:
    """Those of "f(x, y) on ℝ²" may be its coordinates."""
    tree = read_text(function.text)
    is_shaped = tree is not None and any(map(suggests_shapes, walk(tree)))
    return len(names) == 1 or is_shaped or all(getattr(each, "bold", False) for each in names)


def _density(subject: Formula, value: Formula, support: Formula) -> Iterator[Described]:
    name, body, ends = (read_text(each.text) for each in (subject, value, support))
    if isinstance(name, Symbol) and body and isinstance(ends, Listing) and len(ends.items) == 2:
        own = [each for each in symbols(body) if each.name in ("x", name.name.lower())]
        for variable in map(to_latex, () if isinstance(body, Chain) else own[:1]):
            yield Described(f"f_{{{to_latex(name)}}}({variable}) := {to_latex(body)}", value)
            yield Described(f" < {variable} < ".join(map(to_latex, ends.items)), support)


def _factors(statement: Node | None) -> Iterator[str]:
    """The outer factors of `X = U D V^T` have orthonormal columns, and the middle is diagonal."""
    match statement:
        case Chain((_, Mul((left, middle, Call("transpose" | "prime", (right,))))), ("=",)) if all(
            map(is_matrix_letter, (left, middle, right))
        ):
            yield rf"{to_latex(middle)} \text{{ diagonal}}"
            for outer in map(to_latex, dict.fromkeys((left, right))):
                yield rf"{outer}^\top {outer} = I"


def _eigenvector(
    vector: Formula, matrix: Formula, value: Formula, *, is_unit: bool
) -> Iterator[Described]:
    name, scale = _first_side(vector), _first_side(value)
    if isinstance(name, Symbol) and scale:
        v = vector.text
        yield Described(f"({matrix.text}) {v} = {to_latex(scale)} {v}", vector)
        yield from [Described(rf"{v}^\top {v} = 1", vector)] * is_unit
