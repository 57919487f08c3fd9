"""The short ways of writing events inside `P(...)`."""

from __future__ import annotations

import re
from itertools import pairwise, takewhile

from derive.notation.cursor import Cursor
from derive.notation.token import Token

_EVENTS = re.compile(r"[A-H](?:[nuU]?[A-H])+")
_RESULTS = {"+": "\\mathrm{pos}", "-": "\\mathrm{neg}"}
_TYPED_JOINS = {"n": "intersection", "u": "union", "U": "union"}


def spell_out(parser: Cursor) -> None:
    """The next token is the P."""
    if parser.peek(1).sign == "(":
        _name_test_results(parser)
        _join_events(parser)


def _name_test_results(parser: Cursor) -> None:
    """The lone sign in `P(D | +)` is an event."""
    for at in list(parser.level(parser.at + 2)):
        before, token, after = parser.tokens[at - 1 : at + 2]
        if token.sign in _RESULTS and {before.sign, after.sign} <= {"(", ")", "|", "mid", ","}:
            parser.tokens[at] = Token("name", _RESULTS[token.sign], *token.span)


def _join_events(parser: Cursor) -> None:
    """`P(AB)` and `P(A n B)` are P(A ∩ B), and `P(A u B)` is P(A ∪ B)."""
    inside = [parser.tokens[at] for at in parser.level(parser.at + 2)]
    events = list(takewhile(lambda token: token.sign not in ("|", "mid"), inside))
    spelled = "".join(token.text if token.kind == "name" else " " for token in events)
    if not _EVENTS.fullmatch(spelled):
        return
    joined = events[:1]
    for before, token in pairwise(events):
        if token.text in _TYPED_JOINS:
            joined.append(Token("sign", _TYPED_JOINS[token.text], *token.span))
        elif before.text in _TYPED_JOINS:
            joined.append(token)
        else:
            joined += [Token("sign", "intersection", token.start, token.start), token]
    parser.tokens[parser.at + 2 : parser.at + 2 + len(events)] = joined
