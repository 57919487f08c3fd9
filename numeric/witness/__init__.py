"""The counterexample search. See docs/counterexamples.md."""

from numeric.witness.outcomes import Counterexample, Gap, Held, Inconclusive, Unsatisfiable
from numeric.witness.searching import search

__all__ = ["Counterexample", "Gap", "Held", "Inconclusive", "Unsatisfiable", "search"]
