"""The autograder zip: two scripts, the key, and this very version of the checker."""

from __future__ import annotations

import io
import stat
from collections.abc import Iterator
from importlib.metadata import requires
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import derive
import numeric
import worked_solutions
from worked_solutions.exports.keys import Key
from worked_solutions.sheets.sheet import Sheet

_SCRIPTS = ("setup.sh", "run_autograder")


def autograder_zip(sheet: Sheet, visibility: str) -> bytes:
    """The same sheet gives the same bytes."""
    needed = [line for line in requires("worked-solutions") or () if "extra ==" not in line]
    files = {name: Path(__file__).with_name(name).read_bytes() for name in _SCRIPTS}
    files["key.json"] = Key(sheet.answers, visibility).as_json().encode()
    files["requirements.txt"] = "".join(f"{line}\n" for line in needed).encode()
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in (*files.items(), *_checker()):
            entry = ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | (0o755 if name in _SCRIPTS else 0o644)) << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return buffer.getvalue()


def _checker() -> Iterator[tuple[str, bytes]]:
    for package in (derive, numeric, worked_solutions):
        folder = Path(package.__path__[0])
        for file in sorted(folder.rglob("*")):
            if file.is_file() and "__pycache__" not in file.parts:
                yield f"lib/{file.relative_to(folder.parent).as_posix()}", file.read_bytes()
