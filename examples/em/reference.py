"""A full-marks submission: EM for a mixture of independent Bernoulli features."""

import numpy as np
from scipy.special import logsumexp


def log_likelihood(x, pi, phi):
    """ln p(x), summed over the rows of x (n, p), for weights pi (K,) and means phi (K, p)."""
    return logsumexp(_log_joint(x, pi, phi), axis=1).sum()


def e_step(x, pi, phi):
    """The responsibilities q (n, K)."""
    scores = _log_joint(x, pi, phi)
    return np.exp(scores - logsumexp(scores, axis=1, keepdims=True))


def m_step(x, q):
    """pi and phi, with one added to every count."""
    sizes = q.sum(axis=0)
    pi = (sizes + 1) / (len(x) + len(sizes))
    phi = (q.T @ x + 1) / (sizes[:, np.newaxis] + 2)
    return pi, phi


def _log_joint(x, pi, phi):
    return np.log(pi) + x @ np.log(phi).T + (1 - x) @ np.log(1 - phi).T
