"""Check several documents side by side, and again as their files change."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from worked_solutions.documents.api import find_documents, list_files
from worked_solutions.documents.checker import check_document
from worked_solutions.documents.document import Document
from worked_solutions.documents.results import Report
from worked_solutions.documents.stored import StoredReport
from worked_solutions.errors import InputError
from worked_solutions.workers.cores import usable_cores

Checked = list[tuple[Document, Report]]
Progress = Callable[[int, float], None]
"""Told how many documents are done, and what share of the work."""


class LostReport(Report):
    """Its document's process died. It has no steps, and its one warning says so."""


def check_documents(
    documents: Sequence[Document],
    givens: Sequence[str],
    progress: Progress,
    *,
    without: Sequence[str] = (),
    cache: Path | None = None,
) -> Checked:
    """Only those that have changed since the `cache` last saw them."""
    check = partial(check_document, without=without, cache=cache)
    if cache is None:
        return _side_by_side(documents, check, givens, progress)
    stored = [StoredReport(each, (givens, without), cache) for each in documents]
    reports = {at: report for at, each in enumerate(stored) if (report := each.recall())}
    changed, known = [at for at in range(len(documents)) if at not in reports], len(reports)
    fresh = _side_by_side(
        [documents[at] for at in changed],
        check,
        givens,
        lambda done, share: progress(known + done, share),
    )
    for at, (_, report) in zip(changed, fresh, strict=True):
        if not isinstance(report, LostReport):
            stored[at].keep(report)
        reports[at] = report
    return [(document, reports[at]) for at, document in enumerate(documents)]


def _side_by_side(
    documents: Sequence[Document],
    check: Callable[..., Report],
    givens: Sequence[str],
    progress: Progress,
) -> Checked:
    """A step rests on those above it, so one document takes one core."""
    if len(documents) < 2:
        return [
            (each, check(each, givens, lambda done, of: progress(0, done / of)))
            for each in documents
        ]
    # Slow to import, and a recheck of one file needs neither.
    from concurrent.futures import as_completed

    from worked_solutions.workers.pool import CRASHES, Pool

    sizes = [len(document.scan.formulas) + 1 for document in documents]
    reports: dict[int, Report] = {}
    with Pool(min(usable_cores(), len(documents))) as pool:
        # The longest go first, to keep every core busy.
        order = sorted(range(len(documents)), key=lambda at: -sizes[at])
        jobs = {pool.submit(check, documents[at], givens): at for at in order}
        progress(0, 0)
        for job in as_completed(jobs):
            try:
                reports[jobs[job]] = job.result()
            except CRASHES:
                path = documents[jobs[job]].path
                reason = f"{path}: its process was killed or ran out of memory"
                reports[jobs[job]] = LostReport(path, (), (reason,))
            progress(len(reports), sum(sizes[at] for at in reports) / sum(sizes))
    return [(document, reports[at]) for at, document in enumerate(documents)]


class Watch:
    """Keeps each report until a file that its document read, or looked for, changes."""

    def __init__(
        self,
        paths: Sequence[Path],
        macros: Sequence[Path],
        check: Callable[[Sequence[Document]], Checked],
    ) -> None:
        self._paths, self._macros, self._check = paths, macros, check
        self._files: list[Path] = []
        self._documents: list[Document] = []
        self._reports: dict[str, tuple[Document, Report]] = {}
        # The last error that was told, and the one that checking the present files gave.
        self._told = ""
        self._failure: InputError | None = None

    def poll(self) -> Checked | InputError | None:
        """The news, if any. An error ends nothing, since a file is often saved half-written."""
        try:
            has_changed = self._refresh()
        except (InputError, OSError) as error:
            return self._once(InputError(str(error)))
        if self._failure:
            return self._once(self._failure)
        if not (has_changed or self._told):
            return None
        self._told = ""
        return [self._reports[each.path] for each in self._documents]

    def _once(self, error: InputError) -> InputError | None:
        earlier, self._told = self._told, str(error)
        return None if self._told == earlier else error

    def _refresh(self) -> bool:
        files = list_files(self._paths)
        if files == self._files and not any(each.is_stale() for each in self._documents):
            return False
        self._documents = find_documents(self._paths, self._macros)
        self._files, self._failure = files, None
        try:
            checked = self._check([each for each in self._documents if not self._is_known(each)])
            self._reports |= {document.path: (document, report) for document, report in checked}
        except InputError as error:
            self._failure = error
        return True

    def _is_known(self, document: Document) -> bool:
        earlier = self._reports.get(document.path)
        return earlier is not None and earlier[0].stamps == document.stamps
