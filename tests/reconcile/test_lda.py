import numpy as np
import pytest
import sympy as sp
from scipy import linalg, stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from derive.topics import lda, qda
from numeric.evaluate import to_numpy
from numeric.models import lda as model

PARAMETERS = (lda.mu_1, lda.mu_2, lda.Sigma, lda.pi_1, lda.pi_2)


@pytest.fixture(scope="module")
def eigen():
    return lda.eigen_direction()


@pytest.fixture(scope="module")
def projection():
    return lda.projection()


def covariance(rng, dimension):
    root = rng.normal(size=(dimension, dimension))
    return (root @ root.T + np.eye(dimension)).round(2)


def classes(dimension):
    rng = np.random.default_rng(dimension)
    return rng.normal(size=(2, dimension)), covariance(rng, dimension), rng.dirichlet([3, 3])


def log_joint(points, means, covariances, priors):
    laws = map(stats.multivariate_normal, means, covariances)
    return np.log(priors) + np.transpose([law.logpdf(points) for law in laws])


@pytest.mark.parametrize("dimension", [2, 3, 7])
def test_direction_and_eigenvalue_against_a_generalised_eigensolver(eigen, dimension):
    means, within, priors = classes(dimension)
    between, direction, eigenvalue = (
        to_numpy(result, *PARAMETERS)(*means, within, *priors)
        for result in (lda.between_class_covariance()["B"], eigen["direction"], eigen["eigenvalue"])
    )
    assert between == pytest.approx(np.cov(means.T, aweights=priors, ddof=0))
    assert between == pytest.approx(model.between_class_covariance(means, priors))
    values, vectors = linalg.eigh(between, within)
    assert values == pytest.approx([0] * (dimension - 1) + [eigenvalue], abs=1e-9)
    assert direction / vectors[:, -1] == pytest.approx(direction[0] / vectors[0, -1])
    values, axes = model.discriminant_directions(means, within, priors)
    assert values[0] == pytest.approx(eigenvalue)
    assert abs(axes[0] @ direction) == pytest.approx(np.linalg.norm(direction))


@pytest.mark.parametrize("dimension", [2, 5])
def test_log_odds_against_brute_force_posteriors(projection, dimension):
    means, within, priors = classes(dimension)
    points = np.random.default_rng(0).normal(size=(6, dimension))
    log_odds = to_numpy(projection["log_odds"], lda.x, *PARAMETERS)
    derived = [log_odds(point, *means, within, *priors) for point in points]
    assert derived == pytest.approx(log_joint(points, means, [within] * 2, priors) @ [1, -1])
    assert derived == pytest.approx(model.lda_scores(points, means, within, priors) @ [1, -1])


def test_log_odds_with_the_identity_compare_distances():
    means, _, _ = classes(4)
    point = np.arange(4.0)
    log_odds = to_numpy(lda.projection(sp.Identity(lda.d))["log_odds"], lda.x, *PARAMETERS)
    near, far = ((point - means) ** 2).sum(axis=1)
    assert log_odds(point, *means, np.eye(4), 0.5, 0.5) == pytest.approx((far - near) / 2)


def test_direction_against_scikit_learn(projection):
    rng = np.random.default_rng(1)
    labels = rng.random(80) < 0.3
    fitted = LinearDiscriminantAnalysis(solver="lsqr")
    fitted.fit(rng.normal(size=(80, 3)) + labels[:, None], labels)
    direction = to_numpy(projection["direction"], *PARAMETERS[:3])
    assert direction(*fitted.means_[::-1], fitted.covariance_) == pytest.approx(fitted.coef_[0])


def derived_boundary(means, covariances, priors):
    normals = map(qda.NormalClass, means, covariances, priors)
    return qda.decision_boundary(dict(zip("12", normals, strict=True)))


@pytest.mark.parametrize(("dimension", "shared"), [(2, True), (2, False), (3, False)])
def test_boundaries_against_brute_force_posteriors(dimension, shared):
    rng = np.random.default_rng(dimension)
    means, within, priors = classes(dimension)
    covariances = [within, within if shared else covariance(rng, dimension)]
    derived = derived_boundary(means, covariances, priors)
    points, point = rng.normal(size=(50, dimension)) * 2, qda.coordinates(dimension)
    expected = log_joint(points, means, covariances, priors) @ [1, -1]
    assert to_numpy(derived["log_odds"], *point)(*points.T) == pytest.approx(expected)
    assert model.qda_scores(points, means, covariances, priors) @ [1, -1] == pytest.approx(expected)
    assert (to_numpy(derived["rule"], *point)(*points.T) == (expected > 0)).all()


def test_qda_against_scikit_learn():
    rng = np.random.default_rng(2)
    labels = rng.random(60) < 0.4
    points = rng.normal(size=(60, 2)) * (1 + labels[:, None]) + labels[:, None]
    fitted = QuadraticDiscriminantAnalysis(store_covariance=True).fit(points, labels)
    symmetric = [(matrix + matrix.T) / 2 for matrix in fitted.covariance_]
    log_odds = derived_boundary(fitted.means_, symmetric, fitted.priors_)["log_odds"]
    derived = to_numpy(log_odds, *qda.coordinates(2))(*points.T)
    assert -derived == pytest.approx(fitted.decision_function(points))
