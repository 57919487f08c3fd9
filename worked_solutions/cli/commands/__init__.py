"""One module a subcommand, each with a Typer function named `command`."""
