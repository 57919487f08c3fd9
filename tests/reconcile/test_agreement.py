import numpy as np
import pytest
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

from numeric.models.agreement import adjusted_rand_index
from worked_solutions.digits import load_digits


@pytest.mark.parametrize("groups", [(1, 1), (1, 4), (3, 7), (20, 20)])
def test_the_rand_index_matches_scikit_learn(groups):
    generator = np.random.default_rng(0)
    one = generator.integers(groups[0], size=200)
    other = (one + (generator.random(200) < 0.3) * generator.integers(9, size=200)) % groups[1]
    assert adjusted_rand_index(one, other) == pytest.approx(adjusted_rand_score(one, other))


def test_the_default_digits_are_scikit_learns():
    grey, labels = datasets.load_digits(return_X_y=True)
    digits = load_digits()
    assert np.array_equal(digits.pixels, grey >= 8)
    assert digits.labels == tuple(map(str, labels))
