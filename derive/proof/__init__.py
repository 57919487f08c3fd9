"""A prover by normal forms: sound, bounded in work, and silent when it fails."""

from derive.proof.claims import Proof, prove

__all__ = ["Proof", "prove"]
