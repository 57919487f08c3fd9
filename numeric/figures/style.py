"""The one look that all figures share: 15 cm wide, serif, and legible without colour."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec

import matplotlib.style
from matplotlib.figure import Figure

__all__ = [
    "COLOURS",
    "GREY",
    "INK",
    "LINES",
    "MARKERS",
    "WIDTH_CM",
    "legend_below",
    "new_figure",
    "styled",
]

# From Okabe and Ito's colour-blind-safe palette. Lines and markers repeat the distinction.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
LINES = ("-", "--", "-.", ":")
MARKERS = ("o", "s", "^", "D", "v", "P")
INK = "#222222"
GREY = "#777777"

WIDTH_CM = 15
_CM_PER_INCH = 2.54
_FONT = "STIXGeneral"  # ships with Matplotlib
_SMALL = 9
_SETTINGS: dict[str, Any] = {
    "font.family": _FONT,
    "font.size": 10,
    "mathtext.fontset": "stix",
    "axes.edgecolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "legend.fontsize": _SMALL,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4.5,
}

Arguments = ParamSpec("Arguments")


def styled(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Figure]:
    """Draw in the shared style, whatever Matplotlib's settings are, and leave them unchanged."""

    @wraps(draw)
    def draw_in_style(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Figure:
        with matplotlib.style.context(_SETTINGS, after_reset=True):
            figure = draw(*args, **kwargs)
            # Ticks are made when the figure is saved, after the settings have lapsed.
            for axes in figure.axes:
                axes.tick_params(which="both", labelsize=_SMALL, labelfontfamily=_FONT, width=0.6)
        return figure

    return draw_in_style


def new_figure(height_cm: float) -> Figure:
    size = (WIDTH_CM / _CM_PER_INCH, height_cm / _CM_PER_INCH)
    return Figure(figsize=size, dpi=200, layout="constrained")


def legend_below(figure: Figure, columns: int = 3) -> None:
    """One legend for all panels, outside them so that it hides nothing, each label once."""
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    for count in range(columns, 0, -1):
        legend = figure.legend(entries.values(), entries, loc="outside lower center", ncols=count)
        if count == 1 or legend.get_window_extent().width <= figure.bbox.width:
            return
        legend.remove()


def number(value: float, digits: int = 3) -> str:
    """A rounded number with a typographic minus."""
    text = f"{value:.0f}" if 10**digits <= abs(value) < 1e7 else f"{value:.{digits}g}"
    return text.replace("-", "−")
