from textwrap import dedent

import pytest

from worked_solutions import sheets


@pytest.fixture
def sheet_of(tmp_path):
    """A sheet from its parts. With no front matter of its own, the body starts on line 5."""

    def make(body="", front="", code=None, **settings):
        folder = tmp_path / "week"
        folder.mkdir(exist_ok=True)
        text = f"---\nformat: 1\ntitle: Week\n{dedent(front).lstrip()}---\n{dedent(body).lstrip()}"
        (folder / "sheet.md").write_text(text, "utf-8")
        if code:
            (folder / "sheet.py").write_text(dedent(code).lstrip(), "utf-8")
        return sheets.load_sheet(folder, settings)

    return make


@pytest.fixture
def failures_of(sheet_of):
    """The line and status of each claim that does not pass."""

    def find(*parts, **settings):
        verification = sheets.verify(sheet_of(*parts, **settings))
        assert verification.outcomes
        return [(s.place.line, verification.outcomes[s].status) for s in verification.failures]

    return find
