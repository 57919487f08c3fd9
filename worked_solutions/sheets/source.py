"""Text that knows where in a sheet it stands, so that every mistake has a file and a line."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches

from worked_solutions.errors import InputError


@dataclass(frozen=True)
class Place:
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def below(self, lines: int) -> Place:
        return replace(self, line=self.line + lines)


class SheetError(InputError):
    """A mistake in a sheet, or parameters that it cannot take."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(place, message)
        self.place, self.message = place, message

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


@dataclass(frozen=True)
class Text:
    """`place` is that of the first line."""

    text: str
    place: Place

    def place_at(self, offset: int) -> Place:
        return self.place.below(self.text.count("\n", 0, offset))


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """The sentence to follow "there is no such name"."""
    names = {name.lower(): name for name in known}
    if close := get_close_matches(wrong.lower(), names, n=1, cutoff=0.75):
        return f"Did you mean `{names[close[0]]}`?"
    return f"Choose from: {', '.join(names.values())}." if names else "There are none."
