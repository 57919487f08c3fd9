"""Put a value into a formula so that it means what it should: signs, brackets, times signs."""

from __future__ import annotations

import re

from worked_solutions.sheets.printing import bracketed

_RELATIONS = (
    r"approx|leq?|geq?|neq?|lt|gt|in|sim|propto|equiv|iff|implies|Rightarrow|Leftrightarrow|to"
    r"|mid|coloneqq|q?quad|lor|land"
)
_SPACE = r"(?:\s|\\[,;:! ]|~)"
_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_MARK = rf"@[a-z]+(?:{_GROUP})?"
_OPENS = re.compile(
    rf"(?:^|[(\[{{,;=<>&:≤≥≈≠]|\\\\|\\(?:{_RELATIONS}|lvert|lVert|displaystyle)|\\left\\?\|"
    rf"|\\(?:text|begin){_GROUP}|{_MARK})$"
)
_CLOSES = re.compile(
    rf"$|[)\]}},;.=<>&:+\-@|≤≥≈≠]|\\[\\}}]|\\(?:{_RELATIONS}|right|end|text|pm|mp|rvert)(?![a-zA-Z])"
)
_TAKES_GROUP = re.compile(rf"(?:[_^]|\\sqrt|\\[dt]?frac(?:{_GROUP})?)$")
_OPERATOR = re.compile(
    r"(?:[*|]|\\(?:cdot|times|pm|mp)"
    rf"|\\(?:sum|prod|int|max|min)(?:[_^](?:{_GROUP}|\\[a-zA-Z]+|\w))*)$"
)
_FUNCTION = re.compile(rf"\\(?:ln|log|exp|sin|cos|tan|det|Phi)(?:_(?:{_GROUP}|\w))?$")
_IN_TEXT = re.compile(r"\\(?:text|mathrm|mbox)\{[^{}]*$")
_SIMPLE = re.compile(r"[\d.]+|\\?[a-zA-Z]+|\\begin\{pmatrix\}[^{}]*\\end\{pmatrix\}")
_OPEN_ENDED = re.compile(r"\\(?:ln|log|sum|prod|int|sin|cos|tan|det)(?![a-z])")
_LOOK_BACK = 200


def splice(before: str, value: str, after: str) -> tuple[str, str]:
    """`before` and `value` as they must be written, given the rest of the formula."""
    lead = re.sub(rf"{_SPACE}+$", "", before[-_LOOK_BACK:].replace("\\\\", "&"))
    rest = re.sub(rf"^{_SPACE}+", "", after)
    surface = _outside_brackets(value)
    if _IN_TEXT.search(lead) or re.search(rf"[=<>,]|\\(?:{_RELATIONS})(?![a-z])", surface):
        return before, value
    if _TAKES_GROUP.search(lead):
        return before, f"{{{value}}}"

    is_sum, is_negative = bool(re.search(r".[+-]", surface)), value.startswith("-")
    is_simple = bool(_SIMPLE.fullmatch(value))
    is_factor = rest.startswith("<<") or not _CLOSES.match(rest)
    if rest.startswith(("^", "!")) or lead.endswith("/"):
        needs_brackets = not is_simple
    elif _FUNCTION.search(lead):
        needs_brackets = not is_simple and surface != r"\frac"
    elif is_factor and (is_sum or _OPEN_ENDED.search(surface)):
        needs_brackets = True
    elif lead.endswith(("+", "-")):
        is_binary = not _OPENS.search(lead[:-1].rstrip())
        needs_brackets = (lead[-1] == "-" and is_sum) or (is_negative and not is_binary)
        if is_negative and not needs_brackets:
            sign = before.rindex(lead[-1])
            before = before[:sign] + "+-"[lead[-1] == "+"] + before[sign + 1 :]
            value = value[1:].lstrip()
    else:
        needs_brackets = (is_sum or is_negative) and not _OPENS.search(lead)
    value = bracketed(value) if needs_brackets else value

    if _follows_factor(lead):
        # 2 3 would be 23, 2 ½ a mixed number, and x(-3) a function's value.
        if re.match(r"[\d(]|\\frac|\\left\(", value):
            before += r"\cdot "
    elif value in ("1", "-1") and _is_plain_coefficient(lead, rest):
        return before, value[:-1]
    if re.match(r"\d", rest) or (value[-1:].isdigit() and rest.startswith(r"\frac")):
        value += r" \cdot "
    return before, value + " " * (value[-1:].isalpha() and after[:1].isalpha())


def _follows_factor(lead: str) -> bool:
    signs = (_OPENS, _OPERATOR, _FUNCTION)
    return not lead.endswith(("+", "-", "/")) and not any(sign.search(lead) for sign in signs)


def _is_plain_coefficient(lead: str, rest: str) -> bool:
    starts_term = lead.endswith(("+", "-")) or _OPENS.search(lead)
    return bool(starts_term and re.match(r"(?!d[a-z\\])[a-zA-Z(]", rest))


def _outside_brackets(value: str) -> str:
    """What is left when every group, bracket and matrix is taken out."""
    text = re.sub(r"\\(?:left|right)(?![a-z])", "", value)
    text = re.sub(r"\\end\{\w+\}", ")", re.sub(r"\\begin\{\w+\}", "(", text))
    kept, depth = [], 0
    for character in text:
        depth += character in "([{"
        if depth == 0:
            kept.append(character)
        depth -= character in ")]}"
    return "".join(kept)
