"""The runs behind the five answers, and what is measured on them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from threadpoolctl import ThreadpoolController

from numeric.models import mixture
from numeric.models.agreement import adjusted_rand_index, cross_table
from numeric.models.arrays import Floats, Integers, floats
from numeric.models.mixture import Fit, Mixture
from worked_solutions.digits.data import Digits
from worked_solutions.errors import InputError

MOST_COMPONENTS = 200
MOST_ITERATIONS = 10_000
FURTHER_ITERATIONS = 100

_FOLDS = 5
_RUNS = 5
_SIZES = (1, 2, 5, 10, 15, 20, 30, 50, 100)
# Further folds add little once this many images have been held out.
_ENOUGH_HELD_OUT = 2000
# On smaller data, BLAS threads spend longer waiting for each other than multiplying.
_WORTH_THREADS = 1_000_000


@dataclass(frozen=True)
class Clusters:
    """The main fit's components against the true labels."""

    labels: tuple[str, ...]
    counts: Integers  # (labels, components)
    purity: float
    chance_purity: float  # with the labels shuffled
    rand_index: float


@dataclass(frozen=True)
class Size:
    """How well one number of components does. Likelihoods are in nats an image."""

    components: int
    training: float
    objective: float
    bic: float
    held_out_images: Floats

    @property
    def held_out(self) -> float:
        return float(self.held_out_images.mean())


@dataclass(frozen=True)
class Study:
    digits: Digits
    seed: int
    runs: tuple[Fit, ...]  # the same model from different starts
    further_gain: float  # in the main fit's objective, over `FURTHER_ITERATIONS` more
    agreement: Floats  # adjusted Rand index of each pair of runs
    clusters: Clusters | None
    sizes: tuple[Size, ...]

    @property
    def fit(self) -> Fit:
        return self.runs[0]


def run_study(
    digits: Digits,
    *,
    components: int = 20,
    iterations: int = 50,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> Study:
    """Fit the mixture, restart it, and vary its size. `progress` gets (fits done, fits in all)."""
    pixels = digits.pixels
    _check_options(len(pixels), components, iterations, seed)
    pools = ThreadpoolController()
    folds = _folds(len(pixels), seed)
    sizes = sorted(size for size in {*_SIZES, components} if size <= len(pixels) - len(folds[0]))
    done, total = 0, _RUNS + 1 + len(sizes) * (1 + len(folds))

    def fit(rows: Floats, start: int | Mixture, steps: int = iterations, run: int = 0) -> Fit:
        nonlocal done
        with pools.limit(limits=1 if rows.size < _WORTH_THREADS else None):
            result = mixture.fit(rows, start, iterations=steps, seed=seed + run)
        done += 1
        if progress:
            progress(done, total)
        return result

    runs = tuple(fit(pixels, components, run=run) for run in range(_RUNS))
    longer = fit(pixels, runs[0].mixture, FURTHER_ITERATIONS)
    assignments = [run.responsibilities.argmax(axis=1) for run in runs]
    return Study(
        digits,
        seed,
        runs,
        float(longer.objective[-1] - runs[0].objective[-1]),
        floats([[adjusted_rand_index(one, other) for one in assignments] for other in assignments]),
        _clusters(digits.labels, assignments[0], components, seed) if digits.labels else None,
        tuple(_measure_size(pixels, size, folds, fit) for size in sizes),
    )


def _check_options(n_images: int, components: int, iterations: int, seed: int) -> None:
    if n_images < 2:
        raise InputError("the study needs at least 2 images, one a row, so as to hold some out")
    if not 1 <= components <= MOST_COMPONENTS:
        raise InputError(f"components must be from 1 to {MOST_COMPONENTS}, not {components}")
    if components > n_images:
        raise InputError(f"{components} components are too many for {n_images} images; use fewer")
    if not 1 <= iterations <= MOST_ITERATIONS:
        raise InputError(f"iterations must be from 1 to {MOST_ITERATIONS:,}, not {iterations}")
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")


def _folds(n_images: int, seed: int) -> list[Integers]:
    """The rows to hold out in turn, shuffled because files are often sorted by label."""
    folds = np.array_split(np.random.default_rng(seed).permutation(n_images), min(_FOLDS, n_images))
    return folds[: math.ceil(_ENOUGH_HELD_OUT / len(folds[0]))]


def _measure_size(
    pixels: Floats, size: int, folds: list[Integers], fit: Callable[[Floats, int], Fit]
) -> Size:
    n_images, n_pixels = pixels.shape
    whole = fit(pixels, size)
    held_out = [
        mixture.e_step(pixels[fold], fit(np.delete(pixels, fold, axis=0), size).mixture)[1]
        for fold in folds
    ]
    n_parameters = size * n_pixels + size - 1
    return Size(
        size,
        training=float(whole.log_likelihood[-1] / n_images),
        objective=float(whole.objective[-1] / n_images),
        bic=float(n_parameters * math.log(n_images) - 2 * whole.log_likelihood[-1]),
        held_out_images=np.concatenate(held_out),
    )


def _clusters(labels: tuple[str, ...], assigned: Integers, components: int, seed: int) -> Clusters:
    # Padding sorts 9 before 10.
    names = sorted(set(labels), key=lambda name: name.zfill(20) if name.isdigit() else name)
    positions = {name: position for position, name in enumerate(names)}
    truth = np.array([positions[label] for label in labels])

    def tally(classes: Integers) -> Integers:
        return cross_table(classes, assigned, (len(names), components))

    counts, by_chance = tally(truth), tally(np.random.default_rng(seed).permutation(truth))
    purity, chance = (float(table.max(axis=0).sum() / len(truth)) for table in (counts, by_chance))
    return Clusters(tuple(names), counts, purity, chance, adjusted_rand_index(truth, assigned))
