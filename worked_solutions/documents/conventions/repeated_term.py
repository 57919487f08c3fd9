"""`p + p + … + p` has as many terms as its brace says, or as the run that it comes from."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from derive.meaning.ellipsis import general_term
from derive.notation import to_latex
from derive.notation.tree import (
    ONE,
    Add,
    Dots,
    Mul,
    Node,
    Pow,
    Reduce,
    Symbol,
    children,
    walk,
)
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.discourse.braces import Mark, marks_in, with_marks_put
from worked_solutions.documents.discourse.lines import Term, read_text
from worked_solutions.documents.names import repeated_in, symbols

_WORDS = re.compile(r"\\(?:text\w*|mbox|mathrm)\s*\{([^{}]*)\}")
_UNITS = re.compile(r"(?<!\\)\b(?:times|terms|factors|copies)\b")
_COUNTS = frozenset(map(Symbol, "nmkNMKTdr"))


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    step, terms = attempt.step, scene.line.terms
    if Dots() not in step.nodes():
        return
    marked = {id(t.tree): with_marks_put(t, partial(_counted, t)) for t in terms if t.tree}
    left, right = (marked.get(id(side)) or side for side in (step.left, step.right))
    if (left, right) != (step.left, step.right):
        braced = replace(step, left=left, right=right)
        yield Proposal(braced, "its braces count terms", is_borne_out=True, is_step=True)
    elif not any(next(marks_in(term.side.text), None) for term in terms):
        counts = _counts_of_runs(scene)
        runs = step.with_sides(partial(_gathered, counts.pop())) if len(counts) == 1 else step
        if runs is not step:
            supposition = "it has as many terms as the other runs"
            yield Proposal(runs, supposition, is_borne_out=True, is_step=True, only_confirms=True)


def _counted(term: Term, mark: Mark) -> str | None:
    """A label counts terms if it says so, or has only such letters as n. `np` is a value."""
    run, label = (
        read_text(mark.part, term.vocabulary),
        _WORDS.sub(r" \1", mark.label).replace("$", ""),
    )
    count = read_text(_UNITS.sub("", label), term.vocabulary)
    if run is None or count is None or mark.is_a_value:
        return None
    is_a_count = _UNITS.search(label) or {*symbols(count)} <= _COUNTS - {*symbols(run)}
    gathered = _gathered(count, run) if is_a_count else None
    return to_latex(gathered) if gathered else None


def _gathered(count: Node, node: Node) -> Node | None:
    if (term := repeated_in(node)) is None:
        return None
    return Mul((count, term)) if isinstance(node, Add) else Pow(term, count)


def _counts_of_runs(scene: Scene) -> set[Node]:
    found: set[Node] = set()
    for node in (node for tree in scene.line.trees for node in walk(tree)):
        is_dotted = isinstance(node, (Add, Mul)) and Dots() in children(node)
        run = general_term(children(node), node) if is_dotted else node
        if isinstance(run, Reduce) and run.lower == ONE and run.upper:
            found.add(run.upper)
    return found


CONVENTION = Alternative(
    id="repeated-term",
    rule=r"`p + p + \cdots + p` has as many terms as its brace says. With none, it is confirmed "
    "if it holds with as many as its line's other runs.",
    applies=Example(r"$$m = x_1 + \cdots + x_n = p + p + \cdots + p = n p$$", "confirmed"),
    does_not_apply=Example(r"$$m = p + p + \cdots + p = n p$$", "undecided"),
    cost=12,
    propose=_propose,
    may_confirm=True,
    may_refute=True,
    is_supposition=False,
)
