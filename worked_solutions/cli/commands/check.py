"""`worked check`: find the wrong step in notes or working."""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from worked_solutions.errors import InputError

if TYPE_CHECKING:
    from worked_solutions.documents.batch import Checked
    from worked_solutions.documents.document import Document
    from worked_solutions.documents.results import Report

_STDIN = Path("-")
_SECONDS_BETWEEN_LOOKS = 0.4


def command(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="Markdown, LaTeX or Jupyter files, folders of them, or - for standard input.",
        ),
    ],
    givens: Annotated[
        list[str] | None,
        typer.Option(
            "--given", metavar="G", help=r"Assume this, as in '\sigma > 0'. May be repeated."
        ),
    ] = None,
    macros: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A LaTeX file whose macros the documents use."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail on anything that was not checked, too.")
    ] = False,
    everything: Annotated[bool, typer.Option("--all", help="List every step.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print every step as JSON.")] = False,
    github: Annotated[
        bool, typer.Option("--github", help="Print annotations for GitHub Actions.")
    ] = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the documents, marked, as a page."),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Check again whenever a file changes.")
    ] = False,
    without: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Switch this convention off. May be repeated."),
    ] = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Neither use nor keep earlier verdicts.")
    ] = False,
) -> None:
    """Find the wrong steps in notes, as their author wrote them."""
    if as_json and github:
        raise InputError("choose one of --json and --github")
    if html and html.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--html takes the name of the page to write, ending in .html, not {html}")
    if watch and _STDIN in paths:
        raise InputError("--watch needs files or folders, not standard input")
    output = _Output(strict, everything, as_json, github, html)
    check = partial(_check, givens=givens or [], without=without or [], is_cached=not no_cache)
    if watch:
        _watch(paths, macros or [], check, output)
    checked = check(_load(paths, macros or []))
    output.write(checked)
    _refuse_lost(checked)
    if any(report.failures(strict=strict) or (strict and report.warnings) for _, report in checked):
        raise typer.Exit(1)


def _refuse_lost(checked: Checked) -> None:
    """The other files have been reported, but the run must not look complete."""
    from worked_solutions.documents.batch import LostReport

    if lost := [report.path for _, report in checked if isinstance(report, LostReport)]:
        raise InputError(f"not checked: {', '.join(lost)}")


def _load(paths: Sequence[Path], macros: Sequence[Path]) -> list[Document]:
    from worked_solutions.documents.api import find_documents
    from worked_solutions.documents.document import load_text
    from worked_solutions.documents.scan.files import MAX_FILE_BYTES, decode

    files = [path for path in paths if path != _STDIN]
    documents = find_documents(files, macros)
    if len(files) < len(paths):
        text = decode(sys.stdin.buffer.read(MAX_FILE_BYTES), "<stdin>")
        documents.append(load_text(text, path="<stdin>", macro_files=macros))
    return documents


def _check(
    documents: Sequence[Document], givens: Sequence[str], without: Sequence[str], *, is_cached: bool
) -> Checked:
    from worked_solutions.cli.progress import FileProgress
    from worked_solutions.documents.batch import check_documents
    from worked_solutions.documents.conventions import checked_id

    ids, cache = [*map(checked_id, without)], _cache_folder() if is_cached else None
    with FileProgress(len(documents)) as progress:
        return check_documents(documents, givens, progress, without=ids, cache=cache)


def _cache_folder() -> Path | None:
    """An empty WORKED_CACHE means none."""
    from platformdirs import user_cache_path

    named = os.environ.get("WORKED_CACHE")
    if named is None:
        return user_cache_path("worked")
    return Path(named) if named else None


def _watch(
    paths: Sequence[Path],
    macros: Sequence[Path],
    check: Callable[[Sequence[Document]], Checked],
    output: _Output,
) -> NoReturn:
    from rich.console import Console

    from worked_solutions.documents.batch import Watch

    for path in (*paths, *macros):
        if not path.exists():
            raise InputError(f"{path}: no such file")
    watch = Watch(paths, macros, check)
    with suppress(KeyboardInterrupt):
        while True:
            if (news := watch.poll()) is not None:
                Console().clear()  # Only on a terminal.
                if isinstance(news, InputError):
                    typer.echo(f"error: {news}", err=True)
                else:
                    output.write(news)
                typer.echo(f"{time.strftime('%X')} Watching for changes. Ctrl-C stops.", err=True)
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    raise typer.Exit


@dataclass(frozen=True)
class _Output:
    strict: bool
    everything: bool
    as_json: bool
    github: bool
    html: Path | None

    def write(self, checked: Checked) -> None:
        from worked_solutions.documents.reports.machine import as_json

        reports = [report for _, report in checked]
        if self.as_json:
            typer.echo(json.dumps(as_json(reports), indent=1))
        else:
            from worked_solutions.documents.reports.text import summary

            (self._annotate if self.github else self._describe)(checked)
            typer.echo(summary(reports))
            if not (self.strict or self.everything) and any(map(_has_unlisted, reports)):
                typer.echo("--strict lists the undecided ones.")
        if self.html:
            from worked_solutions.documents.reports.page import page

            self.html.parent.mkdir(parents=True, exist_ok=True)
            self.html.write_text(page(checked), "utf-8")

    def _describe(self, checked: Checked) -> None:
        from rich.console import Console

        from worked_solutions.documents.reports.text import describe, shown_steps, warning

        console = Console(soft_wrap=True, highlight=False)
        for _, report in checked:
            for text in report.warnings:
                typer.echo(warning(text), err=True)
            for step in shown_steps(report, strict=self.strict, everything=self.everything):
                console.print(describe(step), end="\n\n")

    def _annotate(self, checked: Checked) -> None:
        """With no job summary to take the rest, every annotation is printed."""
        from worked_solutions.documents.reports import github

        found = github.remarks(checked, strict=self.strict, everything=self.everything)
        summary_file = os.environ.get("GITHUB_STEP_SUMMARY")
        shown = list(github.within_limit(found)) if summary_file else found
        for remark in shown:
            typer.echo(github.annotation(remark))
        if rest := len(found) - len(shown):
            typer.echo(f"{rest} more in the job summary.")
        if summary_file:
            # The summary has room for the steps that are otherwise only counted.
            unlisted = github.remarks(checked, strict=True, everything=self.everything)
            with Path(summary_file).open("a", encoding="utf-8") as file:
                file.write(github.job_summary([report for _, report in checked], unlisted))


def _has_unlisted(report: Report) -> bool:
    return any(
        step.status == "undecided" and not (step.needs or step.doubt) for step in report.steps
    )
