"""The class report: how the marks fell, and the commonest wrong answers to each question."""

from __future__ import annotations

import base64
from collections import Counter
from math import ceil
from statistics import fmean, median

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from numeric.figures.style import legend_below, new_figure, styled
from worked_solutions.marking.marks import Mark, Outcome
from worked_solutions.marking.outputs.pages import (
    WORDS,
    code,
    key_html,
    maths,
    page,
    prompt_html,
    text,
)
from worked_solutions.marking.results import Marking, commonest_wrong
from worked_solutions.marking.tables import number
from worked_solutions.sheets import render
from worked_solutions.sheets.render.figures import image_of

_WRONG_SHOWN = 5
_COLOURS = dict(zip(WORDS, ("#0072B2", "#56B4E9", "#D55E00", "#F0E442", "#CCCCCC"), strict=True))


def report_page(marking: Marking) -> bytes:
    results = marking.results
    totals = [result.total for result in results]
    waiting = sum(bool(result.pending) for result in results)
    pending = f" Totals may yet rise: {waiting} of them await review." if waiting else ""
    body = (
        f"<h1>{text(marking.title)}</h1>\n<p>Students: {len(results)}. Mean {fmean(totals):.1f} "
        f"and median {number(median(totals))}, out of {number(results[0].out_of)}.{pending}</p>"
        f"<h2>Totals</h2>{_image(_totals(marking), 'A histogram of the totals')}"
        f"<h2>Marks by question</h2>{_image(_outcomes(marking), 'Outcomes for each answer')}"
        "<h2>The commonest wrong answers</h2>"
    )
    body += "".join(_question(marking, name) for name in marking.ids)
    return page(f"{marking.title}: class report", body, "feedback/fonts.css")


def _image(figure: Figure, alt: str) -> str:
    content = base64.b64encode(image_of(render.Figure(figure, alt), "svg").content).decode()
    return f'<img alt="{alt}" src="data:image/svg+xml;base64,{content}">\n'


@styled
def _totals(marking: Marking) -> Figure:
    figure = new_figure(4.5)
    axes = figure.subplots()
    top = ceil(marking.results[0].out_of)
    width = max(1, ceil(top / 30))
    edges = [edge - 0.5 for edge in range(0, top + width + 1, width)]
    totals = [result.total for result in marking.results]
    axes.hist(totals, edges, color=_COLOURS[Outcome.RIGHT], rwidth=0.9)
    axes.set(xlabel="total", ylabel="students")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, nbins="auto"))
    return figure


@styled
def _outcomes(marking: Marking) -> Figure:
    columns = [marking.marks_for(name) for name in marking.ids]
    figure = new_figure(2.5 + 0.45 * len(columns))
    axes = figure.subplots()
    counts = [Counter(mark.outcome for mark in marks) for marks in columns]
    places, left = range(len(columns)), [0] * len(columns)
    for outcome, colour in _COLOURS.items():
        widths = [count[outcome] for count in counts]
        axes.barh(places, widths, left=left, color=colour, label=WORDS[outcome])
        left = [a + b for a, b in zip(left, widths, strict=True)]
    axes.set_yticks(places, marking.ids)
    axes.set(xlabel="students", xlim=(0, len(marking.results)), ylim=(len(columns) - 0.4, -0.6))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    means = axes.twinx()
    means.set(ylim=axes.get_ylim(), ylabel="mean mark")
    means.set_yticks(places, list(map(_mean, columns)))
    legend_below(figure, len(_COLOURS))
    return figure


def _mean(marks: list[Mark]) -> str:
    settled = [mark.marks for mark in marks if mark.marks is not None]
    return f"{fmean(settled):.2f} of {number(marks[0].out_of)}" if settled else "in review"


def _question(marking: Marking, name: str) -> str:
    pairs = [(result.answers[name], result.marks[name]) for result in marking.results]
    answer, is_varied = pairs[0][0], len({each.expected for each, _ in pairs}) > 1
    rows = "".join(
        f"<tr><td>{count}</td><td>{maths(mark.value) if mark.value else code(mark.text[:300])}</td>"
        f"<td>{_slip(mark)}</td></tr>\n"
        for _, mark, count in commonest_wrong(pairs)[:_WRONG_SHOWN]
    )
    key = "differs by student" if is_varied else key_html(answer) or "marked by a person"
    head = "<tr><th width=12%>Students</th><th width=50%>Answer</th><th>Slip</th></tr>"
    return (
        f'<section class="answer blank"><p class="asked"><b>{text(name)}</b>'
        f"<span>{prompt_html(answer.prompt)}</span></p><dl><dt>Expected</dt><dd>{key}</dd></dl>"
        + (f"<table>{head}{rows}</table>" if rows else '<p class="faint">None was wrong.</p>')
        + "</section>\n"
    )


def _slip(mark: Mark) -> str:
    if mark.slip:
        return text(mark.slip.hint)
    return "" if mark.is_refuted else text(mark.message)
