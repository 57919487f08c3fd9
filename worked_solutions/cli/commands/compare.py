"""`worked compare`: one verdict."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from worked_solutions.judge import Verdict

FORMAT_VERSION = 1
# An expression may start with a minus sign.
SETTINGS = {"ignore_unknown_options": True}


def command(
    expected: Annotated[str, typer.Argument(help="The right answer.")],
    answer: Annotated[str, typer.Argument(help="The answer to judge.")],
    given: Annotated[list[str] | None, typer.Option(help="A fact, such as 'sigma > 0'.")] = None,
    variable: Annotated[list[str] | None, typer.Option(help="A name that is solved for.")] = None,
    up_to: Annotated[str | None, typer.Option(help="scale, positive_scale or constant.")] = None,
    decimal: Annotated[str | None, typer.Option(help="The answer's decimal mark: . or ,")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the verdict as JSON.")] = False,
) -> None:
    """Judge ANSWER against EXPECTED: a proof, or a counterexample and the slip."""
    from worked_solutions.judge import compare

    verdict = compare(
        expected,
        answer,
        given=given or (),
        variables=variable or (),
        up_to=up_to,
        decimal=decimal,
        hint=True,
    )
    if as_json:
        print(json.dumps({"format": FORMAT_VERSION, **verdict.as_json()}, indent=2))
    else:
        print(*_report(verdict, answer), sep="\n")
    raise typer.Exit(0 if verdict.same else 1)


def _report(verdict: Verdict, answer: str) -> list[str]:
    from derive.notation import NotationError, read, to_text

    lines = [str(verdict)]
    if verdict.span and len(answer) < 200:
        start, end = verdict.span
        lines += [
            "  " + " ".join(answer.splitlines()),
            "  " + " " * start + "^" * max(end - start, 1),
        ]
    for latex in verdict.readings:
        try:
            lines.append(f"  read as:   {to_text(read(latex))}")
        except NotationError:
            lines.append(f"  read as:   {latex}")
    if verdict.conditions:
        lines.append(f"  assuming:  {', '.join(verdict.conditions)}")
    if verdict.slip:
        lines += [f"  slip:      {verdict.slip.hint}", f"  repaired:  {verdict.slip.repaired}"]
    return lines
