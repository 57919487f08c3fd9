"""Numbers: counterexamples, evaluation of derived results, NumPy models and figures."""
