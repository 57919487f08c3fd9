"""EM for a mixture of K products of p Bernoulli variables, fitted to n rows."""

from __future__ import annotations

from collections.abc import Iterator

import sympy as sp

from derive.topics.densities import log_terms
from derive.topics.derivation import Derivation, ModelError, Role, Step, chain
from derive.topics.naive_bayes import BERNOULLI, j, k, p, phi, pi, x
from derive.topics.written import Factors, Quotient, Terms, plain

i, n, K = sp.symbols("i n K", integer=True, positive=True)
q, S, m = (sp.IndexedBase(name, real=True) for name in "qSm")
alpha, beta = sp.symbols("alpha beta", positive=True)

_OTHER = sp.Symbol("l", integer=True, positive=True)
_ROWS, _FEATURES, _COMPONENTS, _OTHERS = (i, 1, n), (j, 1, p), (k, 1, K), (_OTHER, 1, K)
_MASS = BERNOULLI.mass.xreplace({x[j]: x[i, j]})
_JOINT = Factors(pi[k], sp.Product(_MASS, _FEATURES))
_SCORE = Terms(sp.log(pi[k]), sp.Sum(Terms(*log_terms(_MASS)), _FEATURES))
_GIVENS = (pi[k] > 0, *BERNOULLI.givens)

Limit = tuple[sp.Symbol, sp.Expr, sp.Expr]


def e_step() -> Derivation:
    """Results: the `score` Sᵢₖ, and the `responsibility` qᵢₖ in the parameters."""
    posterior = _normalised(_JOINT)
    steps = [
        Step(S[i, k], ":=", sp.log(_JOINT), role=Role.MODEL),
        *chain(None, (_SCORE, "the logarithm of a product")),
        Step(q[i, k], ":=", posterior, "Bayes' theorem", Role.MODEL),
        *chain(None, (posterior.xreplace(_as_scores()), "")),
    ]
    results = {"score": _SCORE, "responsibility": posterior}
    return Derivation("The E step", steps, results, _GIVENS)


def log_sum_exp() -> Derivation:
    """Any shift mᵢ can be taken out of the scores.

    Results, in S and m: the `log_marginal` of row i, and the `responsibility`.
    """
    total = sp.Sum(sp.exp(S[i, _OTHER]), _OTHERS)
    shifted = sp.powsimp(sp.exp(S[i, k]) / sp.exp(m[i]))
    responsibility = _normalised(shifted)
    rest = responsibility.args[1]
    log_marginal = Terms(sp.expand_log(sp.log(sp.exp(m[i])), force=True), sp.log(rest))
    steps = [
        *chain(
            sp.log(total),
            (sp.log(Factors(sp.exp(m[i]), rest)), "take out a common factor"),
            (log_marginal, ""),
        ),
        *chain(_normalised(sp.exp(S[i, k])), (responsibility, "the same factor cancels")),
    ]
    results = {"log_marginal": log_marginal, "responsibility": responsibility}
    return Derivation("The log-sum-exp identity", steps, results)


def m_step() -> Derivation:
    """The stationary point of the penalised expected log likelihood, with Σₖ πₖ = 1.

    Results: `phi` and `pi` in the responsibilities q, the `objective` that they maximise, and
    `phi_curvature` and `pi_curvature`, its only second derivatives that are not 0.
    """
    multiplier = sp.Symbol("lambda", positive=True)
    name, goal = sp.symbols("L Q")
    barrier = Terms(sp.log(phi[k, j]), sp.log(1 - phi[k, j]))
    fit = sp.Sum(sp.Sum(Factors(q[i, k], S[i, k]), _COMPONENTS), _ROWS)
    penalties = (
        Factors(alpha, sp.Sum(sp.Sum(barrier, _FEATURES), _COMPONENTS)),
        Factors(beta, sp.Sum(sp.log(pi[k]), _COMPONENTS)),
    )
    constraint = Factors(multiplier, Terms(1, -sp.Sum(pi[k], _COMPONENTS)))
    objective = Terms(fit.xreplace({S[i, k]: _SCORE}), *penalties)
    lagrangian = plain(Terms(objective, constraint))

    phi_slope, pi_slope = (_derivative(lagrangian, member) for member in (phi[k, j], pi[k]))
    best_phi, free_pi = _root(phi_slope, phi[k, j]), _root(pi_slope, pi[k])
    # The weights add up to 1, which fixes the multiplier.
    counts = sp.cancel(plain(free_pi) * multiplier)
    total = _summed_over_components(counts)
    best_pi = Quotient(counts, total)
    steps = [
        Step(goal, ":=", Terms(fit, *penalties), role=Role.MODEL),
        Step(name, ":=", Terms(goal, constraint), "the Lagrangian", Role.MODEL),
        *_stationary(name, phi[k, j], phi_slope, best_phi),
        *_stationary(name, pi[k], pi_slope, free_pi),
        Step(sp.Sum(counts, _COMPONENTS), "=", total, "each row's responsibilities add up to 1"),
    ]
    results = {
        "phi": best_phi,
        "pi": best_pi,
        "objective": objective,
        "phi_curvature": _curvature(phi_slope, phi[k, j]),
        "pi_curvature": _curvature(pi_slope, pi[k]),
    }
    givens = (
        *_GIVENS,
        *(sp.Gt(positive, 0, evaluate=False) for positive in (alpha, beta, multiplier)),
        q[i, k] >= 0,
        sp.Eq(sp.Sum(q[i, _OTHER], _OTHERS), 1, evaluate=False),
    )
    return Derivation("The smoothed M step", steps, results, givens)


def _normalised(weight: sp.Expr) -> Quotient:
    return Quotient(weight, sp.Sum(weight.xreplace({k: _OTHER}), _OTHERS))


def _as_scores() -> dict[sp.Expr, sp.Expr]:
    return {_JOINT.xreplace({k: index}): sp.exp(S[i, index]) for index in (k, _OTHER)}


def _summands(
    total: sp.Expr, limits: tuple[Limit, ...] = ()
) -> Iterator[tuple[sp.Expr, tuple[Limit, ...]]]:
    """Each product under the sum signs, with the sums that it is under."""
    for term in sp.Add.make_args(total):
        factors = sp.Mul.make_args(term)
        inner = next((factor for factor in factors if factor.has(sp.Sum)), None)
        if inner is None:
            yield term, limits
            continue
        outside = sp.Mul(*(factor for factor in factors if factor is not inner))
        body, more = (inner.function, inner.limits) if isinstance(inner, sp.Sum) else (inner, ())
        for part in sp.Add.make_args(body):
            yield from _summands(outside * part, (*limits, *more))


def _derivative(total: sp.Expr, member: sp.Indexed) -> sp.Expr:
    """By one member of a family: of the sums over its indices, only its own term is left.

    SymPy's `diff` keeps those sums. Terms are grouped by how they depend on the member.
    """
    groups: dict[sp.Expr, sp.Expr] = {}
    for term, limits in _summands(total):
        if term.has(member):
            weight, function = term.as_independent(member, as_Add=False)
            others = [limit for limit in limits if limit[0] not in member.indices]
            weight = sp.Sum(weight, *others) if others else weight
            slope = sp.diff(function, member)
            groups[slope] = groups.get(slope, sp.S.Zero) + weight
    in_order = sorted(groups, key=lambda slope: (slope == 1, sp.count_ops(slope)))
    return Terms(*(_weighted(groups[slope], slope, member) for slope in in_order))


def _weighted(weight: sp.Expr, slope: sp.Expr, member: sp.Indexed) -> sp.Expr:
    """Their product, as a fraction whose denominator is positive for a probability."""
    if not slope.has(member):
        return weight * slope
    outer, weight = sp.factor_terms(weight).as_coeff_Mul()
    sign = sp.sign(slope.subs(member, sp.S.Half))
    return Factors(outer * sign, Quotient(_sums_last(weight), sign / slope))


def _root(slope: sp.Expr, member: sp.Indexed) -> sp.Expr:
    """The one zero of the slope, with the sums in its denominator merged."""
    names = {total: sp.Dummy() for total in slope.atoms(sp.Sum)}
    unknown = sp.Dummy()
    roots = sp.solve(plain(slope).xreplace({**names, member: unknown}), unknown)
    if len(roots) != 1:
        raise ModelError(f"The objective has no single stationary point in {member}.")
    top, bottom = sp.fraction(sp.together(roots[0]))
    sums = {name: total for total, name in names.items()}
    return Quotient(_sums_last(top.xreplace(sums)), _sums_last(_merged(bottom.xreplace(sums))))


def _sums_last(total: sp.Expr) -> sp.Expr:
    """So that nobody takes the last term to be under the sum sign."""
    return Terms(*sorted(sp.Add.make_args(total), key=lambda term: term.has(sp.Sum)))


def _merged(total: sp.Expr) -> sp.Expr:
    """Σa + Σb as Σ(a + b), multiplied out so that terms cancel."""
    bodies: dict[tuple[Limit, ...], sp.Expr] = {}
    for term, limits in _summands(total):
        bodies[limits] = sp.expand(bodies.get(limits, 0) + term)
    return sp.Add(*(sp.Sum(body, *limits) if limits else body for limits, body in bodies.items()))


def _summed_over_components(counts: sp.Expr) -> sp.Expr:
    """Σₖ of what is linear in q, given that Σₖ qᵢₖ = 1."""
    total = sp.S.Zero
    for term, limits in _summands(counts):
        inner = term.coeff(q[i, k]) if term.has(k) else sp.summation(term, _COMPONENTS)
        total += sp.summation(inner, *limits) if limits else inner
    return total


def _curvature(slope: sp.Expr, member: sp.Indexed) -> sp.Expr:
    terms = []
    for term in slope.args:
        weight, function = plain(term).as_independent(member, as_Add=False)
        if (second := sp.diff(function, member)) != 0:
            terms.append(_weighted(weight, second, member))
    return Terms(*terms)


def _stationary(name: sp.Symbol, member: sp.Indexed, slope: sp.Expr, root: sp.Expr) -> list[Step]:
    derivative = sp.Derivative(name, member)
    return [
        Step(derivative, "=", slope, "only its own terms are left"),
        Step(
            derivative, "=", sp.S.Zero, "at a stationary point", Role.CONDITION, unknowns=(member,)
        ),
        Step(None, "iff", sp.Eq(member, root, evaluate=False)),
    ]
