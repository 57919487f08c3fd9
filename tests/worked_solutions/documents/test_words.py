"""What sentences say of laws and moments, and the lines that only set a model up."""

import pytest

from tests.passages import outcome
from worked_solutions.documents import check_text


def last(text):
    return check_text(text).steps[-1]


@pytest.mark.parametrize(
    ("words", "claim", "right", "wrong"),
    [
        (
            r"The faults $Y$ in a cable of length $t$ are Poisson with mean $\lambda t$.",
            r"\mathrm{Var}(2 Y)",
            r"4 \lambda t",
            r"2 \lambda t",
        ),
        (
            r"Lifetimes $X_1, \dots, X_n$ are independent and exponential with mean $m$.",
            r"\mathrm{Var}(\sum_{i=1}^n X_i)",
            "n m^2",
            "n m",
        ),
        (r"Let $y_1, \dots, y_n$ be independent $N(m, v)$.", "E[y_1 y_2]", "m^2", "2 m^2"),
        (
            r"Given $U$, the count $Y$ is Poisson with mean $m U$.",
            r"\mathrm{Var}(Y \mid U)",
            "m U",
            "2 m U",
        ),
        (
            r"Two independent estimators $S$, $T$ of $q$ have variances $v_1, v_2 > 0$.",
            r"\mathrm{Var}(S - 2 T)",
            "v_1 + 4 v_2",
            "v_1 - 4 v_2",
        ),
        (
            r"The pair $(X, Y)$ has zero means, unit variances and correlation $r$.",
            r"\mathrm{Var}(X + Y)",
            "2 + 2 r",
            "2 - 2 r",
        ),
        (
            r"Amounts $X_1, X_2, \dots$ are independent of $N$, each with mean $m$.",
            "E[3 X_1]",
            "3 m",
            "2 m",
        ),
    ],
)
def test_a_law_in_words_settles_a_moment(words, claim, right, wrong):
    assert last(f"{words} $$g = {claim} = {right}$$").is_settled
    mistaken = last(f"{words} $$g = {claim} = {wrong}$$")
    assert not (mistaken.is_settled or mistaken.needs or mistaken.status == "assumed")


@pytest.mark.parametrize(
    "words",
    [
        r"Amounts $X_1, X_2, \dots$ are independent of $N$, each with mean $m$.",
        r"Show that $N$ has mean $m$.",
        r"The logarithm of $N$ is normal with mean $m$ and variance $v$.",
        r"$N$ is approximately Poisson with mean $m$.",
    ],
)
def test_what_is_said_of_something_else_gives_no_mean(words):
    assert not last(f"{words} $$g = E[2 N] = 2 m$$").is_settled


@pytest.mark.parametrize(
    "text",
    [
        r"A series $x_t$ has mean zero. $$c = \mathrm{Cov}(x_s, x_t) = 0$$",
        r"Let $E[Z] = 0$. $$c = E[Z^2 V^2] = E[Z^2] E[V^2]$$",
    ],
)
def test_a_name_with_a_stated_mean_is_not_taken_for_a_constant(text):
    assert not last(text).is_settled


@pytest.mark.parametrize(
    "text",
    [
        r"$$\log p(m \mid y) = -(y - m)^2 + \text{const}$$",
        r"$$\log \frac{L(a)}{L(b)} = (x - b)^2 - (x - a)^2$$",
        r"$$q = \frac{P(x|s) P(s)}{P(x|s) P(s) + P(y)} = \frac{0.6 \times 0.8}{0.48 + 0.1}$$",
    ],
)
def test_a_line_that_nothing_determines_is_taken_as_given(text):
    assert last(text).status == "assumed"


def test_values_that_contradict_known_ones_are_not_taken_as_given():
    text = r"Take $s = 4$. $$b = \frac{u - v}{s} = \frac{54.2 - 51.5}{0.6}$$"
    assert last(text).status != "assumed"


def test_two_members_of_a_family_are_two_equations():
    rows = r"k_0 &= 1 + p k_1 + (1 - p) k_0, \\ k_1 &= 1 + (1 - p) k_0"
    assert last(rf"$$\begin{{aligned}}{rows}\end{{aligned}}$$").status == "assumed"


def test_nothing_follows_from_a_row_without_solutions():
    assert not last("$$a x + 1 = a x + 2$$ $$x = 17 a$$").is_settled


def test_a_function_keeps_its_formula_after_it_is_evaluated():
    text = "$$V(s) = s^2 + a$$ At $t = 2 a$, $$V(t) = 4 a^2 + a$$ so $$g = V(1) - a = 1$$"
    assert last(text).status == "proved"


def test_a_formula_in_its_own_index_holds_at_zero():
    assert last(r"$$q_i = (1 - r) r^i$$ $$m = 1/q_0 = 1/(1 - r)$$").status == "proved"
    assert not last(r"$$b_j = s_j / t$$ $$m = t b_0 = s_0$$").is_settled


def test_a_case_of_two_indices_defines_neither():
    text = r"It is 1 if $i = j$. $$g = a_i a_j + 1 = a_j^2 + 1$$"
    assert not last(text).is_settled


def test_a_law_under_a_condition_is_checked_against_the_density():
    density = r"$$f(y \mid x) = \frac{1}{\sqrt{2 \pi}} \exp(-(y - r x)^2 / 2)$$ So "
    assert last(density + r"$$Y \mid X = x \sim N(r x, 1)$$").is_settled
    assert last(density + r"$$Y \mid X = x \sim N(-r x, 1)$$").status == "refuted"


def test_the_mean_of_a_recognised_posterior():
    found = r"$$p(t \mid k) \propto t^k e^{-2 t}$$ This is $\mathrm{Gamma}(k + 1, 2)$, so "
    assert last(found + r"$$E[t \mid k] = (k + 1)/2$$").is_settled
    assert not last(found + r"$$E[t \mid k] = k/2$$").is_settled


@pytest.mark.parametrize(
    "text",
    [
        r"$$m_0 = 1 + m_0/2 + m_1/2, \\ m_1 = 1 + m_0/4 + m_1/2$$ so $m_0 = 2 + m_1$.",
        r"$h_{i+1} - h_i = r (h_i - h_{i-1})$, so $$h_i = \sum_{j=0}^{i-1} (h_{j+1} - h_j)$$",
    ],
)
def test_a_system_or_a_recurrence_is_not_taken_for_a_solving(text):
    assert not check_text(text).failures()


@pytest.mark.parametrize(
    "text",
    [
        r"$$\ell'(a) = n/a - \sum_{i=1}^n x_i$$ so $$\hat a = n / \sum_{i=1}^n X_i$$",
        r"$$\ell'(a) = r/a - T$$ $$\ell''(a) = -r/a^2$$",
        r"With $f(x) = x_1 x_2$, $$g = f(x) f(z) = x_1 x_2 z_1 z_2$$",
        r"$$g = D(p \| q) = \sum_x p(x) \ln \frac{p(x)}{q(x)}$$",
        r"Let $X$ be uniform on $[0, t]$. $$v = \mathrm{Var}(2 X) = t^2/3$$",
    ],
)
def test_habits_of_problem_sheets(text):
    assert last(text).is_settled


def test_a_formula_outlasts_its_value():
    forward = r"Let $h = w x$ and $L = h^2$. Take $w = 3$ and $x = 2$. Then $h = 6$ and $L = 36$. "
    assert last(forward + r"$$\frac{\partial L}{\partial w} = 2 h x$$").is_settled


def test_a_function_replaces_an_earlier_question_s_value():
    text = "$$Q = a + b$$\n\n# Next\n\n" r"$$Q(m) = m^2$$ $$\frac{\partial Q}{\partial m} = 2 m$$"
    assert last(text).is_settled


def test_unnamed_errors_are_those_of_the_model():
    model = r"Let $y_i = \beta x_i + \epsilon_i$, with errors of mean zero and variance $s$. "
    assert last(model + r"$$v = \mathrm{Var}(2 y_i) + x_i = 4 s + x_i$$").is_settled


def test_stated_means_alone_refute_no_variance():
    text = r"Here $E[I_j] = 1/n$. $$v = \sum_{j=1}^n \mathrm{Var}(I_j) = 1 - 1/n$$"
    assert not check_text(text).failures()


def test_binary_classification_is_no_binary_arithmetic():
    assert (
        last(r"In binary classification, $$f = (a + b)^2 = a^2 + b^2 - 2 a b$$").status == "refuted"
    )
    assert last(r"Adding in binary, $$s = 1 + 1 = 10$$").status != "refuted"


def test_a_macro_that_chooses_a_fraction_or_a_slash_is_the_fraction():
    macro = r"$\newcommand{\by}[2]{\mathchoice{\frac{#1}{#2}}{#1/#2}{#1/#2}{#1/#2}}$ "
    assert last(macro + r"$$q = \by{a + b}{a} = 1 + b/a$$").is_settled


def test_a_list_of_values_makes_no_constant():
    signs = r"Let $\xi_i \in \{-1, 1\}$. "
    assert not last(signs + r"$$m = E[\xi_i^2] = E[\xi_i]^2$$").is_settled
    product = (
        r"$$m = E[e^{\xi_1 + \dots + \xi_n}] = \prod_{i=1}^n E[e^{\xi_i}] \tag{independence}$$"
    )
    assert last(signs + product).is_settled


def test_a_name_that_is_averaged_alone_is_random():
    assert not last(r"For $0 < t < 1$, $$m = E[t X] = E[t] E[X]$$").is_settled
    assert last(r"$$m = E[\lambda + X] = E[\lambda] + E[X]$$").is_settled


@pytest.mark.parametrize(
    ("words", "claim"),
    [
        ("Twice $X$ is a standard normal variable.", r"\mathrm{Var}(X) = 1"),
        ("The logarithm of the income $Y$ is normal with mean 1 and variance 2.", "E[Y] = 1"),
        (
            "The average $M$ is over 25 values, every one of which has variance 100.",
            r"\mathrm{Var}(M) = 100",
        ),
        (
            "Both $X$ and $Y$ are independent of $Z$, though they have covariance 2.",
            r"\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y)",
        ),
        ("$X$ and $Y$, of variance 4, are far from independent.", r"\mathrm{Cov}(X, Y) = 0"),
    ],
)
def test_what_is_said_of_something_else_confirms_nothing(words, claim):
    assert not last(f"{words} $$m = {claim}$$").is_settled


@pytest.mark.parametrize(
    ("words", "chain"),
    [
        ("The noise is symmetric about zero. Hence", r"E[g(\epsilon)] = E[g(-\epsilon)]"),
        ("The reflection is its own inverse, so", "R^{-1} (x - m) = R (x - m)"),
        ("The layer is invariant to the scale of its weights:", "f(w x) + 1 = f(2 w x) + 1"),
        ("Each product vanishes, so", r"c + \sum_i a_i g_i = c - \sum_i a_i g_i"),
    ],
)
def test_a_property_in_words_keeps_a_step_from_being_refuted(words, chain):
    assert not check_text(f"{words} $$u = {chain}$$").failures()
    assert not last(f"{words} $$u = {chain}$$").is_settled
    assert check_text(f"We find that $$u = {chain}$$").failures()


def test_the_constant_e_is_eulers():
    assert last(r"It is the constant $e$, so $$m = \int_0^1 u e^u du = 1$$").is_settled


@pytest.mark.parametrize(("slope", "is_right"), [("2b + 1", True), ("2b - 1", False)])
def test_each_case_of_a_sentence_has_its_own_range(slope, is_right):
    text = rf"Let $f(b) = b^2 + |b|$. So $f'(b) = {slope}$ for $b > 0$ "
    text += "and $f'(b) = 2b - 1$ for $b < 0$."
    steps = [step for step in check_text(text).steps if step.left == "f'(b)"]
    assert steps[0].is_settled is is_right
    assert steps[1].status != "refuted"


def test_a_list_in_the_words_says_how_many_are_averaged():
    words = r"Let $Y_1, \dots, Y_n$ be independent Poisson with mean $\lambda$. "
    assert last(words + r"$$v = \mathrm{Var}(\bar Y) = \lambda / n$$").is_settled
    assert last(words + r"$$v = \mathrm{Var}(\bar Y) = \lambda / n^2$$").status == "refuted"


@pytest.mark.parametrize(
    ("words", "density", "result"),
    [
        ("The gamma density is", r"f(x) = x^{a-1} e^{-x/b} / (\Gamma(a) b^a)", "confirmed"),
        ("The gamma density is", r"f(x) = b^a x^{a} e^{-b x} / \Gamma(a)", "refuted"),
        ("## Geometric\n", r"P(X = k) = (1 - p)^k p", "confirmed"),
        ("## Binomial\n", r"P(X = k) = \binom{n}{k} p^k (1 - p)^{n + k}", "refuted"),
        ("## Exponential\n", r"f(x) = e^{-\lambda x}", "assumed"),
        ("The exponential law with mean $m$ has density", r"f(x) = m e^{-m x}", "assumed"),
        (
            r"Let $X \sim \text{Exp}(2)$. This exponential density is",
            "f(x) = r e^{-r x}",
            "assumed",
        ),
        (
            "The gamma density with shape $b$ and rate $a$ is",
            r"f(x) = b^a x^{a-1} e^{-b x} / \Gamma(a)",
            "assumed",
        ),
        (
            "The normal density with precision $t$ is",
            r"f(x) = e^{-(x - m)^2 / (2 t)} / \sqrt{2 \pi t}",
            "assumed",
        ),
        ("The half-normal density is", r"f(x) = 2 e^{-x^2/2} / \sqrt{2 \pi}", "assumed"),
        ("This normal density is", r"f(x) = e^{-x^2/4} / \sqrt{4 \pi}", "assumed"),
        (
            "A Gaussian vector has",
            r"p(x) = (2\pi)^{-d/2} |\Sigma|^{-1/2} \exp(-\frac12 (x - \mu)^T \Sigma (x - \mu))",
            "refuted",
        ),
    ],
)
def test_a_density_is_held_to_the_law_that_the_words_name(words, density, result):
    assert outcome(check_text(f"{words} $${density}$$").steps[-1]) == result
