"""Symbols: notation, its meaning, proofs, and the SymPy derivations."""
