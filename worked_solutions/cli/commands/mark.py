"""`worked mark`: mark a class."""

from __future__ import annotations

import csv
import json
from pathlib import Path
from typing import Annotated

import typer


def command(
    sheet: str,
    files: list[Path],
    out: Annotated[Path, typer.Option(metavar="DIR")],
    settings: Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE")] = None,
) -> None:
    """Mark a class's answers against a sheet."""
    from worked_solutions.marking import mark_script
    from worked_solutions.sheets.sheet import load_sheets

    answers = load_sheets([sheet], settings or ())[0].answers
    fields = ("id", "outcome", "marks", "out_of")
    rows = [
        {"student": row["student"]} | {name: getattr(mark, name) for name in fields}
        for file in files
        for row in csv.DictReader(file.read_text("utf-8-sig").splitlines(keepends=True))
        for mark in mark_script(answers, row).values()
    ]
    out.mkdir(parents=True, exist_ok=True)
    (out / "marks.json").write_text(json.dumps({"format": 1, "answers": rows}), "utf-8")
    with (out / "marks.csv").open("w", newline="", encoding="utf-8") as table:
        writer = csv.DictWriter(table, ("student", *fields))
        writer.writeheader()
        writer.writerows(rows)
