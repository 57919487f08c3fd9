"""The pytest entry point. Without `--worked` it adds two options and does nothing else."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("worked", "checking mathematics")
    group.addoption(
        "--worked",
        action="append",
        default=[],
        metavar="PATH",
        help="Test each claim in a sheet, a document or a folder of them. May be repeated.",
    )
    group.addoption(
        "--worked-strict",
        action="store_true",
        help="Fail, and do not skip, a document's undecided and unreadable steps.",
    )


def pytest_configure(config: pytest.Config) -> None:
    if sources := config.getoption("worked"):
        from worked_solutions.testing.collection import Claims

        config.pluginmanager.register(Claims(sources), "worked-claims")
        if not config.getoption("file_or_dir"):
            # As with any path on the command line, what is named replaces the default search.
            config.args = []
