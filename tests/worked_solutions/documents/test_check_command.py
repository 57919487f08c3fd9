import json

import pytest
from typer.testing import CliRunner

from worked_solutions.cli.app import app
from worked_solutions.errors import InputError

WRONG = "# Squares\n\nExpanding,\n$$\n(a - b)^2 = a^2 + 2ab + b^2\n$$\n"
OPEN = r"$$\nabla_x (x^T A x) = 2 A x$$"


def check(*arguments, **options):
    return CliRunner().invoke(app, ["check", *map(str, arguments)], **options)


@pytest.fixture
def notes(tmp_path):
    path = tmp_path / "notes.md"
    path.write_text(WRONG)
    return path


def test_the_report_underlines_the_fault_and_repairs_it(notes):
    result = check(notes)
    heading, source, underline, repair, *_ = result.stdout.splitlines()
    assert result.exit_code == 1
    assert heading.startswith(f"{notes}:5:17: refuted: At a = ")
    assert source[underline.index("^") : len(underline)] == "+ 2ab"
    assert "a^2-2ab+b^2" in repair.replace(" ", "")


def test_json(notes):
    found = json.loads(check(notes, "--json").stdout)
    (step,) = found["files"][0]["steps"]
    assert (found["version"], step["line"], step["repair"]["kind"]) == (1, 5, "sign")
    assert set(step["counterexample"]["point"]) == {"a", "b"}


def test_github_annotations_escape_the_path(tmp_path):
    (tmp_path / "a,b.md").write_text(WRONG)
    first = check(tmp_path, "--github").stdout.splitlines()[0]
    assert first.startswith(f"::error file={tmp_path}/a%2Cb.md,line=5,")


def test_strict_fails_on_an_open_step_until_a_given_settles_it():
    assert check("-", input=OPEN).exit_code == 0
    assert check("-", "--strict", input=OPEN).exit_code == 1
    assert check("-", "--strict", "--given", "A = A^T", input=OPEN).exit_code == 0


def test_a_folder_is_checked_once_through_its_main_file(tmp_path):
    (tmp_path / "main.tex").write_text(r"\def\two{2} \input{part}")
    (tmp_path / "part.tex").write_text(r"$\two + 1 = 4$")
    (tmp_path / "other.md").write_text("$1 + 1 = 2$")
    files = json.loads(check(tmp_path, "--json").stdout)["files"]
    steps = [(step["path"], step["status"]) for file in files for step in file["steps"]]
    assert steps == [(f"{tmp_path}/part.tex", "refuted"), (f"{tmp_path}/other.md", "proved")]


def test_the_page_marks_steps_and_keeps_text_as_text(notes, tmp_path):
    notes.write_text(WRONG + "\n<script>alert(1)</script> $\\unknown{<b>} = 1$ and $1 + 1 = 2$")
    check(notes, "--html", tmp_path / "view.html")
    body = (tmp_path / "view.html").read_text("utf-8").partition("</header>")[2]
    assert 'class="mark refuted"' in body
    assert 'class="mark proved"' in body
    assert "<script" not in body
    assert "<b>}" not in body


def test_a_file_saved_on_windows_gives_the_same_report(notes):
    clean = check(notes).stdout
    notes.write_bytes(WRONG.replace("\n", "\r\n").encode("utf-8-sig"))
    assert check(notes).stdout == clean


@pytest.mark.parametrize(("data", "cause"), [(None, "no such file"), (b"caf\xe9", "UTF-8")])
def test_a_bad_file_is_named(tmp_path, data, cause):
    if data:
        (tmp_path / "a.md").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        check(tmp_path / "a.md", catch_exceptions=False)
