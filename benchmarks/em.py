"""Time EM beside StepMix and beside its own matrix products, as ratios from one run.

pip install stepmix
python benchmarks/em.py
"""

import time
import warnings
from collections.abc import Callable
from itertools import product

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from stepmix import StepMix

from numeric.models import mixture
from numeric.models.arrays import Reals

COMPONENTS = 20
# Rows, pixels, iterations, rounds.
CASES = ((1000, 64, 50, 15), (60_000, 784, 20, 1))


def sample(n_rows: int, n_pixels: int) -> Reals:
    """Rows from a mixture with more components than are fitted, as with real images."""
    generator = np.random.default_rng(0)
    means = generator.beta(0.5, 1.5, (3 * COMPONENTS, n_pixels))
    chosen = means[generator.integers(len(means), size=n_rows)]
    return (generator.random(chosen.shape) < chosen).astype(float)


def run_em(data: Reals, iterations: int) -> None:
    mixture.fit(data, COMPONENTS, iterations=iterations)


def run_stepmix(data: Reals, iterations: int) -> None:
    model = StepMix(
        n_components=COMPONENTS,
        measurement="bernoulli",
        max_iter=iterations,
        abs_tol=0,
        rel_tol=0,
        random_state=0,
        progress_bar=0,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        model.fit(data)
    if model.n_iter_ != iterations:
        raise RuntimeError(f"StepMix stopped after {model.n_iter_} of {iterations} iterations")


def run_products(data: Reals, iterations: int) -> None:
    """The two products of each iteration, with the same shapes and layout and nothing else."""
    slopes = np.ones((COMPONENTS, data.shape[1]), dtype=data.dtype)
    for _ in range(iterations):
        (slopes @ data.T) @ data


def seconds(run: Callable[[Reals, int], None], data: Reals, iterations: int) -> float:
    start = time.perf_counter()
    run(data, iterations)
    return time.perf_counter() - start


def main() -> None:
    print(f"{'data':>20} {'EM, ms/iteration':>17} {'StepMix / EM':>13} {'EM / products':>14}")
    for (n_rows, n_pixels, iterations, rounds), dtype in product(CASES, ("float64", "float32")):
        data = sample(n_rows, n_pixels).astype(dtype, copy=False)
        # Taking turns spreads any other load on the machine over all three.
        times = [
            [seconds(run, data, iterations) for run in (run_em, run_stepmix, run_products)]
            for _ in range(rounds)
        ]
        em, peer, products = np.min(times, axis=0)
        size = f"{n_rows} x {n_pixels} {dtype}"
        print(f"{size:>20} {1000 * em / iterations:17.2f} {peer / em:13.1f} {em / products:14.2f}")


if __name__ == "__main__":
    main()
