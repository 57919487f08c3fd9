"""The record of who got which variant. It holds the numbers themselves, so it outlasts a range."""

from __future__ import annotations

import json
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from worked_solutions.errors import InputError

if TYPE_CHECKING:
    from worked_solutions.sheets.sheet import Sheet

FORMAT = 1
RECORD = "variants.json"


def folded(id: str) -> str:
    """Ids that differ only in case or spacing are one id."""
    return " ".join(unicodedata.normalize("NFKC", id).casefold().split())


@dataclass(frozen=True)
class Variant:
    """`settings` are as for `--set`. `aliases` are the student's other ids in the roster."""

    id: str
    settings: Mapping[str, str]
    folder: str
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Record:
    sheet: str
    seed: int
    variants: tuple[Variant, ...]

    def find(self, *names: str) -> Variant | None:
        """The variant of the first name that is an id, else of an alias that no two share."""
        keys = [folded(name) for name in names]
        by_id, by_alias = self._indices
        found = [by_id[key] for key in keys if key in by_id]
        found += [by_alias[key][0] for key in keys if len(by_alias.get(key, ())) == 1]
        return found[0] if found else None

    def check(self, sheet: Sheet) -> None:
        if sheet.name != self.sheet:
            raise InputError(f"This record is of variants of {self.sheet}, not of {sheet.name}.")

    def as_bytes(self) -> bytes:
        content = {"format": FORMAT, **asdict(self)}
        return (json.dumps(content, indent=1, ensure_ascii=False) + "\n").encode()

    @cached_property
    def _indices(self) -> tuple[dict[str, Variant], dict[str, list[Variant]]]:
        by_alias = defaultdict(list)
        for variant in self.variants:
            for alias in set(map(folded, variant.aliases)):
                by_alias[alias].append(variant)
        return {folded(variant.id): variant for variant in self.variants}, by_alias


def read_record(path: str | Path) -> Record:
    """`path` is a `variants.json`, or the folder that holds it."""
    file = Path(path) / RECORD if Path(path).is_dir() else Path(path)
    if not file.is_file():
        raise InputError(f"There is no {file}. `worked build --variants` or `--roster` writes it.")
    try:
        content = json.loads(file.read_text("utf-8-sig"))
    except (ValueError, RecursionError):
        content = None
    match content:
        case {"format": int(found)} if found != FORMAT:
            raise InputError(f"{file} has format {found}, and this version reads format {FORMAT}.")
        case {"format": _, "sheet": str(sheet), "seed": int(seed), "variants": list(entries)}:
            return Record(sheet, seed, tuple(_variant(entry, file) for entry in entries))
    raise InputError(f"{file} is not a record of variants. Give the {RECORD} of a build.")


def _variant(entry: Any, file: Path) -> Variant:
    match entry:
        case {"id": str(id), "settings": dict(settings), "folder": str(at), "aliases": list(more)}:
            if all(isinstance(text, str) for text in (*settings.values(), *more)):
                return Variant(id, settings, at, tuple(more))
    raise InputError(f"{file} has a damaged entry: {json.dumps(entry)[:80]}")
