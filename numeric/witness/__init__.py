"""The counterexample search. See docs/counterexamples.md."""

from numeric.witness.outcomes import Counterexample, Gap, Held, Inconclusive, Unsatisfiable
from numeric.witness.searching import search, survives
from numeric.witness.tally import Allowance

__all__ = [
    "Allowance",
    "Counterexample",
    "Gap",
    "Held",
    "Inconclusive",
    "Unsatisfiable",
    "search",
    "survives",
]
