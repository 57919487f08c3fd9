"""Turn what the givens assert into core facts and laws."""

from __future__ import annotations

from dataclasses import replace

from derive.meaning import laws, products, statements
from derive.meaning.context import Law
from derive.meaning.declarations import give_property
from derive.meaning.definitions import INDEX_LETTERS
from derive.meaning.errors import MeaningError, Unsupported
from derive.meaning.lowering import Lowering
from derive.meaning.scopes import free_symbols
from derive.meaning.sizes import length
from derive.meaning.workspace import Typed
from derive.notation import to_text
from derive.notation import tree as t


def assume(statement: t.Node, lowering: Lowering) -> None:
    match statement:
        case t.Chain((t.Symbol() as subject, law), ("~" | "iid",)):
            _give_law(subject, law, lowering)
        case t.Chain((subject, members), ("in",)) if ends := statements.whole_number_range(members):
            _count(subject, ends, lowering)
        case t.Chain((_, t.Symbol(name)), ("in",)) if name.startswith("\\mathcal"):
            pass  # Membership of an unnamed space restricts nothing that the engines could use.
        case _:
            _record(statements.lower(lowering, statement), lowering)


def _count(subject: t.Node, ends: tuple[t.Node, t.Node], lowering: Lowering) -> None:
    core = lowering.typed(subject).node
    name = core.of if isinstance(core, t.Entry) else core
    if isinstance(name, t.Symbol):
        lowering.space.declare(name, integer=True)
    if ends[0] == t.ONE:
        lowering.space.count(ends[1])
    elif isinstance(ends[1], t.Symbol):
        lowering.space.declare(ends[1], integer=True)
    _record(statements.lower(lowering, statements.within(subject, ends)), lowering)


def _record(statement: t.Node, lowering: Lowering) -> None:
    if isinstance(statement, t.Logic) and statement.operator == "and":
        for part in statement.parts:
            _record(part, lowering)
        return
    names = _running_indices(statement, lowering)
    if pair := _two_members(statement, names):
        # x_i ≠ x_j and Cov(X_i, X_j) = 0 are said of different members.
        if not isinstance(statement, t.Relation) or statement.operator not in ("=", "!="):
            names = ()
        else:
            statement = t.Logic("or", (t.Relation("=", *pair), statement))
    lowering.space.assume(statement, names)


def _running_indices(statement: t.Node, lowering: Lowering) -> tuple[t.Symbol, ...]:
    """A fact about x_n is about every n; one about x_N is about the last member only."""
    free = free_symbols(statement)
    return tuple(
        {
            index: None
            for node in t.walk(statement)
            for written in getattr(node, "indices", ())
            for index in free_symbols(written).values()
            if index.key in free and not index.indices and index.name.rstrip("'″") in INDEX_LETTERS
        }
    )


def _two_members(statement: t.Node, names: tuple[t.Symbol, ...]) -> tuple[t.Node, t.Node] | None:
    seen: dict[t.Key, t.Node] = {}
    for node in t.walk(statement):
        match node:
            case t.Symbol(indices=(index,)) if index in names:
                if seen.setdefault(node.key, index) != index:
                    return seen[node.key], index
    return None


def _give_law(subject: t.Symbol, written: t.Node, lowering: Lowering) -> None:
    space = lowering.space
    name, surface = laws.named_law(written)
    parameters = [lowering.typed(parameter) for parameter in surface]
    if name == "normal" and (
        shape := parameters[0].shape or parameters[1].shape or space.about(subject).shape
    ):
        parameters = _multivariate(
            subject, parameters, length(shape) if t.ONE in shape else shape[0], lowering
        )
    else:
        for requirement in laws.FAMILIES[name].requires:
            _require(laws.with_parameters(requirement, surface), lowering)
        if name == "normal":
            _take_positive_root(parameters[1].node, lowering)
    if name == "categorical":
        _require_probabilities(parameters[0], lowering)
    if name == "binomial":
        space.count(parameters[0].node)
    law = Law(name, tuple(parameter.node for parameter in parameters))
    if space.about(subject).law not in (None, law):
        raise MeaningError(f"{to_text(subject)} is given two different distributions", subject)
    indices = tuple(index for index in subject.indices if isinstance(index, t.Symbol))
    if len(indices) < len(subject.indices):
        raise Unsupported(f"give one distribution for all of {subject.name}_i", subject)
    space.declare(subject, law=law, indices=indices)


def _take_positive_root(variance: t.Node, lowering: Lowering) -> None:
    """The σ of N(μ, σ²) is a standard deviation. The a of N(0, a²) may be any factor."""
    match variance:
        case t.Pow(t.Symbol(name) as root, t.TWO) if name.startswith("\\sigma"):
            if not lowering.space.about(root).random:
                _record(t.Relation(">", root, t.ZERO), lowering)
                lowering.space.inferred[name, -2] = f"{to_text(root)} > 0"


def _require(requirement: t.Node, lowering: Lowering) -> None:
    core = statements.lower(lowering, requirement)
    symbols = free_symbols(core).values()
    if not symbols and isinstance(core, t.Relation):
        # A degenerate law, such as Bernoulli(1), may be written with numbers.
        core = replace(core, operator=core.operator[0] + "=")
    if not any(lowering.space.about(symbol).random for symbol in symbols):
        _record(core, lowering)


def _require_probabilities(vector: Typed, lowering: Lowering) -> None:
    if vector.shape is None:
        raise Unsupported("say that the probabilities are a vector, in \\mathbb{R}^K", vector.node)
    if isinstance(vector.node, t.Matrix):
        entries = t.children(vector.node)
        total: t.Node = t.Add(tuple(entries))
    else:
        index = t.Symbol("i″")
        entries = (t.Entry(vector.node, (index,)),)
        total = t.Reduce("sum", index, t.ONE, length(vector.shape), entries[0])
    for entry in entries:
        _record(t.Relation(">", entry, t.ZERO), lowering)
    _record(t.Relation("=", total, t.ONE), lowering)


def _multivariate(
    subject: t.Symbol, parameters: list[Typed], size: t.Node, lowering: Lowering
) -> list[Typed]:
    space = lowering.space
    column, square = (size, t.ONE), (size, size)
    if not space.sizes.fit(space.about(subject).shape or column, column):
        raise MeaningError(f"{to_text(subject)} and its distribution differ in shape", subject)
    space.declare(subject, shape=column)
    mean = products.alike(
        [Typed(subject, column), parameters[0]], "X and its mean are", subject, space
    )[1]
    if not space.sizes.fit(parameters[1].shape, square):
        raise MeaningError(f"the covariance of {to_text(subject)} must be a square matrix", subject)
    covariance = parameters[1].node
    factors = covariance.factors if isinstance(covariance, t.Mul) else (covariance,)
    names = [f for f in factors if isinstance(f, t.Symbol) and space.about(f).shape]
    if len(names) == 1 and not any(isinstance(factor, t.Call) for factor in factors):
        give_property(names[0], "positive_definite", space)
    return [mean, parameters[1]]
