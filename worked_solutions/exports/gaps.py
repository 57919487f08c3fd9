"""An answer as a gap of a Moodle cloze question."""

from __future__ import annotations

from decimal import Decimal

from worked_solutions.errors import QuestionError
from worked_solutions.sheets.answers import Answer
from worked_solutions.testing.sampling import Formula

_DIGITS = 3
# Moodle insists on a right answer, and makes the box as wide as it. This one gives nothing away.
_LATER = "(this answer is marked after the quiz has closed)"


def gap(answer: Answer) -> str:
    if values := numerical_keys(answer):
        options = "~".join(f"={value:f}:{_tolerance(value):f}" for value in values)
        advice = f"(a decimal, to at least {_DIGITS} significant figures)"
        return f"{{{weight(answer)}:NUMERICAL:{options}}} <small>{advice}</small>"
    return f"{{{weight(answer)}:SHORTANSWER:={_LATER}~%0%*#Pending. It is marked later.}}"


def weight(answer: Answer) -> int:
    """Moodle takes only whole numbers from 1."""
    return max(1, round(answer.marks))


def numerical_keys(answer: Answer) -> list[Decimal]:
    """Empty unless a number and a tolerance say all that there is to say about the answer."""
    if answer.is_free_text or answer.labels or answer.up_to or answer.follows:
        return []
    keys = dict.fromkeys((answer.expected, *answer.alternatives))
    values = [_number(key, answer) for key in keys]
    numbers = [value for value in values if value is not None]
    return numbers if len(numbers) == len(values) else []


def _number(key: str, answer: Answer) -> Decimal | None:
    try:
        formula = Formula(key, answer.given)
    except QuestionError:
        return None
    sample = None if formula.keys or formula.is_statement else next(formula.samples(1), None)
    if sample is None or sample.value.ndim:
        return None
    return Decimal(f"{sample.value:.15g}")


def _tolerance(value: Decimal) -> Decimal:
    """Half a unit in the last digit that is asked for, or none if there is nothing to round."""
    if len(value.normalize().as_tuple().digits) <= _DIGITS:
        return Decimal(0)
    return Decimal(5).scaleb(value.adjusted() - _DIGITS)
