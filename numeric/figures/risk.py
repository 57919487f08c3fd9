"""How the best decision moves with the cost of a mistake, and with the loss."""

from types import SimpleNamespace
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.special import gammaincinv

from numeric.figures.style import COLOURS, GREY, INK, legend_below, new_figure, number, styled
from numeric.models import risk
from numeric.models.gaussian import Normal

__all__ = ["risks_and_minimisers", "threshold_and_sensitivity"]

# Written out, since `scipy.stats` takes longer to import than the figure does to draw.
_GAMMA = SimpleNamespace(ppf=lambda share: gammaincinv(2, share), pdf=lambda y: y * np.exp(-y))


@styled
def threshold_and_sensitivity(
    healthy: Normal, ill: Normal, *, odds: float, target: float | None = None
) -> Figure:
    """The threshold and both rates against the cost θ, marking where sensitivity is `target`."""
    figure = new_figure(7)
    left, right = figure.subplots(1, 2, sharex=True)
    odds = float(odds)
    marked = [] if target is None else [risk.cost_for_sensitivity(healthy, ill, target, odds=odds)]
    lowest = min([1, *(cost / 3 for cost in marked)])
    costs = np.geomspace(lowest, 100 * max([1, odds, *marked]), 200)
    curves = (
        (left, risk.threshold, INK, "-", None),
        (right, risk.sensitivity, COLOURS[1], "-", "ill called ill (sensitivity)"),
        (right, risk.specificity, COLOURS[0], "--", "healthy called healthy (specificity)"),
    )
    for axes, measure, colour, line, label in curves:
        heights = [measure(healthy, ill, odds=odds, cost=cost) for cost in costs]
        axes.plot(costs, heights, line, color=colour, label=label)
    for cost in marked:
        cut = risk.threshold(healthy, ill, odds=odds, cost=cost)
        label = rf"$\theta$ = {number(cost)}: threshold {number(cut)}, sensitivity {target:.1%}"
        for axes, height in ((left, cut), (right, target)):
            axes.axvline(cost, color=GREY, linestyle=":", linewidth=0.9)
            axes.plot(cost, height, "o", color=INK, label=label)
    for axes in (left, right):
        axes.set(xscale="log", xlabel=r"cost $\theta$ of a missed illness", xlim=costs[[0, -1]])
    left.set(ylabel="threshold on the score $x$")
    right.set(ylabel="share classified correctly", ylim=(0, 1.02))
    legend_below(figure, columns=2)
    return figure


@styled
def risks_and_minimisers(law: Any = None) -> Figure:
    """A law's density and its two risks, each with its numerically found minimiser.

    `law` is a frozen continuous SciPy distribution; the default is a gamma law of shape 2.
    """
    law = _GAMMA if law is None else law
    figure = new_figure(6.5)
    density_axes, *risk_axes = figure.subplots(1, 3)
    n_quantiles = 20_001
    outcomes = law.ppf((np.arange(n_quantiles) + 0.5) / n_quantiles)
    y = np.linspace(law.ppf(0.0005), law.ppf(0.99), 300)
    density_axes.plot(y, law.pdf(y), color=INK)
    density_axes.set(xlabel="$y$", ylabel="density of $Y$", ylim=(0, None))
    guesses = np.linspace(law.ppf(0.05), law.ppf(0.9), 120)
    losses = (
        (risk.squared_loss, r"$\mathrm{E}\,(Y - c)^2$", "squared", "mean", "-", "o"),
        (risk.absolute_loss, r"$\mathrm{E}\,|Y - c|$", "absolute", "median", "--", "s"),
    )
    for axes, colour, entry in zip(risk_axes, COLOURS, losses, strict=False):
        loss, formula, name, summary, line, marker = entry
        best = risk.minimise_risk(loss, outcomes)
        axes.plot(guesses, risk.risk(loss, guesses, outcomes), color=colour)
        axes.plot(best, risk.risk(loss, best, outcomes), marker, color=colour)
        axes.set(xlabel="prediction $c$", ylabel=f"risk {formula}")
        label = f"least {name} loss: the {summary}, {number(best)}"
        for panel in (density_axes, axes):
            panel.axvline(best, color=colour, linestyle=line, linewidth=0.9, label=label)
    legend_below(figure, columns=2)
    return figure
