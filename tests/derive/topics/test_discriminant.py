import pytest
import sympy as sp

from derive.topics import ModelError, latex
from derive.topics.boundary import boundary, coefficients
from derive.topics.densities import bernoulli, laplace, normal, poisson
from derive.topics.discriminant import classify, discriminant

x, z, mu_a, mu_b = sp.symbols("x z mu_A mu_B", real=True)
sigma_a, sigma_b = sp.symbols("sigma_A sigma_B", positive=True)


def log_ratio(first, second, **weights):
    return discriminant(normal(x, *first), normal(x, *second), x, **weights).results["y"]


def test_the_discriminant_keeps_the_order_of_its_classes():
    y = log_ratio((4, 1), (2, 4))
    assert latex(y) == r"\ln 2 - \frac{1}{2} (x - 4)^{2} + \frac{1}{8} (x - 2)^{2}"


def test_costs_can_undo_priors():
    assert log_ratio((4, 1), (2, 4), priors=(1, 3), costs=(3, 1)) == log_ratio((4, 1), (2, 4))


def test_what_two_densities_share_cancels():
    y = discriminant(poisson(x, 3), poisson(x, 5), x)["y"]
    assert y == 2 + x * sp.log(sp.Rational(3, 5))


def test_several_features():
    first, second = normal(x, 1, 1) * normal(z, 1, 1), normal(x, -1, 1) * normal(z, -1, 1)
    assert sp.expand(discriminant(first, second, [x, z])["y"]) == 2 * x + 2 * z


def test_a_tie_is_found_exactly_and_goes_to_the_second_class():
    decided = classify(log_ratio((4, 1), (2, 4), priors=(1, 2)), x, [3, 4, 6])
    assert (decided["labels"], decided["ties"]) == (("B", "A", "B"), (6,))


def test_the_log_of_a_fraction_stays_whole():
    y = log_ratio((7, 1), (2, 9), priors=(1, 2))
    for value in (*classify(y, x, [3])["values"], *boundary(y, x)["roots"]):
        assert value.atoms(sp.log) == {sp.log(sp.Rational(3, 2))}


def test_coefficients_are_written_as_in_a_textbook():
    w2 = coefficients(log_ratio((mu_a, sigma_a**2), (mu_b, sigma_b**2)), x).results["w2"]
    expected = r"-\frac{1}{2} \left(\frac{1}{\sigma_{A}^{2}} - \frac{1}{\sigma_{B}^{2}}\right)"
    assert latex(w2) == expected


@pytest.mark.parametrize(
    ("first", "second", "priors", "roots", "signs"),
    [
        ((4, 1), (2, 4), (1, 2), (sp.Rational(10, 3), 6), [-1, 1, -1]),
        ((4, 1), (2, 1), (1, 1), (3,), [-1, 1]),
        ((2, 1), (2, 4), (1, 2), (2,), [-1, -1]),
        ((4, 1), (2, 4), (1, 100), (), [-1]),
        ((2, 1), (2, 1), (2, 1), (), [1]),
        ((2, 1), (2, 1), (1, 1), (), [0]),
    ],
    ids=["two roots", "equal variances", "touching", "none", "priors alone", "tie everywhere"],
)
def test_every_kind_of_boundary(first, second, priors, roots, signs):
    solved = boundary(log_ratio(first, second, priors=priors), x)
    assert solved["roots"] == roots
    assert [region.sign for region in solved["regions"]] == signs


def test_a_symbolic_root_says_when_it_exists():
    solved = boundary(log_ratio((mu_a, 1), (mu_b, 1)), x)
    assert solved["roots"] == (sp.factor((mu_a + mu_b) / 2),)
    assert solved["conditions"] == (sp.Ne(mu_a - mu_b, 0),)


def test_a_boundary_that_is_not_polynomial():
    y = discriminant(laplace(x, 0, 1), laplace(x, 4, 1), x)["y"]
    assert boundary(y, x)["roots"] == (2,)


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: normal(x, 0, 0),
        lambda: bernoulli(x, 1),
        lambda: log_ratio((0, 1), (1, 1), priors=(0, 1)),
        lambda: classify(x - mu_a, x, [1]),
        lambda: coefficients(x**3, x),
        lambda: boundary(sp.sin(x), x),
    ],
)
def test_what_cannot_be_derived_is_refused(attempt):
    with pytest.raises(ModelError):
        attempt()
