"""The attempts in one table, whichever system exported it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from worked_solutions.errors import InputError
from worked_solutions.marking.responses import dialects
from worked_solutions.marking.responses.attempts import Attempt
from worked_solutions.marking.responses.dialects import CANVAS, MOODLE, Column, Dialect
from worked_solutions.marking.responses.matching import Choice, Match, match_columns
from worked_solutions.marking.tables import Row, Table, plain, read_table

_NOBODY = ("", "-", "anonymous")
_UNFINISHED = ("inprogress", "neversubmitted", "overdue", "abandoned")
_SUMMARIES = ("overallaverage", "groupaverage")
_PART = re.compile(r"(?:^|;\s*)part (\d+):\s?", re.I)
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&nbsp;": " ", "&amp;": "&"}


@dataclass(frozen=True)
class Export:
    table: Table
    dialect: Dialect
    # The columns that identify the student: one, or a first and a last name.
    key: tuple[int, ...]
    matches: Sequence[Match]

    def attempts(self, file_order: int) -> list[Attempt]:
        table = self.table
        places = {
            "name": table.column("name", "full name"),
            "first": table.column("first name"),
            "last": table.column("last name", "surname"),
            "email": table.column(*dialects.EMAILS),
            "canvas_id": table.column("id") if self.dialect is CANVAS else None,
            "sis_id": table.column("sis_id"),
            "section": table.column("section"),
            "variant": table.column("variant"),
            "state": table.column("state", "status"),
            "time": table.column(*dialects.TIMES),
            "attempt": table.column("attempt"),
        }
        return [
            self._attempt(
                row, {k: row.cells[at] for k, at in places.items() if at is not None}, file_order
            )
            for row in table.rows
        ]

    def _attempt(self, row: Row, about: dict[str, str], file_order: int) -> Attempt:
        student = " ".join(row.cells[at] for at in self.key).strip()
        if student.casefold() in _NOBODY:
            heading = self.table.header[self.key[0]]
            raise self.table.error(
                row, f"`{heading}` names nobody. Fill it in, or choose a column with --student."
            )
        responses: dict[str, str] = {}
        doubts: dict[str, str] = {}
        for match in self.matches:
            cell = row.cells[match.column.index]
            texts = _gaps(_unescaped(cell), len(match.ids), self.dialect)
            if len(texts) != len(match.ids):
                why = (
                    f"The cell should hold {len(match.ids)} answers, and I cannot tell them apart."
                )
                doubts |= dict.fromkeys(match.ids, why)
                texts = [cell] * len(match.ids)
            responses |= dict(zip(match.ids, texts, strict=True))
        names = f"{about.pop('first', '')} {about.pop('last', '')}".strip()
        number = about.pop("attempt", "")
        return Attempt(
            student,
            responses,
            f"{self.table.path.name} row {row.number}",
            doubts,
            is_finished=plain(about.pop("state", "")) not in _UNFINISHED,
            time=about.pop("time", ""),
            number=int(number) if re.fullmatch(r"[0-9]{1,6}", number) else None,
            details={key: text for key, text in ({"name": names} | about).items() if text},
            file_order=file_order,
        )


def read_export(
    path: Path, prompts: Mapping[str, str], choices: Sequence[Choice], student: str | None
) -> Export:
    def is_header(cells: Sequence[str]) -> bool:
        if student is None:
            return dialects.is_header(cells)
        return plain(student) in map(plain, cells) and sum(map(bool, cells)) > 1

    table = read_table(path, is_header)
    if table is None:
        raise InputError(
            f"{path}: I found no header row with a column `{student or 'student'}` and columns "
            "of answers. If the students' column has another name, give it with --student."
        )
    dialect = dialects.dialect_of(table)
    if dialect is MOODLE:
        rows = [row for row in table.rows if not {*_SUMMARIES} & {*map(plain, row.cells[:3])}]
        table = Table(path, table.header, rows)
    key = _key(table, (student,) if student else dialect.keys)

    def gaps(column: Column) -> int:
        cells = (row.cells[column.index] for row in table.rows) if dialect is MOODLE else ()
        return max((len(_parts(cell)) for cell in cells), default=1) or 1

    columns = [c for c in dialects.answer_columns(table, dialect) if c.index not in key]
    return Export(
        table, dialect, key, match_columns(table, dialect, columns, prompts, choices, gaps)
    )


def _key(table: Table, headings: Sequence[str]) -> tuple[int, ...]:
    """The first column that names anybody. A later one would change if a row were added."""
    keys = [(at,) for heading in headings if (at := table.column(heading)) is not None]
    first, last = table.column("first name"), table.column("last name", "surname")
    names = [(first, last)] if first is not None and last is not None else []
    for key in (*keys, *names):
        if not table.rows or any(r.cells[key[0]].casefold() not in _NOBODY for r in table.rows):
            return key
    raise InputError(f"{table.path}: no column names the students. Choose one with --student.")


def _unescaped(cell: str) -> str:
    return re.sub("|".join(_ENTITIES), lambda found: _ENTITIES[found[0]], cell)


def _parts(cell: str) -> list[str]:
    """Moodle's `part 1: a; part 2: b`, in which an answer may hold `;` too."""
    before, *rest = _PART.split(cell)
    in_order = rest[::2] == [str(number + 1) for number in range(len(rest) // 2)]
    return [text.strip() for text in rest[1::2]] if in_order and not before else []


def _gaps(cell: str, count: int, dialect: Dialect) -> list[str]:
    if cell in ("", "-") or not count:
        return [""] * count
    if dialect is CANVAS and count > 1:
        return [text.replace(r"\,", ",").strip() for text in re.split(r"(?<!\\),", cell)]
    return _parts(cell) or [cell]
