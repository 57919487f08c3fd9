"""A pair of surface trees, as the claim that they are the same."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from derive.meaning import MeaningError, ShapeClash, Unsupported, interpret
from derive.meaning.claim import Claim, Equal, Holds, SameSolutions, UpTo
from derive.meaning.context import Context
from derive.meaning.laws import named_law
from derive.meaning.probabilities import by_chain_rule, is_probability
from derive.meaning.scopes import free_symbols
from derive.notation import to_text
from derive.notation import tree as t
from numeric.witness import survives
from worked_solutions.judge import decision
from worked_solutions.judge.verdict import Status, Verdict

_ARBITRARY_FUNCTIONS = ("f", "g", "h")
# A positive part or a pseudo-inverse.
_MARKED = re.compile(r"(.+)[_^]\{[-+]\}")


@dataclass(frozen=True, slots=True)
class Pair:
    left: t.Node
    # A comparison between expressions; `iff` or `implies` between statements.
    operator: str
    right: t.Node
    givens: tuple[t.Node, ...] = ()
    variables: tuple[t.Node, ...] = ()
    up_to: UpTo | None = None
    step: bool = False
    # Whether to spend time on making a counterexample simple.
    shrink: bool = True

    def claim(self) -> tuple[Claim, Context]:
        """Raises `MeaningError`."""
        if self.operator in ("iff", "implies"):
            formulas = (self.left, self.right, *self.variables)
            # To solve for σ² is to take σ positive.
            squares = [name.base for name in self.variables if isinstance(name, t.Pow)]
            givens = (*self.givens, *(t.Chain((root, t.ZERO), (">",)) for root in squares))
            context, (left, right, *named) = interpret(
                givens, formulas, (*self.variables, *squares)
            )
            free = free_symbols(left) | free_symbols(right)
            unknowns = _unknowns(named, free) if named else tuple(free.values())
            return SameSolutions(left, right, unknowns, self.operator == "implies"), context
        stated = t.Chain(_as_laws(self.left, self.right), (self.operator,))
        context, (core, *named) = interpret(self.givens, (stated, *self.variables), self.variables)
        if self.operator != "=":
            return Holds(core), context
        if not isinstance(core, t.Relation):
            raise Unsupported("I cannot set a single value against several", self.right)
        unknowns = _unknowns(named, free_symbols(core))
        return Equal(core.left, core.right, self.up_to, unknowns), context


def _as_laws(*sides: t.Node) -> tuple[t.Node, ...]:
    """Two laws of one family are the same just when their parameters are."""
    if not all(isinstance(side, t.Apply) and side.function.name != "B" for side in sides):
        return sides
    try:
        laws = [named_law(side) for side in sides]
    except Unsupported:
        return sides
    return tuple(t.Apply(t.Symbol(f"{name} law"), parameters) for name, parameters in laws)


def _unknowns(named: list[t.Node], free: dict[t.Key, t.Symbol]) -> tuple[t.Symbol, ...]:
    """σ² names σ, and x names x_1 and x_2 where x itself does not appear."""
    found: dict[t.Symbol, None] = {}
    for symbol in filter(None, (next(iter(free_symbols(node).values()), None) for node in named)):
        parts = [s for s in free.values() if s.name.partition("_{")[0] == symbol.name]
        found |= dict.fromkeys([symbol] if symbol.key in free or not parts else parts)
    return tuple(found)


def judge_pair(pair: Pair) -> Verdict:
    try:
        claim, context = pair.claim()
    except ShapeClash as clash:
        return decision.clash_of_shapes(clash)
    except Unsupported as error:
        return replace(decision.undecided(error.message), span=error.span)
    except MeaningError as error:
        return decision.unreadable(error.message, error.span)
    verdict = decision.decide(claim, context, step=pair.step, shrink=pair.shrink)
    return _second_thoughts(pair, claim, verdict) if verdict.same is False else verdict


def may_hold(pair: Pair) -> bool:
    """A quick look, to sift the candidates for a repair."""
    try:
        return survives(*pair.claim())
    except MeaningError:
        return False


def _sides(claim: Claim) -> tuple[t.Node, ...]:
    return t.children(claim.statement) if isinstance(claim, Holds) else (claim.left, claim.right)


def _second_thoughts(pair: Pair, claim: Claim, refutation: Verdict) -> Verdict:
    """The search takes unknown functions to be unrelated, which their names may belie."""
    if not pair.step and (short := _shorthand(claim)):
        return decision.undecided(f"the question does not say what {to_text(short)} stands for")
    if not pair.step and (means := _sample_means(pair, claim)):
        verdict = judge_pair(replace(pair, givens=(*pair.givens, *means)))
        said = tuple(map(to_text, means)) if verdict.same is not None else ()
        return replace(verdict, conditions=(*said, *verdict.conditions))
    functions = [{n for n in t.walk(side) if isinstance(n, t.Apply)} for side in _sides(claim)]
    names = [{node.function.name for node in side} for side in functions]
    lopsided = set().union(*names) - names[0].intersection(*names)
    strangers = [n for side in functions for n in side if n.function.name in lopsided]
    if named := [
        n
        for n in strangers
        if not is_probability(n) and n.function.name not in _ARBITRARY_FUNCTIONS
    ]:
        name = min(to_text(node.function) for node in named)
        return decision.undecided(f"I do not know the function {name}; define it with :=")
    probabilities = [node for side in functions for node in side if is_probability(node)]
    if not probabilities:
        return refutation
    added = any(_adds_probabilities(side) for side in _sides(claim))
    if not any(map(is_probability, strangers)) and not (added and functions[0] != functions[-1]):
        return refutation
    joint = replace(pair, left=by_chain_rule(pair.left), right=by_chain_rule(pair.right))
    try:
        claim, context = joint.claim()
    except MeaningError as error:
        return decision.undecided(error.message)
    verdict = decision.decide(claim, context, step=pair.step, shrink=pair.shrink)
    # Marginals, complements and independence tie probabilities together in further ways.
    tied = (
        added
        or isinstance(claim, Holds)
        or bool(context.independent)
        or not all(names)
        or any(is_probability(node) for fact in context.facts for node in t.walk(fact.statement))
    )
    if verdict.status is Status.REFUTED and tied:
        return decision.undecided("this depends on how these probabilities are related")
    return verdict


def _shorthand(claim: Claim) -> t.Symbol | None:
    """A name that only the answer has, and that has a usual meaning: x̄, x_(n), the n of nπ."""
    sides = _sides(claim)
    first, last = free_symbols(sides[0]), free_symbols(sides[-1])
    families = tuple(name for name, count in first | last if count)
    periodic = isinstance(claim, SameSolutions) and t.Constant("pi") in t.walk(sides[-1])
    for symbol in (symbol for key, symbol in last.items() if key not in first):
        derived = symbol.name.startswith("\\bar{") or "_{(" in symbol.name
        if derived and symbol.name.removeprefix("\\bar{").startswith(families):
            return symbol
        marked = _MARKED.fullmatch(symbol.name)
        if marked and (marked[1], len(symbol.indices)) in first:
            return symbol
        if periodic and symbol.name in ("n", "k", "m"):
            return symbol
    return None


def _sample_means(pair: Pair, claim: Claim) -> list[t.Node]:
    """The usual definition of each x̄ that is free, where the x_i are summed from 1."""
    free = {key for side in _sides(claim) for key in free_symbols(side)}
    free -= {key for tree in (*pair.givens, *pair.variables) for key in free_symbols(tree)}
    found: dict[t.Symbol, t.Node] = {}
    for node in (*t.walk(pair.left), *t.walk(pair.right)):
        match node:
            case t.Reduce("sum", t.Symbol() as index, t.ONE, t.Symbol() as count, body):
                for member in t.walk(body):
                    if isinstance(member, t.Symbol) and member.indices == (index,):
                        mean = t.Symbol(f"\\bar{{{member.name}}}", bold=member.bold)
                        found.setdefault(mean, t.Div(replace(node, body=member), count))
    return [t.Chain((mean, value), (":=",)) for mean, value in found.items() if mean.key in free]


def _adds_probabilities(side: t.Node) -> bool:
    """Sums of probabilities, as against sums of their logarithms."""

    def is_linear(node: t.Node) -> bool:
        if isinstance(node, (t.Mul, t.Neg, t.Div)):
            return any(map(is_linear, t.children(node)))
        return is_probability(node)

    return any(
        (isinstance(node, (t.Add, t.Integral)) and any(map(is_linear, t.children(node))))
        or (isinstance(node, t.Reduce) and node.operator == "sum" and is_linear(node.body))
        for node in t.walk(side)
    )
