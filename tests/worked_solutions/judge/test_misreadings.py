"""Notation whose meaning is easily lost. `None` marks what must be asked or left undecided."""

import pytest

from tests.engine import cases
from worked_solutions import compare

NETWORK = [r"W \in \mathbb{R}^{k \times d}", r"x \in \mathbb{R}^d", "z := W x", "L := z^T z"]
SOFTMAX = [*NETWORK[:3], r"s_i := e^{z_i} / \sum_{l=1}^k e^{z_l}"]
IN_PARTS = ["z_k := w_k x", r"L := \sum_{k=1}^K z_k^2"]
ENTRIES = [r"Y \in \mathbb{R}^n", r"Y_i \sim N(0, 1)"]
CHAIN = [r"P \in \mathbb{R}^{d \times d}", r"t \in \mathbb{N}"]


@pytest.mark.parametrize("case", cases("misread.jsonl"), ids=lambda case: case["id"])
def test_no_sample_gets_a_wrong_verdict(case):
    options = {key: case[key] for key in ("given", "variables", "up_to") if key in case}
    assert compare(case["expected"], case["answer"], **options).same in (case["same"], None)


@pytest.mark.parametrize(
    ("expected", "answer", "given", "same"),
    [
        (r"\partial L / \partial z_j", "2 z_j", NETWORK, True),
        (r"\partial L / \partial z_j", "0", NETWORK, False),
        (r"\nabla_z L", "2 z", NETWORK, True),
        ("(W W^T + I_k) W", "W (W^T W + I_d)", NETWORK[:1], True),
        ("(W W^T + I_k) W", "W (W^T W - I_d)", NETWORK[:1], False),
        (r"\sum_{k=1}^K I_k W x", "K W x", NETWORK[:2], False),
        (r"\sum_{k=1}^2 \sum_{i=1}^{n_k} 1", "n_1 + n_2", [], True),
        (r"\sum_{k=1}^K \sum_{i=1}^{n_k} a", r"a \sum_{k=1}^K n_k", [], True),
        (r"\sum_{k=1}^K \sum_{i=1}^{n_k} a", "a K", [], False),
        (r"\int q(z) f(z) dz", r"E_{z \sim q(z)}[f(z)]", [], True),
        (r"\int g(z) f(z) dz", r"E_{z \sim g}[f(z)]", [], True),
        (r"\int p(x|z) p(z) dz", "p(x, z) / p(z|x)", ["p(z) > 0"], True),
        (r"\int p(x|z) p(z) dz", "p(x|z)", [], False),
        (r"\int p(x) dx", "x^3 / 3", ["p(x) = x^2"], True),
        ("E[(X + b)^2] - E(X + b)^2", "Var(X)", [r"X \text{ random}"], True),
        ("E[(X + b)^2] - E(X + b)^2", "0", [r"X \text{ random}"], False),
        (r"\sum_{n=1}^N (\sum_{n=1}^N n - n)", r"(N - 1) N (N + 1) / 2", [], True),
        (r"\frac{\partial s_i}{\partial z_j}", r"s_i (\delta_{ij} - s_j)", SOFTMAX, True),
        (r"\frac{\partial s_i}{\partial z_j}", r"s_i (\delta_{ij} + s_j)", SOFTMAX, False),
        (r"\frac{\partial L}{\partial z_j}", "2 w_j x", IN_PARTS, True),
        (r"\frac{\partial L}{\partial z_j}", "0", IN_PARTS, False),
        (r"\nabla_w \sum_i w_i^2", "2 w", [], True),
        (r"\frac{d}{dw} (2 L)", "4 w", ["L(w) := w^2"], True),
        (r"\frac{\partial}{\partial \theta} f_\theta(x)", "0", [], False),
        (r"\frac{\partial}{\partial \theta} \ln Z_\theta", "0", [], None),
        (r"\frac{\partial}{\partial \theta_0} h_{\theta_0}(x)", "0", [], False),
        (r"\frac{\partial}{\partial a_1} f_{a_1}(x)", "0", [], False),
        (r"\frac{\partial}{\partial \theta_0} \ln Z_{\theta_0}", "0", [], None),
        (r"\frac{\partial}{\partial \theta_k} \ln Z_{\theta_k}", "0", [], None),
        (r"\frac{\partial}{\partial \hat\theta} \ln Z_{\hat\theta}", "0", [], None),
        (r"\frac{\partial}{\partial n} f_n(x)", "0", [], False),
        (r"\int_0^1 f_t(x) \, dt", "f_t(x)", [], False),
        ("J''(2t + y)", "J(2t + y)", [], False),
        (r"\frac{d}{dt} J(2t + y)", "2 J'(2t + y)", [], True),
        ("X'(y - X b)", "X'y - X'X b", [], True),
        (r"\frac{d}{dx} (x - \mu_x)^2", r"2 (x - \mu_x)", [], True),
        (r"\frac{\partial}{\partial \theta_j} J(\theta)", "0", [], None),
        (r"\frac{\partial}{\partial w} z^2", "0", [], None),
        (r"\frac{\partial}{\partial \mu} \ln \sigma", "0", [], True),
        (r"\frac{\partial}{\partial x} (x y)", "y", ["x + y = 1"], True),
        (r"\frac{d}{dx} (x y)", "y", ["x + y = 1"], None),
        (r"\frac{d}{dx} y^2", r"2 y \frac{dy}{dx}", [], True),
        (r"\sum_{i=1}^n (x_i - \bar x)", "0", [], True),
        (r"\bar x", r"(x_1 + x_2)/2", [], None),
        ("a_{12}", "A_{12}", [r"A \in \mathbb{R}^{3 \times 3}"], True),
        (r"\sigma_{xy}", r"\sigma_{yx}", [], None),
        ("x^{(1)}", "x_1", [], None),
        (r"\sum_{i=1}^n x^{(i)}", r"\sum_{i=1}^n x_i", [], True),
        ("|x_1|", "x_1", [r"x_2, \dots, x_n > 0"], None),
        ("E[W]", "k", [r"W \sim \chi^2(k)"], True),
        ("E[W]", "k", [r"W \sim \chi^3(k)"], None),
        ("x_N", "x_3", ["N := 3"], True),
        ("P^t", "P P^{t-1}", CHAIN, True),
        (r"x^T x", r"\|x\|^2", [r"x \neq 0"], True),
        (r"\phi(-x)", r"\phi(x)", [], None),
        ("f(x | y)", "f(x, y)", [], None),
        (r"E_{z \sim N(1, 4)}[z^2]", "5", [], True),
        (r"E_p[X]", r"E_q[X]", [], False),
        (r"E_X[X Y]", "E[X Y]", [r"X, Y \text{ random}"], None),
        (r"E[\hat\theta X]", r"\hat\theta E[X]", [r"X \text{ random}"], None),
        ("E[X]", r"\mu", [], None),
        (r"A^{-1}_{ij}", "(A^{-1})_{ij}", [r"A \succ 0"], True),
        (r"A^{-1}_{11}", "1/A_{11}", [r"A \succ 0"], None),
        (r"A^\top_{ij}", "A_{ji}", [r"A \in \mathbb{R}^{n \times n}"], True),
        (r"\frac{\Delta y}{\Delta x}", "y/x", [], False),
        (r"\Delta x + \Delta", r"\Delta (x + 1)", [], True),
        (r"\frac{\delta L}{\delta w}", "L/w", [], None),
        ("TP/(TP + FP)", "T/(T + F)", [], False),
        ("TP/(TP + FP)", "1 - FP/(TP + FP)", [], True),
        ("z_{0.025}", "1.96", [], None),
        ("C_5^2", "10", [], None),
        (r"\hat\beta_1", "beta1hat", [], None),
        (r"\sum_{n=1} 2^{-n}", "1", [], None),
        ("x_0", "|x_0|", [r"x_1, \dots, x_n > 0"], None),
        (r"n_{\text{in}} + n_{\text{out}}", "n_out + n_in", [], True),
        ("a + b", "np.cumsum([a, b])", [], None),
        ("a + b", "cumsum([a, b])", [], None),
        ("(f + g)(2x)", "4x^2 + 6x", ["f(t) := t^2", "g(t) := 3t"], None),
        (r"\underbrace{a + b}_{2} c", "a + b c", [], None),
        (r"c + \underbrace{a + b}_{2}", "a + b + c", [], True),
        ("x_{t|t-1}", "x_t", [], None),
        (r"\sum_{j=1}^3 \delta_{2j} a_j", "a_2", [], True),
        (r"\sum_{j=1}^2 a_{2j} x_j", "a_{21} x_1 + a_{22} x_2", [], True),
        (r"\sum_{j=1}^2 a_{2j}", "a_2 + a_4", [], True),
        ("t_{y_1}", "y_1 t_1 + (1 - y_1) t_0", [r"y_1 \in \{0, 1\}"], True),
        (r"\|v\|_\infty", r"\max(|v_1|, |v_2|)", [r"v \in \mathbb{R}^2"], True),
        (r"\|x\|_A^2", "x^T A x", [r"x \in \mathbb{R}^d", r"A \succ 0"], True),
        (r"\sum_{t=1}^T x_{t|t-1}", "T x_{t|t-1}", [], None),
        (r"\sum_k N_k", "N", [], None),
        ("x_{a+b}", "x_{b+a}", [], True),
        (r"\sigma_{X+Y}^2", r"\sigma_X^2 + \sigma_Y^2", [], None),
        (r"\mu_a", r"\mu_b", ["a = b"], None),
        (r"p_\theta(x)", r"p_\phi(x)", [r"\theta = \phi"], True),
        (r"\frac{\partial}{\partial \theta} \ln p(x)", "0", [], None),
        (r"\frac{\partial}{\partial \theta} E[X]", "0", [], None),
        (r"\nabla_W \sum_{i,j} w_{ij}^2", "2 W", [], True),
        ("E[x y]", "y E[x]", [], False),
        (r"\delta_{mn}", r"\delta_{nm}", [], True),
        (r"\gamma(z)", r"\Gamma(z)", [], None),
        (r"\sigma(2X)", r"2 \sigma(X)", [r"X \text{ random}"], None),
        ("A B", "B A", [r"A, B \text{ are matrices}"], False),
        (r"\det(2a)", r"2 \det(a)", [], None),
        (r"x_{\max}", r"\max_i x_i", [], None),
        ("s^2", r"\frac{1}{n-1} \sum_{i=1}^n (x_i - \bar x)^2", [], None),
        (r"\prod_{i \ne j} x_i", r"\prod_i x_i", [], False),
        (r"\mathrm{Var}(Y_1)", "0", ENTRIES, False),
        (r"\mathrm{Var}(Y_1)", "1", ENTRIES, True),
        (r"\mathrm{Var}(a^T Y)", "0", ENTRIES, None),
    ],
)
def test_what_is_written_counts(expected, answer, given, same):
    verdict = compare(expected, answer, given=given)
    assert verdict.same is same, verdict


def test_a_convention_that_a_verdict_rests_on_is_stated():
    verdict = compare(r"\sum_{i=1}^n x_i", r"n \bar x")
    assert "x̄ := (∑_{i=1}^n x_i)/n" in verdict.conditions
