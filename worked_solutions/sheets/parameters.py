"""The parameters of a sheet, and the values that may be set in their place."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from pathlib import Path
from typing import Any

import yaml

from worked_solutions.errors import InputError
from worked_solutions.sheets.fields import Field
from worked_solutions.sheets.source import Place, Text

NAME = re.compile(r"[^\W\d_]\w*")
_NUMBER = re.compile(
    r"[+-]?(?:\d{1,30}/0*[1-9]\d{0,29}|(?=\.?\d)\d{0,30}\.?\d{0,30}(e[+-]?\d\d?)?)"
)
_KINDS = ("number", "integer", "list", "path")
_MAX_NESTING = 20


class DecimalFraction(Fraction):
    """An exact number that was typed as a decimal, and is printed as one."""

    __slots__ = ()


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    default: Any
    about: str
    place: Place

    def parse(self, text: str) -> Any:
        """The value that `--set name=text` stands for."""
        try:
            if self.kind == "list":
                return _like(self.default, _typed_list(text))
            return _single(self.kind, text, Path())
        except InputError as error:
            about = f" ({self.about})" if self.about else ""
            raise InputError(f"Cannot set {self.name}{about}: {error}") from None


@dataclass(frozen=True)
class Requirement:
    condition: Text
    reason: str


def read_requirements(section: Field | None) -> list[Requirement]:
    return [_requirement(entry) for entry in section.items()] if section else []


def _requirement(entry: Field) -> Requirement:
    fields = entry.mapping(("that", "because")) if entry.is_mapping else {"that": entry}
    if "that" not in fields:
        raise entry.error("Put the condition after `that:`.")
    reason = fields["because"].text().text if "because" in fields else ""
    return Requirement(fields["that"].text(), reason)


def as_typed(value: Any) -> str:
    """The text that `Parameter.parse` reads as this number or list."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(as_typed, value))}]"
    if isinstance(value, DecimalFraction):
        with localcontext(prec=200):
            return f"{Decimal(value.numerator) / value.denominator:f}"
    return str(value)


def read_parameter(field: Field, folder: Path) -> Parameter:
    entries = (
        field.mapping(("default", "type", "about")) if field.is_mapping else {"default": field}
    )
    default = entries.get("default")
    implied = "list" if default and default.is_list else "number"
    kind = entries["type"].choice(_KINDS) if "type" in entries else implied
    about = entries["about"].text().text if "about" in entries else ""
    if default is None:
        if kind != "path":
            raise field.error(f"`{field.name}` needs a `default`.")
        return Parameter(field.name, kind, None, about, field.place)
    typed = untyped(default) if kind == "list" else default.text().text
    try:
        value = _list(typed) if kind == "list" else _single(kind, typed, folder)
    except InputError as error:
        raise default.error(f"{field.name}: {error}") from None
    return Parameter(field.name, kind, value, about, field.place)


def read_number(text: str) -> Fraction:
    plain = text.replace("−", "-").strip().lower()
    if not _NUMBER.fullmatch(plain):
        raise InputError(f"`{text}` is not a number. Write it like 4, -0.5 or 1/3.")
    value = Fraction(plain)
    return value if "/" in plain or value.denominator == 1 else DecimalFraction(value)


def _single(kind: str, text: str, folder: Path) -> Any:
    if kind == "path":
        path = folder / Path(text).expanduser()
        if not text or not path.exists():
            raise InputError(f"there is no file `{text}`.")
        return path
    value = read_number(text)
    if kind == "integer" and value.denominator != 1:
        raise InputError(f"`{text}` is not a whole number.")
    return int(value) if kind == "integer" else value


def untyped(field: Field) -> Any:
    return [untyped(item) for item in field.items()] if field.is_list else field.text().text


def _typed_list(text: str) -> Any:
    """`1, 2`, `[1, 2]`, `(1, 2), (3, 4)` or `1, 2; 3, 4`, as nested lists of text."""
    square = text.replace("(", "[").replace(")", "]")
    if ";" in square:
        square = ", ".join(f"[{row.strip('[] ')}]" for row in square.split(";"))
    problem = InputError(f"`{text}` is not a list. Write it like 3, 4, 8 or [[1, 2], [3, 4]].")
    if re.search(r"[*&{]", square) or re.search(rf"(?:\[\s*){{{_MAX_NESTING}}}", square):
        raise problem
    try:
        items = yaml.load(f"[{square}]", Loader=yaml.BaseLoader)
    except yaml.YAMLError:
        raise problem from None
    return items[0] if len(items) == 1 and isinstance(items[0], list) else items


def _list(typed: Any) -> tuple[Any, ...]:
    if not isinstance(typed, list) or not typed:
        raise InputError("a list needs brackets and at least one entry, as in [3, 4, 8].")
    if all(isinstance(item, str) for item in typed):
        return tuple(read_number(item) for item in typed)
    rows = tuple(_list(item) for item in typed)
    if len({len(row) for row in rows}) > 1:
        raise InputError("its rows differ in length.")
    return rows


def _like(default: tuple[Any, ...], typed: Any) -> tuple[Any, ...]:
    """A list may change its length, but a list of pairs stays one."""
    value = _list(typed)
    wanted, found = (len(v[0]) if isinstance(v[0], tuple) else 0 for v in (default, value))
    if wanted != found:
        raise InputError(f"each entry should be {f'{wanted} numbers' if wanted else 'a number'}.")
    return value
