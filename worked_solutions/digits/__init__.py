"""The digit study: a Bernoulli mixture fitted by EM, and five questions answered from its runs."""

from worked_solutions.digits.data import Digits, load_digits
from worked_solutions.digits.prose import answers
from worked_solutions.digits.report import CAPTIONS, figures
from worked_solutions.digits.study import Study, run_study

__all__ = ["CAPTIONS", "Digits", "Study", "answers", "figures", "load_digits", "run_study"]
