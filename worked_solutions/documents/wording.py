"""Turn what was found about a sign into the `Step` that a person reads."""

from __future__ import annotations

from dataclasses import dataclass, replace

from derive.notation import to_latex, to_text
from derive.notation.tree import Chain, Logic, Span
from worked_solutions.documents.attempts import Attempt
from worked_solutions.documents.conventions.kinds import Excuse
from worked_solutions.documents.discourse.lines import Line, Term, read_text
from worked_solutions.documents.document import Document
from worked_solutions.documents.formal import agree
from worked_solutions.documents.miscopies import Miscopy
from worked_solutions.documents.names import shown
from worked_solutions.documents.results import Repair, Step
from worked_solutions.judge import Slip, Verdict
from worked_solutions.judge.slips import described
from worked_solutions.steps.findings import StepStatus, finding_of
from worked_solutions.steps.statements import Sign


@dataclass(frozen=True, slots=True)
class Link:
    """One sign of a line, with the sides that are compared across it."""

    line: Line
    left: Term
    sign: Sign
    right: Term


class Wording:
    def __init__(self, document: Document) -> None:
        self._document = document

    def plain(self, link: Link, status: StepStatus, message: str) -> Step:
        anchor = link.sign.start, link.sign.end
        location = self._document.locate(link.right.span if link.right.text else anchor)
        sign = self._document.text.text[slice(*anchor)]
        return Step(
            status,
            message,
            location,
            link.left.text,
            sign,
            link.right.text,
            anchor=anchor,
        )

    def unreadable(self, link: Link, term: Term) -> Step:
        assert term.error is not None
        start, end = (term.side.start + offset for offset in term.error.span)
        step = self.plain(link, "unreadable", _sentence(term.error.message))
        return replace(step, location=self._document.locate((start, end))) if term.text else step

    def excused(
        self, link: Link, attempt: Attempt, excuse: Excuse, *, assumed: bool = False
    ) -> Step:
        step = self.plain(link, "assumed" if assumed else "undecided", excuse.message)
        conventions = tuple(dict.fromkeys((*attempt.reading.conventions, *excuse.conventions)))
        step = replace(step, needs=excuse.needs, conventions=conventions)
        if assumed or not excuse.is_doubt:
            return step
        return replace(
            step,
            message=f"{excuse.message} {_why(attempt)}",
            doubt=True,
            counterexample=attempt.verdict.counterexample,
            using=self._grounds(attempt),
            read_as=_read_as(attempt),
        )

    def confirmed(self, link: Link, attempt: Attempt, message: str = "") -> Step:
        found = finding_of(attempt.verdict)
        message = message or found.message
        if attempt.step.up_to and attempt.step.variables:
            variables = ", ".join(map(shown, attempt.step.variables))
            message += f" It is taken as a function of {variables}."
        step = self.plain(link, found.status, message)
        spans = tuple(ground.span for ground in attempt.reading.grounds() if ground.span)
        return replace(
            step,
            conditions=found.conditions,
            proof=found.proof,
            using=self._grounds(attempt),
            grounds=spans,
            conventions=attempt.reading.conventions,
            read_as=_read_as(attempt),
        )

    def refuted(
        self, link: Link, attempt: Attempt, verdict: Verdict, wrong: Term, other: Span
    ) -> Step:
        """`verdict` has `wrong` on its right, and may hold a repair for it."""
        span, repair = _repair(verdict.slip, wrong)
        return replace(
            self.plain(link, "refuted", _why(attempt)),
            location=self._document.locate(span),
            against=self._document.locate(other),
            counterexample=attempt.verdict.counterexample,
            repair=repair,
            blamed=span,
            conventions=attempt.reading.conventions,
            read_as=_read_as(attempt),
            using=self._grounds(attempt),
        )

    def misnamed(self, link: Link, attempt: Attempt) -> Step:
        (wrong,), (meant,) = attempt.reading.unexplained()
        message = f"The density has {shown(wrong)} where its formula has {shown(meant)}."
        step = self.plain(link, "refuted", message)
        return replace(
            step,
            location=self._document.locate(link.left.span),
            against=step.location,
            blamed=link.left.span,
            conventions=attempt.reading.conventions,
        )

    def miscopied(self, link: Link, found: Miscopy, convention: str) -> Step:
        wrong, other = (link.left, link.right) if found.is_left else (link.right, link.left)
        edit, (written, mended) = found.mend.edit, found.mend.path[-1]
        span, repair = _repair(described(edit, written, mended), wrong)
        old, new = found.mend.excerpt()
        if found.is_between:
            message = f"It has {old} where the sides before and after it call for {new}."
        elif found.makes_an_identity:
            message = f"With {new} in place of {old}, it would hold whatever its names stand for."
        elif found.is_stray:
            message = f"It has {old} where the lines around it have {new}."
        elif other.tree and agree(mended, other.tree):
            message = f"With {new} in place of {old}, the two sides would agree term by term."
        else:
            place = "after" if found.is_left else "before"
            message = f"It has {old} where the side {place} it calls for {new}."
        return replace(
            self.plain(link, "refuted", message),
            location=self._document.locate(span),
            against=self._document.locate(other.span),
            repair=repair,
            blamed=span,
            conventions=(convention,),
        )

    def line_of(self, span: Span) -> str:
        location = self._document.locate(span)
        elsewhere = location.path != self._document.path or location.cell is not None
        return str(location).rpartition(":")[0] if elsewhere else f"line {location.line}"

    def _grounds(self, attempt: Attempt) -> tuple[str, ...]:
        grounds = (
            f"{ground.text} ({self.line_of(ground.span)})" if ground.span else ground.text
            for ground in attempt.reading.grounds()
        )
        return tuple(dict.fromkeys(grounds))


def _why(attempt: Attempt) -> str:
    if attempt.restore is None:
        return attempt.verdict.message
    left, right = to_text(attempt.reading.left), to_text(attempt.reading.right)
    return f"The sides differ only in {left} against {right}. {attempt.verdict.message}"


def _read_as(attempt: Attempt) -> str:
    """As written, if the judge was given only a part, or names that stand for parts."""
    reading = attempt.reading
    is_whole = not (reading.beside or any(name.name.startswith("(") for name in reading.names))
    reading = reading if is_whole else attempt.step
    sides = (reading.left, reading.right)
    if reading.is_solving:
        return to_latex(Logic("iff" if reading.operator == "iff" else "implies", sides))
    is_scaled = reading.up_to in ("scale", "positive_scale")
    written = to_latex(Chain(sides, ("propto" if is_scaled else reading.operator,)))
    return written + r" + \text{const}" * (reading.up_to == "constant")


def _repair(slip: Slip | None, wrong: Term) -> tuple[Span, Repair | None]:
    """The author's own text with one part changed, if that reads as the repair does."""
    if slip is None:
        return wrong.span, None
    text = wrong.side.text
    start, end = slip.span if slip.span and slip.span[1] <= len(text) else (0, len(text))
    edited = text[:start] + slip.replacement + text[end:]
    trees = [read_text(each, wrong.vocabulary) for each in (edited, slip.repaired)]
    faithful = trees[0] is not None and trees[0] == trees[1]
    repair = Repair(slip.kind, " ".join(edited.split()) if faithful else slip.repaired)
    start = end - len(text[start:end].lstrip())
    return (wrong.side.start + start, wrong.side.start + end), repair


def _sentence(words: str) -> str:
    return words[:1].upper() + words[1:] + "." * (not words.endswith("?"))
