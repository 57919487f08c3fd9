import re
from pathlib import Path

import pytest

from derive.notation import read
from derive.notation.tree import Add, Apply, Symbol
from worked_solutions.documents import check_text, check_working
from worked_solutions.documents.names import rewrite
from worked_solutions.errors import InputError

NOTES = sorted((Path(__file__).parent / "notes").iterdir())
# In the notes, ⟪right¦wrong⟫ marks a place where a slip can be planted.
SLIP = re.compile("⟪(.*?)¦(.*?)⟫")


def statuses(text, **options):
    return [step.status for step in check_text(text, **options).steps]


def wrong_lines(report):
    return [step.line for step in report.failures()]


@pytest.mark.parametrize("path", NOTES, ids=lambda path: path.name)
def test_the_usual_abuses_of_notation_raise_no_alarm(path):
    report = check_text(SLIP.sub(r"\1", path.read_text("utf-8")))
    assert wrong_lines(report) == []
    assert report.counts["proved"] >= 10


def planted_slips():
    """Each slip alone in its own section, with the macros."""
    for path in NOTES:
        text = path.read_text("utf-8")
        preamble, _, body = text.rpartition("\\begin{document}")
        for section in re.split(r"(?m)^(?=## |\\section)", body):
            for slip in SLIP.finditer(section):
                before = preamble + SLIP.sub(r"\1", section[: slip.start()])
                twin = before + slip[2] + SLIP.sub(r"\1", section[slip.end() :])
                kind = "latex" if preamble else "markdown"
                yield pytest.param(twin, kind, before.count("\n") + 1, id=f"{path.stem}:{slip[0]}")


@pytest.mark.parametrize(("text", "kind", "line"), list(planted_slips()))
def test_one_slip_is_one_finding_on_its_line(text, kind, line):
    (step,) = check_text(text, kind=kind).failures()
    assert step.location.line <= line <= step.location.end_line


def test_a_broken_side_costs_only_itself():
    report = check_text("$$(x+1)^2 = \\frac{x \\\\\n= x^2 + 2x + 1$$")
    assert [step.status for step in report.steps] == ["unreadable", "proved"]


def test_a_later_restatement_votes_for_the_second_line():
    text = "$$L = \\ln p(x) = (x-1)^2 - x\n= x^2 - x + 1$$\n\nAgain,\n$$L = x(x - 1) + 1$$"
    assert wrong_lines(check_text(text)) == [1]
    assert wrong_lines(check_text(text.partition("Again")[0])) == [2]


def test_a_number_given_earlier_passes_no_wrong_step_and_refutes_no_new_equation():
    assert "proved" not in statuses("At $x = 0$, fine.\n$$f = (x+1)^2 = x^2 + 1$$")
    assert "refuted" not in statuses("We found $x = 3$. Next,\n$$x^2 = 4$$")


def test_a_slip_in_the_last_row_of_a_score_equation():
    rows = r"n/b - \sum_{i=1}^n t_i &= 0 \\" "\n" r"b &= \frac{\sum_{i=1}^n t_i}{n}"
    assert wrong_lines(check_text(f"Setting the score to zero,\n$${rows}$$")) == [3]


def test_numbers_end_with_their_section():
    text = "Let $a = 2$.\n\n{}\n\n$$z = a + 1 = 4$$"
    assert statuses(text.format("So"))[-1] == "refuted"
    assert statuses(text.format("# Next"))[-1] == "undecided"


def test_an_open_step_names_the_given_that_settles_it():
    text = r"$$\nabla_x (x^T A x) = 2 A x$$"
    (step,) = check_text(text).steps
    assert (step.status, step.needs) == ("undecided", (r"A \text{ symmetric}",))
    assert statuses(text, given=step.needs) == ["proved"]
    assert statuses(f"<!-- worked: given {step.needs[0]} -->\n{text}") == ["proved"]
    assert statuses(f"{text}\nwhere $A$ is symmetric.") == ["proved"]


def test_what_a_where_clause_defines_is_used():
    text = "$$f = x^2 + 2x + 1 = u^2$$\nwhere $u = x + 1$."
    assert statuses(text) == ["assumed", "proved", "assumed"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("<!-- worked: skip -->\n$$1 + 1 = 3$$\n$$2 + 2 = 5$$", [3]),
        ("$$1 + 1 = 3$$ <!-- worked: skip -->\n$$2 + 2 = 5$$", [2]),
        ("$$1 + 1 = 3 \\\\ % worked: skip\n2 + 2 = 5$$", [2]),
        ("<!-- worked: off -->$1 + 1 = 3$\n<!-- worked: on -->\n$2 + 2 = 5$", [3]),
        ("\\section{A}\n% worked: skip\n\\[1 + 1 = 3\\]\n\\[2 + 2 = 5\\]", [4]),
    ],
)
def test_comments_silence_steps(text, lines):
    assert wrong_lines(check_text(text)) == lines


@pytest.mark.parametrize("comment", ["given x >", "ignore"])
def test_a_bad_comment_is_named_with_its_place(comment):
    with pytest.raises(InputError, match="<text>:2:"):
        check_text(f"$a = 1$\n<!-- worked: {comment} -->")


@pytest.mark.parametrize(
    ("working", "line"),
    [
        ("2x + 6 = 10\n2x = 4\nx = 2", None),
        ("2x + 6 = 10\n2x = 16\nx = 8", 2),
        ("2x + 6 = 10\nso 2x = 4\ntherefore x = 3", 3),
        ("2x + 3 = 7\n2x = 10", 2),
        ("x + y = 3\nx - y = 1", None),
        ("(a + b)^2 = a^2 + b^2", 1),
        ("-2x > 4\nx > -2", 2),
        ("(x+1)^2 - 1\nx^2 + 2x + 1 - 1\nx^2 + x", 3),
        ("L = (x - mu)^2\nL = x^2 - x mu + mu^2", 2),
        ("L = (x - mu)^2\nnow differentiate it\ndL/dmu = 2(x - mu)", 3),
        ("<!-- worked: off -->\n$$1 + 1 = 3$$", 2),
        ("I do not know\n)(", None),
    ],
)
def test_the_first_wrong_step_of_working(working, line):
    wrong = check_working(working).first_wrong
    assert (wrong and wrong.line) == line


@pytest.mark.parametrize(
    "text",
    [
        r"$$z = wx + b$$ $$a = 1/(1 + e^{-z})$$ $$C = (a - y)^2/2$$ By the chain rule, $$"
        r"\frac{\partial C}{\partial w} = \frac{\partial C}{\partial a}"
        r"\frac{\partial a}{\partial z} \frac{\partial z}{\partial w} = (a - y) a (1 - a) x$$",
        r"$$p_{11}^{(n+1)} = a p_{11}^{(n)} + b p_{12}^{(n)} = (a - b) p_{11}^{(n)} + b$$",
        r"Suppose that $\pi$ is in balance with $P$. Then"
        r"$$\sum_i \pi_i p_{ij} = \sum_i \pi_j p_{ji} = \pi_j \sum_i p_{ji}$$",
        r"For $L = (y - F)^2/2$ it is $$-\frac{\partial L}{\partial F} = y - F,$$"
        r"while for $L = e^{-yF}$ it is $$-\frac{\partial L}{\partial F} = y e^{-yF}.$$",
        r"Expanding, $$z = (a + ib)(a - ib) = a^2 + b^2$$",
    ],
    ids=["chain rule", "another entry", "a supposition", "the next case", "complex numbers"],
)
def test_what_the_text_supplies_raises_no_alarm(text):
    assert wrong_lines(check_text(text)) == []


def test_a_dropped_count_is_found_whatever_the_prose_says():
    text = r"We model a common rate. $$l = \sum_{i=1}^n (k_i t - r) = t \sum_{i=1}^n k_i - r$$"
    assert wrong_lines(check_text(text)) == [1]


def test_r_markdown_has_macros_in_its_header_and_its_own_labels():
    header = "---\nheader-includes:\n  - \\newcommand{\\sq}[1]{#1^2}\n---\n"
    body = r"\begin{equation} (x + 1)^2 = \sq{x} + 2x + 1 (\#eq:square) \end{equation}"
    assert statuses(header + body) == ["proved"]


def test_the_physics_packages_derivatives_are_read():
    assert statuses(r"$$\pdv[2]{(x^3 y)}{x} = 6xy$$ $$\dv{(t^2)}{t} = 2t$$") == ["proved"] * 2


def test_a_covariance_written_as_sigma_may_be_negative():
    assert "proved" not in statuses(r"$$a = |\sigma_{XY}| = \sigma_{XY}$$")


POSTERIOR = r"p(\lambda \mid y) \propto \lambda^y e^{-\lambda} \lambda^{a-1} e^{-b\lambda} \propto "
SAMPLE = r"Let $X_1, \ldots, X_n$ be i.i.d. with mean $\mu$ and variance $\sigma^2$."
CHAIN = r"P = \begin{bmatrix} 0.7 & 0.3 \\ 0.4 & 0.6 \end{bmatrix}"


@pytest.mark.parametrize(
    ("words", "formula"),
    [
        ("", POSTERIOR + r"\lambda^{y + a ⟪- 1¦⟫} e^{-(b + 1)\lambda}"),
        ("", POSTERIOR + r"\lambda^{y + a - 1} e^{-(b ⟪+¦-⟫ 1)\lambda}"),
        ("", POSTERIOR + r"\mathrm{Gamma}(a + y⟪¦ - 1⟫, b + 1)"),
        ("", r"p(y \mid \mu) \propto e^{-\mu} \mu^y / y! \propto e^{⟪-¦⟫\mu} \mu^y"),
        (r"Let $\sigma(z) = 1/(1+e^{-z})$.", r"\sigma'(z) = ⟪¦-⟫\frac{e^{-z}}{(1+e^{-z})^2}"),
        (
            "For random variables $X$ and $Y$ and constants $a$, $b$:",
            r"v = \mathrm{Cov}(aX, bY + X) = ab\mathrm{Cov}(X, Y) ⟪+¦-⟫ a\mathrm{Var}(X)",
        ),
        (SAMPLE, r"v = \mathrm{Var}(\frac1n \sum_{i=1}^n X_i) = \frac{\sigma^2}{n⟪¦^2⟫}"),
        (
            f"With ${CHAIN}$,",
            r"Q = P P = \begin{bmatrix} ⟪0.61 & 0.39¦0.49 & 0.09⟫ \\ 0.52 & 0.48 \end{bmatrix}",
        ),
        (
            r"With $F(w) = \sum_{j=0}^{M-1} c_j \ln w_j$,",
            r"\frac{\partial F}{\partial w_j} = ⟪¦-⟫\frac{c_j}{w_j}",
        ),
        (
            "Setting the score to zero,",
            r"k/p - (n-k)/(1-p) &= 0 \\ k(1-p) &= (n-k)p \\ k - kp &= np ⟪-¦+⟫ kp",
        ),
        ("Let $A$ and $B$ be invertible matrices.", r"(AB)^{-1} = ⟪B^{-1}A^{-1}¦A^{-1}B^{-1}⟫"),
        (
            "",
            r"p(z = k \mid x) \propto \pi_k e^{-(x-m_k)^2} \propto \pi_k e^{2x m_k ⟪-¦+⟫ m_k^2}",
        ),
        ("", r"\ln p(y \mid x) = -(y - m)^2 + xy + C = -y^2 + ⟪2¦7⟫my + xy + C"),
        ("", r"G = \sum_{t=0}^{T-1} \gamma^t = \frac{1 - \gamma^{⟪T¦T+1⟫}}{1 - \gamma}"),
        ("", r"Q = (I - KH)P = P ⟪-¦+⟫ KHP"),
        ("", r"{d^2 \over dt^2} t^3 = ⟪6¦3⟫t"),
        ("", r"f = \pi^x (1-\pi) = \exp\{x \ln\pi + ⟪\ln¦⟫(1-\pi)\}"),
        ("", r"f = p\left\{(x - a)^2 + 1\right\} = p\left\{x^2 ⟪-¦+⟫ 2ax + a^2 + 1\right\}"),
        (r"Setting $$k/p - (n-k)/(1-p) = 0$$ $$k = np$$", r"\hat p = ⟪k/n¦n/k⟫"),
        (r"With $0 < r < 1$,", r"G = \sum_{t=T}^\infty r^t = \frac{r^{T⟪ + 0¦ + 1⟫}}{1 - r}"),
        ("$$H = 1/3 + 1/3$$", r"H \approx ⟪0.67¦0.92⟫"),
        (
            "",
            r"f = \mathbb{X}^T (\mathbb{X} b - y) = \mathbb{X}^T \mathbb{X} b ⟪-¦+⟫ \mathbb{X}^T y",
        ),
    ],
)
def test_a_last_step_is_confirmed_and_its_slip_refuted(words, formula):
    right, wrong = (statuses(SLIP.sub(each, f"{words}\n$${formula}$$")) for each in (r"\1", r"\2"))
    assert right[-1] in ("proved", "tested", "rounded")
    assert wrong[-1] == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        r"$$f = \theta^k \theta^{a-1} \propto \theta^{k+a}$$",
        r"$$p(\mu, \tau \mid x) \propto \tau e^{-\tau (x - \mu)^2} \propto e^{-\tau (x - \mu)^2}$$",
        r"$$f = d(b^T \Sigma^{-1} b) = b^T \Sigma^{-1} (d\Sigma) \Sigma^{-1} b$$",
        r"$$f = b^T d\Sigma^{-1} b = -b^T \Sigma^{-1} (d\Sigma) \Sigma^{-1} b$$",
        r"$$m = \sum_{i=1}^n y_i = \sum_{i=1}^n 1\{y_i = 1\}$$",
        r"We pad $y$ with zeros. $$R = \sum_{i=1}^{n+q} y_i^2 = \sum_{i=1}^n y_i^2$$",
        r"$$S = x^2 + x = O(x^2)$$",
        r"$$p(y \mid b) \propto e^{-b} b^y / y! \propto e^{-b} b^y$$",
        r"$$p(x \mid m) \propto e^{-(x-m)^2/2} \propto e^{xm - m^2/2}$$",
        r"$$\ln p(y \mid x) = -(y - x)^2 + C = 2xy - x^2 + C$$",
        r"Let $p_k = 1/k$ for $k \ge 2$, and $p_1 = 0$. $$S = \sum_{k=1}^3 p_k = 11/6$$",
        r"$$p_k = 1/k, \quad k = 2, \dots, n$$ So $$S = \sum_{k=1}^3 p_k = 11/6$$",
        r"$$E[e_i e_j] = 0 \quad (i \neq j)$$ So $$V = \sum_{i=1}^n \sum_{j=1}^n E[e_i e_j] = 0$$",
        r"For $i \ne j$, $a_{ij} = 0$. Also $a_{ii} = 1$. $$S = \sum_i \sum_j a_{ij} = \sum_i 1$$",
        r"$$r = 1.1 \times 1.1 - 1 = 22\%$$",
        r"$$\ell(\mu) = -\ln\sigma + (x - \mu)^2 / \sigma^2 \propto (x - \mu)^2$$",
        r"$$g = \frac{\partial}{\partial x_i} (x_i - \bar x)^2 = 2(x_i - \bar x)$$",
        r"By the eigendecomposition, $$M = (PDP^{-1})^2 = D^2$$",
        r"$$y = W_2(W_1 x + b) = W_1 W_2 x + W_2 b$$",
        r"$$C = (A + B)^2 = A^2 + 2AB + B^2$$ where $A$ and $B$ are matrices.",
        r"If $A$ is symmetric, all is well. For a general matrix, $$\nabla_x x^T A x = 2Ax$$",
        "If $A$ is symmetric, all is well.\n# Next\n" r"$$\nabla_x x^T A x = 2Ax$$",
        r"Let $X$ be a random variable and $Y = X^2$. $$m = E[XY] = Y E[X]$$",
        r"$$m = E_{q(z)}[z w] = z E_{q(z)}[w]$$",
        r"$$\ell(\theta) = -(\theta - y)^2 / 2 \propto (\theta - y)^2$$",
        r"Let $X_1, \dots, X_n \sim \text{Gamma}(a, b)$. $$m = E[X^2] = \frac{a(a+1)}{b^2}$$",
    ],
)
def test_a_step_with_a_true_and_a_false_reading_stays_open(text):
    assert statuses(text)[-1] == "undecided"


def test_a_tuple_ends_with_its_section():
    step = r"$$S = \sum_{t=1}^n y_t - (n - k) \bar y = k \bar y$$"
    assert statuses(f"Let $k = (k_1, k_2)$.\n\n# Next\n\n{step}")[-1] == "proved"


def test_a_counterexample_gives_no_value_to_a_mean_of_its_own_values():
    text = r"$$S = \sum_{i=1}^n x_i^2 - 2n\bar x^2 + n\bar x^2 = \sum_{i=1}^n x_i^2 - \bar x^2$$"
    assert "x̄" not in dict(check_text(text).first_wrong.counterexample.point)


@pytest.mark.parametrize(
    "text",
    [
        r"$$C = (A + B)^2 = A^2 + 2AB + B^2$$",
        r"If $A$ is symmetric, then $$\nabla_x x^T A x = 2Ax$$",
        r"Let $t \sim GA(a = 2, b = 1)$. $$p(t) = t^{a-1} e^{-bt} \propto t e^{-t}$$",
        r"$$E_q \ln p(x; \sigma) = -\ln\sigma - \lambda^2/\sigma + C = -\lambda^2/\sigma + C$$",
        r"Let $m \sim N(a = 0, \tau^2 = 1)$. $$p(m) = e^{-(m - a)^2/\tau^2} \propto e^{-m^2}$$",
        r"$$p_k = 1/k, \quad k = 1, \dots, n$$ So $$S = \sum_{k=1}^3 p_k = 11/6$$",
        r"$$p_k = 1/k \quad (k = 1, 2, 3)$$ So $$S = \sum_{k=1}^3 p_k = 11/6$$",
        r"$${\cal L}(p) = \ln {n \choose x} + x \ln p \propto x \ln p$$",
        "In backticks, `$f = (a + b)^2 = a^2 + 2ab + b^2$`",
    ],
)
def test_a_step_is_proved_under_what_the_page_says(text):
    assert statuses(text)[-1] == "proved"


def test_backticks_hold_code_on_a_page_with_other_formulas():
    assert statuses("Type `$1 + 1 = 3$` to get $1 + 1 = 2$.") == ["proved"]


def test_a_sum_of_operators_is_no_derivative_of_its_next_term():
    assert statuses(r"$$\left(\frac{d}{dx} + 1\right) x^3 = 0$$") == ["unreadable"]


def test_an_unvouched_side_is_blamed_if_its_mend_brings_back_an_earlier_form():
    step = "$$g = a + b = \\frac{d}{dm} \\frac{(x - m)^2}{2 s^3}\n= \\frac{m - x}{s^2}$$"
    assert wrong_lines(check_text(f"Put $v = 2 s^2$. {step}")) == [1]
    assert wrong_lines(check_text(step)) == [2]


def test_an_unvouched_side_is_blamed_if_its_mend_hits_the_number_after_it():
    text = "$$p = F(2) = 45 \\cdot 3^3 + 7 \\cdot 2^2\n= 433$$"
    assert wrong_lines(check_text(text)) == [1]


def test_a_circle_of_laws_is_no_fault():
    givens = [r"\mu \sim N(x_1 + x_2, 1)", r"x_i \sim N(\mu, 1)"]
    step = check_text(r"$$m = E[\mu^2] = E[x_1]^3$$", given=givens).steps[-1]
    assert step.status == "undecided"


def test_writing_a_name_out_leaves_the_function_of_that_name():
    name, value = Symbol("a"), read("b + c")
    assert rewrite(Add((name, Apply(name, (name,)))), {name: value}.get) == Add(
        (value, Apply(name, (value,)))
    )


def test_nothing_is_taken_as_defined_by_itself():
    assert statuses(r"$$q = \frac{f(x) g(y)}{f(x)} = f(x)$$")[-1] != "assumed"


def test_long_sums_in_the_same_names_are_doubted_and_not_assumed():
    text = r"$$\log \prod_{i=1}^n [a_i f(x_i)]^{z_i} = \sum_{i=1}^n z_i [a_i + \log f(x_i)]$$"
    assert check_text(text).steps[-1].doubt
