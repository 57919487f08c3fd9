import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from scipy import stats

from derive.topics.written import Factors, Terms
from numeric.evaluate import to_numpy

t, mu = sp.symbols("t mu", real=True)
j, k, n, d, p, N = sp.symbols("j k n d p N", integer=True, positive=True)
x, phi = sp.IndexedBase("x"), sp.IndexedBase("phi")
S, v = sp.MatrixSymbol("S", d, d), sp.MatrixSymbol("v", d, 1)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_scalars_broadcast_even_when_the_result_is_constant():
    assert_allclose(to_numpy((t - mu) ** 2, t, mu)([[1], [2]], [0, 1]), [[1, 0], [4, 1]])
    assert to_numpy(sp.log(2), t)(np.zeros(3)).shape == (3,)


def test_written_forms_have_their_plain_value():
    assert to_numpy(Factors(-sp.S.Half, Terms(t, -1)), t)(5) == -2


def test_a_sum_reads_its_size_from_the_data_and_broadcasts(rng):
    data, means = rng.normal(size=7), np.linspace(-1, 1, 7)
    spread = to_numpy(sp.Sum((x[n] - mu) ** 2, (n, 1, N)) / N, x, mu)
    assert_allclose(spread(data, means), [np.mean((data - mean) ** 2) for mean in means])


def test_an_inner_sum_may_reuse_the_index(rng):
    data, mean = rng.normal(size=5), sp.Sum(x[n], (n, 1, N)) / N
    assert_allclose(to_numpy(sp.Sum((x[n] - mean) ** 2, (n, 1, N)) / N, x)(data), data.var())


def test_nested_sums_products_and_free_indices(rng):
    table, data = rng.random((3, 4)), rng.random((5, 4))
    total = sp.Sum(sp.Product(phi[k, j] ** x[n, j], (j, 1, p)), (n, 1, N))
    expected = (table[:, None] ** data).prod(axis=2).sum(axis=1)
    assert_allclose(to_numpy(total, phi, x, k)(table, data, [1, 2, 3]), expected)


def test_triangular_and_empty_sums():
    pairs = to_numpy(sp.Sum(x[j] * x[n], (j, 1, n - 1), (n, 1, N)), x)
    assert pairs([1, 2, 3]) == 1 * 2 + 1 * 3 + 2 * 3


def test_matrices_of_symbolic_size(rng):
    root, vector = rng.normal(size=(4, 4)), rng.normal(size=4)
    matrix = root @ root.T
    solved = np.linalg.solve(matrix, vector)
    assert_allclose(to_numpy(S.I * v / 2, S, v)(matrix, vector), solved / 2)
    assert to_numpy(v.T * S.I * v, S, v)(matrix, vector) == pytest.approx(vector @ solved)
    scalar = sp.log(sp.Determinant(S)) + sp.Trace(S + sp.Identity(d))
    assert_allclose(to_numpy(scalar, S)(matrix), np.linalg.slogdet(matrix)[1] + matrix.trace() + 4)
    assert_allclose(to_numpy(sp.Matrix([[t, 1], [0, t]]), t)(2), [[2, 1], [0, 2]])


def test_cases_and_relations():
    entropy = to_numpy(sp.Piecewise((t * sp.log(t), t > 0), (0, True)), t)
    assert_allclose(entropy([0, 2]), [0, 2 * np.log(2)])
    assert to_numpy((t > 0) & (t < 2), t)([-1, 1, 3]).tolist() == [False, True, False]


def test_integrals_of_a_supplied_function():
    f = sp.Function("f")
    below = to_numpy(sp.Integral(f(t), (t, -sp.oo, mu)), f, mu)
    assert_allclose(below(stats.norm.pdf, [0, 1]), stats.norm.cdf([0, 1]))
    assert to_numpy(sp.Integral(t, (t, 0, 2)))() == pytest.approx(2)


def test_the_log_of_a_large_factorial_is_finite():
    assert to_numpy(sp.log(sp.factorial(n)), n)(500) == pytest.approx(np.log(range(1, 501)).sum())


@pytest.mark.parametrize(
    ("expression", "arguments", "values", "message"),
    [
        (t + mu, [t], [1], "also depends on mu"),
        (x[n - 1], [x, n], [[1, 2], 1], "outside 1 to 2"),
        (sp.Sum(x[n] * phi[n], (n, 1, N)), [x, phi], [[1, 2], [1, 2, 3]], "N is ., but"),
        (S * v, [S, v], [np.eye(2), [1, 2, 3]], "d is 2, but v has length 3"),
        (sp.Sum(2**-n, (n, 1, sp.oo)), [], [], "has no end"),
        (sp.Function("f")(t), [t], [1], "no numerical value"),
    ],
)
def test_a_bad_call_names_its_cause(expression, arguments, values, message):
    with pytest.raises(ValueError, match=message):
        to_numpy(expression, *arguments)(*values)
