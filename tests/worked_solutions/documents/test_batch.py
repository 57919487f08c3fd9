import json
import os
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from worked_solutions.cli import progress
from worked_solutions.cli.app import app
from worked_solutions.cli.commands import check as command
from worked_solutions.documents import batch
from worked_solutions.documents.api import find_documents
from worked_solutions.documents.batch import Watch, check_documents
from worked_solutions.documents.checker import check_document
from worked_solutions.errors import InputError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(".git").mkdir()
    Path("a.md").write_text("$1 + 1 = 2$")
    Path("b.tex").write_text(r"\input{parts/defs} $\two + 1 = 3$ $2 = 2$")
    Path("parts").mkdir()
    Path("parts/defs.tex").write_text(r"\def\two{2}")


class Watcher:
    def __init__(self, *paths):
        self.watch, self.judged = Watch([*map(Path, paths)], [], self.check), []

    def check(self, documents):
        self.judged += [document.path for document in documents]
        return [(document, check_document(document)) for document in documents]

    def poll(self):
        """The first status in each document, or the error."""
        self.judged.clear()
        news = self.watch.poll()
        if isinstance(news, list):
            return {report.path: report.steps[0].status for _, report in news}
        return news and str(news)


def test_side_by_side_gives_the_same_reports_in_order():
    documents, told = find_documents([Path()]), []
    checked = check_documents(documents, [], lambda *each: told.append(each))
    assert [report for _, report in checked] == [check_document(each) for each in documents]
    assert [done for done, _ in told] == [0, 1, 2]
    assert told[-1][1] == 1


def dying_on_latex(document, *arguments, **options):
    if document.path.endswith(".tex"):
        os._exit(9)
    return check_document(document, *arguments, **options)


def test_a_file_that_kills_its_worker_costs_no_other_report(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(batch, "check_document", dying_on_latex)
        result = CliRunner().invoke(app, ["check", "a.md", "b.tex", "--json"])
    kept, lost = json.loads(result.stdout)["files"]
    assert [step["status"] for step in kept["steps"]] == ["proved"]
    assert (lost["steps"], "killed" in lost["warnings"][0]) == ([], True)
    assert isinstance(result.exception, InputError)
    again = CliRunner().invoke(app, ["check", "a.md", "b.tex", "--json"])
    assert json.loads(again.stdout)["files"][1]["steps"]


def test_a_log_gets_progress_only_on_a_long_run(monkeypatch):
    assert CliRunner().invoke(app, ["check", "a.md"]).stderr == ""
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    assert CliRunner().invoke(app, ["check", "a.md", "--json"]).stderr == "Checking: 100%\n"


def test_only_what_read_a_changed_file_is_checked_again():
    watcher = Watcher(".")
    assert watcher.poll() == {"a.md": "proved", "b.tex": "proved"}
    assert watcher.poll() is None
    Path("parts/defs.tex").write_text(r"\def\two{22}")
    assert (watcher.poll(), watcher.judged) == ({"a.md": "proved", "b.tex": "refuted"}, ["b.tex"])
    Path("a.md").rename("c.md")
    assert (watcher.poll(), watcher.judged) == ({"b.tex": "refuted", "c.md": "proved"}, ["c.md"])


def test_a_missing_input_is_noticed_when_it_appears():
    Path("parts/defs.tex").rename("away")
    watcher = Watcher("b.tex")
    assert watcher.poll() == {"b.tex": "unreadable"}
    Path("away").rename("parts/defs.tex")
    assert watcher.poll() == {"b.tex": "proved"}


@pytest.mark.parametrize(("data", "cause"), [(b"\xff", "UTF-8"), (b"<!-- worked: x -->", "write")])
def test_an_error_is_told_once_and_watching_goes_on(data, cause):
    watcher = Watcher("a.md")
    watcher.poll()
    Path("a.md").write_bytes(data)
    assert cause in watcher.poll()
    assert (watcher.poll(), watcher.judged) == (None, [])
    Path("a.md").write_text("$1 + 1 = 33$")
    assert watcher.poll() == {"a.md": "refuted"}


def test_the_command_watches_until_interrupted(monkeypatch):
    edits = ["$1 + 1 = 33$"]

    def meanwhile(_):
        if not edits:
            raise KeyboardInterrupt
        Path("a.md").write_text(edits.pop())

    # Only the command's own clock: the threads of process pools sleep too.
    monkeypatch.setattr(command, "time", SimpleNamespace(sleep=meanwhile, strftime=time.strftime))
    result = CliRunner().invoke(app, ["check", "a.md", "--watch", "--html", "a.html"])
    assert result.exit_code == 0
    assert result.stdout.index("1 proved") < result.stdout.index("1 refuted")
    assert 'id="wrong-0"' in Path("a.html").read_text("utf-8")


@pytest.mark.parametrize(("path", "cause"), [("-", "standard input"), ("lost.md", "no such file")])
def test_what_cannot_be_watched(path, cause):
    with pytest.raises(InputError, match=cause):
        CliRunner().invoke(app, ["check", path, "--watch"], catch_exceptions=False)
