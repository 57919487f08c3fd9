"""Check a text, a file, a folder, or a student's lines of working."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from worked_solutions.documents.checking.checker import check_document
from worked_solutions.documents.document import (
    KINDS,
    Document,
    Kind,
    load_file,
    load_text,
    load_working,
)
from worked_solutions.documents.results import Report
from worked_solutions.errors import InputError

_NOT_NOTES = re.compile(r"[._].*|node_modules|site-packages|venv")


def check_text(text: str, *, given: Sequence[str] = (), kind: Kind | None = None) -> Report:
    """Check Markdown, LaTeX or a notebook's JSON. No file is ever opened."""
    return check_document(load_text(text, kind), _listed(given))


def check_file(
    path: str | PathLike[str],
    *,
    given: Sequence[str] = (),
    macros: Sequence[str | PathLike[str]] = (),
) -> Report:
    r"""Check a file and what it `\input`s. `macros` are LaTeX files whose definitions it uses."""
    return check_document(load_file(Path(path), [Path(each) for each in macros]), _listed(given))


def check_working(text: str, *, given: Sequence[str] = ()) -> Report:
    """Check lines of working, typed or in LaTeX, with or without `$`. See `Report.first_wrong`.

    Each line is taken to follow from the one before. Nothing in `text` raises an error, short of
    its length, and it cannot silence a step or add a given.
    """
    return check_document(load_working(text), _listed(given))


def find_documents(paths: Sequence[Path], macros: Sequence[Path] = ()) -> list[Document]:
    """The files named, and those in the folders named. One that another includes is left to it."""
    files = [file for path in paths for file in (_notes_in(path) if path.is_dir() else [path])]
    distinct = {file.resolve(): file for file in reversed(files)}
    documents = [load_file(file, macros) for file in files if distinct[file.resolve()] is file]
    included = {path for document in documents for path in document.included}
    return [document for document in documents if Path(document.path).resolve() not in included]


def _notes_in(folder: Path) -> list[Path]:
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _NOT_NOTES.fullmatch(name)]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    notes = sorted(path for path in found if path.suffix.lower() in KINDS)
    if not notes:
        raise InputError(f"{folder} holds no file ending in {', '.join(KINDS)}")
    return notes


def _listed(given: Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given
