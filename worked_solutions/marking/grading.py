"""Mark one answer. It is wrong only if it was understood; any doubt sends it to review."""

from __future__ import annotations

from dataclasses import replace

from derive.meaning.statements import is_statement
from derive.notation import NotationError, read, to_latex
from derive.notation import tree as t
from worked_solutions.judge import Status, Verdict, compare
from worked_solutions.marking.labels import labels_in
from worked_solutions.marking.marks import Mark, Outcome, Reason, Rules
from worked_solutions.marking.symbols import names_of, without_labels
from worked_solutions.sheets.answers import Answer
from worked_solutions.sheets.ties import read_labels

DEFAULT_RULES = Rules()


def mark_answer(answer: Answer, text: str, rules: Rules = DEFAULT_RULES) -> Mark:
    """Mark `text` against one of a sheet's answers. Pure, and never raises on bad text."""
    if text.strip() in ("", "-"):
        return Mark(answer.id, text, Outcome.BLANK, 0, answer.marks, Reason.BLANK, "No answer.")
    if answer.is_free_text:
        return for_review(answer, text, Reason.FREE_TEXT, "A person marks this answer.")
    if answer.labels:
        return _mark_labels(answer, text)
    return _mark_formula(answer, text, rules)


def for_review(answer: Answer, text: str, reason: Reason, message: str) -> Mark:
    return Mark(answer.id, text, Outcome.REVIEW, None, answer.marks, reason, message)


def _settled(answer: Answer, text: str, is_right: bool, reason: Reason, message: str) -> Mark:
    outcome, marks = (Outcome.RIGHT, answer.marks) if is_right else (Outcome.WRONG, 0)
    return Mark(answer.id, text, outcome, marks, answer.marks, reason, message)


def _mark_labels(answer: Answer, text: str) -> Mark:
    wanted, given = read_labels(answer.expected), labels_in(text, answer.labels)
    if given is None or len(given) != len(wanted):
        message = f"I expected {len(wanted)} labels, each one of {', '.join(answer.labels)}."
        return for_review(answer, text, Reason.UNREADABLE, message)
    agreeing = sum(a == b for a, b in zip(wanted, given, strict=True))
    message = f"{agreeing} of the {len(wanted)} labels {'is' if agreeing == 1 else 'are'} right."
    mark = _settled(answer, text, given == wanted, Reason.VERDICT, message)
    spelling = {label.lower(): label for label in answer.labels}
    value = ", ".join(rf"\text{{{spelling[label]}}}" for label in given)
    return replace(mark, final=text, value=value)


def _mark_formula(answer: Answer, text: str, rules: Rules) -> Mark:
    verdict = _best_verdict(answer, text, rules)
    names = names_of(answer)
    value = None
    if verdict.readings:
        try:
            tree = read(verdict.readings[0], names.vocabulary)
            value = tree if is_statement(names.keys[0]) else without_labels(tree)
        except NotationError:
            value = None
    if value is None or len(verdict.readings) > 1:
        mark = for_review(answer, text, Reason.UNREADABLE, verdict.message)
    elif unknown := names.unknown_in(value):
        mark = for_review(answer, text, Reason.UNKNOWN_SYMBOL, f"The question has no {unknown[0]}.")
    elif left := next(iter(names.forbidden_in(value)), names.left_undone(value)):
        mark = _settled(answer, text, False, Reason.UNFINISHED, f"It still holds {left}.")
    elif verdict.same is None:
        unreadable = verdict.status is Status.UNREADABLE
        reason = Reason.UNREADABLE if unreadable else Reason.UNDECIDED
        mark = for_review(answer, text, reason, verdict.message)
    else:
        mark = _settled(answer, text, verdict.same, Reason.VERDICT, verdict.message)
    shown = to_latex(value) if value and len(verdict.readings) == 1 else ""
    return replace(mark, verdict=verdict, final=text, value=shown)


def _best_verdict(answer: Answer, text: str, rules: Rules) -> Verdict:
    verdicts = []
    for key, tree in zip(
        (answer.expected, *answer.alternatives), names_of(answer).keys, strict=True
    ):
        if answer.any_order and isinstance(tree, t.Listing):
            key = to_latex(replace(tree, brackets="{}"))
        verdict = compare(
            key,
            text,
            given=answer.given,
            variables=answer.variables,
            up_to=answer.up_to,
            decimal=rules.decimal,
            hint=rules.slips,
        )
        if verdict:
            return verdict
        verdicts.append(verdict)
    return next((each for each in verdicts if each.same is None), verdicts[0])
