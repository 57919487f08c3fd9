"""A brace that says what its part equals is a given for the next step."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.notation.tree import ZERO, Add, Mul, Node, Symbol
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.discourse.braces import Mark, with_marks_put
from worked_solutions.documents.discourse.lines import Term, read_term, read_text
from worked_solutions.documents.names import repeated_in, rewrite, unsigned

_ZEROS = frozenset({ZERO, Symbol(r"\mathbf{0}")})


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    step = attempt.step
    term = next((each for each in scene.line.terms if each.tree is step.left), None)
    if term and (left := _as_annotated(term)) and left != step.left:
        posed = replace(step, left=left)
        yield Proposal(posed, "each marked part is what its mark says", (), True, True)


def _as_annotated(term: Term) -> Node | None:
    def value_of(mark: Mark) -> str | None:
        is_read = read_term(replace(term.side, text=mark.label), term.vocabulary).tree is not None
        # Under p + … + p, a label with no = may count the terms.
        is_a_count = not mark.is_a_value and repeated_in(read_text(mark.part) or ZERO)
        return mark.label if is_read and r"\text" not in mark.label and not is_a_count else None

    tree = with_marks_put(term, value_of)
    return tree and rewrite(tree, _without_zero_terms)


def _without_zero_terms(node: Node) -> Node | None:
    """A mark's 0 does not say its shape, so a product with it may seem not to fit the sum."""
    if not isinstance(node, Add):
        return None
    kept = [rewrite(term, _without_zero_terms) for term in node.terms if not _is_zero(term)]
    return Add(tuple(kept)) if len(kept) > 1 else next(iter(kept), ZERO)


def _is_zero(term: Node) -> bool:
    product = unsigned(term)
    return isinstance(product, Mul) and not _ZEROS.isdisjoint(product.factors)


CONVENTION = Alternative(
    id="annotated-part",
    rule=r"After `\underbrace{...}_{=0}` or `\cancelto{0}{...}`, the next side may use that value.",
    applies=Example(r"$$S = a^2 + \underbrace{2 a b}_{=0} + b^2 = a^2 + b^2$$", "confirmed"),
    does_not_apply=Example(
        r"$$S = a^2 + \underbrace{2 a b}_{\text{cross}} + b^2 = (a + b)^2$$", "confirmed"
    ),
    cost=12,
    propose=_propose,
    may_confirm=True,
    may_refute=True,
    is_supposition=False,
)
