"""`p + p + … + p` has as many terms as its brace says, or as the run that it comes from."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from derive.meaning.ellipsis import general_term
from derive.notation import to_text
from derive.notation.tree import (
    ONE,
    Add,
    Dots,
    Mul,
    Node,
    Pow,
    Reduce,
    children,
    walk,
)
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.discourse.braces import marks_in
from worked_solutions.documents.discourse.lines import read_text

_WORDS = re.compile(r"\\(?:text\w*|mbox|mathrm)\s*\{([^{}]*)\}")
_UNITS = re.compile(r"\b(?:times|terms|factors|copies)\b|\$|-\s*$")


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    if not any(map(_repeated, attempt.step.nodes())):
        return
    marked = _marked_counts(scene)
    counts = marked or _counts_of_runs(scene)
    if len(counts) == 1 and (count := next(iter(counts))):
        step = attempt.step.with_sides(partial(_gathered, count))
        supposition = f"it has {to_text(count)} terms"
        yield Proposal(step, supposition, is_borne_out=True, is_step=True, only_confirms=not marked)


def _repeated(node: Node) -> Node | None:
    parts = children(node) if isinstance(node, (Add, Mul)) else ()
    written = set(parts) - {Dots()}
    is_inside = Dots() in parts[1:-1] and parts.count(Dots()) == 1
    return written.pop() if is_inside and len(written) == 1 else None


def _gathered(count: Node, node: Node) -> Node | None:
    if (term := _repeated(node)) is None:
        return None
    return Mul((count, term)) if isinstance(node, Add) else Pow(term, count)


def _marked_counts(scene: Scene) -> set[Node | None]:
    """None is for a brace that gives no count, or that takes in only part of a run."""
    found: set[Node | None] = set()
    for term in scene.line.terms:
        runs = [node for node in walk(term.tree or ONE) if _repeated(node)]
        for mark in marks_in(term.side.text) if runs else ():
            count = _UNITS.sub("", _WORDS.sub(r"\1", mark.label))
            is_whole = read_text(mark.part, term.vocabulary) in runs
            found.add(read_text(count, term.vocabulary) if is_whole else None)
    return found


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
