r"""A part's results, boxed or to be shown, each with the checked chain that produced it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from derive.notation import NotationError
from derive.notation import tree as t
from derive.notation.tree import Span
from worked_solutions.documents.names import rewrite
from worked_solutions.sheets.latex.checking import Checked
from worked_solutions.sheets.latex.goals import asks_for_more
from worked_solutions.sheets.latex.outline import Unit
from worked_solutions.sheets.latex.reading import Reading
from worked_solutions.sheets.scope import tree_of
from worked_solutions.steps.findings import Finding, weakest
from worked_solutions.steps.statements import Statement, find_statements, split_formula
from worked_solutions.text.layout import group_end

_BOX = re.compile(r"\\A?boxed(?![A-Za-z])")
_WORDS = re.compile(r"\\(?:text[a-z]*|mbox|mathrm)\s*\{[^{}$]*\}|[A-Za-z]{3,}(?: [A-Za-z]+)*")
_UNIT = re.compile(r"(?<=[\d}])\s*\\(?:text|textrm|mbox)\s*\{[A-Za-z ~./]+\}\Z")
_VALUES = ("=", ":=", "approx")
_WORKING = (t.Add, t.Mul, t.Neg, t.Div)


@dataclass(frozen=True)
class Result:
    """`subject` is what `key` is the value of. Without one, the key stands alone."""

    unit: Unit
    span: Span
    key: str
    subject: str
    is_goal: bool
    # The steps that lead to it, its own last.
    chain: tuple[Checked, ...]
    is_relation: bool = False
    is_skipped: bool = False
    # Where the sign stands that leads to it, if that is outside its box.
    sign: int | None = None
    # The conditions that stand beside a goal.
    provisos: tuple[str, ...] = ()
    # From a second look, where no chain leads to it.
    confirmation: Finding | None = None

    @property
    def is_only_stated(self) -> bool:
        steps = [each.step for each in self.chain]
        is_sound = all(step.is_settled or step.status == "assumed" for step in steps)
        return is_sound and not (steps and steps[-1].is_settled)

    @property
    def is_in_words(self) -> bool:
        return not self.subject and bool(_WORDS.fullmatch(self.key))

    @property
    def text(self) -> str:
        return f"{self.subject} = {self.key}" if self.subject else self.key

    @property
    def is_vouched_for(self) -> bool:
        """The author has told the checker to skip it, or a step on the way to it."""
        checked = (each for each in self.chain if not each.is_skipped)
        is_sound = all(each.step.is_settled or each.step.status == "assumed" for each in checked)
        return self.is_skipped or (is_sound and any(each.is_skipped for each in self.chain))

    def is_own(self, checked: Checked) -> bool:
        """Whether it is the step that states the result, and not an earlier one that it repeats."""
        return self.span[0] <= checked.sign < self.span[1] or checked.sign == self.sign

    def tie(self) -> Finding:
        steps = [each.step for each in self.chain]
        if steps and not (steps[-1].is_settled or steps[-1].status == "assumed"):
            return steps[-1]
        if broken := [step for step in steps if not step.is_settled and step.status != "assumed"]:
            message = f"It rests on line {broken[0].line}, which is {broken[0].status}."
            return Finding("undecided", message)
        if self.is_only_stated:
            unchecked = Finding("undecided", "It is only stated: no checked step leads to it.")
            return self.confirmation or unchecked
        found = weakest(step for step in steps if step.is_settled)
        first, last = steps[0].line, steps[-1].line
        lines = f"line {last}" if first == last else f"lines {first} to {last}"
        assumed = [step.line for step in steps if step.status == "assumed"]
        message = f"It follows by {lines}" + "".join(f"; line {n} is assumed" for n in assumed[:1])
        return Finding(found.status, f"{message}.", conditions=found.conditions, proof=found.proof)


class Results:
    def __init__(self, reading: Reading, checked: Sequence[Checked]) -> None:
        self.reading, self.checked = reading, checked

    def of(self, unit: Unit) -> list[Result]:
        """Its goals, then what its solution boxes, unless that only repeats a goal."""
        asking = [each for each in self.reading.family(unit) if self.reading.solver(each) is unit]
        shown = [goal for each in asking for goal in self._goals(each)]
        statements = [span for each in asking for span in each.statement]
        boxes = list(self._boxes(unit)) if unit.path else []
        if shown and not asks_for_more(self.reading.masked, statements):
            boxes = []
        endings = [split_formula(goal.key)[0].sides[-1].text for goal in shown]
        fresh = [box for box in boxes if not any(same(box.key, each) for each in endings)]
        silences = self.reading.directives.silences
        results = (*self._goals(unit), *fresh)
        return [replace(each, is_skipped=silences(each.span[0])) for each in results]

    def _statements(self, unit: Unit) -> list[Statement]:
        return find_statements(self.reading.formulas_in(unit.solution))

    def _goals(self, unit: Unit) -> Iterator[Result]:
        solution = self._statements(self.reading.solver(unit))
        for formula in self.reading.goals[unit]:
            said = [each for each in split_formula(formula.text, formula.start) if each.signs]
            asides = [each for each in said if _is_aside(each)]
            provisos = tuple(self.reading.written(each, 0, len(each.signs)) for each in asides)
            for goal in (each for each in said if each not in asides):
                last = len(goal.signs)
                text = self.reading.written(goal, 0, last)
                own = Result(unit, _extent(goal), text, "", True, self._chain(goal, last), True)
                own = replace(own, provisos=provisos)
                routes = [
                    replace(own, chain=self._chain(each, place))
                    for each in solution
                    for place, side in enumerate(each.sides)
                    if place and last == 1 and _reaches(each, place, goal)
                ]
                is_false = any(each.step.status == "refuted" for each in own.chain)
                sound = (each for each in routes if each.tie().is_settled or each.is_vouched_for)
                yield own if is_false or own.tie().is_settled else next(sound, own)

    def _boxes(self, unit: Unit) -> Iterator[Result]:
        statements = self._statements(unit)
        for formula in self.reading.formulas_in(unit.solution):
            for box in _BOX.finditer(formula.text):
                end = formula.start + (group_end(formula.text, box.end()) or box.end())
                span = formula.start + box.start(), end
                for statement in statements:
                    inside = [
                        place
                        for place, side in enumerate(statement.sides)
                        if side.text and span[0] <= side.start and side.end <= span[1]
                    ]
                    if inside and not (_is_aside(statement) and inside[0] == 0):
                        yield self._result(unit, span, statement, inside, statements)

    def _result(
        self, unit: Unit, span: Span, said: Statement, inside: list[int], all: list[Statement]
    ) -> Result:
        operators = [sign.operator for sign in said.signs]
        last = inside[-1]
        # In `x = 1/3 ≈ 0.33` the key is the exact value.
        while last > max(inside[0], 1) and operators[last - 1] == "approx":
            last -= 1
        key, head = _UNIT.sub("", _tidy(said.sides[last].text)), _tidy(said.sides[0].text)
        if last == 0 and operators[:1] != ["="]:
            earlier = (s for s in reversed(all) if s.signs and s.sides[0].start < span[0])
            source = next((s for s in earlier if same(s.sides[-1].text, key)), None)
            if source is None:
                return Result(unit, span, key, "", False, ())
            said, last, head = source, len(source.signs), _tidy(source.sides[0].text)
            return Result(unit, span, key, head, False, self._chain(said, last))
        if last == 0:
            return Result(unit, span, key, "", False, self._chain(said, 1))
        chain = self._chain(said, last)
        is_identity = bool(chain) and chain[-1].step.is_settled and chain[-1].solves is None
        is_value = set(operators[:last]) <= set(_VALUES)
        if (is_value and (is_identity or _is_label(head))) or inside[0] == last:
            return Result(unit, span, key, head, False, chain, sign=said.signs[last - 1].start)
        return Result(
            unit, span, self.reading.written(said, inside[0], last), "", False, chain, True
        )

    def _chain(self, statement: Statement, last: int) -> tuple[Checked, ...]:
        """The steps up to that side, after those of the rows that it is solved from."""
        start = statement.link.start if statement.link else statement.sides[0].start
        chain = [each for each in self.checked if start <= each.sign < statement.sides[last].end]
        if len(chain) == 1 and chain[0].step.status == "assumed" and not chain[0].is_skipped:
            chain = self._restated(chain[0]) or chain
        while chain and (row := chain[0].solves) is not None:
            source = next((each for each in self.checked if each.sign >= row), None)
            if source is None or source in chain:
                break
            chain.insert(0, source)
        return tuple(chain)

    def _restated(self, later: Checked) -> list[Checked]:
        """A box may repeat what the solution has already derived."""
        before = self.checked[: self.checked.index(later)]
        for place, each in reversed(list(enumerate(before))):
            if each.step.is_settled and same(each.step.right, later.step.right):
                while place and not same(before[place].step.left, later.step.left):
                    if not same(before[place].step.left, before[place - 1].step.right):
                        return []
                    place -= 1
                if same(before[place].step.left, later.step.left):
                    return list(before[place : before.index(each) + 1])
        return []


def same(one: str, other: str) -> bool:
    with suppress(NotationError):
        return tree_of(one) == tree_of(other)
    return one.split() == other.split()


def _is_aside(statement: Statement) -> bool:
    declares = any(sign.operator in ("in", ":=") for sign in statement.signs[:1])
    return statement.beside and (declares or statement.words not in ("", "and"))


def _reaches(chain: Statement, place: int, goal: Statement) -> bool:
    signs = {sign.operator for sign in chain.signs[:place]}
    wanted = goal.signs[0].operator
    ends = (chain.sides[0].text, goal.sides[0].text), (chain.sides[place].text, goal.sides[1].text)
    is_reached = all(same(*pair) for pair in ends) or _is_for_each_value(ends)
    return wanted in signs and signs <= {"=", wanted} and is_reached


def _is_for_each_value(ends: Sequence[tuple[str, str]]) -> bool:
    """`E(X | Y = y) = 2y/3` shows that `E(X | Y) = 2Y/3`."""
    with suppress(NotationError):
        (shown, asked), (value, goal) = ([*map(tree_of, pair)] for pair in ends)
        for event in t.every(t.Chain, shown):
            name, point = event.sides[0], event.sides[-1]
            if event.operators == ("=",) and isinstance(point, t.Symbol):
                renamed: dict[t.Node, t.Node] = {event: name, point: name}
                general = rewrite(shown, renamed.get), rewrite(value, renamed.get)
                return general == (asked, goal)
    return False


def names_a_quantity(text: str) -> bool:
    """As `H`, `f'(x)`, `E[X]` and a derivative do, and no sum, integral or arithmetic does."""
    with suppress(NotationError):
        parts = list(t.walk(tree_of(text)))
        return not any(isinstance(part, (*_WORKING, t.Reduce, t.Integral)) for part in parts) and (
            not isinstance(parts[0], (t.Number, t.Pow))
        )
    return False


def _is_label(text: str) -> bool:
    """Whether it names a quantity, as against being one side of an equation to be solved."""
    with suppress(NotationError):
        return not isinstance(tree_of(text), (*_WORKING, t.Number))
    return True


def _extent(statement: Statement) -> Span:
    return statement.sides[0].start, statement.sides[-1].end


def _tidy(text: str) -> str:
    return " ".join(text.split())
