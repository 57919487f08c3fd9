"""`worked new`: start a sheet."""

import shlex
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from worked_solutions.errors import InputError


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="NAME", help="The sheet's folder, which is made if need be.")
    ],
) -> None:
    """Start a sheet: write a small working example to NAME/sheet.md."""
    starter = (files("worked_solutions.sheets") / "starter.md").read_bytes()
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Choose another name.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with (folder / "sheet.md").open("xb") as file:
            file.write(starter)
    except FileExistsError:
        raise InputError(f"{folder / 'sheet.md'} exists already. Choose another name.") from None
    typer.echo(f"Wrote {folder / 'sheet.md'}. To see it as you edit:")
    typer.echo(f"    worked build {shlex.quote(str(folder))} --watch")
