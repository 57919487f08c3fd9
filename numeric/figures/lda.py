"""Two normal classes in the plane: where each wins, and why LDA is a projection."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from numeric.figures.gaussian import arrow, ellipse
from numeric.figures.style import COLOURS, GREY, INK, MARKERS, legend_below, new_figure, styled
from numeric.models.arrays import Floats, floats, log_priors
from numeric.models.gaussian import cholesky
from numeric.models.lda import qda_scores

__all__ = ["decision_regions", "lda_geometry"]

_TINT = 0.13


@styled
def decision_regions(
    means: ArrayLike,
    panels: Mapping[str, ArrayLike],
    *,
    priors: ArrayLike | None = None,
    names: tuple[str, str] = ("class 1", "class 2"),
) -> Figure:
    """A panel for each title, from one shared covariance (2, 2) or one a class (2, 2, 2)."""
    centres = floats(means)
    covariances = [np.broadcast_to(floats(given), (2, 2, 2)) for given in panels.values()]
    deviation = np.sqrt(np.diagonal(covariances, axis1=-2, axis2=-1).max())
    reach = np.ptp(centres, axis=0).max() / 2 + 2.2 * deviation
    figure = new_figure(min(10, 14 / len(panels) + 2.8))
    row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, title, pair in zip(row, panels, covariances, strict=True):
        _draw_regions(axes, centres, pair, priors, names, (centres.mean(axis=0), np.full(2, reach)))
        axes.set_title(title)
        axes.label_outer()
    legend_below(figure)
    return figure


@styled
def lda_geometry(means: ArrayLike, *, priors: ArrayLike | None = None) -> Figure:
    """LDA with Σ = I: the boundary is at right angles to μ₁ - μ₂, so only a projection counts."""
    centres = floats(means)
    gap = float(np.linalg.norm(centres[0] - centres[1]))
    if gap == 0:
        raise ValueError("the two means must differ")
    along = (centres[0] - centres[1]) / gap
    across = np.array([-along[1], along[0]])
    first, second = log_priors(priors, 2)
    crossing = centres.mean(axis=0) + (second - first) / gap * along
    foot = centres.mean(axis=0) + 0.27 * gap * along
    point = foot + max(1.6, 0.4 * gap) * across

    shown = np.array([*centres, crossing, point])
    half_height = np.ptp(shown, axis=0).max() / 2 + 1.4
    window = ((shown.min(axis=0) + shown.max(axis=0)) / 2, half_height * np.array([1.6, 1]))
    figure = new_figure(9.5)
    axes = figure.subplots()
    _draw_regions(axes, centres, floats([np.eye(2)] * 2), priors, ("class 1", "class 2"), window)
    axes.axline(*centres, color=GREY, linestyle="--", linewidth=0.8, label="discriminant subspace")
    arrow(axes, centres[1], centres[0])
    axes.plot(
        *np.array([point, foot]).T,
        ":o",
        color=INK,
        linewidth=1,
        markersize=3.5,
        label="$x$ and its projection",
    )
    corner = crossing - 0.06 * half_height * np.array([along, along + across, across])
    axes.plot(*corner.T, color=INK, linewidth=0.7)
    for text, place, side in (
        (r"$\mu_1$", centres[0], -1),
        (r"$\mu_2$", centres[1], -1),
        ("$x$", point, 1),
    ):
        axes.annotate(
            text, place, 10 * side * across, textcoords="offset points", ha="center", va="center"
        )
    legend_below(figure)
    return figure


def _draw_regions(
    axes: Axes,
    means: Floats,
    covariances: Floats,
    priors: ArrayLike | None,
    names: tuple[str, str],
    window: tuple[Floats, Floats],
) -> None:
    """Tint each class's region within `window`, which is a centre and two half-widths."""
    centre, reach = window
    # With unequal counts, a boundary along a diagonal does not pass through the grid's points.
    x1 = centre[0] + reach[0] * np.linspace(-1, 1, 400)
    x2 = centre[1] + reach[1] * np.linspace(-1, 1, 401)
    scores = qda_scores(np.stack(np.meshgrid(x1, x2), axis=-1), means, covariances, priors)
    lead = scores[..., 0] - scores[..., 1]
    tints = [to_rgba(colour, _TINT) for colour in COLOURS[:2]]
    bound = np.abs(lead).max() + 1
    axes.contourf(x1, x2, lead, levels=[-bound, 0, bound], colors=tints[::-1])
    for index, name in enumerate(names):
        axes.fill([], [], color=tints[index], label=f"decide {name}")
        outline = ellipse(means[index], cholesky(covariances[index]).T)
        axes.plot(*outline.T, color=COLOURS[index], linewidth=1)
        label = rf"{name}: mean, $1\sigma$ contour"
        axes.plot(
            *means[index], MARKERS[index] + "-", color=COLOURS[index], linewidth=1, label=label
        )
    if lead.min() < 0 < lead.max():
        axes.contour(x1, x2, lead, levels=[0], colors=INK, linewidths=1.3)
        axes.plot([], [], color=INK, label="boundary")
    axes.set(xlabel="$x_1$", ylabel="$x_2$", xlim=x1[[0, -1]], ylim=x2[[0, -1]], aspect="equal")
