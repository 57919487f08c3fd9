"""The reader's error, and its limits."""

from derive.notation.tree import Span

MAX_LENGTH = 10_000
MAX_NESTING = 40
MAX_DEPTH = 90
MAX_DIGITS = 1_000


class NotationError(ValueError):
    """Text that cannot be read. The message says what to type; the span says where."""

    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message, span)
        self.message = message
        self.span = span

    def __str__(self) -> str:
        return f"{self.message} (at character {self.span[0] + 1})"
