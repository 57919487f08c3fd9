"""Givens, scopes, definitions, shapes and domains."""
