"""The named values of a sheet: parameters, formulas and the functions of `sheet.py`.

Each is worked out when it is first asked for, so marking never draws a figure.
"""

from __future__ import annotations

import hashlib
import importlib.util
import inspect
import sys
import traceback
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from derive.topics import ModelError
from worked_solutions.errors import InputError
from worked_solutions.sheets.arithmetic import FormulaError, evaluate, holds
from worked_solutions.sheets.source import Place, SheetError, Text, suggestion

Function = Callable[[Any], Any]
# How many results of one value are kept for later variants.
_KEPT = 16


class Recipes:
    """How a sheet's values are worked out. Its variants share one, and so reuse what is common."""

    def __init__(self, formulas: Mapping[str, Text], functions: Mapping[str, Function]) -> None:
        self.formulas, self.functions = formulas, functions
        self.by_name: dict[str, Text | Function] = {**formulas, **functions}
        self.kept: dict[str, deque[_Result]] = defaultdict(lambda: deque(maxlen=_KEPT))


class _Result(NamedTuple):
    value: Any
    # The parameters that it came from, by repr, since 0.5 and 1/2 are equal but print otherwise.
    sources: Mapping[str, str]


class Values(Mapping[str, Any]):
    def __init__(self, parameters: Mapping[str, Any], recipes: Recipes) -> None:
        self.parameters = parameters
        self._known = {name: _Result(each, {name: repr(each)}) for name, each in parameters.items()}
        self._recipes, self._kept = recipes.by_name, recipes.kept
        self._pending: list[str] = []
        # The parameters read so far: in all, and for each value that is being worked out.
        self._reads: list[dict[str, str]] = [{}]

    @property
    def parameters_read(self) -> set[str]:
        """Directly, or through other values."""
        return set(self._reads[0])

    def __iter__(self) -> Iterator[str]:
        return iter((*self.parameters, *self._recipes))

    def __len__(self) -> int:
        return len(self.parameters) + len(self._recipes)

    def __contains__(self, name: object) -> bool:
        return name in self.parameters or name in self._recipes

    def __getitem__(self, name: str) -> Any:
        if name not in self._known:
            self._known[name] = self._reused(name) or self._worked_out(name, self._recipes[name])
        value, sources = self._known[name]
        for reads in self._reads:
            reads.update(sources)
        return value

    def evaluate(self, formula: Text) -> Any:
        with _located(formula):
            return evaluate(formula.text, self)

    def holds(self, condition: Text) -> bool:
        with _located(condition):
            return holds(evaluate(condition.text, self))

    def _reused(self, name: str) -> _Result | None:
        for result in tuple(self._kept[name]):
            if all(repr(self.parameters[key]) == was for key, was in result.sources.items()):
                return result
        return None

    def _worked_out(self, name: str, recipe: Text | Function) -> _Result:
        place = recipe.place if isinstance(recipe, Text) else place_of(recipe)
        if name in self._pending:
            circle = " → ".join([*self._pending[self._pending.index(name) :], name])
            raise SheetError(place, f"`{name}` depends on itself: {circle}.")
        self._pending.append(name)
        self._reads.append({})
        try:
            if isinstance(recipe, Text):
                value = self.evaluate(recipe)
            else:
                with _authors_code(Path(place.file)):
                    value = recipe(_Attributes(self))
        finally:
            self._pending.pop()
            sources = self._reads.pop()
        self._kept[name].append(result := _Result(value, sources))
        return result


class _Attributes:
    """What the functions of `sheet.py` are called with."""

    def __init__(self, values: Values) -> None:
        self.__values = values

    def __getattr__(self, name: str) -> Any:
        if name not in self.__values:
            raise _NoSuchValue(f"There is no value `{name}`. {suggestion(name, self.__values)}")
        return self.__values[name]


class _NoSuchValue(InputError, AttributeError):
    pass


def load_functions(file: Path) -> dict[str, Function]:
    """Run `sheet.py` as a package of its own, so that it can import the modules beside it."""
    name = "_worked_sheet_" + hashlib.sha256(bytes(file.resolve())).hexdigest()[:12]
    for stale in [module for module in sys.modules if module.partition(".")[0] == name]:
        del sys.modules[stale]
    folder = str(file.resolve().parent)
    spec = importlib.util.spec_from_file_location(name, file, submodule_search_locations=[folder])
    assert spec is not None and spec.loader is not None  # The file's name ends in .py.
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with _authors_code(file):
        spec.loader.exec_module(module)
    return {
        key: value
        for key, value in vars(module).items()
        if not key.startswith("_")
        and inspect.isfunction(inspect.unwrap(value) if callable(value) else value)
        and value.__module__.partition(".")[0] == name
    }


def place_of(function: Function) -> Place:
    code = inspect.unwrap(function).__code__
    return Place(code.co_filename, code.co_firstlineno)


@contextmanager
def _located(formula: Text) -> Iterator[None]:
    try:
        yield
    except FormulaError as error:
        raise SheetError(formula.place, f"In `{formula.text}`: {error}") from None


@contextmanager
def _authors_code(file: Path) -> Iterator[None]:
    """Locate what the author's own lines raise. A fault further down keeps its traceback."""
    try:
        yield
    except SheetError:
        raise
    except SyntaxError as error:
        raise SheetError(Place(error.filename or str(file), error.lineno or 1), error.msg) from None
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [f for f in frames if Path(f.filename).resolve().parent == file.resolve().parent]
        is_refusal = isinstance(error, (InputError, ModelError))
        if not own or not (is_refusal or own[-1] is frames[-1]):
            raise
        message = str(error) if is_refusal else f"{type(error).__name__}: {error}"
        raise SheetError(Place(own[-1].filename, own[-1].lineno or 1), message) from error
