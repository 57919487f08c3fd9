"""Input past the limits of docs/trust.md. Run as a module, it prints what became of each."""

import json
import resource
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from worked_solutions import compare
from worked_solutions.documents import check_file
from worked_solutions.errors import InputError
from worked_solutions.sheets import load_sheet, verify

MEMORY_CAP = 2**30
ANSWERS = {
    "tower": "9^9^9^9",
    "braced tower": "9^{9^{9^9}}",
    "tower of exp": "exp(exp(exp(exp(100))))",
    "factorial": "(10^10)!",
    "factorial of factorial": "((100!)!)!",
    "power": "(x+1)^1000000",
    "power of many terms": "(a+b+c+d+f+g+h+x)^{300}",
    "nested powers": "(" * 30 + "x" + "+1)^9" * 30,
    "binomial": r"\binom{10^{12}}{10^{11}}",
    "gamma": r"\Gamma(10^{100})",
    "exponent": "1e999999999",
    "digits": "9" * 5000,
    "root": r"\sqrt[10^{100}]{2}",
    "huge angle": r"\sin(10^{10^{9}})",
    "long sum": r"\sum_{n=1}^{10^{12}} \sin(n^2)",
    "long product": r"\prod_{n=1}^{10^9} (x + n)",
    "nested sums": "".join(rf"\sum_{{{i}=1}}^{{90}}" for i in "ijklmn") + r"\sin(ijklmn)",
    "nested integrals": r"\int_0^1" * 5 + r"\sin(a b c t u) da db dc dt du",
    "derivative": r"\frac{d^{1000}}{dx^{1000}} \tan(x)",
    "nested derivatives": r"\frac{d}{dx}" * 30 + r"\tan(e^{x^2})",
    "matrix power": "det([[1, 2], [3, x]]^{10^9})",
    "identity": r"\mathrm{tr}(I_{10^9})",
    "dots": r"1 + 2^2 + \dots + 1000000000000^2",
    "signs": r"\pm x" * 60,
    "ambiguities": "+".join(["1/2x"] * 200),
    "bars": "|x" * 300 + "|" * 300,
    "unclosed subscripts": "x_{{" * 18 + "x",
    "powers of calls": "ln(x)^{" * 30 + "y" + "}" * 30,
    "brackets": "(" * 5000 + "x" + ")" * 5000,
    "shorter brackets": "(" * 4000 + "x" + ")" * 4000,
    "minus signs": "-" * 9000 + "y",
    "functions": "sin " * 2000 + "x",
    "megabyte": "x+" * 500_000 + "x",
}
_DOUBLING = [f"f_{{{n + 1}}}(x) := f_{{{n}}}(x) + f_{{{n}}}(2x)" for n in range(60)]
QUESTIONS = {
    "doubling definitions": ("f_{60}(x)", ["f_{0}(x) := x", *_DOUBLING]),
    "circular definitions": ("a", ["a := b + 1", "b := a + 1"]),
    "huge matrix": (r"\det(A)", [r"A \in \mathbb{R}^{100000 \times 100000}"]),
    "many givens": ("y", [f"y > {n}" for n in range(10_000)]),
}
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_BOMB = "".join(rf"\def\m{a}{{\m{b}\m{b}\m{b}}}" for a, b in pairwise(_LETTERS))
_LAUGHS = "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}]\n" for n in range(12))
_SHEET = "---\nformat: 1\ntitle: T\n{}---\n# Question\n{}\n"
FILES = {
    "recursive macro": ("notes.tex", r"\def\a{\a\a} \[ \a = 1 \]"),
    "growing macro": ("notes.tex", r"\newcommand{\a}[1]{\a{#1#1}} \[ \a{x} = 1 \]"),
    "macro bomb": ("notes.tex", _BOMB + r"\[ \ma = 1 \]"),
    "recursive input": ("notes.tex", r"\input{notes}\input{notes}"),
    "megabyte formula": ("notes.md", "$$" + "x+" * 500_000 + "x = 1$$"),
    "nested braces": ("notes.md", "$$" + "{" * 5000 + "x" + "}" * 5000 + " = 1$$"),
    "long document": ("notes.md", "word " * 2_000_000),
    "nested notebook": ("notes.ipynb", '{"cells": ' + "[" * 100_000),
    "tower in a sheet": ("sheet.md", _SHEET.format("", "<<9^9^9^9>>")),
    "alias bomb": ("sheet.md", _SHEET.format("k0: &k0 [1]\n" + _LAUGHS, "")),
    "nested front matter": ("sheet.md", _SHEET.format("values: " + "[" * 5000 + "\n", "")),
}


def statuses(name):
    if name in ANSWERS:
        return [compare("x", ANSWERS[name]).status]
    if name in QUESTIONS:
        return [compare(QUESTIONS[name][0], "x", given=QUESTIONS[name][1]).status]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, FILES[name][0])
        path.write_text(FILES[name][1], "utf-8")
        if path.name == "sheet.md":
            return [outcome.status for outcome in verify(load_sheet(path)).outcomes]
        report = check_file(path)
        return [step.status for step in report.steps] + ["warned" for _ in report.warnings]


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    for name in [*ANSWERS, *QUESTIONS, *FILES]:
        start = time.process_time()
        try:
            outcome = statuses(name)
        except InputError:
            outcome = ["refused"]
        print(json.dumps([name, outcome, round(time.process_time() - start, 2)]), flush=True)
