import pytest
from PIL import Image
from typer.testing import CliRunner

from worked_solutions.cli.app import app

SHEET = r"""---
format: 1
title: Rates & squares
parameters:
  k: 3
---
Answer everything. <!-- a private remark -->

# Squares

Note that $2 < <<k>>$. Braces such as {1:SA:=this} are text.

::: figure dot.png
A dot.
:::

::: answer 1.square
prompt: Expand $(x + <<k>>)^2$.
marks: 2
expect: x^2 + <<2 * k>> x + <<k^2>>
equals: (x + <<k>>)^2
:::

::: answer 1.root
expect: \sqrt{<<k>>}
equals: <<k>>^{1/2}
:::

::: solution
A secret method.
:::

# Reasons

::: answer 2.why
prompt: Why?
free_text: true
:::

::: answer 2.cube
expect: <<k^3>> x^3
equals: (<<k>> x)^3
:::
"""


@pytest.fixture
def sheet(tmp_path):
    folder = tmp_path / "squares"
    folder.mkdir()
    (folder / "sheet.md").write_text(SHEET, "utf-8")
    Image.new("RGB", (4, 4)).save(folder / "dot.png")
    return folder


@pytest.fixture
def worked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
