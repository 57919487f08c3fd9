"""Givens, scopes, definitions, shapes and domains."""

from derive.meaning.errors import MeaningError, ShapeClash, Unsupported
from derive.meaning.interpreter import interpret
from derive.meaning.reading import read_together, vocabulary_of
from derive.meaning.shapes import shape_of

__all__ = [
    "MeaningError",
    "ShapeClash",
    "Unsupported",
    "interpret",
    "read_together",
    "shape_of",
    "vocabulary_of",
]
