"""How a sheet may vary: the `variants` section of its front matter."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import Any

from worked_solutions.errors import InputError
from worked_solutions.sheets.fields import Field
from worked_solutions.sheets.parameters import (
    DecimalFraction,
    Parameter,
    Requirement,
    as_typed,
    read_number,
    read_requirements,
    untyped,
)
from worked_solutions.sheets.source import Place

MAX_CHOICES = 10_000
_RANGE = re.compile(r"(\S+)\s+to\s+(\S+)(?:\s+by\s+(\S+))?", re.I)


@dataclass(frozen=True)
class Draw:
    """The choices for a parameter or, if `by_entry`, for each number in a list."""

    parameter: Parameter
    choices: Sequence[Any]
    by_entry: bool

    def value(self, *key: str | int) -> Any:
        """It depends on `key` and the parameter alone, on any machine and any Python."""
        places = count()

        def pick() -> Any:
            message = json.dumps([*key, self.parameter.name, next(places)]).encode()
            return self.choices[int(hashlib.sha256(message).hexdigest(), 16) % len(self.choices)]

        def like(default: Any) -> Any:
            return tuple(map(like, default)) if isinstance(default, tuple) else pick()

        return like(self.parameter.default) if self.by_entry else pick()


@dataclass(frozen=True)
class Variation:
    draws: Mapping[str, Draw]
    # What a variant must meet, besides the sheet's own requirements.
    requirements: Sequence[Requirement]
    place: Place


def read_variation(section: Field, parameters: Mapping[str, Parameter]) -> Variation:
    fields = section.mapping(("draw", "require"))
    entries = fields["draw"].mapping(parameters) if "draw" in fields else {}
    if not entries:
        raise section.error("Under `draw:`, give some parameter a range, such as `n: 2 to 9`.")
    draws = {name: _draw(entry, parameters[name]) for name, entry in entries.items()}
    return Variation(draws, read_requirements(fields.get("require")), section.place)


def _draw(entry: Field, parameter: Parameter) -> Draw:
    if parameter.kind == "path":
        raise entry.error(f"`{parameter.name}` is a file, and only numbers can be drawn.")
    if entry.is_mapping or not (items := entry.items()):
        raise entry.error("Write a range such as `2 to 9`, or choices such as `[1, 4, 9]`.")
    by_entry = parameter.kind == "list" and not items[0].is_list
    typed = [untyped(item) for item in items]
    try:
        if by_entry or parameter.kind != "list":
            choices = [number for text in typed for number in _numbers(text)]
        else:
            choices = [parameter.parse(json.dumps(each, ensure_ascii=False)) for each in typed]
        if not by_entry:
            choices = [parameter.parse(as_typed(choice)) for choice in choices]
    except InputError as error:
        raise entry.error(str(error)) from None
    return Draw(parameter, choices, by_entry)


def _numbers(text: Any) -> list[Fraction]:
    """Those of `4`, `2 to 9` or `0.5 to 2 by 0.25`."""
    if not isinstance(text, str):
        raise InputError("A list stands here among choices that are single numbers.")
    if not (found := _RANGE.fullmatch(text)):
        try:
            return [read_number(text)]
        except InputError:
            raise InputError(
                f"`{text}` is neither a number nor a range. Write `2 to 9`, "
                "`0.5 to 2 by 0.25`, or choices in brackets: `[1, 4, 9]`."
            ) from None
    low, high, step = ends = [read_number(part or "1") for part in found.groups()]
    if step <= 0 or high < low:
        raise InputError(f"`{text}` is empty. A range runs upwards, by a positive step.")
    steps = (high - low) / step
    if steps.denominator != 1:
        raise InputError(
            f"Steps of {as_typed(step)} miss the end of `{text}`. Give one after `by`."
        )
    if steps >= MAX_CHOICES:
        raise InputError(f"`{text}` has more than {MAX_CHOICES} values. Take larger steps.")
    numbers = [low + step * place for place in range(int(steps) + 1)]
    if any(isinstance(end, DecimalFraction) for end in ends) and "/" not in text:
        return [each if each.denominator == 1 else DecimalFraction(each) for each in numbers]
    return numbers
