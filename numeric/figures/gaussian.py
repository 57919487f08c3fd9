"""Normal class models: densities on a line, and contours in a plane."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from numeric.figures.style import (
    COLOURS,
    GREY,
    INK,
    LINES,
    MARKERS,
    legend_below,
    new_figure,
    number,
    styled,
)
from numeric.models.arrays import Floats, floats, table
from numeric.models.gaussian import Normal, boundary_roots, eigen_axes, fit_multivariate

__all__ = ["class_densities", "fitted_ellipses"]

# A boundary further than this many deviations from both means is named in the legend only.
_FURTHEST_BOUNDARY = 8


@styled
def class_densities(
    a: Normal,
    b: Normal,
    *,
    points: Sequence[float] = (),
    prior_ratios: Sequence[float] = (1,),
    names: tuple[str, str] = ("A", "B"),
) -> Figure:
    """Both densities, the test points, and the boundaries for each ratio P(B)/P(A)."""
    figure = new_figure(7.5)
    axes = figure.subplots()
    roots = {ratio: boundary_roots(a, b, prior_ratio=ratio) for ratio in map(float, prior_ratios)}
    near = [
        root
        for found in roots.values()
        for root in found
        if any(abs(root - law.mean) < _FURTHEST_BOUNDARY * law.deviation for law in (a, b))
    ]
    x = _grid((a, b), [*map(float, points), *near])
    for law, name, colour, line in zip((a, b), names, COLOURS, LINES, strict=False):
        label = rf"$p(x \mid {name})$: mean {number(law.mean)}, variance {number(law.variance)}"
        axes.plot(x, law.density(x), line, color=colour, label=label)
        axes.fill_between(x, law.density(x), color=colour, alpha=0.1, linewidth=0)
    _mark_points(axes, floats(points))
    for (ratio, found), line in zip(roots.items(), cycle(("-", ":", "-."))):
        priors = f"$P({names[1]}) = {'' if ratio == 1 else f'{ratio:.4g}'}P({names[0]})$"
        places = ", ".join(number(root) for root in found) or "none"
        axes.plot([], [], line, color=INK, linewidth=0.9, label=f"boundary, {priors}: {places}")
        for root in found:
            axes.axvline(root, linestyle=line, color=INK, linewidth=0.9)
    axes.set(xlabel="$x$", ylabel="probability density", xlim=(x[0], x[-1]), ylim=(0, None))
    legend_below(figure, columns=2)
    return figure


@styled
def fitted_ellipses(samples: Mapping[str, ArrayLike], *, with_axes: bool = True) -> Figure:
    """Each named class's samples (N, 2), its ML normal's 1σ to 3σ contours and its eigen-axes."""
    figure = new_figure(10)
    axes = figure.subplots()
    for (name, points), colour, marker in zip(samples.items(), cycle(COLOURS), cycle(MARKERS)):
        rows = table(points)
        mean, covariance = fit_multivariate(rows)
        variances, directions = eigen_axes(covariance)
        semi_axes = np.sqrt(variances.clip(0))[:, np.newaxis] * directions
        axes.plot(*rows.T, marker, color=colour, label=name, zorder=4)
        axes.plot(*mean, "+", color=INK, markersize=7, label="mean", zorder=5)
        for radius, line in zip((1, 2, 3), ("-", "--", ":"), strict=True):
            axes.plot(*ellipse(mean, radius * semi_axes).T, line, color=colour, linewidth=1)
        if with_axes:
            for semi_axis in semi_axes:
                arrow(axes, mean, mean + semi_axis)
    for radius, line in zip((1, 2, 3), ("-", "--", ":"), strict=True):
        axes.plot([], [], line, color=GREY, linewidth=1, label=rf"${radius}\sigma$ contour")
    if with_axes:
        axes.plot([], [], color=INK, linewidth=1, label=r"eigen-axis, of length $\sqrt{\lambda}$")
    axes.set(xlabel="$x_1$", ylabel="$x_2$")
    axes.set_aspect("equal", adjustable="datalim")
    legend_below(figure, columns=4)
    return figure


def ellipse(centre: Floats, semi_axes: Floats) -> Floats:
    """Points around the ellipse whose semi-axes are the rows of `semi_axes`."""
    angles = np.linspace(0, 2 * np.pi, 181)
    return floats(centre + np.column_stack([np.cos(angles), np.sin(angles)]) @ semi_axes)


def arrow(axes: Axes, tail: Floats, head: Floats) -> None:
    look = {"arrowstyle": "-|>", "color": INK, "linewidth": 1, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", (head[0], head[1]), (tail[0], tail[1]), arrowprops=look, zorder=5)


def _grid(laws: Sequence[Normal], marks: Sequence[float]) -> Floats:
    """Covers the laws and the marks, and is fine under each law however narrow that is."""
    under = np.concatenate([law.mean + law.deviation * np.linspace(-3.5, 3.5, 141) for law in laws])
    low, high = min([under.min(), *marks]), max([under.max(), *marks])
    margin = 0.03 * (high - low)
    return np.union1d(under, np.linspace(low - margin, high + margin, 200))


def _mark_points(axes: Axes, points: Floats) -> None:
    for index, point in enumerate(points, start=1):
        axes.plot(point, 0, "o", color=INK, clip_on=False, zorder=5, label="test points")
        axes.annotate(
            f"$x_{{{index}}}$", (point, 0), (0, 6), textcoords="offset points", ha="center"
        )
