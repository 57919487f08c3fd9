"""The conventions by which notes file what they establish, and hand a step what bears on it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from derive.notation.tree import (
    COMPARISONS,
    ONE,
    Add,
    Apply,
    Call,
    Chain,
    Dots,
    Integral,
    Listing,
    Mul,
    Neg,
    Node,
    Number,
    Pow,
    Reduce,
    Span,
    Symbol,
    Words,
    children,
    walk,
)
from worked_solutions.documents.discourse.lines import Line
from worked_solutions.documents.knowledge.declarations import (
    are_listed_cases,
    hold_together,
    is_rival,
    kind_of,
    one_subject_each,
    what_lasts_of,
    without_own_variable,
)
from worked_solutions.documents.knowledge.definitions import is_name, is_numeric, key_of
from worked_solutions.documents.knowledge.usage import (
    covariance_of,
    is_over_the_sample,
    listed,
    not_scalars,
    transposing_marks,
)
from worked_solutions.documents.names import (
    is_probability,
    is_small_letter,
    is_statistic,
    law_name,
    name_of,
    only_in,
    quantities,
    size,
    sizes,
    symbols,
    without_spans,
)
from worked_solutions.steps.assumptions import Assumption, Definition, Fact
from worked_solutions.steps.environment import Environment

_SHARES = frozenset(map(Symbol, "pq"))
_LARGEST_CONSTRAINT = 24
_REALS = Symbol(r"\mathbb{R}")
_CONDITIONS_KEPT = 2
_PRIMES = (1, 2, 3)
_DERIVED_KEPT = _SIDES_KEPT = 60
_EQUATIONS_KEPT = 16
_COUNTERS = ([Symbol("t")], [Symbol("k")])
_DECLARATION, _CONSTRAINT = "given", "condition"
_MOST_CONSTRAINTS = 6
# In characters: room for "$ and $", or for "\quad\text{and}\quad".
_A_CONJUNCTION = 24


@dataclass(frozen=True, slots=True)
class Row:
    """One form of an equation that is being solved."""

    statement: Node
    line: Line
    span: Span
    # The symbol that the run of rows is solved for, if that is known yet.
    unknown: Symbol | None
    # It only says what a name stands for.
    defines: bool = False
    is_wrong: bool = False
    # It was shown to follow from a row before it.
    is_derived: bool = False


@dataclass(frozen=True, eq=False)
class Knowledge(Environment):
    """A document's environment. Authors declare little, so it also has how names were used."""

    # Names that were given a meaning which cannot be substituted, so they are not free.
    dependent: frozenset[Symbol] = frozenset()
    seen: frozenset[Symbol] = frozenset()
    # The latest sides, which show how the author writes things.
    recent: tuple[Node, ...] = ()
    # How many members each family was last summed over.
    counts: Mapping[Symbol, Node] = field(default_factory=dict)
    # The last section in which each name was used as a vector or matrix.
    shaped: Mapping[Symbol, int] = field(default_factory=dict)
    # Names that have stood as a normal law's covariance, or as its inverse.
    covariances: frozenset[Symbol] = frozenset()
    # Letters with the superscript that counts their iterations.
    iterated: frozenset[tuple[object, ...]] = frozenset()
    # What the words of this section speak of.
    named: frozenset[str] = frozenset()
    sums_repeated_indices: bool = False
    # "prime" if it has written X'X or the like, and "t" if X^t X.
    transposes_by: frozenset[str] = frozenset()
    # The keys of the latest values of things like E[X] and ∇f, which lapse if X or f changes.
    derived: tuple[Node, ...] = ()
    # The equations that have labels, and this section's latest derivatives with their values.
    labelled: Mapping[str, Definition] = field(default_factory=dict)
    slopes: tuple[Definition, ...] = ()
    # The latest equations that were not shown to be identities, each as a head and a body.
    equations: tuple[Definition, ...] = ()
    # Those that follow the line in hand, as the reasons for it.
    reasons: tuple[Fact, ...] = ()
    # What the words beside each law last said of it, as in `Line.said_of_its_law`.
    said_of_laws: Mapping[Node, frozenset[str]] = field(default_factory=dict)
    # The value that this section's null hypothesis gives a name.
    null: Definition | None = None
    # What densities were last said to be proportional to.
    kernels: Mapping[Node, Definition] = field(default_factory=dict)
    # The letters of the families that this section says add up to one.
    shares: frozenset[str] = frozenset()
    # What this section has said to have a mean other than zero.
    means: frozenset[Node] = frozenset()
    # The conditions set in this section, and the rows of equations, the latest last.
    conditions: tuple[Chain, ...] = ()
    rows: tuple[Row, ...] = ()
    # After a wrong derivative, setting it to zero carries the same slip on.
    has_wrong_derivative: bool = False
    # Whether this section is a question, and what earlier questions made of small letters.
    is_question: bool = False
    lapsed: Mapping[Hashable, Definition] = field(default_factory=dict)
    # Picks out what one reading does without.
    is_set_aside: Callable[[Assumption], bool] | None = None

    def setting_aside(self, has_lapsed: Callable[[Assumption], bool]) -> Knowledge:
        """What the author gave for the whole text stays."""

        def is_set_aside(said: Assumption) -> bool:
            return said.span is not None and said.section is not None and has_lapsed(said)

        equations = tuple(each for each in self.equations if not is_set_aside(each))
        return replace(self, is_set_aside=is_set_aside, equations=equations)

    def _in_force(self, facts: Iterable[Fact]) -> list[Fact]:
        is_set_aside = self.is_set_aside or (lambda _: False)
        kept = (what_lasts_of(fact) if is_set_aside(fact) else fact for fact in facts)
        return [fact for fact in kept if fact]

    def leaving_its_section(self) -> Knowledge:
        if not self.is_question:
            return self
        said = (each for each in self.current() if isinstance(each, Definition))
        own = {key_of(each.head): each for each in said if each.section == self.section}
        small = {
            key: each for key, each in own.items() if is_small_letter(key) and not is_numeric(each)
        }
        facts = self.about(
            [s for each in self.current() for s in getattr(each, "subjects", ())], _DECLARATION
        )
        shapes = [
            key
            for key, fact in facts.items()
            if fact.section == self.section and _shapes_a_small_letter(fact)
        ]
        known = self.without_definitions(small).without_facts(shapes)
        return replace(known, lapsed={**self.lapsed, **small})

    def meaning(self, key: Hashable) -> Definition | None:
        """A number or a tuple belongs to its question, and so does a p or q, which the next may
        use for a law. The introduction's meaning then returns. Any other formula is carried on."""
        found = self.definition(key)
        if found and self.is_set_aside and self.is_set_aside(found):
            return None
        if found and found.section not in (None, self.section):
            is_local = is_numeric(found) or isinstance(found.body, Listing) or key in _SHARES
            is_local &= not (found.section == 0 and is_statistic(found.head))
            general = (each for each in self.hidden_by(key) if each.section == 0)
            return next((e for e in general if not is_numeric(e)), None) if is_local else found
        return found

    def defining(self, definition: Definition) -> Knowledge:
        key = key_of(definition.head)
        # A letter is a value or a function, whichever it was last said to be.
        rival = key[0] if isinstance(key, tuple) and key[1] == 0 else (key, 0)
        old = self.definition(rival)
        is_stale = old is not None and old.section not in (None, definition.section)
        known = self.without_definitions([rival]) if is_stale else self
        known = known._without_old_slopes(key, definition).with_definition(key, definition)
        match definition.head, definition.body:
            case Symbol() as head, Pow(Symbol() as base, Neg(Number(1))) if (
                base in self.covariances
            ):
                return replace(known, covariances=self.covariances | {name_of(head)})
        if is_name(definition.head):
            return known
        return replace(known, derived=(*self.derived, definition.head)[-_DERIVED_KEPT:])

    def _without_old_slopes(self, key: Hashable, definition: Definition) -> Knowledge:
        """A function that is defined afresh does not keep the derivatives of its namesake."""
        if not (isinstance(key, tuple) and key[1] == 0):
            return self
        slopes = ((key[0], primes) for primes in _PRIMES)
        is_afresh = self.definition(key) is not None
        kept = (None,) if is_afresh else (None, definition.section)
        stale = [s for s in slopes if (old := self.definition(s)) and old.section not in kept]
        return self.without_definitions(stale) if stale else self

    def without_what_rests_on(self, name: Symbol) -> Knowledge:
        stale = [head for head in self.derived if _mentions(head, name)]
        kept = tuple(head for head in self.derived if head not in stale)
        return replace(self.without_definitions(stale), derived=kept) if stale else self

    def forgetting(self, name: Symbol, offset: int) -> Knowledge:
        """Without what the text said about the name before `offset`."""

        def is_earlier(said: Assumption | None) -> bool:
            return bool(said and said.section is not None and said.span and said.span[0] < offset)

        own = name_of(name)
        keys = [key for key in (own, (own, 0), (own, 1)) if is_earlier(self.definition(key))]
        facts = [
            key
            for kind in (_DECLARATION, _CONSTRAINT)
            for key, fact in self.about([own], kind).items()
            if own in fact.subjects and is_earlier(fact) and fact.section != self.section
        ]
        known = self.without_what_rests_on(name).without_definitions(keys).without_facts(facts)
        return replace(known, dependent=self.dependent - {own})

    def without_definitions_elsewhere(self, names: Iterable[Symbol], section: int) -> Knowledge:
        """Words that give a name a law or a mean bring it in afresh."""
        found = ((name, self.definition(name)) for name in names)
        stale = [name for name, old in found if old and old.section not in (None, 0, section)]
        return self.without_definitions(stale) if stale else self

    def having_seen(self, sides: Sequence[Node]) -> Knowledge:
        recent = (*self.recent, *sides)[-_SIDES_KEPT:]
        return replace(self, seen=self.seen.union(symbols(*sides)), recent=recent)

    def has_a_mean(self, name: Symbol) -> bool:
        return any(isinstance(each, Symbol) and name_of(each) == name for each in self.means)

    def declaring(self, chain: Chain, span: Span | None, section: int | None) -> Knowledge:
        known = self
        # A law may name its parameters as it gives them: Gamma(a = 2, b = 1).
        for argument in walk(chain.sides[-1]) if chain.operators[0] in ("~", "iid") else ():
            match argument:
                case Chain((name, value), ("=",)) if is_name(name):
                    known = known.defining(Definition(name, without_spans(value), span, section))
        for part in one_subject_each(without_own_variable(chain)):
            ordered = part.operators[0] in COMPARISONS
            about = part.sides if ordered or part.operators[0] == "perp" else part.sides[:1]
            subjects = tuple(symbols(*about))
            key = subjects, kind_of(part)
            if part.operators == ("in",) and section is not None:
                known = known.without_definitions_elsewhere(subjects, section)
            earlier = known.fact(key)
            if earlier and subjects and part.operators == ("~",) and earlier.tree != part:
                known = known.without_what_rests_on(subjects[0])
            if earlier and ordered and are_listed_cases(earlier, part, span):
                known = known.without_facts([key])
                continue
            if earlier and ordered and hold_together(earlier, part, span):
                key = subjects, part
            elif ordered:
                known = known.without_facts(known._bounds_on(subjects))
            elif earlier and part.operators == ("~",) and is_rival(earlier, part, span):
                part = Chain((part.sides[0], Words("random")), ("is",))
            fact = Fact(without_spans(part), subjects, span, section, _DECLARATION)
            known = known.with_fact(key, fact)
        return known

    def _bounds_on(self, subjects: tuple[Symbol, ...]) -> list[Hashable]:
        """The keys of the second bounds that the text gave beside a first."""
        facts = self.about(subjects, _DECLARATION).items()
        return [key for key, fact in facts if fact.span and key == (subjects, fact.tree)]

    def constraining(self, statement: Node, span: Span | None, section: int | None) -> Knowledge:
        """A later equation in the same names replaces an earlier, unless the author gave that, or
        the two are a system."""
        if section is not None and (
            size(statement) > _LARGEST_CONSTRAINT or any(map(_is_costly, walk(statement)))
        ):
            return self
        first = children(statement)[0]
        about = first if is_statistic(first) else statement
        exact = is_statistic(first) or section is None
        key = about if exact else frozenset(quantities(statement))
        counts = sizes(statement)
        subjects = tuple(s for s in symbols(about) if s not in counts and s.name != "I")
        fact = Fact(without_spans(statement), subjects, span, section, _CONSTRAINT)
        if not exact and _is_beside(self.fact(key), fact):
            return self.with_fact((key, 1), fact)
        return self.without_facts([(key, 1)]).with_fact(key, fact)

    def with_equation(self, equation: Definition) -> Knowledge:
        return replace(self, equations=(*self.equations, equation)[-_EQUATIONS_KEPT:])

    def with_condition(self, condition: Chain) -> Knowledge:
        return replace(self, conditions=(*self.conditions, condition)[-_CONDITIONS_KEPT:])

    def with_shapes(self, names: Iterable[Symbol], section: int) -> Knowledge:
        shaped = dict.fromkeys(names, section)
        return replace(self, shaped={**self.shaped, **shaped}) if shaped else self

    def retracting(self, statement: Node, span: Span) -> Knowledge:
        parts = one_subject_each(statement) if isinstance(statement, Chain) else ()
        return self.without_facts(
            key
            for tree in (statement, *parts)
            for kind in (_DECLARATION, _CONSTRAINT)
            for key, fact in self.about(symbols(tree), kind).items()
            if (fact.tree, fact.span) == (tree, span)
        )

    def withdrawing(self, span: Span, *, with_laws: bool, with_values: bool) -> Knowledge:
        """Without the equations, means and probabilities that a stretch of the text supposed."""

        def lasts(said: Assumption) -> bool:
            if not (said.span and span[0] <= said.span[0] < span[1] and said.section is not None):
                return True
            if isinstance(said, Definition):
                return not (with_values or is_statistic(said.head) or is_probability(said.head))
            is_a_law = isinstance(said.tree, Chain) and said.tree.operators[0] in ("~", "iid")
            return said.kind != _CONSTRAINT and not (with_laws and is_a_law)

        kept = (e for e in self.equations if not (e.span and span[0] <= e.span[0] < span[1]))
        return replace(self.keeping(lasts), equations=tuple(kept))

    def noticing(self, tree: Node, section: int) -> Knowledge:
        """With the sizes and shapes that show in how a formula uses its names."""
        counts: dict[Symbol, Node] = {}
        whole: list[Symbol] = []
        spreads: set[Symbol] = set()
        for node in walk(tree):
            if isinstance(node, Reduce) and node.upper and node.lower == ONE:
                counts |= dict.fromkeys(symbols(node.body), node.upper)
            elif isinstance(node, Reduce) and is_over_the_sample(node):
                unsized = (name for name in symbols(node.body) if name not in self.counts)
                counts = dict.fromkeys(unsized, Symbol("n")) | counts
            elif isinstance(node, Listing) and Dots() in node.items:
                counts |= listed(node)
            elif isinstance(node, Apply) and law_name(node) == "normal":
                spreads.update(covariance_of(node))
            # A member of a family, such as the y_i after x_i^T, may well be a scalar weight.
            whole += (s for s in not_scalars(node) if not (s.indices and isinstance(node, Mul)))
        known = replace(self, counts={**self.counts, **counts}) if counts else self
        known = replace(known, covariances=self.covariances | spreads) if spreads else known
        if marks := {*transposing_marks(tree)} - known.transposes_by:
            known = replace(known, transposes_by=known.transposes_by | marks)
        return known.with_shapes(map(name_of, whole), section)

    def noticing_iterates(self, head: Node, others: Iterable[Node]) -> Knowledge:
        """`θ^{t+1} = ..` makes t an index of θ; the words "step t", of what has subscripts too."""
        found = [head] if isinstance(head, Pow) and isinstance(head.exponent, Add) else []
        if "iteration" in self.named:
            powers = (node for tree in others for node in walk(tree) if isinstance(node, Pow))
            found += [each for each in powers if getattr(each.base, "indices", ())]
        new = {
            (each.base.name, *symbols(each.exponent))
            for each in found
            if isinstance(each.base, Symbol) and symbols(each.exponent) in _COUNTERS
        }
        return replace(self, iterated=self.iterated | new) if new else self

    def declarations(self, names: Sequence[Symbol]) -> list[Fact]:
        """Those about `names`, and about the sizes and parameters that those bring in."""
        found = _covered(self._in_force(self.about(names, _DECLARATION).values()), names)
        wider = symbols(*names, *(fact.tree for fact in found))
        facts = _covered(self._in_force(self.about(wider, _DECLARATION).values()), wider)
        return [fact for fact in facts if not self._is_outgrown(fact)]

    def _is_outgrown(self, fact: Fact) -> bool:
        """A name was called a real number, and has been used as a vector since."""
        used = self.shaped.get(fact.subjects[0], -1)
        return (
            fact.section is not None and used >= fact.section and children(fact.tree)[-1] == _REALS
        )

    def constraints(self, names: Sequence[Symbol]) -> list[Fact]:
        """The latest equations that speak only of `names`, or mostly."""
        found = [
            fact
            for fact in self._in_force(self.about(names, _CONSTRAINT).values())
            if len(only_in(fact.subjects, names)) <= (len(fact.subjects) > 2)
        ]
        found.sort(key=lambda fact: (fact.section in (None, self.section), fact.span or (0, 0)))
        return found[-_MOST_CONSTRAINTS:]


def _is_beside(earlier: Fact | None, later: Fact) -> bool:
    """As the equations of "where a + b = 1 and a + 2b = 3" are, with their two unknowns."""
    if not (earlier and earlier.span and later.span) or len(later.subjects) < 2:
        return False
    sides = [children(each.tree)[0] for each in (earlier, later)]
    return sides[0] != sides[1] and 0 <= later.span[0] - earlier.span[1] <= _A_CONJUNCTION


def _shapes_a_small_letter(fact: Fact) -> bool:
    space = children(fact.tree)[-1]
    return (
        isinstance(space, Pow) and space.base == _REALS and all(map(is_small_letter, fact.subjects))
    )


def _mentions(head: Node, name: Symbol) -> bool:
    return any(isinstance(part, Symbol) and part.name == name.name for part in walk(head))


def _is_costly(node: Node) -> bool:
    """The search cannot readily find values that satisfy an equation in these."""
    return isinstance(node, Integral) or (
        isinstance(node, Call) and node.function in ("det", "bars")
    )


def _covered(facts: Iterable[Fact], names: Sequence[Symbol]) -> list[Fact]:
    def bears(fact: Fact) -> bool:
        missing = only_in(fact.subjects, names)
        joint = isinstance(fact.tree, Chain) and fact.tree.operators[0] in ("perp", "is")
        return len(missing) < len(fact.subjects) if joint else not missing

    return [fact for fact in facts if bears(fact)]
