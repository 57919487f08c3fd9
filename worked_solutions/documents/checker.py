"""Walk through a document, learning from each line what the later ones may rest on."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from derive.notation import Vocabulary
from derive.notation.tree import ONE, Apply, Chain, Div, Node, Span, Symbol, Words, walk
from worked_solutions.documents.chains.signs import check_chain
from worked_solutions.documents.chains.solving import Solver, is_alternative
from worked_solutions.documents.chains.state import ChainState, Tools
from worked_solutions.documents.chains.verdicts import determined
from worked_solutions.documents.conventions import Conventions, checked_id
from worked_solutions.documents.directives import Directives, read_directives
from worked_solutions.documents.discourse.lines import Line
from worked_solutions.documents.discourse.prose import Cue
from worked_solutions.documents.discourse.roles import is_event, is_hypothesis
from worked_solutions.documents.discourse.turns import Turn, Turns, read_givens
from worked_solutions.documents.document import Document
from worked_solutions.documents.judging.judge import Judge
from worked_solutions.documents.judging.memory import Memory
from worked_solutions.documents.judging.shelf import file_for
from worked_solutions.documents.knowledge.declarations import (
    is_declaration,
    law_stated_by,
    shape_stated_by,
)
from worked_solutions.documents.knowledge.definitions import (
    is_formula_for,
    is_name,
    key_of,
    reciprocal_of,
)
from worked_solutions.documents.knowledge.environment import Knowledge
from worked_solutions.documents.names import (
    estimated,
    is_matrix_letter,
    is_statistic,
    symbols,
    without_spans,
)
from worked_solutions.documents.results import Report, Step
from worked_solutions.documents.ticks import with_earned_ticks
from worked_solutions.documents.walking import Move, Walk, in_order
from worked_solutions.documents.wording import Link, Wording
from worked_solutions.errors import InputError
from worked_solutions.judge.faults import is_contained, verdict_on
from worked_solutions.steps.assumptions import Definition, Fact
from worked_solutions.workers.stack import with_room

Progress = Callable[[int, int], None]
"""Told how many statements are done, and of how many."""

_A_MATRIX, _SHARES = Words("is a matrix"), Words("is a distribution")


@with_room
def check_document(
    document: Document,
    givens: Sequence[str] = (),
    progress: Progress | None = None,
    *,
    without: Collection[str] = (),
    cache: Path | None = None,
    walking: Walk = in_order,
) -> Report:
    """Verdicts are kept in the folder `cache`. `walking` takes the statements, and may stop early,
    resume from a state that it kept, or raise to end the check."""
    directives = read_directives(document)
    conventions = Conventions({*without, *_switched_off(document, directives)})
    memory = Memory(cache and file_for(document.path, cache))
    tools = Tools(Judge(memory), conventions, Wording(document), directives)
    vocabulary, stated = read_givens(givens, Vocabulary())
    known = Knowledge(vocabulary)
    for given in stated:
        known = _assuming(known, given, None, None)
    turns = Turns(document, directives, known.vocabulary)
    rule = partial(_take_turn_or_own_up, document, tools)
    moves = (Move(turn.line.start, partial(rule, turn=turn)) for turn in _counted(turns, progress))
    steps = walking(known, moves)
    memory.save()
    earned = [*with_earned_ticks(steps, turns.lines, tools.wording), *_unclosed(document)]
    return Report(document.path, tuple(sorted(earned, key=lambda s: s.anchor)), document.warnings)


def _switched_off(document: Document, directives: Directives) -> Iterator[str]:
    for name, span in directives.without:
        try:
            yield checked_id(name)
        except InputError as error:
            raise InputError(f"{document.locate(span)}: {error}") from None


def _counted(turns: Turns, progress: Progress | None) -> Iterator[Turn]:
    for done, turn in enumerate(turns, 1):
        yield turn
        if progress:
            progress(done, len(turns.lines))


def _unclosed(document: Document) -> Iterator[Step]:
    for formula in document.scan.formulas:
        if formula.unclosed:
            opener = document.text.text[slice(*formula.outer)]
            message = f"This {opener} is never closed."
            yield Step("unreadable", message, document.locate(formula.outer), anchor=formula.outer)


def _take_turn_or_own_up(
    document: Document, tools: Tools, known: Knowledge, turn: Turn
) -> tuple[Knowledge, list[Step]]:
    """A fault of ours costs this statement, and not the report."""
    try:
        return _take_turn(tools, known, turn)
    except Exception as fault:
        if not is_contained(fault):
            raise
        span, message = (turn.line.start, turn.line.terms[-1].span[1]), verdict_on(fault).message
        return known, [Step("undecided", message, document.locate(span), anchor=span)]


def _take_turn(tools: Tools, known: Knowledge, turn: Turn) -> tuple[Knowledge, list[Step]]:
    """The rule for notes and working."""
    if turn.topics is not None:
        known = _entering(known, turn.line.section, turn.topics)
        known = replace(known, is_question=turn.line.is_in_a_question)
    for name, offset in turn.introduced:
        known = known.forgetting(name, offset)
    for each in turn.withdrawn:
        known = known.withdrawing(each.span, with_laws=each.is_a_null, with_values=each.is_a_case)
    for listing in turn.lists:
        known = known.noticing(listing, turn.line.section)
    earlier = known
    for line in turn.in_view:
        known = _glancing_at(known, line)
    for given in turn.givens:
        known = _assuming(known, *given)
    for lapse in turn.lapses:
        known = known.retracting(*lapse)
    known, steps = _check(tools, known, earlier, turn)
    return replace(known, reasons=()).having_seen(turn.line.trees), steps


def _check(
    tools: Tools, known: Knowledge, earlier: Knowledge, turn: Turn
) -> tuple[Knowledge, list[Step]]:
    """`earlier` lacks what the line itself declares."""
    line, chain = turn.line, _chain_of(turn.line)
    if chain and is_event(line):
        link = Link(line, line.terms[0], line.signs[0], line.terms[1])
        return known, [tools.wording.plain(link, "assumed", "It names an event.")]
    settled = turn.previous is not None and is_alternative(line, turn.previous)
    before = ChainState(line, turn.later, earlier, lambda _: None, tools)
    if settled or (chain and _declares(chain, line, before.solver)):
        message = "It is one of the alternatives." if settled else "It is taken as a given."
        links = [
            Link(line, *each) for each in zip(line.terms, line.signs, line.terms[1:], strict=False)
        ]
        is_law = not (settled or tools.directives.silences(line.signs[0].start))
        if is_law and line.signs[0].operator == "~" and (step := determined(before, links[0])):
            return known, [step]
        if turn.later and turn.later[0].statement.link:
            known = replace(known, rows=())  # The arrow leads from this, and from no earlier row.
        return known, [tools.wording.plain(link, "assumed", message) for link in links]
    ahead = _definitions_in(turn.explaining, line)
    for key, definition in ahead.items():
        if old := known.meaning(key):
            others = ((old.body, old.span),) if old.head == definition.head else ()
            ahead[key] = replace(definition, others=others)
    reasons = [_as_a_fact(each.trees[0], each.trees[-1], each) for each in turn.reasons]
    reasons += [_as_a_fact(*sides, line) for sides in line.remarked_equations]
    known = replace(known, reasons=tuple(reasons))
    state = ChainState(line, turn.later, known, ahead.get, tools)
    steps = check_chain(state)
    if chain and (law := law_stated_by(chain)):
        return state.knowledge.declaring(
            law, (line.start, line.terms[-1].span[1]), line.section
        ), steps
    return state.knowledge, steps


def _as_a_fact(left: Node, right: Node, source: Line) -> Fact:
    tree = without_spans(Chain((left, right), ("=",)))
    span = source.start, source.terms[-1].span[1]
    return Fact(tree, tuple(symbols(tree)), span, source.section, "condition")


def _declares(chain: Chain, line: Line, solver: Solver) -> bool:
    """`x > 2` is a given, unless it ends the solving of an inequality."""
    solved = chain.operators[0] in "<=>=" and not line.is_aside and solver.previous(line)
    is_derived = solved or (line.statement.link and chain.operators[0] != "~")
    is_a_range = chain.operators[1:] and {*chain.operators} <= {"<", "<="}
    is_a_range = is_a_range and (is_hypothesis(line) or _bounds_a_new_name(chain, line, solver))
    return (is_declaration(chain) or bool(is_a_range)) and not is_derived


def _bounds_a_new_name(chain: Chain, line: Line, solver: Solver) -> bool:
    """As `0 < γ < 2/a` does, in running text."""
    middle = chain.sides[1]
    is_free = isinstance(middle, Symbol) and not solver.knowledge.meaning(key_of(middle))
    return is_free and line.is_aside and not line.is_goal


def _entering(known: Knowledge, section: int, topics: frozenset[str]) -> Knowledge:
    """A property named in this section or the one before may rescue a step."""
    return replace(
        known.leaving_its_section(),
        section=section,
        named=topics,
        sums_repeated_indices=known.sums_repeated_indices or "summation" in topics,
        slopes=(),
        equations=tuple(each for each in known.equations if each.section == known.section),
        means=frozenset(),
        shares=frozenset(),
        conditions=(),
        null=None,
        has_wrong_derivative=False,
    )


def _glancing_at(known: Knowledge, line: Line) -> Knowledge:
    trees = line.trees
    for tree in trees:
        known = known.noticing(tree, line.section)
    known = known.noticing_iterates(trees[0], trees) if trees else known
    chain = _chain_of(line)
    if chain and (line.said_of_its_law or chain.sides[-1] in known.said_of_laws):
        said = {**known.said_of_laws, chain.sides[-1]: line.said_of_its_law}
        known = replace(known, said_of_laws=said)
    if is_event(line):
        return known
    chain = chain and (shape_stated_by(chain) or chain)
    if chain and is_declaration(chain) and (line.is_aside or chain.operators[0] not in "<=>="):
        return known.declaring(chain, (line.start, line.terms[-1].span[1]), line.section)
    return known


def _assuming(known: Knowledge, given: Node, span: Span | None, section: int | None) -> Knowledge:
    if not isinstance(given, Chain):
        return known.constraining(given, span, section)
    if section is not None and (given.operators[0] == "~" or is_statistic(given.sides[0])):
        known = known.without_definitions_elsewhere(symbols(given.sides[0]), section)
    if given.sides[-1] == _A_MATRIX and section is not None:
        return known.with_shapes(filter(is_matrix_letter, symbols(given.sides[0])), section)
    if given.sides[-1] == _SHARES:
        return replace(known, shares=known.shares | {n.name for n in symbols(given.sides[0])})
    if is_declaration(given):
        return known.declaring(given, span, section)
    if given.operators[0] == ":=" or _gives_a_value(given):
        head, body = map(without_spans, given.sides)
        known = known.defining(Definition(head, body, span, section))
        if not is_statistic(head):
            return known
    return known.constraining(given, span, section)


def _gives_a_value(given: Chain) -> bool:
    head, body = given.sides
    named = isinstance(head, Symbol) or is_statistic(head)
    return given.operators == ("=",) and named and head not in walk(body)


def _chain_of(line: Line) -> Chain | None:
    trees = line.trees
    if len(trees) < len(line.terms):
        return None
    return Chain(trees, tuple(_operator(sign.operator, sign.note) for sign in line.signs))


def _operator(operator: str, note: str) -> str:
    return "iid" if operator == "~" and re.search(r"i\.?i\.?d|ind", note) else operator


def _definitions_in(explaining: Sequence[Line], line: Line) -> dict[Hashable, Definition]:
    """What a "where" clause defines. Later rows of one display are results, and do not count."""
    found: dict[Hashable, Definition] = {}
    for other in explaining:
        head, value = other.terms[0].tree, other.terms[1]
        is_clause = (
            other.formula is not line.formula or Cue.DEFINITION in other.cues or other.is_aside
        )
        if other.is_partial or _is_at_an_optimum(head):
            continue
        if not (head and value.tree and is_clause and other.signs[0].operator in ("=", ":=")):
            continue
        body = without_spans(value.tree)
        if name := reciprocal_of(head):
            head, body = name, Div(ONE, body)
        if is_name(head) and head != line.terms[0].tree and is_formula_for(body, head):
            found.setdefault(
                key_of(head), Definition(without_spans(head), body, value.span, line.section)
            )
    return found


def _is_at_an_optimum(head: Node | None) -> bool:
    """`f(w*) = ..` is one value of f, and not its formula."""
    points = head.arguments if isinstance(head, Apply) else ()
    return any(isinstance(each, Symbol) and estimated(each) for each in points)
