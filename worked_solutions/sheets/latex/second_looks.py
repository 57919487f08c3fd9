"""A result that its solution only states may still be confirmed from what the question gives.

A second look never refutes, since it knows less than the text around the result does.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from derive.notation import NotationError, to_latex
from derive.notation import tree as t
from worked_solutions.documents.conventions.optima import unadorned
from worked_solutions.documents.knowledge.definitions import letter_of
from worked_solutions.documents.names import law_name, only_in, rewrite, symbols
from worked_solutions.errors import QuestionError
from worked_solutions.judge import holds
from worked_solutions.sheets.latex.background import background_of
from worked_solutions.sheets.latex.checking import Checked
from worked_solutions.sheets.latex.reading import Reading
from worked_solutions.sheets.latex.results import Result, same
from worked_solutions.sheets.scope import tree_of
from worked_solutions.sheets.ties import put
from worked_solutions.steps.findings import OPEN, Finding, finding_of
from worked_solutions.steps.statements import split_formula

_SAYS_ZERO = re.compile(r"\b(?:zero|vanish\w*|boundary|threshold|cross\w*|root)\b[^.]*\Z", re.I)
_SAYS_DEVIATION = re.compile(r"\bstandard (?:error|deviation)\b[^.]*\Z", re.I)
_SAYS_EXPONENTIATE = re.compile(r"\bexponentiat", re.I)
_SAYS_FORM = re.compile(r"\b(?:form|written as|expressed as)\s*\Z")
_INTERVAL = re.compile(r"(?:\\left)?[(\[]([^,]+),([^,]+?)(?:\\right)?[)\]]")
_LEAD_IN = 160


def reconsidered(result: Result, reading: Reading, checked: Sequence[Checked]) -> Result:
    if not result.is_only_stated or result.is_vouched_for:
        return result
    if user := _step_that_needs_it(result, checked):
        message = f"It is the value that line {user.step.line} holds with."
        return replace(result, confirmation=Finding(user.step.status, message))
    with suppress(NotationError, QuestionError):
        if source := _same_value(result, checked):
            message = f"It is the value on line {source.step.line}."
            return replace(result, confirmation=Finding(source.step.status, message))
        scope = background_of(result, reading, checked).scope
        given = [*(each.text for each in scope.current()), *result.provisos]
        if result.is_goal and (verdict := holds(result.key, given=given)):
            return replace(result, confirmation=finding_of(verdict))
        for condition, claim in _roots(result, checked):
            if verdict := holds(claim, given=given):
                message = f"It satisfies the equation on line {condition.step.line}."
                return replace(result, confirmation=replace(finding_of(verdict), message=message))
        for last, claim in _targets(result, reading, checked):
            if verdict := holds(claim, given=given):
                message = f"It gives the formula on line {last.step.line} its value."
                return replace(result, confirmation=replace(finding_of(verdict), message=message))
        for last, claim in _forms(result, reading, checked):
            if verdict := holds(claim, given=given):
                message = f"It gives line {last.step.line} the form that the question asks for."
                return replace(result, confirmation=replace(finding_of(verdict), message=message))
        for line, claims in _worked_figures(result, reading, checked):
            if all(map(holds, claims)):
                message = f"It is line {line} worked out, to the digits shown."
                return replace(result, confirmation=Finding("rounded", message))
        if bound := _bound_rounded_up(result, checked):
            message = f"It is the least whole number within the bound on line {bound.step.line}."
            return replace(result, confirmation=Finding(bound.step.status, message))
        for kernel, variable in _kernels(result, checked):
            claim = rf"{kernel.step.right} \propto {result.key}"
            if verdict := holds(claim, given=given, variables=[variable]):
                message = f"It has the kernel on line {kernel.step.line}."
                return replace(result, confirmation=replace(finding_of(verdict), message=message))
    return result


def _before(result: Result, checked: Sequence[Checked]) -> list[Checked]:
    """The steps of its part that come before it, the latest first."""
    spans = (*result.unit.statement, *result.unit.solution)
    own = (each for each in checked if any(start <= each.sign < end for start, end in spans))
    return [each for each in own if each.sign < result.span[0]][::-1]


def _step_that_needs_it(result: Result, checked: Sequence[Checked]) -> Checked | None:
    """An earlier step that was confirmed with the box as its "where" clause."""
    start, end = result.span
    own = [each.sign for each in checked if start <= each.sign < end]
    after = min((sign for sign in own if sign > (result.sign or start)), default=end)
    for each in _before(result, checked) if result.sign else ():
        uses_it = any((result.sign or start) < first < after for first, _ in each.grounds)
        if each.step.is_settled and each.step.sign == "=" and uses_it:
            return each
    return None


def _same_value(result: Result, checked: Sequence[Checked]) -> Checked | None:
    """The end of the part's working, to which the box gives a name. An estimator has S where the
    working has its value s."""
    key, last = tree_of(result.key), next(iter(_before(result, checked)), None)
    if not (last and last.step.is_settled and last.step.sign == "=" and symbols(key)):
        return None
    value = tree_of(last.step.right)
    for name in only_in(symbols(key), symbols(value)):
        if isinstance(name, t.Symbol):
            key = put(key, name, replace(name, name=name.name.lower()))
    return last if holds(to_latex(t.Chain((value, key), ("=",)))) else None


def _kernels(result: Result, checked: Sequence[Checked]) -> Iterator[tuple[Checked, str]]:
    """For a boxed law, where the part's working ends, with each name that the law lacks."""
    law, before = tree_of(result.key), _before(result, checked)
    is_loose = any("prop" in each.step.sign for each in before)
    last = next((each for each in before if each.step.is_settled or "prop" in each.step.sign), None)
    if last and is_loose and law_name(law) and last.step.status not in ("refuted", *OPEN):
        for name in only_in(symbols(tree_of(last.step.right)), symbols(law)):
            yield last, to_latex(name)


def _roots(result: Result, checked: Sequence[Checked]) -> Iterator[tuple[Checked, str]]:
    """The part's latest equation in λ, with the boxed value of λ₁ in its place."""
    name = tree_of(result.subject) if result.subject else None
    if not isinstance(name, t.Symbol):
        return
    value, since = tree_of(result.key), dict[t.Symbol, t.Node]()
    for each in _before(result, checked):
        step = each.step
        is_condition = step.status == "assumed" or (step.is_settled and each.solves is not None)
        if not (is_condition and step.sign == "="):
            continue
        with suppress(NotationError):
            sides = tree_of(step.left), tree_of(step.right)
            for unknown in (name, t.Symbol(name.name)):
                # An equation that only gives the unknown its value could catch nothing.
                if unknown not in sides and any(unknown in t.walk(side) for side in sides):
                    filled = tuple(put(side, unknown, value) for side in sides)
                    equation = t.Chain(filled, ("=",))
                    yield each, to_latex(equation)
                    # A multiplier is often found between the equation and its solution.
                    for other, found in since.items():
                        yield each, to_latex(put(equation, other, found))
                    return
            if isinstance(sides[0], t.Symbol) and sides[0] != name:
                since[sides[0]] = sides[1]


def _targets(
    result: Result, reading: Reading, checked: Sequence[Checked]
) -> Iterator[tuple[Checked, str]]:
    """The part's last formula, with the boxed value put in, against what it is meant to come to:
    zero, if the words say so, or the value that the question sets for it."""
    subject = tree_of(result.subject) if result.subject else None
    name = subject and letter_of(subject)
    before = [each for each in _before(result, checked) if each.step.sign == "="]
    last = next((each for each in before if each.step.is_settled), None)
    if last is None or not isinstance(name, t.Symbol):
        return
    formula, unknown = tree_of(last.step.right), unadorned(name)
    if unknown not in t.walk(formula) or formula == unknown:
        return
    value = tree_of(result.key)
    filled = put(formula, unknown, value if name is subject else t.call("sqrt", value))
    if _SAYS_ZERO.search(reading.masked, max(result.span[0] - _LEAD_IN, 0), result.span[0]):
        yield last, to_latex(t.Chain((filled, t.ZERO), ("=",)))
    head = last
    for each in before[before.index(last) + 1 :]:
        head = each if same(each.step.right, head.step.left) else head
    for each in before[before.index(head) + 1 :]:
        is_asked = any(start <= each.sign < end for start, end in result.unit.statement)
        if is_asked and each.step.status != "refuted" and same(each.step.left, head.step.left):
            yield last, to_latex(t.Chain((filled, tree_of(each.step.right)), ("=",)))


def _forms(
    result: Result, reading: Reading, checked: Sequence[Checked]
) -> Iterator[tuple[Checked, str]]:
    """The part's last formula against "the form wᵀx + b", with the values found for w and b."""
    last = next((each for each in _before(result, checked) if each.step.is_settled), None)
    if not (last and result.subject and last.step.sign == "="):
        return
    end = max(end for _, end in result.unit.solution)
    later = [each.step for each in checked if last.sign < each.sign < end and each.step.sign == "="]
    for formula in reading.formulas_in(result.unit.statement):
        if not _SAYS_FORM.search(formula.before):
            continue
        form = tree_of(split_formula(formula.text)[0].sides[-1].text)
        if tree_of(result.subject) not in t.walk(form):
            continue
        for step in reversed(later):
            if isinstance(name := tree_of(step.left), t.Symbol):
                form = put(form, name, tree_of(step.right))
        yield last, to_latex(t.Chain((tree_of(last.step.right), form), ("=",)))


def _worked_figures(
    result: Result, reading: Reading, checked: Sequence[Checked]
) -> Iterator[tuple[int, list[str]]]:
    """An interval after its `a ± b`, and a standard error after its variance."""
    lead_in = max(result.span[0] - _LEAD_IN, 0), result.span[0]
    is_raised = bool(_SAYS_EXPONENTIATE.search(reading.masked, *lead_in))
    for formula in reading.formulas_in([lead_in]):
        sides = [side.text for each in split_formula(formula.text) for side in each.sides]
        for text in (each for each in sides if r"\pm" in each and formula.outer[1] <= lead_in[1]):
            with suppress(NotationError):
                value = t.call("exp", tree_of(text)) if is_raised else tree_of(text)
                if claims := _ends_of(value, result.key):
                    yield reading.manuscript.place(formula.start).line, claims
    before = (each for each in _before(result, checked) if not same(each.step.right, result.key))
    last = next(before, None)
    if not (last and last.step.is_settled) or symbols(value := tree_of(last.step.right)):
        return
    if claims := _ends_of(value, result.key):
        yield last.step.line, claims
    if _SAYS_DEVIATION.search(reading.masked, max(result.span[0] - _LEAD_IN, 0), result.span[0]):
        written = to_latex(rewrite(value, _as_exact))
        yield last.step.line, [rf"\sqrt{{{written}}} \approx {result.key}"]


def _ends_of(value: t.Node, key: str) -> list[str]:
    """That the ends of an interval are the two values of some arithmetic with a ±."""
    interval = _INTERVAL.fullmatch(key.replace(r"\,", " "))
    written = to_latex(rewrite(value, _as_exact))
    if not interval or written.count(r"\pm") != 1 or symbols(value) or isinstance(value, t.Chain):
        return []
    ends = zip((written.replace(r"\pm", sign) for sign in "-+"), interval.groups(), strict=True)
    return [rf"{exact} \approx {shown}" for exact, shown in ends]


def _as_exact(node: t.Node) -> t.Node | None:
    """Or the 0.6 of `0.6 ± 0.619` could be 0.64, and the interval miss 0."""
    if isinstance(node, t.Number) and node.value.denominator != 1:
        return t.Div(*map(t.number, node.value.as_integer_ratio()))
    return None


def _bound_rounded_up(result: Result, checked: Sequence[Checked]) -> Checked | None:
    """The step that ends `n ≥ .. ≈ 53.5`, before a boxed n = 54."""
    value = tree_of(result.key)
    # In `n = \boxed{54}` the result's own sign comes before it.
    latest = [e for e in _before(result, checked) if not same(e.step.right, result.key)][:3]
    bounds = (each.step for each in latest if re.match(r">|\\ge", each.step.sign))
    is_bounded = any(same(step.left, result.subject) for step in bounds)
    if not (is_bounded and isinstance(value, t.Number) and latest[0].step.is_settled):
        return None
    least = tree_of(latest[0].step.right)
    is_inexact = isinstance(least, t.Number) and least.value.denominator != 1
    is_next = isinstance(least, t.Number) and math.ceil(least.value) == value.value
    return latest[0] if is_inexact and is_next else None
