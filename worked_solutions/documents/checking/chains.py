"""Give each sign of one line its role, and blame the side that its neighbours disagree with."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from derive.notation.tree import (
    COMPARISONS,
    ZERO,
    Apply,
    Chain,
    Derivative,
    Node,
    Span,
    Symbol,
    walk,
)
from worked_solutions.documents.checking.definitions import (
    Definition,
    is_formula_for,
    is_name,
    key_of,
)
from worked_solutions.documents.checking.doubts import Case, Doubts, Excuse, Standing
from worked_solutions.documents.checking.lines import Line, Term
from worked_solutions.documents.checking.loose import loosened, same_optimum
from worked_solutions.documents.checking.names import (
    is_accented,
    is_constant,
    is_opaque,
    is_probability,
    is_statistic,
    name_of,
    quantities,
    shown,
    symbols,
    without_spans,
)
from worked_solutions.documents.checking.readings import Reader, Reading
from worked_solutions.documents.checking.solving import Solver, equation_of
from worked_solutions.documents.checking.trial import Finding, Trial
from worked_solutions.documents.checking.wording import Link, Wording
from worked_solutions.documents.directives import Directives
from worked_solutions.documents.prose import Cue
from worked_solutions.documents.results import Step

_JUDGED = COMPARISONS | {"approx", "propto"}
_EQUALITIES = ("=", ":=", "=:")
_MOST_VOTERS = 3
_EARLIER_VALUES = 3


@dataclass(frozen=True, slots=True)
class Tools:
    """What serves every line of one document."""

    trial: Trial
    solver: Solver
    wording: Wording
    directives: Directives


class ChainCheck:
    def __init__(
        self, line: Line, later: Sequence[Line], reader: Reader, named: frozenset[str], tools: Tools
    ) -> None:
        self.line, self.later, self.reader, self.named, self.tools = (
            line,
            later,
            reader,
            named,
            tools,
        )
        self.knowledge, self.wording = reader.knowledge, tools.wording
        self.terms, self.head = line.terms, line.terms[0].tree
        # The sides said to equal the head, in order; and those of them that rest on a slip.
        self.values: list[Term] = []
        self.spoilt: list[Term] = []
        # The last side that is known to be right, or is right by definition.
        self.anchor: Term | None = None
        self.equal_to_head = True
        self.binds_head = False

    def steps(self) -> list[Step]:
        found = []
        for place, sign in enumerate(self.line.signs):
            link = Link(self.line, self.terms[place], sign, self.terms[place + 1])
            self.equal_to_head &= sign.operator in _EQUALITIES or (
                not place and sign.operator == "approx"
            )
            found.append(self._step(link, place))
            if self.equal_to_head:
                self.values.append(link.right)
        if self.binds_head and self.head is not None:
            self._bind(self.head, self.values)
        return found

    def _step(self, link: Link, place: int) -> Step:
        operator = link.sign.operator
        if self.tools.directives.silences(link.sign.start):
            self.binds_head |= not place and is_name(self.head)
            return self.wording.plain(link, "assumed", "A comment silences it.")
        if operator not in _JUDGED and operator not in _EQUALITIES:
            return self._stated(link)
        if link.right.error:
            self.binds_head |= not place and is_name(self.head)
            return self.wording.unreadable(link, link.right)
        if link.left.error:
            earlier = self._readable_before(place)
            if earlier is None:
                unread = self.wording.plain(link, "undecided", "The side before it was not read.")
                return unread if place else self.wording.unreadable(link, link.left)
            link = replace(link, left=earlier)
        if operator in (":=", "=:"):
            return self._definition(link, place)
        if place == 0 or (is_constant(_tree(link.left)) and quantities(_tree(link.right))):
            return self._opening(link, place)
        return self._continuation(link, place)

    def _readable_before(self, place: int) -> Term | None:
        for earlier in range(place - 1, -1, -1):
            if self.line.signs[earlier].operator != "=":
                break
            if self.terms[earlier].tree is not None:
                return self.terms[earlier]
        return None

    def _stated(self, link: Link) -> Step:
        """A law may be restated, as in `X ~ N(a, b) ~ N(c, d)`; the rest is taken as it stands."""
        left, right = link.left.tree, link.right.tree
        if link.sign.operator == "~" and isinstance(left, Apply) and isinstance(right, Apply):
            finding = self.tools.trial.by_parts(Reading(left, "=", right), self.reader)
            if finding:
                return self.wording.confirmed(link, finding)
            return self.wording.plain(link, "undecided", "The two laws were not shown to agree.")
        return self.wording.plain(link, "assumed", "It is taken as stated.")

    def _definition(self, link: Link, place: int) -> Step:
        name, value = link.left, link.right
        if link.sign.operator == "=:" or (
            not is_name(name.tree) and isinstance(value.tree, Symbol)
        ):
            name, value = value, name
        if name is self.terms[0]:
            self.binds_head, self.anchor = True, value
        else:
            self._bind(_tree(name), [value])
        return self.wording.plain(link, "assumed", f"It defines {shown(_tree(name))}.")

    def _judge(self, left: Node, operator: str, right: Node) -> Finding:
        step = Reading(left, operator, right)
        findings = []
        for reading in loosened(step, self.head):
            findings.append(self.tools.trial.run(reading, self.reader))
            if findings[-1].holds:
                return findings[-1]
        for reading in same_optimum(step):
            if (finding := self.tools.trial.run(reading, self.reader)).holds:
                return finding
        loose = [finding for finding in findings if finding.step.up_to] or findings
        return next((finding for finding in loose if not finding.fails), loose[0])

    def _opening(self, link: Link, place: int) -> Step:
        left, right, operator = _tree(link.left), _tree(link.right), link.sign.operator
        statement = equation_of(self.line, self.later) if place == 0 else None
        statement = statement or Chain((left, right), (operator,))
        names = place == 0 and self._names_something(link)
        solvable = operator in COMPARISONS and bool(quantities(statement))
        is_row = not names or self.tools.solver.previous(self.line) or not self._is_known(left)
        if solvable and is_row and (step := self._solved(link, statement, "iff", names=names)):
            return step
        if isinstance(left, Derivative) and is_constant(right) and Cue.CONDITION in self.line.cues:
            self._take_as_condition(link, statement, defines=False)
            return self.wording.plain(link, "assumed", "It is taken as a condition.")
        finding = None if names and not self._is_known(left) else self._judge(left, operator, right)
        if finding and finding.holds:
            self.binds_head, self.anchor = names, link.right
            if solvable and any(each.is_numeric for each in finding.reading.definitions):
                self.tools.solver.remember(statement, self.line, self._span(link), defines=names)
            return self.wording.confirmed(link, finding)
        if solvable and (step := self._solved(link, statement, "implies", names=names)):
            return step
        if solvable and (step := self._missolved(link, statement)):
            return step
        if finding is None:
            return self._new_name(link, statement)
        return self._unconfirmed_opening(link, place, finding, statement, names=names)

    def _names_something(self, link: Link) -> bool:
        """`L(w) = 0` is a condition, and `w = w - g` an update, though each begins with a name."""
        left, right = _tree(link.left), _tree(link.right)
        if not is_name(left) or link.sign.operator not in ("=", "approx", "propto"):
            return False
        if isinstance(left, Apply) and not is_probability(left) and is_constant(right):
            return False
        return left not in set(walk(right))

    def _is_known(self, name: Node) -> bool:
        defined = self.knowledge.definitions.get(key_of(name), self.line.section)
        if isinstance(name, Apply):
            base = (name_of(name.function), 0)
            derived = name.primes and self.knowledge.definitions.get(base, self.line.section)
            return (
                bool(defined or derived) or is_probability(name) or name.function.name == r"\Gamma"
            )
        return defined is not None

    def _new_name(self, link: Link, statement: Node) -> Step:
        self.binds_head, self.anchor = True, link.right
        self.tools.solver.remember(statement, self.line, self._span(link), defines=True)
        return self.wording.plain(link, "assumed", f"It says what {shown(_tree(link.left))} is.")

    def _solved(self, link: Link, statement: Node, operator: str, *, names: bool) -> Step | None:
        found = self.tools.solver.follows(statement, self.line, self.later, self.reader, operator)
        if found is None:
            return None
        row, finding = found
        self.binds_head, self.anchor = names and isinstance(statement, Chain), link.right
        self.tools.solver.remember(statement, self.line, self._span(link), defines=row.defines)
        how = "has the same solutions as" if operator == "iff" else "follows from"
        return self.wording.confirmed(link, finding, f"It {how} {self.wording.line_of(row.span)}.")

    def _missolved(self, link: Link, statement: Node) -> Step | None:
        """A row is wrong only if neither its solutions nor the last row's contain the other's."""
        solver, run = self.tools.solver, [self.line, *self.later]
        row = solver.previous(self.line)
        if row is None or row.is_wrong:
            return None
        finding = solver.compare(row, statement, run, self.reader, "iff")
        if not finding.fails:
            return None
        forward = solver.compare(row, statement, run, self.reader, "implies")
        if not forward.fails or forward.reading.unexplained()[1]:
            return None
        backward = self.tools.trial.verdict(
            replace(forward.reading, left=forward.reading.right, right=forward.reading.left)
        )
        after = equation_of(self.later[0]) if self.later else None
        bridged = (
            after is not None and solver.compare(row, after, self.later, self.reader, "iff").holds
        )
        if not (bridged or solver.is_derivation(row, statement, run)):
            return None
        whole = _whole(link)
        standing = Standing.BRIDGED if bridged else Standing.CONTINUATION
        doubts = self._doubts(Case(finding, self.line, whole, whole, standing))
        where = self.wording.line_of(row.span)
        if backward.same is not False:
            kept = (
                "keeps only some solutions of" if backward.same else "was not shown to follow from"
            )
            excuse: Excuse | None = Excuse(f"It {kept} {where}.")
        else:
            excuse = doubts.excuse()
        solver.remember(statement, self.line, self._span(link), is_wrong=excuse is None)
        self.binds_head = self._names_something(link) and isinstance(statement, Chain)
        if excuse:
            return self.wording.plain(link, "undecided", excuse.message, excuse.needs)
        return self.wording.refuted(link, finding, finding.verdict, whole, row.span)

    def _unconfirmed_opening(
        self, link: Link, place: int, finding: Finding, statement: Node, *, names: bool
    ) -> Step:
        left, right = _tree(link.left), _tree(link.right)
        earlier = next(
            (d for d in finding.reading.definitions if key_of(d.head) == key_of(left)), None
        )
        restates = earlier is not None and (names or earlier.head == left)
        if names and not restates and not finding.reading.definitions:
            return self._new_name(link, statement)
        if not names and (step := self._names_on_the_right(link)):
            return step
        standing = Standing.RESTATEMENT if restates else Standing.OPENING
        outcome = self._weigh(
            link, place, finding, standing, earlier.span if restates and earlier else None
        )
        self.binds_head = place == 0 and (names or self._has_a_value(left, right))
        if isinstance(outcome, Step):
            if any(isinstance(node, Derivative) for node in walk(left)):
                self.tools.solver.doubt_derivatives(self.line.section)
            return outcome
        assumed = (
            outcome.condition or names or self.line.is_aside or Cue.CONDITION in self.line.cues
        )
        if not (names and link.sign.operator != "="):
            self._take_as_condition(link, statement, defines=names or not assumed)
        self.anchor = link.right if names else None
        if assumed and not finding.fails:
            return self.wording.plain(link, "assumed", "It is taken as stated.")
        return self.wording.plain(
            link, "assumed" if assumed else "undecided", outcome.message, outcome.needs
        )

    def _has_a_value(self, left: Node, right: Node) -> bool:
        """Whether later lines may put `right` for `left`. A gradient is only set to 0."""
        if is_constant(right):
            return is_statistic(left) or is_probability(left)
        unknown = any(is_statistic(n) or is_probability(n) or is_opaque(n) for n in walk(left))
        return unknown or (not self.line.is_aside and len(self.terms) > 2)

    def _take_as_condition(self, link: Link, statement: Node, *, defines: bool) -> None:
        if link.sign.operator not in COMPARISONS or not quantities(statement):
            return
        self.tools.solver.remember(statement, self.line, self._span(link), defines=defines)
        if (defines and is_name(link.left.tree)) or not isinstance(statement, Chain):
            return
        solving = any(isinstance(node, Derivative) for node in walk(statement))
        if solving or link.sign.operator != "=":
            self.knowledge.conditions.append(statement)
        elif Cue.DENIAL not in self.line.cues:
            self.knowledge.constrain(statement, self._span(link), self.line.section)

    def _names_on_the_right(self, link: Link) -> Step | None:
        """`... = s`, where s is new, says what s is."""
        name = _tree(link.right)
        if link.sign.operator != "=" or not is_name(name) or self._is_defined(name):
            return None
        if isinstance(name, Symbol):
            new = name_of(name) not in self.knowledge.seen or is_accented(name)
            if (
                not new
                or name_of(name) in symbols(_tree(link.left))
                or is_statistic(_tree(link.left))
            ):
                return None
        elif not isinstance(name, Apply) or is_name(link.left.tree):
            return None
        self._bind(name, [link.left])
        return self.wording.plain(link, "assumed", f"It says what {shown(name)} is.")

    def _is_defined(self, name: Node) -> bool:
        return self.knowledge.definitions.get(key_of(name), self.line.section) is not None

    def _continuation(self, link: Link, place: int) -> Step:
        left, right, operator = _tree(link.left), _tree(link.right), link.sign.operator
        finding = self._judge(left, operator, right)
        after_slip = any(link.left is term for term in self.spoilt)
        if finding.holds:
            if after_slip:
                self.spoilt.append(link.right)
            self.anchor = self.anchor if after_slip else link.right
            return self.wording.confirmed(link, finding)
        if after_slip and self.anchor:
            return self._after_slip(replace(link, left=self.anchor), self.anchor)
        if operator == "=" and is_name(left) and not self._is_defined(left):
            self._bind(left, [link.right])
            self.anchor = link.right
            return self.wording.plain(link, "assumed", f"It says what {shown(left)} is.")
        if step := self._names_on_the_right(link):
            return step
        outcome = self._weigh(link, place, finding, Standing.CONTINUATION, None)
        if isinstance(outcome, Step):
            return outcome
        if (
            is_constant(right)
            and self._is_set_to_a_value()
            and (outcome.condition or not finding.fails)
        ):
            self.equal_to_head = False
            self._take_as_condition(link, Chain((left, right), (operator,)), defines=False)
            return self.wording.plain(link, "assumed", "It is taken as a condition.")
        return self.wording.plain(link, "undecided", outcome.message, outcome.needs)

    def _is_set_to_a_value(self) -> bool:
        """Whether a closing `= 0` begins an equation to solve."""
        slope = any(
            isinstance(n, Derivative) or getattr(n, "primes", 0) for n in walk(self.head or ZERO)
        )
        solved = bool(self.later and self.later[0].statement.link)
        return slope or solved or Cue.CONDITION in self.line.cues

    def _after_slip(self, link: Link, good: Term) -> Step:
        """One slip is one finding: carry on from the last good side."""
        finding = self._judge(_tree(good), link.sign.operator, _tree(link.right))
        if finding.holds:
            self.anchor = link.right
            return self.wording.confirmed(
                link, finding, f"It agrees with {self.wording.line_of(good.span)}."
            )
        self.spoilt.append(link.right)
        return self.wording.plain(
            link, "undecided", "It comes after a wrong step; mend that first."
        )

    def _weigh(
        self, link: Link, place: int, finding: Finding, standing: Standing, against: Span | None
    ) -> Step | Excuse:
        doubts = self._doubts(Case(finding, self.line, link.left, link.right, standing))
        if not finding.fails and doubts.misnames_a_density:
            return self.wording.misnamed(link, finding)
        if not finding.fails:
            return Excuse(finding.verdict.message)
        if link.sign.operator == "=" and self._is_bridged(link, place):
            doubts = self._doubts(replace(doubts.case, standing=Standing.BRIDGED))
        if excuse := doubts.excuse():
            return excuse
        if doubts.case.standing is Standing.CONTINUATION and self._left_is_wrong(link, doubts):
            self.spoilt.append(link.left)
            self.anchor = link.right
            turned = doubts.repair(of_left=True)
            return self.wording.refuted(link, finding, turned, link.left, link.right.span)
        self.spoilt.append(link.right)
        self.anchor = link.left
        return self.wording.refuted(
            link, finding, doubts.repair(), link.right, against or link.left.span
        )

    def _doubts(self, case: Case) -> Doubts:
        return Doubts(case, self.tools.trial, self.reader, self.named)

    def _is_bridged(self, link: Link, place: int) -> bool:
        """Whether the next side agrees with the one before the doubtful side."""
        following = None
        if place + 2 < len(self.terms) and self.line.signs[place + 1].operator == "=":
            following = self.terms[place + 2].tree
        elif (
            place + 2 == len(self.terms)
            and self.later
            and self.later[0].formula is self.line.formula
        ):
            row = self.later[0]
            following = row.terms[1].tree if row.terms[0].tree == self.head else None
        if following is None or following == link.left.tree or is_constant(following):
            return False
        # In `f'(x) = 0 = ...` the middle is what the others are set to.
        is_set = is_constant(_tree(link.right)) and bool(quantities(following))
        return not is_set and self._judge(_tree(link.left), "=", following).holds

    def _left_is_wrong(self, link: Link, doubts: Doubts) -> bool:
        """Later restatements vote, when nothing before vouches for the left side."""
        if link.sign.operator != "=" or doubts.misnames_a_density:
            return doubts.misnames_a_density
        if self.anchor is link.left or self.head is None:
            return False
        restated = [line.terms[1].tree for line in self.later if line.terms[0].tree == self.head]
        for value in filter(None, restated[:_MOST_VOTERS]):
            for side in (link.left, link.right):
                if self._judge(_tree(side), "=", value).holds:
                    return side is link.right
        return False

    def _bind(self, head: Node, values: Sequence[Term]) -> None:
        """The head stands for its last sound value, and may still be taken for the others."""
        usable = [
            term for term in reversed(values) if term.tree and is_formula_for(term.tree, head)
        ]
        usable.sort(key=lambda term: any(term is each for each in self.spoilt))
        if not usable:
            self.knowledge.definitions.forget(head)
            self.knowledge.dependent.update(symbols(head) if isinstance(head, Symbol) else ())
            return
        forms = [(without_spans(_tree(term)), term.span) for term in usable]
        old = self.knowledge.definitions.get(key_of(head), self.line.section)
        earlier = [(old.body, old.span), *old.others] if old and old.head == head else []
        others = tuple([*forms[1:], *earlier][:_EARLIER_VALUES])
        is_wrong = any(usable[0] is term for term in self.spoilt)
        definition = Definition(without_spans(head), *forms[0], self.line.section, others, is_wrong)
        self.knowledge.definitions.add(definition)

    def _span(self, link: Link) -> Span:
        return link.left.span[0], link.right.span[1]


def _tree(term: Term) -> Node:
    assert term.tree is not None
    return term.tree


def _whole(link: Link) -> Term:
    """Both sides of an equation as one piece of text, for pointing at."""
    left, right = link.left.side, link.right.side
    between = " " * (link.sign.start - left.end) + link.sign.operator.ljust(
        right.start - link.sign.start
    )
    return replace(link.left, side=replace(left, text=left.text + between + right.text), tree=None)
