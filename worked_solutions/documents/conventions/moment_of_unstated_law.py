"""Where a law is given only in words, the line that first writes a mean under it sets the model."""

from __future__ import annotations

from derive.notation.tree import (
    Call,
    Chain,
    Integral,
    Node,
    Reduce,
    Symbol,
    call,
    children,
    every,
    features,
    walk,
)
from worked_solutions.documents.attempts import Failure, Standing
from worked_solutions.documents.conventions.kinds import Example, Excuse, Exemption
from worked_solutions.documents.names import is_probability, is_statistic, only_in, symbols


def _excuse(failure: Failure) -> Excuse | None:
    left, right = failure.step.left, failure.step.right
    is_unexpanded = is_statistic(left) and is_statistic(failure.reading.left)
    # It may stand second, after the name that it is given.
    is_first = failure.standing is Standing.OPENING or failure.left is failure.line.terms[1]
    if not (is_first and is_unexpanded) or failure.is_bridged:
        return None
    # With a law or a density in sight, both sides are determined.
    if any(is_statistic(node) or is_probability(node) for node in walk(right)):
        return None
    own = (each for each in failure.reading.facts if each.section in (None, failure.line.section))
    if failure.step.operator != "=" or any(_is_its_law(each.tree, left) for each in own):
        return None
    is_set_up = _averages(right, left) or _begins_the_working(failure)
    if not (is_set_up or _is_a_first_variance(left, failure)):
        return None
    message = "No formula gives its law, so it is taken as stated."
    return Excuse(message, is_condition=True, is_given=True)


def _begins_the_working(failure: Failure) -> bool:
    """The line goes on to work out a formula, in which the variables no longer stand."""
    step, known = failure.step, failure.scene.knowledge
    averaged = symbols(step.left)
    goes_on = failure.right is not failure.line.terms[-1] and not failure.line.is_working
    has_moments = any(map(is_statistic, (n for g in failure.reading.givens for n in walk(g))))
    is_described = has_moments or any(map(known.has_a_mean, averaged))
    is_worked_out = bool(only_in(averaged, symbols(step.right)))
    return goes_on and is_worked_out and (bool(every(Integral, step.right)) or not is_described)


def _is_its_law(given: Node, mean: Node) -> bool:
    """It is of a name in the mean. A prior is not the law of a mean that is given the data."""
    if not (isinstance(given, Chain) and given.operators[0] in ("~", "iid")):
        return False
    drawn = symbols(given.sides[0])
    if only_in(drawn, symbols(mean)) == drawn:
        return False
    return "given" not in features(mean) or given.sides[0] not in walk(children(mean)[0])


def _averages(value: Node, mean: Node) -> bool:
    """Whether it sums or integrates over the one variable of the mean, in either case of letter."""
    bound = (
        node.variable if isinstance(node, Integral) else node.index
        for node in walk(value)
        if isinstance(node, (Integral, Reduce))
    )
    if getattr(mean, "function", "") != "E":
        return False
    letters = {name.name.lower() for name in symbols(children(mean)[0])}
    return len(letters) == 1 and any(each and each.name.lower() in letters for each in bound)


def _is_a_first_variance(left: Node, failure: Failure) -> bool:
    """Whether the variable's mean, which says nothing of its spread, is all that is known of it."""
    match left:
        case Call("Var", (Symbol() as name,)):
            known = failure.scene.knowledge
            said = (*known.derived, *(each.tree for each in known.constraints([name])))
            parts = (node for tree in (*said, *failure.reading.givens) for node in walk(tree))
            moments = {node for node in parts if is_statistic(node) and name in walk(node)}
            return moments == {call("E", name)}
    return False


CONVENTION = Exemption(
    id="moment-of-unstated-law",
    rule="If no formula gives the law of X, a mean that is written as an integral or sum over x, "
    "or as a formula that is then worked out, is taken as stated. So is a variance, where only the "
    "mean is known.",
    applies=Example(r"$$E[M] = \int_0^t \frac{n m^n}{t^n} \, dm$$", "assumed"),
    does_not_apply=Example(
        r"Let $M \sim U(0, t)$. $$E[M] = \int_0^t \frac{m}{t} \, dm$$", "confirmed"
    ),
    excuse=_excuse,
)
