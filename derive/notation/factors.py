"""One factor: a number, name, bracket, fraction or call, with what is written after it."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from derive.notation import (
    applications,
    brackets,
    calculus,
    calls,
    distributions,
    reductions,
    scripts,
)
from derive.notation.errors import NotationError
from derive.notation.grammar import Grammar
from derive.notation.lexicon import CLOSER, CLOSERS, EVENT_LETTERS, PROPERTY_WORDS
from derive.notation.routines import ROUTINES
from derive.notation.token import Token, numeral
from derive.notation.tree import (
    INFINITY,
    Call,
    Div,
    Dots,
    Listing,
    Mul,
    Node,
    Number,
    Pow,
    Symbol,
    number,
)
from derive.notation.words import upright

_SHORT_WORDS = frozenset("a0123456789")
_BEFORE_A_SLOT = frozenset({"(", "[", ",", ";", "|", "mid"})
_AFTER_A_SLOT = frozenset({")", ",", ";", "|", "mid", "||"})


def factor(parser: Grammar) -> Node:
    token = parser.next
    if token.kind != "number" and (operation := calculus.operation(parser)):
        return operation
    return scripts.postfixes(parser, token.start, atom(parser))


def atom(parser: Grammar) -> Node:
    if (token := parser.next).sign == "{":
        parser.unbrace_name()
        token = parser.next
    if token.kind == "number":
        opens = token.text == "1" and parser.peek(1).sign in ("\\{", "(", "_")
        found = applications.indicator(parser) if opens and not parser.in_script else None
        if not found and opens and _names_an_event(parser):
            parser.tokens[parser.at] = Token(
                "name", "\\mathbf{1}", token.start, token.end, token.gap
            )
            return applications.named(parser)
        return found or _number(parser)
    if token.kind == "name":
        return applications.named(parser)
    if token.kind == "function":
        is_law = token.text in ROUTINES
        return distributions.routine(parser) if is_law else calls.built_in(parser)
    if token.sign in CLOSER or token.sign in ("|", "||"):
        return brackets.enclosed(parser)
    if token.sign in ("frac", "binom"):
        parser.advance()
        pair = parser.tex_argument(), parser.tex_argument()
        return parser.since(
            token.start, Div(*pair) if token.sign == "frac" else Call("binomial", pair)
        )
    if token.sign in ("radical", "surd"):
        return _root(parser)
    if parser.accept("infinity"):
        return replace(INFINITY, span=token.span)
    if parser.accept("dots"):
        return Dots(span=token.span)
    if _is_a_slot(parser):
        return Call("slot", (), span=parser.advance().span)
    if token.kind == "words" and (name := _phrase(parser)):
        return name
    if token.sign in ("union", "intersection") and parser.peek(1).sign in ("_", "^"):
        return _of_a_family(parser)
    if parser.accept("empty"):
        return Listing((), "{}", span=token.span)
    raise parser.unexpected()


def _of_a_family(parser: Grammar) -> Node:
    """`⋃_{i=1}^n A_i`, and the same of ⋂."""
    token = parser.advance()
    lower, upper = reductions.limits(parser, indices=True)
    if lower is None:
        raise NotationError("say what this runs over, as in \\bigcup_{i=1}^n", token.span)
    parts = (parser.product(), lower, *filter(None, [upper]))
    return parser.since(token.start, Call(f"{token.sign}_of", parts))


def _is_a_slot(parser: Grammar) -> bool:
    """The dot of `q(· | x)` and `k(x, ·)`."""
    if parser.sign not in ("dot", ".") or not parser.at:
        return False
    return parser.peek(-1).sign in _BEFORE_A_SLOT and parser.peek(1).sign in _AFTER_A_SLOT


def _phrase(parser: Grammar) -> Node | None:
    r"""`\text{sample mean}` is one name, and so is `odds` amid LaTeX or in `P(data)`.

    Not so words that mention a letter, or that lead up to a formula.
    """
    token, after = parser.next, parser.peek(1)
    words = token.text.replace("-", " ").split()
    is_plain = all(w.isascii() and w.isalnum() and (len(w) > 1 or w in _SHORT_WORDS) for w in words)
    if not is_plain or after.kind not in ("sign", "end") or after.sign in ("frac", "radical", "{"):
        return None
    if len(words) > 1:
        name = "".join(word[0].upper() + word[1:] for word in words)
    elif token.text.startswith("constant") and parser.at and parser.peek(-1).sign == "+":
        name = "const"
    elif _is_an_event(parser) or (
        "\\" in parser.text and len(token.text) > 3 and token.text not in PROPERTY_WORDS
    ):
        name = token.text
    else:
        return None
    parser.tokens[parser.at] = replace(token, kind="name", text=upright(name))
    return applications.named(parser)


def _is_an_event(parser: Grammar) -> bool:
    """Whether the innermost bracket is that of a probability."""
    depth = 0
    for at in reversed(range(1, parser.at)):
        depth += (parser.tokens[at].sign in CLOSERS) - (parser.tokens[at].sign in CLOSER)
        if depth < 0:
            return parser.tokens[at - 1].text in ("p", "P")
    return False


def _names_an_event(parser: Grammar) -> bool:
    """`1_A` is an indicator, where `1_n` is a vector of ones."""
    below = parser.peek(2 + (parser.peek(2).sign == "{"))
    return parser.peek(1).sign == "_" and below.kind == "name" and below.text in EVENT_LETTERS


def _number(parser: Grammar) -> Node:
    token = parser.advance()
    value = numeral(token)
    if percent := parser.accept("%"):
        if parser.next.kind == "number":
            raise NotationError("% is a percentage here, and not a remainder", percent.span)
        # 97% is as likely to be rounded as 0.97.
        is_short = value.value < 100
        last_place = (value.last_place or Fraction(is_short)) / 100 or None
        return parser.since(token.start, Number(value.value / 100, last_place))
    if parser.sign == "degree" or (parser.sign == "^" and parser.peek(1).sign == "circ"):
        parser.at += 1 + (parser.sign == "^")
        return parser.since(token.start, Div(Mul((value, Symbol("\\pi"))), number(180)))
    return value


def _root(parser: Grammar) -> Node:
    token = parser.advance()
    if token.sign == "radical" and (opener := parser.accept("[")):
        degree = parser.sum()
        parser.close(opener, "]")
        parser.split_script()
        inside = _number(parser) if parser.next.kind == "number" else parser.tex_argument()
        return parser.since(token.start, Call("root", (inside, degree)))
    if token.sign == "radical" and parser.next.kind != "number":
        return parser.since(token.start, Call("sqrt", (parser.tex_argument(),)))
    if parser.sign == "(" or token.sign == "radical":
        parser.split_script()
        with parser.deeper:
            return parser.since(token.start, Call("sqrt", (atom(parser),)))
    inside = parser.factor()
    if parser.next.kind == "name" and not parser.next.gap and not isinstance(inside, Pow):
        inside = calls.widened(parser, inside)
    if isinstance(inside, Dots):
        raise NotationError("a root needs something under it", token.span)
    return parser.since(token.start, Call("sqrt", (inside,)))
