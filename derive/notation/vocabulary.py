"""What the reader knows beforehand, and the choices it makes where writing is ambiguous."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

from derive.notation.tree import Key
from derive.trees import record


@record
class Vocabulary:
    """The question's own names, against which typed ones are resolved."""

    functions: frozenset[Key] = frozenset()
    values: frozenset[Key] = frozenset()
    # Names with their subscripts run together: ("x", "2"), ("\\phi", "kj").
    subscripted: frozenset[tuple[str, str]] = frozenset()
    decimal: Literal[".", ","] | None = None
    # The built-in functions that the question uses.
    calls: frozenset[str] = frozenset()
    # Names that are declared random; declared or used as vectors or matrices; written as x^{(i)}.
    random: frozenset[str] = frozenset()
    shaped: frozenset[str] = frozenset()
    raised: frozenset[str] = frozenset()
    # Names that the question has, but that are neither functions nor values as yet.
    undecided: frozenset[str] = frozenset()

    def knows(self, name: str) -> bool:
        return name in self.undecided or any(
            (name, count) in self.values or (name, count) in self.functions for count in range(4)
        )


class Doubt(Enum):
    """A kind of ambiguity, with the remedy to show when its readings disagree."""

    SLASH = "bracket what is divided by: 1/(2x) or (1/2)x"
    EXPONENT = "bracket the exponent: e^(2x) or (e^2)x"
    SPACED_SLASH = "bracket the denominator, as in 1/(2 x), or the fraction, as in (1/2) x"
    DECIMAL_COMMA = "write decimals with a point, and put a space after a list's commas"
    EULER = "write a power of ten as 10^{-3}, and a multiple of e with spaces, as 2 e - 1"
    THOUSANDS = "write large numbers without commas"
    ARGUMENT = "put the function's whole argument in brackets: ln(2x) or ln(2)*x"
    POWER_OF_CALL = "show what the power applies to: ln(x^2) or (ln x)^2"
    APPLICATION = "put * between a factor and its bracket"
    SCOPE = "bracket what the product or derivative applies to"
    SUM_SCOPE = "bracket what the sum applies to"
    MIXED_NUMBER = "write a mixed number as a sum: 2 + 1/2"
    RAISED_INDEX = "write a power without brackets, x^n, and an index as a subscript, x_n"
    DIGITS = "put braces round the whole number, as in x^{23}, or a space after its first digit"
    LIMIT_DIGITS = "put braces round a limit of several digits, as in \\int_0^{12}"
    DERIVATIVE_ORDER = "write a derivative with primes, f''(x), and an index as a subscript, f_2(x)"
    SIGMA = "write a sum with \\sum, and a product with \\prod"
    SCRIPTS = "show whose subscript it is: p_i^x or p^{x_i}"
    ARC = "write arcsin(x) for the inverse function, and a*sin(x) for a product"
    TRANSPOSE = "write a transpose as X^T"
    BRACES = "join alternatives with 'or', and simultaneous equations with 'and'"
    UNDERBRACE = "put brackets round a sum that a brace is meant to group"
    BLOCK = "show what is inverted or transposed: (A^{-1})_{11} or (A_{11})^{-1}"
    CANCELLED = "leave out what is cancelled"
    VARIANT = "write one letter in one way, and give another a name of its own"
    BINOMIAL = "write a binomial coefficient with \\binom, and a vector in square brackets"
    BAR = "bracket what the limits are put into, as in [F(x) - G(x)]_a^b"
    LG = "give the logarithm's base, as in \\log_2"
    SCRIPT_L = "write a logarithm as \\ln"
    UNDERLINE = "write a vector in bold, and give a lower bound a name of its own"

    @property
    def even(self) -> bool:
        """Whether both readings are in common use. Otherwise the first is the convention."""
        return self in _EVEN


_EVEN = frozenset(
    {Doubt.SLASH, Doubt.VARIANT, Doubt.EXPONENT, Doubt.MIXED_NUMBER, Doubt.DIGITS, Doubt.LG}
    | {Doubt.SCRIPTS, Doubt.BRACES, Doubt.CANCELLED, Doubt.UNDERLINE, Doubt.UNDERBRACE, Doubt.BLOCK}
    | {Doubt.BAR}
)


@dataclass(slots=True)
class Choices:
    """Which doubts to settle the second way in this reading, and where each was first met."""

    flipped: frozenset[Doubt] = frozenset()
    met: dict[Doubt, tuple[int, int]] = field(default_factory=dict)

    def other(self, doubt: Doubt, span: tuple[int, int]) -> bool:
        self.met.setdefault(doubt, span)
        return doubt in self.flipped
