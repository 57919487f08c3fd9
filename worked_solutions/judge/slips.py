"""Name the slip in a refuted answer: a small edit counts only if it repairs the answer."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from derive.core.writing import written_name
from derive.meaning import MeaningError
from derive.meaning.givens import exact
from derive.meaning.statements import is_statement
from derive.notation import NotationError, Vocabulary, read, to_latex, to_text
from derive.notation import tree as t
from numeric.witness import Tally
from worked_solutions.judge.edits import Change, Edit, edits
from worked_solutions.judge.material import carried_over, material_for, outcomes_in
from worked_solutions.judge.misconceptions import diagnosed, without_priors
from worked_solutions.judge.pairs import Pair, may_hold
from worked_solutions.judge.verdict import Slip

# Candidates times the size of the pair: counted work, so the same slip is found everywhere.
_EFFORT, _STEP_EFFORT = 40_000, 12_000
_MAX_CANDIDATES, _MAX_SIFTED = 700, 3_000
_SEARCH_WORK = 250_000


def _edited(node: t.Node, edit: Edit, holders: dict[int, t.Node]) -> t.Node:
    """`holders` has the parent of each part, by `id`."""
    old, new = edit.old, edit.new
    while old is not node:
        old, new = holders[id(old)], _with_part(holders[id(old)], old, new)
    return new


def _with_part(node: t.Node, old: t.Node, new: t.Node) -> t.Node:
    return t.map_children(node, lambda child: new if child is old else child)


@lru_cache(maxsize=256)
def _declared(question: Pair) -> tuple[bool, tuple[t.Symbol, ...]]:
    """Whether it may have matrices, and the names of its counts."""
    with suppress(MeaningError):
        found = question.claim()[1].declarations
        counts = (written_name(name) for (name, n), each in found.items() if each.integer and not n)
        return any(each.shape for each in found.values()), tuple(counts)
    return True, ()


def candidates(
    written: Pair, pose: Callable[[t.Node], Pair | None]
) -> Iterator[tuple[Edit, t.Node]]:
    """Edits to the right side that survive a quick look, each with the edited side."""
    from worked_solutions.judge.sieve import sieve_for  # NumPy is slow to import.

    answer, expected = written.right, written.left
    key = exact(expected)
    operator = "iff" if written.operator == "=" and is_statement(key) else written.operator
    question = replace(written, left=key, operator=operator, right=key)
    sieve = sieve_for(question, answer) if operator in ("=", "iff") else None
    if sieve:
        matrices, counts = sieve.has_matrices, sieve.counts
    else:
        matrices, counts = _declared(pose(answer) or question)
        matrices |= any(isinstance(node, (t.Matrix, t.Listing)) for node in t.walk(answer))
    material = material_for(answer, expected, counts)
    suspects = sieve.suspects(material) if sieve else {}
    # Without a sieve each look is slow, and a step's slip is seldom in what it copies unchanged.
    sound: frozenset[int] = frozenset()
    if written.step and not sieve:
        sound = carried_over(expected, answer)
        suspects = dict.fromkeys(map(id, outcomes_in(answer)), Change.SYMBOL)
    logarithms = written.step and "ln" in t.features(expected)
    found = edits(material, suspects, matrices=matrices, logarithms=logarithms, sound=sound)
    holders = {id(child): node for node in t.walk(answer) for child in t.children(node)}
    size = len(t.walk(answer)) + len(t.walk(expected))
    effort = _STEP_EFFORT if written.step else _EFFORT
    tried, spent, looks = {answer}, 0, min(_MAX_CANDIDATES, effort // size)
    for edit in islice(found, _MAX_SIFTED):
        tree = _edited(answer, edit, holders)
        if (sieve and not sieve.admits(tree)) or tree in tried:
            continue
        tried.add(tree)
        if spent > _SEARCH_WORK or len(tried) > looks:
            break
        tally = Tally()
        survives = (sieve and sieve.is_sure_of(tree)) or ((pair := pose(tree)) and may_hold(pair))
        spent += tally.used
        if survives:
            yield diagnosed(edit, material, expected, sieve.is_slope if sieve else None), tree
    # Priors that are left out in several places are one slip, though no small edit undoes it.
    is_weighed = (flat := without_priors(expected, expected)) != expected
    if is_weighed and (pair := pose(answer)) and may_hold(replace(pair, left=flat)):
        yield Edit("factor", answer, expected, misconception="prior"), expected


def described(edit: Edit, answer: t.Node, tree: t.Node, *, latex: bool = True) -> Slip:
    """The slip, with the whole repaired answer printed afresh."""
    show = to_latex if latex else to_text
    where = to_text(edit.focus or edit.old)
    span, replacement = _flipped_term(edit, show) or (edit.old.span, _fitted(edit, answer, show))
    return Slip(edit.kind, where, show(tree), span, replacement, edit.misconception)


def quoting(slip: Slip, edit: Edit, text: str, known: Vocabulary) -> Slip:
    """With its place as the student wrote it, if that much can be read alone."""
    part = edit.focus or edit.old
    own = text[slice(*part.span)].strip() if part.span else slip.where
    with suppress(NotationError):
        if own != slip.where and "\n" not in own and read(own, known) == part:
            return replace(slip, where=own)
    return slip


def _flipped_term(edit: Edit, show: Callable[[t.Node], str]) -> tuple[t.Span, str] | None:
    """A later term's sign is mended from the end of the term before it."""
    if edit.kind != "sign" or not (isinstance(edit.old, t.Add) and isinstance(edit.new, t.Add)):
        return None
    at = next((at for at, term in enumerate(edit.old.terms) if term is edit.focus), 0)
    before, term = edit.old.terms[at - 1].span, edit.old.terms[at].span
    if not at or not before or not term:
        return None
    return (before[1], term[1]), show(t.Add((t.ZERO, edit.new.terms[at])))[1:]


def _fitted(edit: Edit, answer: t.Node, show: Callable[[t.Node], str]) -> str:
    """The new part, in brackets if its surroundings would otherwise take it apart."""
    text = show(edit.new)
    parent = next((n for n in t.walk(answer) if any(c is edit.old for c in t.children(n))), None)
    if isinstance(parent, (t.Pow, t.Call)) and t.children(parent)[0] is edit.old:
        tight = isinstance(edit.new, (t.Symbol, t.Number))
        return (
            text
            if tight or getattr(parent, "function", "") in ("E", "bars", "norm")
            else f"({text})"
        )
    if isinstance(parent, t.Add) and isinstance(edit.old, t.Neg) and not text.startswith("-"):
        return text if parent.terms[0] is edit.old else f"+ {text}"
    loose = isinstance(edit.new, (t.Add, t.Neg)) and isinstance(parent, (t.Mul, t.Neg, t.Reduce))
    return f"({text})" if loose else text


def spliced(slip: Slip, text: str) -> Slip:
    """The same slip, with the repair made in the answer's own text."""
    if slip.span is None:
        return slip
    return replace(slip, repaired=text[: slip.span[0]] + slip.replacement + text[slip.span[1] :])
