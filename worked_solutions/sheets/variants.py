"""Draw a variant of a sheet. It depends on the sheet, the seed and its own id, and on no other."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from worked_solutions.errors import InputError
from worked_solutions.sheets.parameters import Requirement, as_typed
from worked_solutions.sheets.record import folded
from worked_solutions.sheets.sheet import Sheet, Template, load_template
from worked_solutions.sheets.source import SheetError
from worked_solutions.sheets.values import Values
from worked_solutions.sheets.variation import Variation

MAX_VARIANTS = 10_000
MAX_DRAWS = 5000
# Working out a sheet's keys is slow, and a mistake in the sheet would refuse every draw.
MAX_REFUSALS = 25
# Drawing again only what a broken requirement reads can corner itself, so start afresh at times.
_PATIENCE = 250


def load_variant(
    source: str | Path, id: str | int, seed: int = 0, settings: Mapping[str, str] | None = None
) -> Sheet:
    """The variant with this number, or this student's. What `settings` names is not drawn."""
    return draw_variant(Sheet(load_template(source), settings), str(id), seed)


def variation_of(template: Template) -> Variation:
    if template.variation is None:
        raise InputError(
            f"{template.name} has no variants. Give some parameters ranges in its front matter, "
            "as in `variants: {draw: {n: 2 to 9}}`."
        )
    return template.variation


def draw_variant(base: Sheet, id: str, seed: int) -> Sheet:
    """The first draw that meets every requirement, and for which every value and key exists."""
    refusals: list[SheetError] = []
    for settings in _candidates(base, (seed, folded(id))):
        try:
            sheet = Sheet(base.template, settings, variant=id.strip())
            for name in sheet.template.recipes.formulas:
                sheet.values[name]
            sheet.answers  # noqa: B018
        except SheetError as error:
            refusals.append(error)
            if len(refusals) == MAX_REFUSALS:
                break
        else:
            return sheet
    last = refusals[-1]
    raise SheetError(last.place, f"{last.message} ({MAX_REFUSALS} draws in a row were refused.)")


def _candidates(base: Sheet, key: tuple[int, str]) -> Iterator[dict[str, str]]:
    """Settings that meet the requirements. It raises rather than run out."""
    template, variation = base.template, variation_of(base.template)
    draws = {name: draw for name, draw in variation.draws.items() if name not in base.settings}
    requirements = [*template.requirements, *variation.requirements]
    parameters = dict(base.values.parameters)
    broken: Counter[tuple[Requirement, str]] = Counter()
    # The requirements that hold, with the parameters that they read.
    met: dict[Requirement, set[str]] = {}
    stale = set(draws)
    for attempt in range(MAX_DRAWS):
        if attempt % _PATIENCE == 0:
            stale = set(draws)
        parameters |= {name: draws[name].value(*key, attempt) for name in stale}
        met = {each: read for each, read in met.items() if not read & stale}
        for requirement in (each for each in requirements if each not in met):
            read, problem = _trial(requirement, template, parameters)
            if problem and not read & variation.draws.keys():
                raise SheetError(requirement.condition.place, problem)
            # A condition on variants does not bind numbers that the author has fixed.
            if problem is not None and (stale := read & draws.keys()):
                broken[requirement, problem] += 1
                break
            met[requirement] = read
        else:
            yield {**base.settings, **{name: as_typed(parameters[name]) for name in draws}}
            stale = set(draws)
    (requirement, problem), _ = broken.most_common(1)[0]
    raise SheetError(
        requirement.condition.place,
        f"No variant was found in {MAX_DRAWS} draws. "
        + (problem or f"Most fail {requirement.condition.text}: loosen it, or widen the ranges."),
    )


def _trial(
    requirement: Requirement, template: Template, parameters: Mapping[str, Any]
) -> tuple[set[str], str | None]:
    """The parameters that it reads, and why it fails: None if it holds, "" if it is false."""
    values = Values(parameters, template.recipes)
    try:
        problem = None if values.holds(requirement.condition) else ""
    except SheetError as error:
        problem = error.message
    return values.parameters_read, problem
