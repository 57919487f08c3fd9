"""Figures for a study of mixtures fitted to images."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from numeric.figures.style import COLOURS, GREY, INK, WIDTH_CM, legend_below, new_figure, styled
from numeric.models.arrays import Floats, floats

__all__ = [
    "cluster_table",
    "component_means",
    "learning_curves",
    "likelihood_against_size",
    "restart_agreement",
]

# Past these, the cells of a table are too small to print a number in.
_MOST_NUMBERED_CELLS = 30
_MOST_NUMBERED_RESTARTS = 10


@styled
def learning_curves(log_likelihood: ArrayLike, objective: ArrayLike) -> Figure:
    """Both totals after each iteration, and each iteration's change in them."""
    figure = new_figure(6.5)
    totals, changes = figure.subplots(1, 2)
    changes.set_yscale("symlog", linthresh=1)
    curves = {"log likelihood": floats(log_likelihood), "penalised objective": floats(objective)}
    for (label, values), colour, line in zip(curves.items(), COLOURS, ("-", "--"), strict=False):
        steps = np.arange(1, len(values) + 1)
        look = {"color": colour, "linestyle": line, "marker": "o" if len(values) < 10 else ""}
        totals.plot(steps, values, label=label, **look)
        changes.plot(steps[1:], np.diff(values), **look)
    changes.axhline(0, color=GREY, linewidth=0.6)
    totals.set(ylabel="total (nats)")
    changes.set(ylabel="change in one iteration (nats)")
    for axes in (totals, changes):
        axes.set(xlabel="iteration", xlim=(0, len(steps) + 1))
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    legend_below(figure)
    return figure


@styled
def component_means(images: ArrayLike, weights: ArrayLike) -> Figure:
    """Images (K, height, width), top row first, each with its number and weight. Black is 1."""
    pictures = floats(images)
    count, height, width = pictures.shape
    columns = 10 if count <= 60 else math.ceil(math.sqrt(2 * count))
    rows = math.ceil(count / columns)
    # Lengths are in image widths. Very flat or tall images are stretched to stay visible.
    tall = min(max(height / width, 0.4), 1.5)
    gap, caption = 0.14, 0.3
    across, down = 1 + gap, caption + tall + gap
    figure = new_figure(WIDTH_CM * rows * down / (columns * across))
    # One axes holds every image: laying out an axes for each takes several times as long.
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1))
    for index, (picture, weight) in enumerate(zip(pictures, floats(weights), strict=True)):
        left, top = index % columns * across, index // columns * down + caption
        extent = (left, left + 1, top + tall, top)
        axes.imshow(picture, cmap="gray_r", vmin=0, vmax=1, extent=extent, interpolation="none")
        axes.add_patch(Rectangle((left, top), 1, tall, fill=False, edgecolor=GREY, linewidth=0.5))
        label = f"{index + 1}: {weight:.1%}"
        axes.text(left + 0.5, top - 0.04, label, ha="center", va="bottom", size=85 / columns)
    axes.set_xlim(-gap / 2, min(count, columns) * across - gap / 2)
    axes.set_ylim(rows * down - gap / 2, -gap / 2)
    axes.set_axis_off()
    return figure


@styled
def cluster_table(counts: ArrayLike, labels: Sequence[str]) -> Figure:
    """How many images of each label (rows) fall in each component (columns)."""
    cells = floats(counts)
    figure = new_figure(min(16, 1.8 + 0.5 * len(labels)))
    axes = figure.subplots()
    _shade(axes, cells, cells.max(), "images")
    if max(cells.shape) <= _MOST_NUMBERED_CELLS:
        _write_cells(axes, cells, cells.max(), ".0f")
    stride = math.ceil(len(labels) / _MOST_NUMBERED_CELLS)
    shown = [label if len(label) <= 16 else label[:15] + "…" for label in labels[::stride]]
    axes.set_yticks(range(1, len(labels) + 1, stride), shown, parse_math=False)
    axes.set(xlabel="component", ylabel="true label")
    return figure


@styled
def restart_agreement(objectives: ArrayLike, agreement: ArrayLike) -> Figure:
    """The objective of each run (runs, iterations), and the runs' adjusted Rand indices."""
    curves, indices = floats(objectives), floats(agreement)
    figure = new_figure(6.5)
    left, right = figure.subplots(1, 2)
    steps = np.arange(1, curves.shape[1] + 1)
    # The first iterations lie so far below the rest that they would flatten the differences.
    skipped = len(steps) // 10
    for run, curve in enumerate(curves):
        left.plot(
            steps[skipped:],
            curve[skipped:],
            "-o",
            markevery=[-1],
            markersize=3,
            color=GREY if run else COLOURS[0],
            linewidth=0.8 if run else 1.6,
            label="other runs" if run else "run 1",
        )
    left.set(xlabel="iteration", ylabel="penalised objective (nats)")
    left.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    _shade(right, indices, 1, "adjusted Rand index")
    if len(indices) <= _MOST_NUMBERED_RESTARTS:
        _write_cells(right, indices, 1, ".2f")
    right.set(xlabel="run", ylabel="run", yticks=right.get_xticks())
    legend_below(figure)
    return figure


@styled
def likelihood_against_size(
    sizes: Sequence[int], training: ArrayLike, held_out: ArrayLike, bic: ArrayLike
) -> Figure:
    """Log likelihood per image and BIC against K, with the best K of each ringed."""
    figure = new_figure(6.5)
    left, right = figure.subplots(1, 2)
    unseen, penalised = floats(held_out), floats(bic)
    left.plot(sizes, floats(training), "-o", color=COLOURS[0], markersize=3.5, label="training")
    left.plot(sizes, unseen, "--s", color=COLOURS[1], markersize=3.5, label="held out")
    right.plot(sizes, penalised, "-^", color=COLOURS[2], markersize=3.5, label="BIC")
    for axes, values, best in (
        (left, unseen, unseen.argmax()),
        (right, penalised, penalised.argmin()),
    ):
        axes.plot(
            sizes[int(best)],
            values[best],
            "o",
            color=INK,
            fillstyle="none",
            markersize=10,
            label="best",
        )
        axes.set(xscale="log", xlabel="components $K$")
        ticks = [size for size in (1, 2, 5, 10, 20, 50, 100, 200, 500) if size <= max(sizes)]
        axes.set_xticks(ticks, [str(size) for size in ticks])
        axes.minorticks_off()
    left.set(ylabel="log likelihood per image (nats)")
    right.set(ylabel="BIC (lower is better)")
    legend_below(figure, columns=4)
    return figure


def _shade(axes: Axes, cells: Floats, darkest: float, meaning: str) -> None:
    """A heat map whose rows and columns count from 1."""
    rows, columns = (np.arange(size + 1) + 0.5 for size in cells.shape)
    mesh = axes.pcolormesh(columns, rows, cells, cmap="Blues", vmin=0, vmax=darkest)
    axes.invert_yaxis()
    stride = 1 if cells.shape[1] <= 25 else math.ceil(cells.shape[1] / 75) * 5
    axes.set_xticks(range(stride, len(columns), stride))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.figure.colorbar(mesh, ax=axes, label=meaning, pad=0.02)


def _write_cells(axes: Axes, cells: Floats, darkest: float, form: str) -> None:
    for row, column in np.argwhere(cells):
        value = cells[row, column]
        colour = "white" if value > 0.5 * darkest else INK
        axes.text(
            column + 1,
            row + 1,
            format(value, form),
            ha="center",
            va="center",
            size=7.5,
            color=colour,
            in_layout=False,
        )
