"""Gather the subcommands. Each imports what is heavy only when it runs, so `--help` is quick."""

import gc
import importlib
import pkgutil
import sys

import typer

from worked_solutions.cli import commands
from worked_solutions.errors import InputError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def worked() -> None:
    """Check the mathematics of statistics and machine-learning courses."""


for found in pkgutil.iter_modules(commands.__path__):
    module = importlib.import_module(f"{commands.__name__}.{found.name}")
    app.command(found.name, context_settings=getattr(module, "SETTINGS", None))(module.command)


def main() -> None:
    # Trees and verdicts hold no cycles, so frequent collection finds nothing.
    gc.set_threshold(100_000)
    try:
        app(prog_name="worked")
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
