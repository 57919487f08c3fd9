"""From surface givens and formulas to a context and core trees."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from derive.meaning import facts
from derive.meaning.context import Context, Declaration, Fact, Law
from derive.meaning.declarations import declare_all
from derive.meaning.definitions import Definitions
from derive.meaning.ellipsis import without_dots
from derive.meaning.givens import statements
from derive.meaning.inference import infer_randomness, infer_shapes
from derive.meaning.lowering import Lowering
from derive.meaning.names import Names, with_pair_sums
from derive.meaning.sizes import is_open
from derive.meaning.workspace import Workspace
from derive.notation.tree import Chain, Node, Symbol

_SIZE_NAMES = ("d", "n", "m", "p", "r", "s")
_USUAL_DIMENSIONS = ("d", "D", "p", "n")


def interpret(
    givens: Sequence[Node], formulas: Sequence[Node], unknowns: Collection[Node] = ()
) -> tuple[Context, tuple[Node, ...]]:
    """Raises `MeaningError`. A given `x = ...` defines x, unless x is among the `unknowns`."""
    definitions = Definitions()
    stated = definitions.take_from(statements(givens), unknowns)
    trees = [without_dots(definitions.expand(tree)) for tree in (*stated, *formulas)]
    trees = with_pair_sums(trees)
    names = Names(trees[: len(stated)], trees[len(stated) :])
    trees = [names.resolve(tree) for tree in trees]
    stated, resolved = trees[: len(stated)], trees[len(stated) :]

    space = Workspace(names)
    space.declared.update(
        name.key for name in unknowns if isinstance(name, Symbol) and name.name in ("e", "\\pi")
    )
    assertions = declare_all(stated, space)
    infer_shapes([*assertions, *resolved], space)
    infer_randomness([*assertions, *resolved], space)

    lowering = Lowering(space, trees)
    for assertion in sorted(assertions, key=lambda node: not _is_law(node)):
        facts.assume(assertion, lowering)
    cores = [lowering.formula(formula) for formula in resolved]
    lowering.ranges.confine_free_indices(cores)
    _name_open_sizes(space)
    return _context(space), tuple(map(space.sizes.filled_in, cores))


def _is_law(statement: Node) -> bool:
    return isinstance(statement, Chain) and statement.operators[0] in ("~", "iid")


def _name_open_sizes(space: Workspace) -> None:
    """The one size that nobody stated is the formula's own d, if it has one."""
    still_open = [size for size in space.sizes.created if space.sizes.find(size) == size]
    taken = space.names.free | {name for name, _ in space.declarations}
    own = [
        name
        for name in _USUAL_DIMENSIONS
        if name in space.names.free
        and space.about(Symbol(name)) in (Declaration(), Declaration(integer=True))
    ]
    if len(still_open) == 1 and own and space.guessed_shapes:
        names = own[:1]
        space.inferred["", 0] = f"the dimension is {own[0]}"
    else:
        spare = (*_SIZE_NAMES, *(f"d_{{{n}}}" for n in range(len(still_open) + len(taken))))
        names = [name for name in spare if name not in taken and name not in space.names.bound]
    for size, name in zip(still_open, names, strict=False):
        space.sizes.settle(size, Symbol(name))
        space.count(Symbol(name))


def _context(space: Workspace) -> Context:
    fill = space.sizes.filled_in

    def filled(known: Declaration) -> Declaration:
        shape = known.shape and (fill(known.shape[0]), fill(known.shape[1]))
        law = known.law and Law(known.law.name, tuple(map(fill, known.law.parameters)))
        return replace(known, shape=shape, law=law)

    return Context(
        {
            key: filled(known) if space.sizes.created else known
            for key, known in space.declarations.items()
            if not is_open(Symbol(key[0]))
        },
        tuple(dict.fromkeys(Fact(fill(fact.statement), fact.for_all) for fact in space.facts)),
        tuple(space.independent),
        tuple(space.inferred.values()),
    )
