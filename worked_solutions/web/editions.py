"""A sheet with its numbers chosen: its questions as forms, and the keys that stay on the server."""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from derive.notation.errors import MAX_LENGTH
from worked_solutions.errors import InputError
from worked_solutions.sheets.answers import Answer
from worked_solutions.sheets.claims import attempt
from worked_solutions.sheets.pages import questions_page, solutions_page
from worked_solutions.sheets.render import Block, Box, Page, Prose, blocks_html
from worked_solutions.sheets.sheet import Sheet, load_sheets
from worked_solutions.sheets.variants import load_variant
from worked_solutions.sheets.verification import Verification, find_steps, verify
from worked_solutions.web.markup import Html, tag


@dataclass(frozen=True, slots=True)
class Recipe:
    """All that a worker needs to load the sheet again."""

    file: Path
    settings: tuple[tuple[str, str], ...]
    solutions: bool


@dataclass(frozen=True, slots=True)
class Edition:
    name: str
    title: str
    subtitle: str
    variant: str
    can_vary: bool
    recipe: Recipe
    answers: Mapping[str, Answer]
    questions: Html
    solutions: Html | None


def load_editions(
    sources: Sequence[str | Path], settings: Sequence[str] = (), *, solutions: bool = False
) -> list[Edition]:
    sheets = load_sheets(sources, settings)
    names = [sheet.name for sheet in sheets]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"Two of the sheets are called {twice}. Rename one's folder.")
    return [
        _edition(sheet, Recipe(sheet.template.file, tuple(sheet.settings.items()), solutions))
        for sheet in sheets
    ]


def variant_of(recipe: Recipe, variant: str, seed: int) -> Edition:
    return _edition(load_variant(recipe.file, variant, seed, dict(recipe.settings)), recipe)


def _edition(sheet: Sheet, recipe: Recipe) -> Edition:
    verification = verify(sheet) if recipe.solutions else _verify_keys(sheet)
    if verification.failures:
        complaints = "\n".join(map(verification.complaint, verification.failures))
        raise InputError(f"{sheet.name} is not served, since it does not verify:\n{complaints}")
    solutions = solutions_page(verification) if recipe.solutions else None
    return Edition(
        sheet.name,
        sheet.title,
        sheet.template.subtitle,
        sheet.variant or "",
        sheet.template.variation is not None,
        recipe,
        dict(sheet.answers),
        _with_forms(questions_page(sheet), sheet.answers),
        Html(blocks_html(solutions.blocks, solutions.macros)) if solutions else None,
    )


def _verify_keys(sheet: Sheet) -> Verification:
    """A wrong key would tell a whole class that it is wrong."""
    steps = find_steps(sheet)
    ties = {step: attempt(step.check) for step in steps if step.check and step.answer_id}
    return Verification(sheet, steps, ties)


def _with_forms(page: Page, answers: Mapping[str, Answer]) -> Html:
    """The page is set in one piece, to number its figures, with a word in each answer's place."""
    word = secrets.token_hex()
    boxes = [block for block in page.blocks if isinstance(block, Box) and block.kind == "answer"]
    blocks: list[Block] = [Prose(word) if block in boxes else block for block in page.blocks]
    forms: Iterator[Html] = (
        _form(answers[box.id], Html(blocks_html(box.blocks, page.macros))) for box in boxes
    )
    html = blocks_html(blocks, page.macros)
    return Html(re.sub(f"<p[^>]*>{word}</p>", lambda _: next(forms), html))


def _form(answer: Answer, prompt: Html) -> Html:
    prompt_id, note_id, preview_id = (f"{role}:{answer.id}" for role in ("ask", "id", "preview"))
    is_checked = not answer.is_free_text
    note = f"{answer.id} · {answer.marks:g} mark{'s' * (answer.marks != 1)}"
    label = tag(
        "div",
        tag("div", prompt or "Your answer", id=prompt_id),
        tag("small", note, id=note_id),
        class_="label",
    )
    box = tag(
        "textarea",
        rows="1" if is_checked else "3",
        maxlength=str(MAX_LENGTH),
        placeholder=None if is_checked else "In your own words. A person marks this one.",
        aria_labelledby=f"{prompt_id} {note_id}",
        aria_describedby=is_checked and preview_id,
        autocomplete="off",
        autocapitalize=is_checked and "off",
        autocorrect=is_checked and "off",
        spellcheck=is_checked and "false",
    )
    if is_checked:
        check = tag("button", "Check", class_="main", aria_label=f"Check {answer.id}")
        parts = [
            tag("div", box, check, class_="entry"),
            tag("div", id=preview_id, class_="preview"),
            tag("div", class_="feedback", aria_live="polite", tabindex="-1"),
        ]
    else:
        parts = [box]
    source = answer.follows.source if answer.follows else None
    return tag("form", label, *parts, class_="answer", data_id=answer.id, data_follows=source)
