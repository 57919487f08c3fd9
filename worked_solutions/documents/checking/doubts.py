"""A step is false as read. Is its author wrong, or does the text say something that was not read?

A false alarm costs more than a missed step, so the more a step may lean on its surroundings, the
more evidence it takes to call it an error.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property

from derive.notation import readings
from derive.notation.tree import (
    Add,
    Apply,
    At,
    Call,
    Chain,
    Derivative,
    Div,
    Dots,
    Integral,
    Listing,
    Mul,
    Neg,
    Node,
    Number,
    Pow,
    Reduce,
    Symbol,
    Words,
    call,
    minus,
    walk,
)
from worked_solutions.documents.checking.lines import Line, Term
from worked_solutions.documents.checking.loose import up_to
from worked_solutions.documents.checking.names import (
    ANY_INDEX,
    is_accented,
    is_constant,
    is_opaque,
    is_statistic,
    is_unknown_function,
    law_name,
    name_of,
    only_in,
    quantities,
    rewrite,
    shown,
    size,
    sizes,
    symbols,
)
from worked_solutions.documents.checking.readings import Reader, Reading
from worked_solutions.documents.checking.rescues import Rescue, rescues
from worked_solutions.documents.checking.trial import Finding, Trial
from worked_solutions.documents.prose import Cue
from worked_solutions.judge import Verdict

# Slips that no unstated fact is likely to mimic. A term may be dropped because it is zero.
_TELLING = frozenset({"sign", "factor", "power", "off_by_one", "inverse"})
_REVERSED = {"<": ">", "<=": ">", ">": "<", ">=": "<"}
_SUBSTANTIAL = 6
_ROUGHLY = {"=": Fraction(1, 50), "approx": Fraction(1, 5)}
_CITATION = re.compile(r"\\(?:eq|c)?ref\b|^[\s(){}\d.a-z*]{0,2}\d*\)?$|^$|^\(\W*\w\)$")


class Standing(Enum):
    """How sure it is that the author means the two sides to be the same."""

    # The sides before and after the doubtful one agree with each other.
    BRIDGED = auto()
    CONTINUATION = auto()
    # The first sign of a statement, which may be an equation to solve.
    OPENING = auto()
    # A name given a second value, which may be a redefinition.
    RESTATEMENT = auto()


@dataclass(frozen=True, slots=True)
class Excuse:
    message: str
    needs: tuple[str, ...] = ()
    # It is better taken as a condition than as a claim.
    condition: bool = False


@dataclass(frozen=True, slots=True)
class Case:
    finding: Finding
    line: Line
    left: Term
    right: Term
    standing: Standing


class Doubts:
    def __init__(self, case: Case, trial: Trial, reader: Reader, named: frozenset[str]) -> None:
        self.case, self.trial, self.reader, self.named = case, trial, reader, named
        self.step, self.reading = case.finding.step, case.finding.reading
        self.cues = case.line.cues

    @cached_property
    def hinted(self) -> Verdict:
        return self.trial.with_hint(self.reading)

    def repair(self, *, of_left: bool = False) -> Verdict:
        """A verdict whose slip mends the wrong side, in the author's own names where it can."""
        reading, written = self.reading, self.step.left if of_left else self.step.right
        if of_left:
            reading = replace(reading, left=reading.right, right=reading.left)
        names = [
            d
            for d in reading.definitions
            if isinstance(d.head, Symbol) and d.head != self.step.left
        ]
        plain = replace(reading, right=written).assuming(
            [Chain((d.head, d.body), (":=",)) for d in names]
        )
        if (names or reading.right == written) and (verdict := self.trial.with_hint(plain)).slip:
            return verdict
        return self.trial.with_hint(reading) if of_left else self.hinted

    def excuse(self) -> Excuse | None:
        """Why the step is not to be called an error; None if it is one."""
        checks = (self._not_meant, self._no_claim, self._leans, self._inexact, self._rescued)
        for check in (*checks, self._hidden):
            if found := check():
                return found
        return None

    def _has_slip(self, kinds: frozenset[str] | None = None) -> bool:
        slip = self.hinted.slip
        return slip is not None and (kinds is None or slip.kind in kinds)

    @property
    def _bridged(self) -> bool:
        return self.case.standing is Standing.BRIDGED

    def _not_meant(self) -> Excuse | None:
        text = self.case.line.formula.text
        if Cue.DENIAL in self.cues or any("?" in sign.note for sign in self.case.line.signs):
            return Excuse("It does not hold, and the text may be saying so.")
        if any(definition.is_wrong for definition in self.reading.definitions):
            return Excuse("It rests on a wrong step; mend that first.")
        if self.case.left.side.guessed or self.case.right.side.guessed:
            return Excuse("It is unclear where one side ends; begin the next row with an operator.")
        if r"\equiv" in text or any(
            re.fullmatch(r"\W*(?:\\\w+\{)?[dDc+]\}?", s.note) for s in self.case.line.signs
        ):
            return Excuse("The sign may not mean plain equality.", condition=True)
        example = self.case.finding.verdict.counterexample
        if example is None or (not example.point and self._has_guessed_shapes):
            return Excuse(self.case.finding.verdict.message)
        return None

    @property
    def _has_guessed_shapes(self) -> bool:
        """With names and no point, the shapes clash; they may have been declared for other work."""
        if not quantities(self.reading.left, self.reading.right):
            return False
        elsewhere = any(f.section not in (None, self.case.line.section) for f in self.reading.facts)
        return elsewhere or not self._has_slip()

    def _no_claim(self) -> Excuse | None:
        """An opening sign may state a condition, and a second value may be a new definition."""
        if self._bridged or (self.step.variables and self.step.up_to is None):
            return None
        if self.case.standing is Standing.RESTATEMENT:
            rewrites = Cue.REWRITING in self.cues and not self.cues & {
                Cue.SPECIAL_CASE,
                Cue.DEFINITION,
            }
            rewrites = rewrites or self.case.line.repeats
            sure = self.case.line.is_working or (self._is_substantial and self._has_slip(_TELLING))
            if not (rewrites and sure):
                return Excuse("It is taken as a new value for the name.", condition=True)
        elif self.case.standing is Standing.OPENING and not self._opens_a_claim():
            is_open = _computes(self.step.left) and not is_constant(self.step.right)
            if not is_open or self.case.line.is_aside or Cue.CONDITION in self.cues:
                return Excuse("It is no identity, so is taken as a condition.", condition=True)
            return (
                self._leans()
                or self._rescued()
                or Excuse("It is no identity; it may be a condition.")
            )
        return None

    @property
    def _is_substantial(self) -> bool:
        return min(size(self.reading.left), size(self.reading.right)) >= _SUBSTANTIAL

    def _opens_a_claim(self) -> bool:
        line, left, right = self.case.line, self.step.left, self.step.right
        if not quantities(self.reading.left, self.reading.right):
            return self._opens_a_sum()
        if line.statement.beside or line.statement.link or is_constant(left):
            return False
        says_so = bool(self.cues & {Cue.REWRITING, Cue.UNIVERSAL})
        if Cue.CONDITION in self.cues and not isinstance(left, Derivative) and not says_so:
            return False
        if is_constant(right):
            return self._claims_a_constant()
        if _computes(left) or len(line.signs) > 1:
            return not line.is_aside or self._has_slip(_TELLING)
        if _unsigned(left) == _unsigned(right):
            return False  # With its signs mended, it would only say that a thing equals itself.

        names = quantities(self.reading.left, self.reading.right)
        declared = not only_in(names, self.reading.declared)
        if says_so or (declared and self._is_substantial and len(names) > 1):
            return not any(self.reading.unexplained())
        return (
            len(names) > 1
            and self._is_substantial
            and not line.is_aside
            and self._has_slip(_TELLING)
        )

    def _opens_a_sum(self) -> bool:
        """Arithmetic is a claim. But `x^2 = 4` may be a new equation, whatever x was before."""
        left, right = self.step.left, self.step.right
        if not quantities(left, right):
            return not (is_constant(left) and is_constant(right))
        if is_constant(right):
            return not symbols(left) and Cue.CONDITION not in self.cues
        return not quantities(right) or not symbols(left) or len(self.case.line.signs) > 1

    def _claims_a_constant(self) -> bool:
        """`... = 0` is a claim if all its names are bound or declared, and none is sought."""
        left = self.step.left
        if self.cues & {Cue.CONDITION, Cue.DEFINITION} or self.case.line.is_aside:
            return False
        if any(isinstance(node, Derivative) for node in walk(left)):
            return False
        names = [name for name in quantities(self.reading.left) if name not in sizes(left)]
        shapes = symbols(*self.reading.givens)
        explained = isinstance(left, Add) and (
            self.reading.definitions or Cue.UNIVERSAL in self.cues
        )
        return bool(explained) and not only_in(names, shapes)

    def _leans(self) -> Excuse | None:
        """Names come or go, and no definition says why."""
        vanished, appeared = self.reading.unexplained()
        if self.step.up_to or self.step.variables:
            vanished = [name for name in vanished if not isinstance(name, Symbol)]
        if self.step.up_to:
            appeared = [name for name in appeared if not isinstance(name, Symbol)]
        if any(map(is_statistic, walk(self.reading.left))):
            appeared = only_in(appeared, symbols(*self.reading.givens))
        if not (vanished or appeared) or self._is_accounted_for(vanished, appeared):
            return None
        parts = [
            f"{', '.join(map(shown, names[:3]))} {verb}{'' if len(names) > 1 else ending}"
            for names, verb, ending in ((vanished, "vanish", "es"), (appeared, "appear", "s"))
            if names
        ]
        message = f"It leans on the text: {' and '.join(parts)}, and no definition says why."
        return Excuse(
            message, condition=is_constant(self.step.right) or is_constant(self.step.left)
        )

    def _is_accounted_for(self, vanished: list[Node], appeared: list[Node]) -> bool:
        if self._bridged:
            return not appeared or self._has_slip()
        if self.misnames_a_density:
            return True
        if not all(isinstance(name, Symbol) for name in (*vanished, *appeared)):
            return False
        special = bool(self.cues & {Cue.SPECIAL_CASE, Cue.CONDITION})
        if is_constant(self.step.right):
            claimed = self.case.standing is Standing.OPENING
            return claimed or (not special and self._has_slip(_TELLING))
        declared = not only_in([*vanished, *appeared], symbols(*self.reading.givens))
        if appeared:
            return declared and not special and self._has_slip()
        # Differentiating and integrating lose names of their own accord.
        calculus = any(isinstance(n, Derivative | Integral) for n in walk(self.reading.left))
        return (not special and (calculus or declared)) or self._has_slip(_TELLING)

    @cached_property
    def misnames_a_density(self) -> bool:
        """A named density against its own formula, which is right but for one name."""
        if not (isinstance(self.step.left, Apply) and law_name(self.step.left)):
            return False
        vanished, appeared = self.reading.unexplained()
        if len(vanished) != 1 or len(appeared) != 1:
            return False
        written = (node for node in walk(self.reading.right) if isinstance(node, Symbol))
        meant = next((symbol for symbol in written if name_of(symbol) == appeared[0]), None)
        for whole_power in (False, True):

            def renamed(node: Node, whole_power: bool = whole_power) -> Node | None:
                base = node.base if whole_power and isinstance(node, Pow) else node
                return meant if isinstance(base, Symbol) and name_of(base) == vanished[0] else None

            mended = replace(self.step, left=rewrite(self.step.left, renamed))
            if self.trial.run(mended, self.reader).holds:
                return True
        return False

    def _inexact(self) -> Excuse | None:
        """Inequalities, approximations and arithmetic on rounded numbers."""
        operator, reading = self.step.operator, self.reading
        numeric = not quantities(reading.left, reading.right)
        if Cue.APPROXIMATION in self.cues and not numeric and not self._bridged:
            return Excuse("It is not exact, and the text speaks of approximating.")
        if operator in ("approx", "!=") and not numeric:
            return Excuse(
                "It does not hold for all values, and need not.", condition=operator == "!="
            )
        if operator in _REVERSED and not numeric:
            reverse = replace(reading, operator=_REVERSED[operator])
            if self.case.standing is Standing.OPENING or not self.trial.verdict(reverse).same:
                return self._rescued() or Excuse("It holds only for some values.", condition=True)
        if numeric and operator in _ROUGHLY and (operator == "approx" or self._has_rounding):
            gap = call("abs", minus(reading.left, reading.right))
            allowed = Add(
                (Mul((Number(_ROUGHLY[operator]), call("abs", reading.right))), self._last_place)
            )
            if (
                self.trial.verdict(replace(reading, left=gap, operator=">", right=allowed)).same
                is not True
            ):
                return Excuse(
                    f"It is close, but not the right rounding. {self.case.finding.verdict.message}"
                )
        return None

    @property
    def _has_rounding(self) -> bool:
        decimals = any(isinstance(n, Number) and n.last_place for n in self.reading.nodes())
        irrational = any(isinstance(node, Call | Div | Apply) for node in walk(self.reading.left))
        large = isinstance(self.step.right, Number) and self.step.right.value > 20
        return decimals or (irrational and large)

    @property
    def _last_place(self) -> Node:
        right = self.step.right
        return Number(
            right.last_place if isinstance(right, Number) and right.last_place else Fraction(0)
        )

    def _rescued(self) -> Excuse | None:
        for rescue in self._rescues():
            verdict = self.trial.verdict(rescue.reading)
            if verdict.same:
                return Excuse(f"It holds if {rescue.supposition}.", rescue.givens)
        constrained = self.reader.constrained(self.reading)
        unsettled = (
            constrained and not self._bridged and self.trial.verdict(constrained).same is None
        )
        if unsettled and not self._has_slip(_TELLING):
            return Excuse("It may follow from the equations stated before it.")
        return None

    def _rescues(self) -> Iterator[Rescue]:
        step, reading, case = self.step, self.reading, self.case
        text = f"{case.left.text} {case.right.text}"
        yield from rescues(reading, self.trial.context(reading), self.named, text)
        yield Rescue(self.reader.with_numbers(step), "the names have the values given earlier")
        yield Rescue(self.reader.as_written(step), "the names defined earlier are held fixed")
        for other in self.reader.with_earlier_values(step, reading.definitions):
            yield Rescue(other, "an earlier form of a definition is used")
        for condition in self.reader.knowledge.conditions:
            if not step.variables and not only_in(symbols(condition), reading.names):
                yield Rescue(reading.assuming([condition]), "the condition being solved is met")
        if Cue.UP_TO_CONSTANT in self.cues and step.operator == "=" and not step.up_to:
            for kind in ("constant", "positive_scale"):
                for loose in up_to(replace(reading, up_to=kind), case.line.terms[0].tree):
                    yield Rescue(loose, "constants are left out")
        yield from self._other_parses()

    def _other_parses(self) -> Iterator[Rescue]:
        for term in (self.case.left, self.case.right):
            for parsed in readings(term.side.text, term.vocabulary)[1:] if term.tree else ():
                remedy = parsed.doubt.value if parsed.doubt else ""
                left, right = (
                    parsed.tree if side == term.tree else side
                    for side in (self.step.left, self.step.right)
                )
                for other in self.reader.ladder(replace(self.step, left=left, right=right)):
                    yield Rescue(other, f"it is read another way; {remedy}")

    def _hidden(self) -> Excuse | None:
        """Something in the step may obey a law that is only in the text."""
        risk = next(self._risks(), None)
        if risk is None or self._bridged or self._has_slip(_TELLING):
            return None
        return Excuse(f"It does not hold as written, but {risk}.")

    def _risks(self) -> Iterator[str]:
        reading, knowledge = self.reading, self.reader.knowledge
        names = [q for q in quantities(reading.left, reading.right) if isinstance(q, Symbol)]
        for name in only_in(names, reading.declared):
            assert isinstance(name, Symbol)
            if (is_accented(name) or name in knowledge.dependent) and not self.reader.lookup(name):
                yield f"{shown(name)} may be tied to the other names"
            elif not name.indices and any(
                o.name == name.name and ANY_INDEX in o.indices for o in names
            ):
                yield f"{shown(name)} may be made of its indexed namesakes"
        for node in reading.nodes():
            if is_unknown_function(node) or is_opaque(node):
                yield f"nothing is known of {shown(node)}"
            elif is_statistic(node) and only_in(_random_names(node, reading), _with_laws(reading)):
                yield "the law of what is averaged is not given"
            elif isinstance(node, Dots | Words | Listing) or _is_open_ended(node):
                yield "part of it is left to the reader"
            elif isinstance(node, Number) and node.last_place and names:
                yield "its decimals may have been rounded along the way"
        sections = {each.section for each in reading.definitions}
        if sections - {None, self.case.line.section}:
            yield "a name in it was defined in another section"
        if self.case.line.statement.remark or any(
            not _CITATION.search(s.note) for s in self.case.line.signs
        ):
            yield "the remark beside it may explain it"
        if self.step.up_to or (self.cues & {Cue.SPECIAL_CASE} and self.cues & {Cue.CONDITION}):
            yield "it is unclear what is held fixed"


def _computes(side: Node) -> bool:
    """Whether the side asks for something to be worked out."""
    return any(
        isinstance(node, Derivative | Integral | At) or is_statistic(node) or law_name(node)
        for node in walk(side)
    )


def _unsigned(side: Node) -> Node:
    return rewrite(side, lambda node: _unsigned(node.operand) if isinstance(node, Neg) else None)


def _is_open_ended(node: Node) -> bool:
    if isinstance(node, Integral):
        return node.upper is None
    return isinstance(node, Reduce) and node.upper is None and node.index is None


def _random_names(statistic: Node, reading: Reading) -> list[Symbol]:
    said = [
        given
        for given in reading.givens
        if isinstance(given, Chain) and given.sides[-1] == Words("random")
    ]
    return [name for name in symbols(statistic) if name in symbols(*said)] or (
        [] if _with_laws(reading) else symbols(statistic)
    )


def _with_laws(reading: Reading) -> list[Symbol]:
    laws = (
        f
        for f in reading.facts
        if isinstance(f.tree, Chain) and f.tree.operators[0] in ("~", "iid")
    )
    return [subject for fact in laws for subject in fact.subjects]
