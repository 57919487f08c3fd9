"""The files of a verified sheet, and putting them in place all at once."""

from __future__ import annotations

import json
import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from worked_solutions.errors import InputError
from worked_solutions.sheets.markdown import markdown_files
from worked_solutions.sheets.pages import questions_page, solutions_page
from worked_solutions.sheets.render import render_files
from worked_solutions.sheets.verification import Verification

_FIGURE = re.compile(r"(solutions|questions)-figure-\d+\.\w+")


def sheet_files(verification: Verification) -> dict[str, bytes]:
    if verification.failures:
        raise ValueError("Only a sheet whose claims are all settled is printed.")
    solutions = solutions_page(verification)
    report = json.dumps(verification.as_json(), indent=1, ensure_ascii=False) + "\n"
    return {
        **render_files(solutions, "solutions"),
        **markdown_files(solutions, "solutions"),
        **render_files(questions_page(verification.sheet), "questions"),
        "verification.json": report.encode(),
    }


def replace_output(folder: Path, files: Mapping[str, bytes]) -> None:
    """Everything is written aside first, and then renamed over the earlier build.

    The folder may be the sheet's own, so only what an earlier build wrote is ever removed.
    """
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Choose another folder with --out.")
    if blocked := next((name for name in files if (folder / name).is_dir()), None):
        raise InputError(f"{folder / blocked} is a folder. Move it, or choose another --out.")
    folder.mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix=".building-", dir=folder))
    try:
        for name, content in files.items():
            (staging / name).write_bytes(content)
        for name in files:
            (staging / name).replace(folder / name)
    finally:
        shutil.rmtree(staging)
    for file in folder.iterdir():
        if _FIGURE.fullmatch(file.name) and file.name not in files:
            file.unlink()
