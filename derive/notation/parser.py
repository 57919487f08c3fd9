"""The grammar, from lists of statements down to products. Loosest binding first:

list: a, b    iff, implies    or    and    not    chain: a < b = c    sum    product    factor
"""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from derive.notation import calculus, conditions, derivatives, factors, limits, reductions
from derive.notation.errors import NotationError
from derive.notation.grammar import Grammar
from derive.notation.lexicon import CLOSER, PROPERTY_WORDS, RELATIONS
from derive.notation.tree import (
    Add,
    Call,
    Chain,
    Div,
    Dots,
    Listing,
    Logic,
    Node,
    Number,
    Words,
)
from derive.notation.vocabulary import Doubt

_OPERANDS = {*CLOSER, "frac", "binom", "radical", "surd", "infinity", "partial", "nabla", "dots"}
_AFTER_A_CLAUSE = frozenset({",", "and", "or", "implies", "iff"})
_SET_SIGNS = frozenset({"union", "intersection", "setminus"})
_ENDS_A_SET = _SET_SIGNS | RELATIONS | _AFTER_A_CLAUSE | {"|", "mid"}
_AFTER_A_SUM = _SET_SIGNS | {"over", "choose"}
_TIMES = ("*", "dot", "times")
# After these, a number before dots is a factor, and does not begin a range such as `1..n`.
_NO_RANGE = ("_", "^", "dot", "times")
_DIVIDES = ("/", "hadamard", "circ", "oslash")


class Parser(Grammar):
    def whole(self) -> Node:
        node = self.listing()
        if self.next.kind != "end":
            raise self.unexpected()
        return node

    def listing(self) -> Node:
        start = self.next.start
        items = self.items(",", ";", "for")
        return items[0] if len(items) == 1 else self.since(start, Listing(tuple(items)))

    def items(self, *separators: str) -> list[Node]:
        items = [self.statement()]
        while self.accept(*separators) or self._is_dots_between_items(items[-1]):
            if "for" in separators:
                self.accept("for")
                if self.peek(-1).sign == "for" and (names := self._quantified()):
                    return [*items, names]
            dots = self.accept("dots")
            item = Dots(span=dots.span) if dots else self.statement()
            if isinstance(item, Chain) and item.operators[0] == "perp":
                items = conditions.with_subjects(items, item)
            else:
                items.append(item)
        return items

    def _quantified(self) -> Node | None:
        """The names that end `... for all i, j`."""
        rest = self.tokens[self.at : -1]
        if not rest or any(token.kind != "name" for token in rest[::2]):
            return None
        if any(token.sign != "," for token in rest[1::2]):
            return None
        return self.since(self.peek(-1).start, Call("for_all", tuple(self.items(","))))

    def _is_dots_between_items(self, last: Node) -> bool:
        """`1..N` and `x_1, ... x_N` leave commas out."""
        return self.sign == "dots" or (isinstance(last, Dots) and self.starts_operand())

    def statement(self) -> Node:
        start, left = self.next.start, self._negation()
        if self.sign not in _AFTER_A_CLAUSE:
            return left
        left = self._joined("or", start, self._joined("and", start, left))
        if token := self.accept("implies", "iff"):
            with self.deeper:
                parts = left, self.statement()
            return self.since(start, Logic("iff" if token.text == "iff" else "implies", parts))
        return left

    def _joined(self, operator: Literal["and", "or"], start: int, first: Node) -> Node:
        parts = [first]
        while self.sign == operator or (self.sign == "," and self.peek(1).sign == operator):
            self.accept(",")
            self.advance()
            begins, part = self.next.start, self._negation()
            parts.append(self._joined("and", begins, part) if operator == "or" else part)
        return parts[0] if len(parts) == 1 else self.since(start, Logic(operator, tuple(parts)))

    def _negation(self) -> Node:
        if self.sign == "not" and not self._negates_a_set():
            token = self.advance()
            with self.deeper:
                return self.since(token.start, Logic("not", (self._negation(),)))
        return self._chain()

    def _chain(self) -> Node:
        start, sides, operators = self.next.start, [self.sets()], []
        if self.sign in ("|", "mid") and conditions.law_follows(self):
            sides = [conditions.conditional(self, start, sides[0])]
        while self.sign in RELATIONS:
            operator = self.advance().text
            if operator == "perp":
                self.accept("perp")
            if operator == "~" and self.next.kind == "words" and self.next.text == "iid":
                operator = self.advance().text
            operators.append(operator)
            if operator == "to":
                sides.append(limits.approached(self, operator))
                continue
            side = conditions.independent_of(self) if operator == "perp" else self.sets()
            sides.append(conditions.with_reals(side) if operator == "in" else side)
        if self.next.kind == "words" and PROPERTY_WORDS & set(self.next.text.split()):
            operators.append("is")
            said = self._words()
            if isinstance(said, Words) and said.text.split()[-2:] == ["independent", "given"]:
                said = Call("conditional", (said, self.sets()), span=said.span)
            sides.append(said)
        return self.since(start, Chain(tuple(sides), tuple(operators))) if operators else sides[0]

    def _words(self) -> Node:
        start, words = self.next.start, []
        while self.next.kind == "words" or (self.sign == "and" and self.peek(1).kind == "words"):
            words.append(self.advance().text)
        return self.since(start, Words(" ".join(words)))

    def sets(self) -> Node:
        start, node = self.next.start, self._complement()
        if self.sign not in _AFTER_A_SUM:
            return node
        node = self._intersection(start, node)
        while token := self.accept("union", "setminus"):
            other = self._intersection(self.next.start, self._complement())
            node = self.since(start, Call(token.text, (node, other)))
        if token := self.accept("over", "choose"):
            pair = node, self.sum()
            return self.since(start, Div(*pair) if token.text == "over" else Call("binomial", pair))
        return node

    def _intersection(self, start: int, node: Node) -> Node:
        while self.accept("intersection"):
            node = self.since(start, Call("intersection", (node, self._complement())))
        return node

    def _complement(self) -> Node:
        if self.sign == "not":
            return self.since(self.advance().start, Call("complement", (self.factor(),)))
        return self.sum()

    def _negates_a_set(self) -> bool:
        """In `¬A ∩ B` only A is negated."""
        signs = (self.tokens[at].sign for at in self.level(self.at))
        return next((sign for sign in signs if sign in _ENDS_A_SET), "") in _SET_SIGNS

    def sum(self) -> Node:
        start, terms = self.next.start, [self.signed(self.product)]
        if self.sign == "|":
            terms = [self.since(start, derivatives.evaluation_bar(self, terms[0]))]
        while self.sign in ("+", "-", "pm", "mp") or self._dots_lead_on():
            if self.sign == "dots":
                terms.append(Dots(span=self.advance().span))
            if self.sign == "+":
                self.advance()
            if self._dots_lack_a_sign():
                terms.append(Dots(span=self.advance().span))
            terms.append(self.signed(self.product))
            if derivatives.bar_follows(self):
                terms = self._up_to_bar(start, terms)
        if len(terms) > 1 and self.open_sums:
            terms = reductions.with_longer_sums(self, terms)
        return terms[0] if len(terms) == 1 else self.since(start, Add(tuple(terms)))

    def _up_to_bar(self, start: int, terms: list[Node]) -> list[Node]:
        """The bar of `F(x) - G(x) |_a^b` takes in every term before it, or else the last alone."""
        if derivatives.bar_takes_last(terms) or self.other(Doubt.BAR):
            begins = (terms[-1].span or self.next.span)[0]
            return [*terms[:-1], self.since(begins, derivatives.evaluation_bar(self, terms[-1]))]
        whole = self.since(start, Add(tuple(terms)))
        return [self.since(start, derivatives.evaluation_bar(self, whole))]

    def _dots_lead_on(self) -> bool:
        """`x_1 + x_2 ... + x_n`."""
        return self.sign == "dots" and self.peek(1).sign == "+"

    def _dots_lack_a_sign(self) -> bool:
        """`x_1 + x_2 + ... x_n`."""
        after = self.peek(1)
        return self.sign == "dots" and (after.kind in ("name", "function") or after.sign == "frac")

    def product(self) -> Node:
        start, parts, dotted = self.next.start, [self.factor()], list[int]()
        while True:
            if (token := self.next).sign in _TIMES:
                self.advance()
                if self.sign in _TIMES and self.next.gap and self.sign == token.text:
                    self.advance()  # A row that ends with a dot may begin the next with one.
                if token.text == "dot":
                    dotted.append(len(parts))
                if self.integrals and calculus.at_differential(self):
                    return self.multiplied(start, parts, [at for at in dotted if at < len(parts)])
                parts.append(self.signed(self.factor))
            elif token.sign in _DIVIDES:
                self.advance()
                left = self.multiplied(start, parts, dotted)
                parts, dotted = [self.since(start, self._divided(left, token.text))], []
            elif self.accept("kronecker"):
                with self.deeper:
                    pair = self.multiplied(start, parts, dotted), self.product()
                return self.since(start, Call("kronecker", pair))
            elif token.sign == "." and self._is_a_low_dot():
                self.tokens[self.at] = replace(token, text="dot")
            elif self.continues_product():
                self._juxtapose(start, parts)
            else:
                return self.multiplied(start, parts, dotted)

    def _is_a_low_dot(self) -> bool:
        """A full stop that is spaced alike on both sides multiplies: `(1 - p).q`, `w^T . x`."""
        before, after = self.peek(-1), self.peek(1)
        is_operand = after.kind in ("name", "function") or after.sign in ("(", "frac", "binom")
        may_be_code = before.typed and before.kind == "name" and not {"\\", "^"} & {*self.text}
        return is_operand and not may_be_code and bool(self.next.gap) == bool(after.gap)

    def _divided(self, left: Node, operator: str) -> Node:
        start, parts = self.next.start, [self.signed(self.factor)]
        if operator == "oslash":
            return Div(left, parts[0])
        if operator != "/":
            return Call("circ" if operator == "circ" else "hadamard", (left, parts[0]))
        while self.continues_product() and not calculus.starts_operator(self):
            spaced = self.next.gap > 0 and self.tokens[self.at - 1].typed | (self.next.gap > 1)
            spaced |= self.next.gap > 0 and self.tokens[self.at - 1].kind == "sign"
            if self.other(Doubt.SPACED_SLASH if spaced else Doubt.SLASH) != spaced:
                break
            parts.append(self.factor())
        return Div(left, self.multiplied(start, parts))

    def _juxtapose(self, start: int, parts: list[Node]) -> None:
        before, token = self.tokens[self.at - 1], self.next
        if token.kind == "number" and isinstance(parts[-1], Number) and before.kind == "number":
            message = "two numbers stand side by side; put a sign or a comma between them"
            raise NotationError(message, (before.start, token.end))
        last, factor = parts[-1], self.factor()
        mixed = token.sign == "frac" and _is_mixed_number(last, factor)
        if mixed and self.choices.other(Doubt.MIXED_NUMBER, token.span):
            parts[-1] = self.since(start, Add((last, factor)))
        else:
            parts.append(factor)

    def factor(self) -> Node:
        with self.deeper:
            return factors.factor(self)

    def atom(self) -> Node:
        return factors.atom(self)

    def continues_product(self) -> bool:
        if self.sign == "dots":
            # Dots are a factor only between two factors: x_1 x_2 ... x_N.
            numbers = (
                self.tokens[self.at - 1].kind == "number" and self.peek(-2).sign not in _NO_RANGE
            )
            return (not numbers and self.peek(1).kind in ("name", "function")) or (
                self.peek(1).sign in ("(", "[", "frac", "dot", "times")
            )
        if self.integrals and calculus.at_differential(self):
            return False
        return self.starts_operand()

    def starts_operand(self) -> bool:
        token = self.next
        if token.kind == "words":
            # As regressions write their variables: `β_1 value_{it}`.
            return token.text.isalpha() and self.peek(1).sign == "_" and "\\" in self.text
        if token.kind != "sign":
            return token.kind in ("number", "name", "function")
        if token.text in ("|", "||"):
            return self._bar_opens()
        return token.text in _OPERANDS

    def _bar_opens(self) -> bool:
        """After an operand, a bar closes one that is open, or opens if its partner follows."""
        token = self.next
        if token.detail:
            return token.detail == "left"
        if token.text in self.open_bars or derivatives.limits_follow(self):
            return False
        bars = [self.tokens[at] for at in self.level(self.at)]
        count = sum(bar.sign == token.text and not bar.detail for bar in bars)
        divergence = count == 2 and self.peek(1).sign == token.text  # KL(P || Q)
        return count % 2 == 0 and not divergence


def _is_mixed_number(whole: Node, fraction: Node) -> bool:
    match whole, fraction:
        case Number(last_place=None), Div(Number(top), Number(bottom)):
            return top < bottom
    return False
