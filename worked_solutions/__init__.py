"""A derivation checker for statistics and machine-learning courses."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from worked_solutions.errors import InputError, QuestionError

if TYPE_CHECKING:
    from worked_solutions.judge import Counterexample, Slip, Status, Verdict, compare

__all__ = ["Counterexample", "InputError", "QuestionError", "Slip", "Status", "Verdict", "compare"]


def __getattr__(name: str) -> Any:
    # The engine is loaded on first use, so that `worked --help` and an idle pytest stay quick.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("worked_solutions.judge"), name)
