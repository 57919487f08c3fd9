"""Derivations computed by SymPy from a model: a density, a loss or a likelihood.

Each topic is a module. This package exports what they share.
"""

from derive.topics.derivation import Derivation, ModelError, Role, Step
from derive.topics.latex import latex

__all__ = ["Derivation", "ModelError", "Role", "Step", "latex"]
