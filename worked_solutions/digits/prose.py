"""The written answers. Every number, and every yes or no, is taken from the study."""

import math
from collections.abc import Sequence

import numpy as np

from worked_solutions.digits.study import FURTHER_ITERATIONS, Clusters, Size, Study

QUESTIONS = {
    "a": "Has EM converged?",
    "b": "Do the clusters correspond to the digits?",
    "c": "Do different starts give the same solution?",
    "d": "Does the log likelihood rise or fall with more components?",
    "e": "How many components are sensible?",
}

_CONVERGED_GAIN = 0.001  # nats an image
_ROUNDING = 1e-10  # a relative fall below this is rounding error
_SAME_CLUSTERING = 0.99  # adjusted Rand index
_NEARLY_PURE = 0.8
# By how much of the way from chance to 100% the purity has come.
_CORRESPONDENCE = (
    (0.9, "Yes."),
    (0.5, "Broadly, yes."),
    (0.2, "Only in part."),
    (-math.inf, "No."),
)


def answers(study: Study) -> dict[str, str]:
    """Markdown, free of formulas, under "data" and "a" to "e"."""
    return {
        "data": _data(study),
        "a": f"{_convergence(study)}\n\n{_monotonicity(study)}",
        "b": _correspondence(study.clusters),
        "c": _restarts(study),
        "d": _more_components(study.sizes),
        "e": _choice(study.sizes),
    }


def converged(study: Study) -> bool:
    return study.further_gain < _CONVERGED_GAIN * len(study.digits.pixels)


def size_by_bic(sizes: Sequence[Size]) -> Size:
    return min(sizes, key=lambda size: size.bic)


def size_by_held_out(sizes: Sequence[Size]) -> Size:
    """The smallest whose held-out likelihood is within one standard error of the best."""
    best = max(sizes, key=lambda size: size.held_out)
    margin = best.held_out_images.std(ddof=1) / math.sqrt(len(best.held_out_images))
    return next(size for size in sizes if size.held_out >= best.held_out - margin)


def _data(study: Study) -> str:
    digits = study.digits
    n_images, n_pixels = digits.pixels.shape
    return _paragraph(
        f"The data are {n_images:,} binary images of {n_pixels // digits.width} × {digits.width} "
        f"pixels, {'with' if digits.labels else 'without'} labels.",
        digits.credit,
        f"The main fit has {_count(len(study.fit.mixture.weights), 'component')} and runs for "
        f"{_count(len(study.fit.objective), 'iteration')} from seed {study.seed}, "
        "with both smoothing constants set to 1.",
    )


def _convergence(study: Study) -> str:
    fit = study.fit
    settled = converged(study)
    iterations = len(fit.objective)
    return _paragraph(
        "Yes, for practical purposes." if settled else "Not yet.",
        f"The log likelihood is {_real(fit.log_likelihood[0], 1)} after the first iteration"
        + (
            f" and {_real(fit.log_likelihood[-1], 1)} after {iterations}."
            if iterations > 1
            else "."
        ),
        f"Running {FURTHER_ITERATIONS} more iterations raises the penalised objective by "
        f"{_real(study.further_gain)}, which is {'below' if settled else 'above'} our tolerance of "
        f"{_CONVERGED_GAIN * len(study.digits.pixels):.3g} ({_CONVERGED_GAIN} per image).",
    )


def _monotonicity(study: Study) -> str:
    def falls(values: Sequence[float]) -> str:
        count = int((np.diff(values) < -_ROUNDING * abs(values[-1])).sum())
        return f"fell in {_count(count, 'iteration')}" if count else "never fell"

    return (
        "With smoothing, EM climbs the penalised objective, the log likelihood plus a log prior, "
        "so the log likelihood alone may dip. In this run the log likelihood "
        f"{falls(study.fit.log_likelihood.tolist())}, and the objective "
        f"{falls(study.fit.objective.tolist())}."
    )


def _correspondence(clusters: Clusters | None) -> str:
    if clusters is None:
        return (
            "No labels were given, so this cannot be measured; a file of labels gives the "
            "purity. By eye, a mean that looks like one digit stands for one way of writing it, "
            "and a blurred mean mixes digits of similar shape."
        )
    if clusters.chance_purity == 1:
        return "These data cannot tell: even with the labels shuffled, every component is pure."
    headway = (clusters.purity - clusters.chance_purity) / (1 - clusters.chance_purity)
    used = clusters.counts[:, clusters.counts.any(axis=0)]
    pure = int((used.max(axis=0) >= _NEARLY_PURE * used.sum(axis=0)).sum())
    return _paragraph(
        next(verdict for least, verdict in _CORRESPONDENCE if headway >= least),
        "Put each image in its most probable component, and name each component after its "
        f"commonest label. That labels {clusters.purity:.1%} of the images correctly (the purity), "
        f"against {clusters.chance_purity:.1%} with the labels shuffled; the adjusted Rand index "
        f"is {_real(clusters.rand_index)}.",
        f"One label makes up at least {_NEARLY_PURE:.0%} of the images in {pure} of the "
        f"{_count(used.shape[1], 'occupied component')}.",
        *_mismatches(clusters),
    )


def _mismatches(clusters: Clusters) -> list[str]:
    """Labels that are split, labels that are swallowed, and the commonest confusion."""
    labels = clusters.labels
    used = clusters.counts[:, clusters.counts.any(axis=0)]
    names = used.argmax(axis=0)
    led = np.bincount(names, minlength=len(labels))
    sentences = []
    if split := [label for label, count in zip(labels, led, strict=True) if count > 1]:
        sentences.append(f"More than one component is named after {_listed(split, 'and')}.")
    if lost := [label for label, count in zip(labels, led, strict=True) if count == 0]:
        sentences.append(f"No component is named after {_listed(lost, 'or')}.")
    confusion = used @ np.eye(len(labels), dtype=int)[names]
    np.fill_diagonal(confusion, 0)
    if confusion.any():
        true, taken = divmod(int(confusion.argmax()), len(labels))
        sentences.append(
            f"The commonest mistake takes {labels[true]} for {labels[taken]} "
            f"({_count(int(confusion.max()), 'image')})."
        )
    return sentences


def _restarts(study: Study) -> str:
    pairs = study.agreement[np.triu_indices(len(study.runs), k=1)]
    finals = [run.objective[-1] for run in study.runs]
    same = pairs.min() >= _SAME_CLUSTERING
    return _paragraph(
        "Yes, up to the order of the components." if same else "No.",
        f"From {len(finals)} random starts the final objective is {_span(finals, 1)}. The adjusted "
        "Rand index of two runs' clusters, which ignores their order and is 1 for the same "
        f"clustering and about 0 for unrelated ones, is {_span(pairs.tolist(), 2)}.",
        "EM only climbs towards a local maximum, so "
        + (
            "other data or more components may still need several starts."
            if same
            else "the start matters: run it several times and keep the highest objective, "
            f"here that of run {np.argmax(finals) + 1}."
        ),
    )


def _more_components(sizes: Sequence[Size]) -> str:
    first, last = sizes[0], sizes[-1]
    if first is last:
        return "There are too few images to compare numbers of components."
    steps = len(sizes) - 1
    rises = int((np.diff([size.training for size in sizes]) > 0).sum())
    objective = max(sizes, key=lambda size: size.objective)
    unseen = max(sizes, key=lambda size: size.held_out)
    return _paragraph(
        f"On the training data it {_trend(sizes, rises)}.",
        f"Per image it goes from {_real(first.training)} at {_k(first)} to {_real(last.training)} "
        f"at {_k(last)}, rising in {rises} of the {_count(steps, 'step')} between the sizes tried.",
        "A larger mixture can imitate a smaller one, so the maximum of the likelihood cannot fall"
        + ("." if rises == steps else ", but a smoothed fit stops short of that maximum."),
        f"The penalised objective, which charges for each component, peaks at {_k(objective)}.",
        f"On {len(last.held_out_images):,} images held out by cross-validation, the log likelihood "
        f"per image is highest at {_k(unseen)}, where it is {_real(unseen.held_out)}"
        + (
            ", so it has not turned down within this range."
            if unseen is last
            else f", and is {_real(last.held_out)} at {_k(last)}: the extra components "
            "do not help with new images."
        ),
    )


def _trend(sizes: Sequence[Size], rises: int) -> str:
    peak = max(sizes, key=lambda size: size.training)
    hedge = "" if rises in (0, len(sizes) - 1) else "generally "
    if peak is sizes[-1]:
        return f"{hedge}increases"
    if peak is sizes[0]:
        return f"{hedge}decreases"
    return f"increases as far as {_k(peak)}, and is lower after that"


def _choice(sizes: Sequence[Size]) -> str:
    if len(sizes) == 1:
        return f"So few images support no more than {_k(sizes[0])}."
    summary, predictor = size_by_bic(sizes), size_by_held_out(sizes)
    unseen = max(sizes, key=lambda size: size.held_out)
    return _paragraph(
        f"About {summary.components}"
        + (
            "."
            if summary is predictor
            else f" to summarise the data, or about {predictor.components} to predict new images."
        ),
        "The training likelihood cannot decide, since it also rewards fitting noise.",
        f"Of the sizes tried ({_listed([str(size.components) for size in sizes], 'and')}), "
        f"{_k(summary)} has the lowest BIC, which charges for each parameter.",
        f"Held-out images are predicted best by {_k(unseen)}, and "
        + ("no smaller size" if predictor is unseen else f"{_k(predictor)} is the smallest that")
        + " comes within one standard error of it.",
        "As that is the largest size tried, a larger one might predict better still."
        if predictor is sizes[-1]
        else "",
    )


def _k(size: Size) -> str:
    return f"*K* = {size.components}"


def _real(value: float, decimals: int = 2) -> str:
    return f"{value:z,.{decimals}f}".replace("-", "−")


def _span(values: Sequence[float], decimals: int) -> str:
    low, high = _real(min(values), decimals), _real(max(values), decimals)
    return f"always {low}" if low == high else f"between {low} and {high}"


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _listed(items: Sequence[str], conjunction: str) -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else items[0]


def _paragraph(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
