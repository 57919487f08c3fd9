"""A derivation checker for statistics and machine-learning courses."""
