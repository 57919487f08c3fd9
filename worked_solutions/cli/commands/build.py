"""`worked build`: check sheets and print them."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from worked_solutions.bundled import DEFAULT_SHEETS
from worked_solutions.errors import InputError

if TYPE_CHECKING:
    from worked_solutions.sheets.claims import Step
    from worked_solutions.sheets.verification import Verification


def command(
    sheets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SHEET]...",
            help="A sheet's folder, or a bundled sheet's name. By default, the bundled sheets.",
        ),
    ] = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Each sheet gets a folder in here.")
    ] = Path("build"),
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="NAME=VALUE",
            help="Change a parameter, in each sheet that has it. May be repeated.",
        ),
    ] = None,
) -> None:
    """Check every formula of a sheet, and print its questions and solutions."""
    from worked_solutions.sheets.building import replace_output, sheet_files
    from worked_solutions.sheets.sheet import load_sheets
    from worked_solutions.sheets.verification import verify

    loaded = load_sheets(sheets or DEFAULT_SHEETS, settings or ())
    names = [sheet.name for sheet in loaded]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"Two of the sheets would both go to {out / twice}. Build them apart.")
    verifications = [verify(sheet, _with_progress) for sheet in loaded]
    if failed := [each for each in verifications if each.failures]:
        for verification in failed:
            _complain(verification)
        raise typer.Exit(1)
    # Nothing is written until every sheet has been typeset.
    for verification, files in [(each, sheet_files(each)) for each in verifications]:
        name = verification.sheet.name
        replace_output(out / name, files)
        counts = ", ".join(f"{count} {status}" for status, count in verification.counts.items())
        typer.echo(f"{name}: {counts}. Written to {out / name}")


def _with_progress(claims: list[Step]) -> Iterable[Step]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(
        claims, "Checking", console=console, transient=True, disable=not console.is_terminal
    )


def _complain(verification: Verification) -> None:
    for step in verification.failures:
        typer.echo(verification.complaint(step) + "\n", err=True)
    typer.echo(
        f"{verification.sheet.name}: {len(verification.failures)} of {len(verification.outcomes)} "
        "claims did not pass. Nothing was written.\n"
        "A relation that is no claim needs := or a mark: @given, @model, @condition or @argued.",
        err=True,
    )
