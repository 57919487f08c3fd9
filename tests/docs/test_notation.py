import re
from pathlib import Path

import pytest

from worked_solutions import compare

PAGE = (Path(__file__).parents[2] / "docs" / "notation.md").read_text("utf-8")
BLOCKS = re.findall(r"```notation\n(.*?)```", PAGE, re.DOTALL)
LINES = [line for block in BLOCKS for line in block.splitlines()]
GIVENS = re.findall(r"`([^`]+)`", PAGE[PAGE.index("## Givens") : PAGE.index("## What is amb")])


@pytest.mark.parametrize("line", LINES)
def test_example(line):
    pair, _, givens = line.partition(" given  ")
    expected, sign, answer = re.split(r" (≡|≢|\?\?)  ", pair)
    verdict = compare(expected, answer, given=[given for given in givens.split(";;") if given])
    assert verdict.same is {"≡": True, "≢": False, "??": None}[sign], verdict.message


@pytest.mark.parametrize("given", [given for given in GIVENS if "..." not in given])
def test_every_listed_given_is_understood(given):
    assert compare("z + z", "2z", given=given).same
