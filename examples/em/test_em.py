"""Marks a student's EM code: `EM_SUBMISSION=their_file.py pytest examples/em`.

The file is run, so use a container or an autograder. `reference.py` shows what it must define.
"""

import os
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from numeric.models import mixture
from worked_solutions import assert_reconciles, assert_same

MODEL = [r"x_{ij} \in \{0, 1\}", r"0 < \phi_{kj} < 1", r"\pi_k > 0", r"\sum_{k=1}^K \pi_k = 1"]
LOG_LIKELIHOOD = r"""
    \sum_{i=1}^n \ln \sum_{k=1}^K \pi_k
    \prod_{j=1}^p \phi_{kj}^{x_{ij}} (1 - \phi_{kj})^{1 - x_{ij}}
"""


@pytest.fixture(scope="module")
def student():
    path = os.environ.get("EM_SUBMISSION", Path(__file__).with_name("reference.py"))
    return SimpleNamespace(**runpy.run_path(str(path)))


def problem(features):
    random = np.random.default_rng(0)
    x = random.integers(0, 2, (30, features)).astype(float)
    return x, random.dirichlet([5, 5, 5]), random.uniform(0.1, 0.9, (3, features))


def test_log_likelihood(student):
    assert_reconciles(student.log_likelihood, LOG_LIKELIHOOD, given=MODEL)


def test_e_step(student):
    x, pi, phi = problem(features=6)
    q, _ = mixture.e_step(x, mixture.Mixture(pi, phi))
    assert_same(q, student.e_step(x, pi, phi))


def test_long_rows_need_log_sum_exp(student):
    """The probability of 3,000 features is too small for a float."""
    x, pi, phi = problem(features=3000)
    q, log_marginals = mixture.e_step(x, mixture.Mixture(pi, phi))
    with np.errstate(all="ignore"):
        found, total = student.e_step(x, pi, phi), student.log_likelihood(x, pi, phi)
    assert np.isfinite(found).all() and np.isfinite(total), "It underflows: use log-sum-exp."
    assert_same(q, found)
    assert_same(log_marginals.sum(), total)


def test_m_step(student):
    x, pi, phi = problem(features=6)
    q, _ = mixture.e_step(x, mixture.Mixture(pi, phi))
    expected, (weights, means) = mixture.m_step(x, q), student.m_step(x, q)
    assert_same(expected.weights, weights)
    assert_same(expected.means, means)


def test_unseen_events_need_smoothing(student):
    """One feature is never on, one is always on, and the second component has no rows."""
    x, q = np.array([[0.0, 1.0], [0.0, 1.0]]), np.array([[1.0, 0.0], [1.0, 0.0]])
    with np.errstate(all="ignore"):
        pi, phi = student.m_step(x, q)
    assert (pi > 0).all() and ((phi > 0) & (phi < 1)).all(), "Smooth it: add one to every count."
