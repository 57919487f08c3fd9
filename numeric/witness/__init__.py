"""The counterexample search. See docs/counterexamples.md."""

from numeric.witness.outcomes import Counterexample, Gap, Held, Inconclusive, Unsatisfiable
from numeric.witness.searching import search, survives
from numeric.witness.tally import Tally

__all__ = [
    "Counterexample",
    "Gap",
    "Held",
    "Inconclusive",
    "Tally",
    "Unsatisfiable",
    "search",
    "survives",
]
