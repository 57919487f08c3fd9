"""Errors of the kinds that get published are refuted, once each, and their corrections are not."""

import pytest

from worked_solutions.documents import check_text


def refutations(text):
    return sum(step.status == "refuted" for step in check_text(text).steps)


@pytest.mark.parametrize(
    ("passage", "wrong", "right"),
    [
        (r"Let $X \sim \text{Poisson}(r)$, where $r > 0$. $$p(x) = e^{@} r^x / x!$$", "r", "-r"),
        (
            r"$$F = \frac{Q / (p - 1)}{(1 - Q) / (n - p)}$$ We rearrange:"
            r" $$F \cdot @ = \frac{Q}{1 - Q}$$ $$F \cdot @ \cdot (1 - Q) = Q$$",
            r"\frac{n - p}{p - 1}",
            r"\frac{p - 1}{n - p}",
        ),
        (
            r"$$s^2 = \frac{1}{N} \sum_{i=1}^N (X_i - m)^2$$ and so the standard deviation is"
            r" $$s = @{\frac{1}{N} \sum_{i=1}^N (X_i - m)^2}$$",
            "",
            r"\sqrt",
        ),
        (
            r"$$D = -\sum_{i=1}^n a_i \log \frac{b_i}{a_i}$$ Hence"
            r" $$D = \sum_{i=1}^n a_i @ \frac{a_i}{b_i}$$",
            "",
            r"\log",
        ),
        (
            r"We add and subtract: $$(x - y)^2 = [(x - a) - (y - b)@ + (a - b)]^2$$",
            "^2",
            "",
        ),
        (
            r"Let $Y \sim N(m, s^2)$. $$E[Y] = m = \bar y$$ $$k = E[Y^2] = s^2 + m@$$",
            "",
            "^2",
        ),
        (
            r"$$f(x) = a + b x + c x^2 + d x^3$$ $$f'(x) = b + 2 c x + 3 d x^2$$"
            r" $$f''(x) = @ 6 d x$$",
            "",
            "2 c +",
        ),
        (
            r"Coding for the wrong distribution costs"
            r" $$D = \log \frac{1}{q} - \log \frac{1}{p} = \log @$$",
            r"\frac{q}{p}",
            r"\frac{p}{q}",
        ),
        (
            r"Let $L = \prod_{i=1}^n p(x_i)$. $$-\frac{1}{n} \log L = -\frac{1}{n} @ p(x_i)$$",
            r"\log \sum_{i=1}^n",
            r"\sum_{i=1}^n \log",
        ),
        (
            r"Here $y$ is $n \times 1$, $X$ is an $n \times p$ matrix."
            r" $$f = (y - X b)^T (y - X b) = y^T y - 2 y^T X@ b + b^T X^T X b$$",
            "^T",
            "",
        ),
    ],
)
def test_an_error_is_one_refutation_and_its_correction_is_none(passage, wrong, right):
    assert [refutations(passage.replace("@", each)) for each in (wrong, right)] == [1, 0]


@pytest.mark.parametrize(("sign", "is_doubt"), [("+", True), ("-", False)])
def test_a_value_that_one_sign_keeps_from_solving_its_equation_is_a_doubt(sign, is_doubt):
    text = rf"Since $p w_k = q w_{{k+1}} + w_k$, we have $$w_k = c ((p {sign} 1) / q)^k$$"
    assert check_text(text).steps[-1].doubt == is_doubt
