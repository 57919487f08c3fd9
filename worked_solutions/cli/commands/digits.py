"""`worked digits`: the EM study of handwritten digits."""

from pathlib import Path
from typing import Annotated

import typer

from worked_solutions.errors import InputError


def command(
    file: Annotated[
        Path | None,
        typer.Argument(help="Images of 0s and 1s, one a row. Default: the binarised UCI digits."),
    ] = None,
    labels: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The true labels, one a line.")
    ] = None,
    components: Annotated[int, typer.Option(metavar="K", help="Mixture components.")] = 20,
    iterations: Annotated[
        int, typer.Option(metavar="N", help="Iterations of EM in each fit.")
    ] = 50,
    seed: Annotated[int, typer.Option(metavar="S", help="Seed of the starts and the folds.")] = 0,
    top_row_first: Annotated[
        bool | None,
        typer.Option(
            "--top-row-first/--bottom-row-first",
            help="Which row of an image is stored first. Default for a file: the bottom one.",
            show_default=False,
        ),
    ] = None,
    width: Annotated[
        int | None, typer.Option(metavar="W", help="Pixels across an image that is not square.")
    ] = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to write the answers and figures.")
    ] = Path("out/digits"),
    json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
) -> None:
    """Cluster handwritten digits by EM, and report on the fit."""
    from rich.console import Console
    from rich.progress import Progress

    from worked_solutions.digits import load_digits, run_study
    from worked_solutions.digits.report import as_json, as_text, write_report

    if out.exists() and not out.is_dir():
        raise InputError(f"--out needs a folder, but {out} is a file")
    digits = load_digits(file, labels, top_row_first=top_row_first, width=width)
    with Progress(console=Console(stderr=True)) as bar:
        task = bar.add_task("Fitting", visible=False)
        study = run_study(
            digits,
            components=components,
            iterations=iterations,
            seed=seed,
            progress=lambda done, total: bar.update(
                task, completed=done, total=total, visible=True
            ),
        )
    write_report(study, out)
    typer.echo(as_json(study) if json else as_text(study))
    typer.echo(f"Wrote the answers and figures to {out}", err=True)
