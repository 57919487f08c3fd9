"""A derivative is zero only for what is known not to depend on the variable.

The engines hold every other symbol fixed. So wherever a reader would expect one to move too, the
formula is refused, with the definition that would settle it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NoReturn

from derive.core import tree as c
from derive.core.scopes import free_symbols
from derive.core.writing import name_text, to_text
from derive.meaning.errors import Unsupported
from derive.meaning.spelling import capitalised, is_capital, is_small_greek, letters_within
from derive.meaning.workspace import Workspace
from derive.notation import tree as t

# The x of μ_x and σ_x only says whose summary it is.
_SUMMARIES = frozenset({"\\mu", "\\sigma", "\\Sigma", "\\rho", "\\tau", "\\Lambda", "s", "S", "m"})
_WEIGHTS = frozenset({"w", "W", "b", "\\theta", "\\Theta", "\\beta", "\\phi"})
_PREDICTED = frozenset({"y", "Y", "p", "P", "f"})
# What is usually computed from each kind of variable.
_FROM_WEIGHTS = frozenset("zahoerfgpuLJEC") | {"\\ell", "\\mathcal{L}", "\\eta", "\\delta"}
# What d/dx and d/dt may well be meant to move, in which case the verdict says that they do not.
_MOVING = {"x": ("y",), "t": ("x", "y", "z")}
_FROM = {"x": frozenset("yuvfgh"), "t": frozenset("xyzuvfghsr"), "z": frozenset("ahsyLJ")}
_KINKED = frozenset({"abs", "sign", "floor", "ceil", "max", "min", "norm_1", "norm_infinity"})


def _refuse(symbol: c.Symbol, variable: c.Node, whole: t.Node) -> NoReturn:
    names = to_text(symbol), to_text(variable)
    raise Unsupported("I do not know how {} depends on {}; define it".format(*names), whole)


def _others(body: c.Node, varied: c.Symbol) -> Iterator[c.Symbol]:
    """The free symbols and unknown functions."""
    functions = (node.function for node in c.walk(body) if isinstance(node, c.Apply))
    return (s for s in (*free_symbols(body).values(), *functions) if s.key != varied.key)


def refuse_labels(space: Workspace, varied: c.Symbol, body: c.Node, whole: t.Node) -> None:
    """Z_θ changes with θ, and x_{t|t-1} with t, although the letter is only a part of the name."""
    present = free_symbols(body)
    for symbol in present.values():
        if (varied.name.labels or varied.name.accents) and varied.name.base in symbol.name.labels:
            continue  # Z_{θ_0} changes with θ_0, but the w of λ_w is not w_1.
        # The X of μ_X names a variable, and is none of its values.
        is_named = varied.key in present or is_capital(varied.name)
        is_summary = symbol.name.base in _SUMMARIES and is_named
        if varied.name.base in letters_within(symbol.name) and not is_summary:
            _refuse(symbol, varied, whole)


def _refuse_indices(varied: c.Symbol, body: c.Node, whole: t.Node) -> None:
    """Z_n changes with n, but has no slope: an index counts."""
    members = (n for n in c.walk(body) if isinstance(n, (c.Symbol, c.Entry, c.Measure, c.Event)))
    if any(varied.key in free_symbols(index) for each in members for index in each.indices):
        raise Unsupported(f"I cannot differentiate by {to_text(varied)}, an index", whole)


def refuse_parts(space: Workspace, varied: c.Symbol, body: c.Node, whole: t.Node) -> None:
    """What is part of the variable, or made of it: w_1 for w, or x̄ and X for x_i."""
    refuse_labels(space, varied, body, whole)
    is_present = _stands_whole(varied, body)
    for symbol in free_symbols(body).values():
        if symbol.key != varied.key and _is_part(varied, symbol, is_present=is_present):
            _refuse(symbol, varied, whole)


def refuse_followers(
    space: Workspace, varied: c.Symbol, body: c.Node, whole: t.Node, *, by_equations: bool
) -> None:
    """Given X ~ Bin(n, p), X changes as n tends to a limit, though n is not written beside it."""
    equations = [
        free_symbols(fact.statement).keys() - {index.key for index in fact.for_all}
        for fact in space.facts
        if by_equations and getattr(fact.statement, "operator", "") == "="
    ]
    for symbol in _others(body, varied):
        about = space.about(symbol)
        sources = (*(about.shape or ()), *filter(None, [about.law]))
        is_tied = any({symbol.key, varied.key} <= keys for keys in equations)
        if is_tied or any(varied.key in free_symbols(source) for source in sources):
            _refuse(symbol, varied, whole)


def _stands_whole(varied: c.Symbol, body: c.Node) -> bool:
    """Beside w^T x, w_0 is another quantity. Beside w_1 alone, it may well be a part of w."""
    entries = [node.of for node in c.walk(body) if isinstance(node, c.Entry)]
    uses = (n for n in c.walk(body) if isinstance(n, c.Symbol) and _is_copy(n, varied))
    return sum(1 for _ in uses) > sum(isinstance(n, c.Symbol) and n == varied for n in entries)


def _is_copy(symbol: c.Symbol, varied: c.Symbol) -> bool:
    is_bound_for_it = symbol.name.copy > 0 and symbol.name._replace(copy=0) == varied.name
    return symbol.key == varied.key or is_bound_for_it


def _is_member(symbol: c.Symbol) -> bool:
    return bool(symbol.indices) or any(label.isdigit() for label in symbol.name.labels)


def _is_part(varied: c.Symbol, other: c.Symbol, *, is_present: bool) -> bool:
    ours, theirs = varied.name, other.name
    if ours.base == theirs.base and ours.marks == theirs.marks:
        if theirs.accents == (*ours.accents, "bar"):
            return _is_member(varied)
        if ours.accents != theirs.accents or ours.raised != theirs.raised:
            return ours.accents == theirs.accents
        if _is_member(varied) and _is_member(other):
            return len(varied.indices) != len(other.indices) and not is_present
        return (_is_member(varied) or _is_member(other)) and not is_present
    small, big = (other, varied) if is_capital(ours) else (varied, other)
    is_matrix = (bool(big.shape) or not is_present) and not _is_member(big) and _is_member(small)
    return is_matrix and capitalised(small.name).base == big.name.base


def refuse_hidden(space: Workspace, node: c.Derivative, written: t.Derivative) -> None:
    varied, body = node.varied, node.body
    lone = body.of if isinstance(body, c.Entry) else body
    if isinstance(written.body, t.Symbol) and isinstance(lone, c.Symbol) and lone.key != varied.key:
        _refuse(lone, node.variable, written)
    refuse_parts(space, varied, body, written)
    _refuse_indices(varied, body, written)
    present = free_symbols(body)
    # The z of p(x, z) is a value of a variable, and is computed from nothing.
    values = [part.value for part in c.walk(body) if isinstance(part, c.Outcome)]
    for symbol in (symbol for symbol in present.values() if symbol not in values):
        is_other = symbol.key != varied.key and symbol not in space.bound
        if is_other and _is_computed(space, symbol, varied, is_alone=varied.key not in present):
            _refuse(symbol, node.variable, written)
    if varied.key not in present and (unsaid := _with_unsaid_parameters(space, body, varied)):
        names = to_text(unsaid), to_text(node.variable)
        raise Unsupported("say whether {} depends on {}, as in p_θ(x)".format(*names), written)
    if written.total:
        for symbol in present.values():
            if symbol.name.base in _MOVING.get(varied.name.base, ()) and not symbol.indices:
                space.say(f"{to_text(symbol)} does not depend on {to_text(varied)}")
    functions = {part.function.name for part in c.walk(body) if isinstance(part, c.Apply)}
    for symbol in _others(body, varied):
        if symbol.name not in functions and symbol.name in space.applied:
            _refuse(symbol, node.variable, written)
    _refuse_ties(space, node, written)
    _refuse_moved_laws(space, node, written)


def _with_unsaid_parameters(space: Workspace, body: c.Node, varied: c.Symbol) -> c.Node | None:
    """Who differentiates f(x), p(x) or E[X] alone by θ means a model that has θ in it."""
    if not (varied.name.base in _WEIGHTS or is_small_greek(varied.name)):
        return None
    for node in c.walk(body):
        if isinstance(node, (c.Apply, c.Density)):
            if not (node.measure if isinstance(node, c.Density) else node).parameters:
                return node
        elif isinstance(node, c.Statistic):
            about = map(space.about, free_symbols(node).values())
            if any(each.random and not each.law for each in about):
                return node
    return None


def _is_computed(space: Workspace, symbol: c.Symbol, varied: c.Symbol, *, is_alone: bool) -> bool:
    """ŷ is a prediction. And who differentiates z^T z by w means that z is computed from w."""
    name, by = symbol.name, varied.name
    if name.accents == ("hat",) and name.base in _PREDICTED and by.base != name.base:
        return not by.accents or by.base in _WEIGHTS
    if not is_alone or name.base == by.base or name.labels[:1] == ("0",):
        return False
    usual = _FROM_WEIGHTS if by.base in _WEIGHTS else _FROM.get(by.base, frozenset())
    return name.base in usual and not space.about(symbol).integer


def _refuse_ties(space: Workspace, node: c.Derivative, written: t.Derivative) -> None:
    """Given x² + y² = 1, d/dx moves y too, and ∂/∂x does not. Given E[X] = μ, μ moves the mean."""
    averages = any(isinstance(part, c.Statistic) for part in c.walk(node.body))
    present = free_symbols(node.body)
    for fact in space.facts:
        statement, tied = fact.statement, free_symbols(fact.statement)
        if node.varied.key not in tied or getattr(statement, "operator", "") != "=":
            continue
        of_a_mean = averages and any(isinstance(part, c.Statistic) for part in c.walk(statement))
        for key, symbol in tied.items():
            is_free = symbol not in fact.for_all and not space.about(symbol).integer
            moves = (written.total and is_free) or (of_a_mean and space.about(symbol).random)
            if key != node.varied.key and key in present and moves:
                given = f"the given {to_text(statement)} ties {name_text(symbol.name)}"
                raise Unsupported(f"{given} to {to_text(node.variable)}; define it", written)


def _refuse_moved_laws(space: Workspace, node: c.Derivative, written: t.Derivative) -> None:
    """Given X ~ N(m, 1) and m + t = 1, t moves the mean of X, through however many givens."""
    means = (part for part in c.walk(node.body) if isinstance(part, (c.Statistic, c.Law)))
    shaping = [
        symbol
        for mean in means
        for symbol in free_symbols(mean).values()
        if isinstance(mean, c.Law) or space.about(symbol).random
    ]
    for symbol in shaping:
        if law := space.about(symbol).law:
            shaping += (other for other in free_symbols(law).values() if other not in shaping)
    equations = [
        free_symbols(fact.statement).keys() - {index.key for index in fact.for_all}
        for fact in space.facts
        if isinstance(fact.statement, c.Relation) and fact.statement.operator == "="
    ]
    tied = {node.varied.key}
    while more := {key for keys in equations if keys & tied for key in keys} - tied:
        tied |= more
    for symbol in shaping:
        if symbol.key in tied and symbol.key != node.varied.key:
            _refuse(symbol, node.variable, written)


def note_kinks(space: Workspace, slope: c.Derivative) -> None:
    """A verdict on the slope of |x|, ReLU or a step says nothing of where that has none."""
    calls = [call for call in c.every(c.Call, slope.body) if call.function in _KINKED]
    # The cases of a named density only keep it to its support.
    cases = [] if space.densities else c.every(c.Cases, slope.body)
    parts = [*calls, *(each for case in cases for each in case.conditions if each)]
    moved = {slope.varied.key}
    for each in c.every(c.Entrywise, slope.body) if parts else ():
        moved.update(name.key for name in each.bound if slope.varied.key in free_symbols(each))
    if any(not moved.isdisjoint(free_symbols(part)) for part in parts):
        space.say("derivatives are taken away from kinks and jumps")
