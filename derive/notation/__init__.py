"""LaTeX, typed text and Unicode to one tree with source spans, and back."""
