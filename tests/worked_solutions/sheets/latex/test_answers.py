"""Boxed results and goals as answers, and what each is tied to."""

import pytest

from worked_solutions.errors import InputError
from worked_solutions.marking import mark_answer
from worked_solutions.sheets import load_variant, verify


def problem(asked, solution):
    lines = rf"\begin{{problem}} {asked}", r"\end{problem} \begin{solution}", solution
    return "\n".join([*lines, r"\end{solution}"])


def claims(sheet):
    return [(c["line"], c["status"], c["id"]) for c in verify(sheet).as_json()["claims"]]


def outcomes(answer, *texts):
    return [mark_answer(answer, text).outcome for text in texts]


def test_a_goal_is_checked_and_never_assumed(latex_sheet):
    asked = r"Let $f(x) = x^3$. Show that $f'(x) = %s$."
    true = latex_sheet(problem(asked % "3x^2", r"\[ f'(x) = x^2 + 2x^2 = 3x^2 \]"))
    assert true.answers["1"].goal.statement == "f'(x) = 3x^2"
    assert (3, "proved", "1") in claims(true)
    false = latex_sheet(problem(asked % "2x^2", "It is clear."))
    assert (3, "refuted", "1") in claims(false)
    assert false.answers["1"].is_free_text


def test_a_goal_that_the_solution_only_repeats_is_open(latex_sheet):
    sheet = latex_sheet(problem("Show that $q = 2r$.", "Clearly $q = 2r$."))
    assert claims(sheet) == [(3, "undecided", "1")]


@pytest.mark.parametrize(
    ("asked", "goals"),
    [
        ("Show that if $a = 2$ then $a^2 = 4$.", ["a^2 = 4"]),
        (r"Prove that \[ x^2 \ge 0 \quad \text{for } x > 1. \] Let $y = 1$.", [r"x^2 \ge 0"]),
        ("Show that $f(x) = x^2$ is convex.", []),
        ("Show that $1 + 1 = 2$ and $2 + 2 = 4$, and find $z = 3$.", ["1 + 1 = 2", "2 + 2 = 4"]),
        ("Show your working for $x = 1$.", []),
    ],
)
def test_only_what_is_to_be_shown_is_a_goal(latex_sheet, asked, goals):
    claims = verify(latex_sheet(problem(asked, "In words."))).as_json()["claims"]
    assert [claim["text"] for claim in claims if claim["id"]] == goals


def test_a_key_is_marked_under_the_questions_definitions(latex_sheet):
    sheet = latex_sheet(
        problem(
            r"Let $p = 1/(1 + e^{-z})$. Find $dp/dz$. What happens when $z = 0$?",
            r"Put $q := 1 - p$. Then \[ \frac{dp}{dz} = \boxed{p q} \]",
        )
    )
    texts = ("p (1 - p)", "exp(-z) / (1 + exp(-z))^2", "1/4", "p^2", "dp/dz")
    assert outcomes(sheet.answers["1"], *texts) == ["right", "right", "wrong", "wrong", "wrong"]


def test_an_answer_may_write_out_a_name_that_the_key_uses(latex_sheet):
    asked = r"For $z \in \mathbb{R}^K$ let $h_j = e^{z_j}$. Find $\partial h_j / \partial z_j$."
    sheet = latex_sheet(problem(asked, r"$\partial h_j / \partial z_j = \boxed{h_j}$"))
    assert outcomes(sheet.answers["1"], "e^{z_j}", "z_j") == ["right", "wrong"]


def test_a_number_from_another_question_is_no_given(latex_sheet):
    first = problem("Let $p = 1/2$. Find $2p$.", r"$2p = \boxed{1}$")
    second = problem("Expand $q(1 - p) + p$, for any $p$.", r"$q(1 - p) + p = \boxed{q - qp + p}$")
    answer = latex_sheet(first + second).answers["2"]
    assert outcomes(answer, "p + q - p q", "q p + p") == ["right", "wrong"]


def test_the_equation_to_be_solved_is_no_given_for_its_answer(latex_sheet):
    sheet = latex_sheet(problem("Solve $2x + 1 = 7$.", r"\[ 2x = 6 \implies \boxed{x = 3} \]"))
    assert outcomes(sheet.answers["1"], "3", "x = 3", "4", "x") == ["right"] * 2 + ["wrong"] * 2


def test_a_boxed_root_is_tied_to_its_equation(latex_sheet):
    solution = r"We need $t^2 - 4t + 3 = 0$, so $\boxed{t_1 = 3,\ t_2 = 2}$. \boxed{\text{Real}}"
    sheet = latex_sheet(problem("Find the roots. What kind are they?", solution))
    assert [claim[1] == "proved" for claim in claims(sheet)] == [True, False]
    assert [each.expected for each in sheet.answers.values()] == ["3", "", ""]


def test_a_rounded_key_takes_the_exact_value_too(latex_sheet):
    sheet = latex_sheet(problem("Find it.", r"\[ \frac{19}{118} \approx \boxed{0.161} \]"))
    assert outcomes(sheet.answers["1"], "19/118", "0.161", "0.17") == ["right", "right", "wrong"]


def test_a_broken_chain_is_one_finding_and_its_key_is_not_used(latex_sheet):
    rows = "(x+1)^2 - 1 &= x^2 + 3x + 1 - 1 \\\\\n&= x^2 + 3x \\\\\n&= \\boxed{x(x + 3)}"
    sheet = latex_sheet(problem("Simplify.", f"\\begin{{align*}}{rows}\\end{{align*}}"))
    assert [claim for claim in claims(sheet) if claim[1] != "proved"] == [
        (5, "refuted", None),
        (7, "undecided", "1"),
    ]
    assert outcomes(sheet.answers["1"], "x^2 + 3x", "x^2 + 2x") == ["review", "review"]
    assert "not confirmed" in sheet.caveats[0]


def test_the_suggested_line_settles_a_result_that_is_only_stated(latex_sheet):
    body = problem("How many?", r"By symmetry there are $\boxed{12}$.")
    (claim,) = verify(latex_sheet(body)).as_json()["claims"]
    assert claim["remedy"].endswith("end line 5 with: % worked: skip")
    sheet = latex_sheet(body.replace("$.", "$. % worked: skip"))
    report = verify(sheet).as_json()
    assert (report["claims"], [each["line"] for each in report["unchecked"]]) == ([], [5])
    assert outcomes(sheet.answers["1"], "12", "13") == ["right", "wrong"]


def test_marks_are_shared_and_options_override(latex_sheet):
    solution = (
        r"$1 + 1 = \boxed{2}$, \workedanswer{none} $1 + 2 = \boxed{3}$,"
        "\n% worked: answer id=line, marks=3, up to=scale, variables=x, prompt={Any line, $y$}\n"
        r"$2(x + 1) = \boxed{2x + 2}$ and $2 + 2 = \boxed{4}$."
    )
    answers = latex_sheet(problem("Find them. [4 marks]", solution)).answers
    assert {id: each.marks for id, each in answers.items()} == {"1.1": 0.5, "line": 3, "1.3": 0.5}
    assert answers["line"].prompt == "Any line, $y$"
    assert outcomes(answers["line"], "x + 1") == ["right"]


def test_a_misspelt_option_is_refused_at_its_line(latex_sheet):
    sheet = latex_sheet(problem("Find it.", r"\workedanswer{mraks=2} $1 + 1 = \boxed{2}$"))
    with pytest.raises(InputError, match=r"week.tex:5: No option `mraks`. Did you mean `marks`"):
        verify(sheet)


def test_numbers_can_be_set_and_drawn(latex_sheet):
    preamble = r"\workedparameter{a}{2}\workedvalue{b}{3 * a}\workeddraw{a}{11 to 19}"
    body = problem(
        r"Take \val{a}.", r"\[ 1 - \val{a}^2 + 2\val{b} = \boxed{\val{1 - a^2 + 2*b}} \]"
    )
    assert latex_sheet(body, preamble).answers["1"].expected == "9"
    sheet = latex_sheet(body, preamble, a="-3")
    assert (claims(sheet), sheet.answers["1"].expected) == ([(5, "proved", "1")], "-26")
    variant = load_variant(sheet.template.file, "ada")
    a = int(variant.settings["a"])
    assert (a in range(11, 20), variant.answers["1"].expected) == (True, str(1 - a * a + 6 * a))


def test_a_probability_that_is_given_a_name_is_a_definition(latex_sheet):
    sheet = latex_sheet(
        r"\begin{problem} She loses with probability $q = 1 - p$. \end{problem}"
        r"\begin{solution} $p t^2 - t + q = \boxed{(t - 1)(p t - q)}$ \end{solution}"
    )
    assert sheet.answers["1"].expected == "(t - 1)(p t - q)"


def test_a_model_that_a_show_that_speaks_of_is_no_goal(latex_sheet):
    sheet = latex_sheet(
        r"\begin{problem} Show that differencing removes the trend from $Y_t = a + bt$."
        r"\end{problem}\begin{solution} $Y_t - Y_{t-1} = \boxed{b}$ \end{solution}"
    )
    assert [answer.goal for answer in sheet.answers.values()] == [None]


@pytest.mark.parametrize(("result", "is_advised"), [("5", True), (r"\boxed{5}", False)])
def test_a_sheet_with_no_result_is_told_how_to_get_one(latex_sheet, worked, result, is_advised):
    latex_sheet(
        rf"\begin{{problem}} Add. \end{{problem}}\begin{{sol}} $2 + 3 = {result}$\end{{sol}}"
    )
    _, output = worked("build", "week.tex", "--print", "none")
    assert ("put its result in" in output) == is_advised


def test_a_boxed_posterior_is_tied_to_its_kernel(latex_sheet):
    working = (
        r"\[ p(t \mid k) \propto t^k e^{-t} e^{-t} \] so it is $\boxed{\mathrm{Gamma}(%s, 2)}$."
    )
    right, wrong = (latex_sheet(problem("Find it.", working % a)) for a in ("k + 1", "k"))
    assert [status for _, status, answer in claims(right) if answer] == ["proved"]
    assert [status for _, status, answer in claims(wrong) if answer] == ["undecided"]


def test_what_a_question_only_states_is_a_given(latex_sheet):
    asked = r"Let \[ S = X^T X = U L U^T \] Show that $Z = X U$ has orthogonal columns."
    assert not claims(latex_sheet(problem(asked, "It is clear.")))


def test_parts_are_numbered_as_the_preamble_says(latex_sheet):
    parts = r"\begin{enumerate} \item Add. \item Multiply. \end{enumerate}"
    body = problem(parts, r"(i) $1 + 1 = \boxed{2}$. (ii) $2 \times 3 = \boxed{6}$.")
    sheet = latex_sheet(body, r"\renewcommand{\labelenumi}{(\roman{enumi})}")
    assert [*sheet.answers] == ["1i", "1ii"]


@pytest.mark.parametrize(
    ("asked", "solution", "right", "wrong"),
    [
        (
            "Where does the gain vanish?",
            r"\[ g = (x+1)^2 - x^2 = 2x + 1 \] It is zero at $\boxed{x = %s}$.",
            "-1/2",
            "1/2",
        ),
        (
            "How large a sample is needed?",
            r"\[ n \ge (1.96 \times 4)^2 \approx 61.47, \] so $n = \boxed{%s}$.",
            "62",
            "61",
        ),
        (
            "Give an interval.",
            r"\[ I = 0.6 \pm 2.571 \sqrt{0.058} = 0.6 \pm 0.619, \] that is $\boxed{(%s,\ 1.22)}$.",
            "-0.02",
            "0.02",
        ),
        (
            "Give an interval.",
            r"It is $1.9 \pm 3.182 \times 0.2517$, or $\boxed{(%s,\,2.70)}$.",
            "1.10",
            "1.20",
        ),
        (
            "Write it in the form $w x + b$.",
            r"\[ d = (x + m)^2 - x^2 = 2 m x + m^2 \] So $\boxed{w = %s}$ and $b = m^2$.",
            "2 m",
            "m",
        ),
        (
            "Find $u_n$, if $u_0 = 1$.",
            r"\[ u_{n+1} = 1 + 2 u_n \] So \[ \boxed{u_n = %s} \]",
            "2^{n+1} - 1",
            "2^n - 1",
        ),
        (
            "Give an interval.",
            r"It is $1.099 \pm 0.745$. Exponentiating gives $\boxed{(%s,\ 6.32)}$.",
            "1.42",
            "0.354",
        ),
        (
            "How precise is it?",
            r"\[ v = 0.12 / 2.25 = 4/75, \] so the standard error is $\boxed{%s}$.",
            "0.231",
            "0.053",
        ),
    ],
)
def test_a_stated_result_is_confirmed_by_the_working_before_it(
    latex_sheet, asked, solution, right, wrong
):
    def is_confirmed(value):
        found = claims(latex_sheet(problem(asked, solution % value)))
        return any(id == "1" and status in ("proved", "rounded") for _, status, id in found)

    assert (is_confirmed(right), is_confirmed(wrong)) == (True, False)


def test_a_definition_that_cannot_be_read_is_no_claim(latex_sheet):
    sheet = latex_sheet(problem(r"Let $K = A \otimes B$. Find it.", r"$1 + 1 = \boxed{2}$"))
    assert [claim[1] for claim in claims(sheet)] == ["proved"]


@pytest.mark.parametrize(("goal", "is_shown"), [("2 Y / 3", True), ("Y / 3", False)])
def test_a_mean_given_each_value_shows_the_mean_given_the_variable(latex_sheet, goal, is_shown):
    solution = r"\[ E(X \mid Y = y) = \int_0^y \frac{2 x^2}{y^2} dx = \frac{2 y}{3} \]"
    found = claims(latex_sheet(problem(rf"Show that $E(X \mid Y) = {goal}$.", solution)))
    assert any(id == "1" and status == "proved" for _, status, id in found) == is_shown


def test_a_hypothesis_is_no_goal(latex_sheet):
    asked = r"Show that the test of $H_0: m = a$ against $H_1: m = b$, say, is exact."
    assert [claim[1] for claim in claims(latex_sheet(problem(asked, "$1 + 1 = 2$")))] == ["proved"]
