import numpy as np
import pytest
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB

from numeric.models import lda
from numeric.models.naive_bayes import (
    BernoulliNaiveBayes,
    GaussianNaiveBayes,
    MultinomialNaiveBayes,
)
from numeric.models.risk import posteriors

LABELS = np.repeat([0, 1, 2], [20, 30, 50])
POINTS = np.random.default_rng(0).normal(size=(100, 4)) + np.eye(3, 4)[LABELS] * [1, 2, 3, 0]
COUNTS = np.random.default_rng(0).poisson(np.exp(POINTS / 2))


def test_lda_agrees_with_scikit_learn():
    oracle = LinearDiscriminantAnalysis(solver="eigen").fit(POINTS, LABELS)
    model = (oracle.means_, oracle.covariance_, oracle.priors_)
    assert lda.lda_scores(POINTS, *model) == pytest.approx(oracle.decision_function(POINTS))
    values, directions = lda.discriminant_directions(*model)
    assert values / values.sum() == pytest.approx([*oracle.explained_variance_ratio_, 0, 0])
    leading = oracle.scalings_[:, 0]
    assert abs(directions[0] @ leading) == pytest.approx(np.linalg.norm(leading))


def test_the_direction_points_at_the_first_class():
    values, directions = lda.discriminant_directions([[0, 0], [0, 2]], np.eye(2), [1, 3])
    assert values == pytest.approx([0.75, 0])
    assert directions[0] == pytest.approx([0, -1])


def test_qda_scores_are_log_joint_densities():
    groups = [POINTS[label == LABELS] for label in range(3)]
    means, covariances = [rows.mean(axis=0) for rows in groups], [np.cov(rows.T) for rows in groups]
    scores = lda.qda_scores(POINTS, means, covariances, [2, 3, 5])
    for k, prior in enumerate([0.2, 0.3, 0.5]):
        density = stats.multivariate_normal(means[k], covariances[k]).pdf(POINTS)
        assert scores[:, k] == pytest.approx(np.log(prior * density))


@pytest.mark.parametrize(
    ("model", "oracle", "x"),
    [
        (BernoulliNaiveBayes, BernoulliNB(), POINTS > 0.5),
        (MultinomialNaiveBayes, MultinomialNB(), COUNTS),
        (GaussianNaiveBayes, GaussianNB(var_smoothing=0), POINTS),
    ],
)
def test_naive_bayes_agrees_with_scikit_learn(model, oracle, x):
    expected = oracle.fit(x, LABELS).predict_proba(x)
    assert posteriors(model.fit(x, LABELS).log_joint(x)) == pytest.approx(expected)


def test_the_linear_form_gives_the_log_joint():
    x = POINTS > 0.5
    intercepts, slopes = BernoulliNaiveBayes.fit(x, LABELS).linear_form()
    expected = BernoulliNB().fit(x, LABELS).predict_joint_log_proba(x)
    assert intercepts + x @ slopes.T == pytest.approx(expected)


def test_the_multinomial_joint_is_a_probability():
    model = MultinomialNaiveBayes.fit(COUNTS, LABELS)
    chance = stats.multinomial.pmf([1, 0, 2, 3], 6, model.probabilities[1])
    assert model.log_joint([1, 0, 2, 3])[1] == pytest.approx(np.log(0.3 * chance))
