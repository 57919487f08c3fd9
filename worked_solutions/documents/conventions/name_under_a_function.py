"""A new name may be brought in through its logarithm or its square."""

from __future__ import annotations

from derive.notation.tree import (
    Apply,
    Call,
    Derivative,
    Mul,
    Neg,
    Node,
    Number,
    Pow,
    Symbol,
    call,
    every,
    walk,
)
from worked_solutions.documents.attempts import Failure, Standing
from worked_solutions.documents.conventions.kinds import Example, Excuse, Exemption
from worked_solutions.documents.names import is_unknown_function, name_of, shown, symbols, unsigned

_STATISTICS = frozenset({"X", "G", r"\chi"})


def _excuse(failure: Failure) -> Excuse | None:
    left = failure.step.left
    match unsigned(left):
        case Call("ln", (Symbol() as name,)) | Pow(Symbol() as name, Number() | Neg(Number())):
            known = failure.scene.knowledge
            is_new = name_of(name) not in (*known.seen, *symbols(failure.reading.right))
            # Pearson's X² is set to its arithmetic, whatever X has been.
            is_new |= name.name in _STATISTICS and not (
                symbols(failure.step.right) or failure.reading.definitions
            )
            if is_new and failure.standing is Standing.OPENING:
                return Excuse(f"It says what {shown(name)} is.", is_condition=True)
        case Mul((Symbol("\\mathrm{plim}"), Symbol() as name)) | Apply(
            Symbol("\\mathrm{plim}"), (name,)
        ):
            return Excuse(f"It says what {shown(name)} tends to.", is_condition=True)
    if failure.standing is Standing.OPENING and (function := _undefined_function(failure)):
        return Excuse(f"It says what {shown(function)} is.", is_condition=True)
    return None


def _undefined_function(failure: Failure) -> Node | None:
    """The L of `ln(L(a)/L(b)) = ..`, or a density under a logarithm, set to a formula."""
    reading = failure.reading
    if every(Derivative, reading.left) or any(map(is_unknown_function, walk(reading.right))):
        return None
    vanished, _ = reading.unexplained()
    functions = [
        each
        for each in vanished
        if isinstance(each, Apply)
        and (not each.arguments or call("ln", each) in walk(reading.left))
    ]
    return functions[0] if len(functions) == 1 and not failure.line.is_working else None


CONVENTION = Exemption(
    id="name-under-a-function",
    rule="A line that opens with the logarithm, power or plim of a name, or with a function that "
    "has no formula, says what that is.",
    applies=Example(r"Expanding, $$\ln \Lambda = (x + d)^2 - x^2 $$", "assumed"),
    does_not_apply=Example(r"Let $L = e^x$. $$\ln L = x$$", "confirmed"),
    excuse=_excuse,
)
