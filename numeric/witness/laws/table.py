"""One joint law in numbers: a network's conditional tables, and the marginals that they give."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from math import prod

from numeric.witness.laws.members import TOO_MANY, Variable
from numeric.witness.laws.networks import Network, ancestors
from numeric.witness.numbers.scalars import HALF, ONE, ZERO, Scalar
from numeric.witness.numbers.signals import OutOfReach, Rejected
from numeric.witness.sampling.world import Meter

States = tuple[int, ...]
Share = Callable[[Variable, States, int], Scalar]
"""The chance of one state, given the parents' states and that it is none of those before."""

_MOST_ROWS = 150


class Table:
    def __init__(
        self, network: Network, sizes: Mapping[Variable, int], share: Share, meter: Meter
    ) -> None:
        self.network, self.sizes, self._meter = network, sizes, meter
        counts = (prod(sizes[p] for p in parents) for parents in network.parents.values())
        if sum(counts) > _MOST_ROWS:
            raise OutOfReach(TOO_MANY)
        if any(sizes[variable] != 2 for variable in network.parity):
            raise Rejected
        self.rows = {
            variable: {
                states: self._row(variable, states, share) for states in self.assignments(parents)
            }
            for variable, parents in network.parents.items()
        }
        self._masses: dict[frozenset[tuple[Variable, int]], Scalar] = {}

    def assignments(self, variables: Sequence[Variable]) -> Iterator[States]:
        return product(*(range(self.sizes[variable]) for variable in variables))

    def _row(self, variable: Variable, states: States, share: Share) -> list[Scalar]:
        network = self.network
        if variable in network.parity:
            first = share(variable, (), 0) if states else HALF
            return [first, 1 - first][:: -1 if sum(states) % 2 else 1]
        if variable.name in network.alike:
            variable = variable._replace(indices=(1,) * len(variable.indices))
        row, left = [], ONE
        for state in range(self.sizes.get(variable, self._size_of_family(variable)) - 1):
            row.append(left * share(variable, states, state))
            left = left - row[-1]
        return [*row, left]

    def _size_of_family(self, member: Variable) -> int:
        return next(size for other, size in self.sizes.items() if other.name == member.name)

    def mass(self, known: Mapping[Variable, int]) -> Scalar:
        """The probability that these variables are in these states."""
        key = frozenset(known.items())
        if (found := self._masses.get(key)) is None:
            if not known.keys() <= self.network.parents.keys():
                raise OutOfReach("a probability in it is of a member that its law does not have")
            needed = ancestors(self.network.parents, known)
            order = [variable for variable in self.network.parents if variable in needed]
            found = self._masses[key] = self._summed(order, 0, dict(known))
        return found

    def _summed(self, order: Sequence[Variable], place: int, states: dict[Variable, int]) -> Scalar:
        if place == len(order):
            return ONE
        self._meter.spend(2)
        variable = order[place]
        row = self.rows[variable][tuple([states[p] for p in self.network.parents[variable]])]
        if variable in states:
            return row[states[variable]] * self._summed(order, place + 1, states)
        total = ZERO
        for state, chance in enumerate(row):
            states[variable] = state
            total = total + chance * self._summed(order, place + 1, states)
        del states[variable]
        return total
