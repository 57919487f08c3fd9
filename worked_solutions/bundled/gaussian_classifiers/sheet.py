"""The derivations and figures of this sheet. `wording` turns their results into sentences."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import sympy as sp

from derive.topics import Derivation
from derive.topics.boundary import boundary, coefficients
from derive.topics.densities import normal
from derive.topics.discriminant import classify, discriminant
from derive.topics.estimates import gaussian_estimates, principal_axes
from derive.topics.likelihood import maximum_likelihood
from worked_solutions.errors import InputError

from . import wording

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_X, _MU, _MU_A, _MU_B = sp.symbols("x mu mu_A mu_B", real=True)
_SIGMA, _SIGMA_A, _SIGMA_B = sp.symbols("sigma sigma_A sigma_B", positive=True)


def _joined(*parts: Derivation) -> Derivation:
    return replace(parts[0], steps=[step for part in parts for step in part.steps], givens=())


def _one_line(derivation: Derivation) -> str:
    return " ".join(step.latex(aligned=at == 0) for at, step in enumerate(derivation.steps))


def _log_ratio(derivation: Derivation) -> dict[str, Any]:
    """The sheet states the densities and priors itself, so the rest is checked against those."""
    _, log_a, _, log_b, _, _, ratio = derivation.chains()
    y = derivation.results["y"]
    return {"log_densities": _joined(log_a, log_b), "derivation": _joined(ratio), "y": y}


# Question 1


def _classifier(sheet: Any, prior_ratio: Any) -> dict[str, Any]:
    a, b = normal(_X, sheet.mu_A, sheet.var_A), normal(_X, sheet.mu_B, sheet.var_B)
    parts = _log_ratio(discriminant(a, b, _X, priors=(1, prior_ratio)).restated())
    decided, solved = classify(parts["y"], _X, sheet.points), boundary(parts["y"], _X)
    return parts | {
        "evaluations": r" \\ ".join(map(_one_line, decided.chains())),
        "labels": decided["labels"],
        "classes": ", ".join(decided["labels"]),
        "verdicts": wording.verdicts(sheet.points, decided["labels"], decided["ties"]),
        "tie_rule": " Give a tie to class $B$." if decided["ties"] else "",
        "boundary": solved.rows(1),
        "regions": wording.regions(solved["roots"], solved["regions"]),
    }


def equal(sheet: Any) -> dict[str, Any]:
    return _classifier(sheet, 1)


def unequal(sheet: Any) -> dict[str, Any]:
    return _classifier(sheet, sheet.prior_ratio)


def widths(sheet: Any) -> str:
    return wording.widths(sheet.var_A, sheet.var_B)


def where(sheet: Any) -> str:
    return ("each of " if len(sheet.points) > 1 else "") + wording.numbers(sheet.points)


def times_as_likely(sheet: Any) -> str:
    return wording.times_as_likely(sheet.prior_ratio)


def shift(sheet: Any) -> str:
    return wording.shift(sheet.prior_ratio)


def changes(sheet: Any) -> str:
    return wording.changes(sheet.points, sheet.equal["labels"], sheet.unequal["labels"])


def densities(sheet: Any) -> Figure:
    from numeric.figures.gaussian import class_densities
    from numeric.models.gaussian import Normal

    return class_densities(
        Normal(float(sheet.mu_A), float(sheet.var_A)),
        Normal(float(sheet.mu_B), float(sheet.var_B)),
        points=[float(point) for point in sheet.points],
        prior_ratios=[*dict.fromkeys([1.0, float(sheet.prior_ratio)])],
    )


# Question 2


def general(sheet: Any) -> dict[str, Any]:
    a, b = normal(_X, _MU_A, _SIGMA_A**2), normal(_X, _MU_B, _SIGMA_B**2)
    parts = _log_ratio(discriminant(a, b, _X))
    collected = coefficients(parts["y"], _X)
    expanding, *naming = collected.chains()
    return {
        **parts,
        **collected.results,
        "collecting": _joined(expanding.restated(), *naming),
        "collecting_steps": len(collected.steps),
    }


def solving(sheet: Any) -> Derivation:
    return _joined(boundary(sheet.general["y"], _X).rows(sheet.general["collecting_steps"]))


def midpoint(sheet: Any) -> Derivation:
    a, b = normal(_X, _MU_A, _SIGMA**2), normal(_X, _MU_B, _SIGMA**2)
    solving = boundary(discriminant(a, b, _X).results["y"], _X).steps[1:]
    return Derivation("Equal variances", [replace(step, conditions=()) for step in solving])


# Question 3


def likelihood(sheet: Any) -> dict[str, Any]:
    n, count = sp.symbols("n N", integer=True, positive=True)
    variance = sp.Symbol(r"\sigma^2", positive=True)
    names = {
        _MU: sp.Symbol(r"\mu_{\mathrm{ML}}"),
        variance: sp.Symbol(r"\sigma_{\mathrm{ML}}^2"),
    }
    density = normal(sp.IndexedBase("x", real=True)[n], _MU, variance)
    fit = maximum_likelihood(density, [_MU, variance], (n, 1, count), names=names)
    definition, by_mean, by_variance, mean_found, variance_found, _, estimate, *test = fit.chains()
    return {
        "definition": _joined(definition),
        "solving_for_mean": _joined(by_mean, mean_found),
        "solving_for_variance": _joined(by_variance, variance_found),
        "variance": _joined(estimate),
        "second_order": _joined(*test[1:]),
        "curvature": test[0].steps[0].right,
        "slope": fit["gradient"][_MU],
        "mean": fit["estimates"][_MU],
    }


# Question 4


def _fitted(samples: Any, label: str) -> dict[str, Any]:
    fit = gaussian_estimates(samples, label=label)
    if fit["covariance"].det() == 0:
        raise InputError(f"samples_{label} lie on one line, so no Gaussian density fits them.")
    eigen = principal_axes(fit["covariance"], label=label)
    polynomial, *pairs = eigen.rows(1).chains()
    rows = [
        rf"{_one_line(value)}, \qquad {vector.steps[0].latex()}, \qquad {check.steps[0].latex()}"
        for value, vector, check in (pairs[:3], pairs[3:])
    ]
    return {
        **fit.results,
        "listed": wording.listed([f"$({across}, {up})$" for across, up in samples]),
        "estimating": "$$" + r" \\ ".join(map(_one_line, fit.chains())) + "$$",
        "lean": wording.lean(fit["covariance"]),
        "eigenpairs": r" \\ ".join([_one_line(polynomial), *rows]),
        "eigenvalues": eigen["values"],
        "vectors": eigen["vectors"],
        "axes": wording.axes(eigen["values"], eigen["units"]),
    }


def class_1(sheet: Any) -> dict[str, Any]:
    return _fitted(sheet.samples_1, "1")


def class_2(sheet: Any) -> dict[str, Any]:
    return _fitted(sheet.samples_2, "2")


def major_axis(sheet: Any) -> sp.Matrix:
    if len(set(sheet.class_2["eigenvalues"])) == 1:
        raise InputError("samples_2 have circular contours, so there is no major axis to ask for.")
    return sheet.class_2["vectors"][0]


def _ellipses(sheet: Any, *, with_axes: bool) -> Figure:
    from numeric.figures.gaussian import fitted_ellipses

    classes = {"class 1": sheet.samples_1, "class 2": sheet.samples_2}
    rows = {name: [[float(x) for x in row] for row in each] for name, each in classes.items()}
    return fitted_ellipses(rows, with_axes=with_axes)


def contours(sheet: Any) -> Figure:
    return _ellipses(sheet, with_axes=False)


def axes(sheet: Any) -> Figure:
    return _ellipses(sheet, with_axes=True)
