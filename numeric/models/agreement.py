"""How far two clusterings of the same rows agree."""

import numpy as np

from numeric.models.arrays import Integers


def cross_table(one: Integers, other: Integers, shape: tuple[int, int]) -> Integers:
    cells = np.bincount(one * shape[1] + other, minlength=shape[0] * shape[1])
    return cells.reshape(shape)


def adjusted_rand_index(one: Integers, other: Integers) -> float:
    """1 if they group the rows alike, and about 0 by chance."""
    table = cross_table(one, other, (one.max() + 1, other.max() + 1))
    both, first, second = map(_pairs, (table, table.sum(axis=1), table.sum(axis=0)))
    if first == second == both:
        return 1.0
    by_chance = first * second / _pairs(np.array([len(one)]))
    return (both - by_chance) / ((first + second) / 2 - by_chance)


def _pairs(counts: Integers) -> int:
    return int((counts * (counts - 1)).sum()) // 2
