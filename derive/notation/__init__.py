"""LaTeX, typed text and Unicode to one tree with source spans, and back."""

from derive.notation.errors import NotationError
from derive.notation.printing import to_latex, to_text
from derive.notation.reader import Reading, read, readings
from derive.notation.vocabulary import Vocabulary

__all__ = ["NotationError", "Reading", "Vocabulary", "read", "readings", "to_latex", "to_text"]
