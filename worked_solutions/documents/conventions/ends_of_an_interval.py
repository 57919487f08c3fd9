"""`a ± b = (l, u)` gives the two ends."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from derive.notation.tree import Call, Listing, Neg, Node, features
from worked_solutions.documents.attempts import Scene
from worked_solutions.documents.conventions.kinds import Consequence, Example
from worked_solutions.documents.names import quantities, rewrite
from worked_solutions.documents.readings import Reading


def _claims(step: Reading, scene: Scene) -> Sequence[Reading]:
    match step.right:
        case Listing((low, high), "()" | "[]") if "pm" in features(step.left):
            if step.operator in ("=", "approx") and not quantities(step.left, low, high):
                lower, upper = (rewrite(step.left, partial(_signed, up)) for up in (False, True))
                return [Reading(lower, step.operator, low), Reading(upper, step.operator, high)]
    return ()


def _signed(is_upper: bool, node: Node) -> Node | None:
    match node:
        case Call("pm", (margin,)):
            return margin if is_upper else Neg(margin)
    return None


CONVENTION = Consequence(
    id="ends-of-an-interval",
    rule=r"In `a \pm b = (l, u)`, with numbers, l is a − b and u is a + b.",
    applies=Example(r"$$2.1 \pm 3.182 \times 0.252 = (1.30, 2.90)$$", "confirmed"),
    does_not_apply=Example(r"$$2.1 \pm 2 \times 0.25 = 2.1 \pm 0.5$$", "confirmed"),
    claims=_claims,
    shows="Those are its ends.",
    fails="Those are not its ends.",
)
