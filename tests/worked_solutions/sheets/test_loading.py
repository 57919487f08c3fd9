from fractions import Fraction

import pytest

from worked_solutions.errors import InputError
from worked_solutions.sheets import load_sheet, load_sheets, questions_page
from worked_solutions.sheets.verification import find_steps

FRONT = """
    parameters:
      var: 0.1
      runs: {default: 3, type: integer}
      pairs: [[1, 2], [3, 4]]
      data: {type: path}
    require:
      - {that: var > 0, because: a variance is positive}
"""


def test_parameters_are_exact(sheet_of):
    values = sheet_of("", FRONT, pairs="(1, 1/3), (0.2, -4)").values
    assert (values["var"], values["runs"], values["data"]) == (Fraction(1, 10), 3, None)
    assert values["pairs"] == ((1, Fraction(1, 3)), (Fraction(1, 5), -4))


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ({"Var": "1"}, "Did you mean `var`"),
        ({"var": "0"}, r"sheet.md:10: .*var > 0 \(a variance is positive\).*var=0"),
        ({"var": "1,5"}, "not a number"),
        ({"var": "1/0"}, "not a number"),
        ({"var": "nan"}, "not a number"),
        ({"runs": "2.5"}, "not a whole number"),
        ({"pairs": "1, 2"}, "each entry should be 2 numbers"),
        ({"pairs": "[[1, 2], [3]]"}, "differ in length"),
        ({"pairs": ""}, "at least one entry"),
        ({"data": "missing.txt"}, "no file"),
    ],
)
def test_a_bad_setting_is_refused(sheet_of, setting, complaint):
    with pytest.raises(InputError, match=complaint):
        sheet_of("", FRONT, **setting)


def test_a_setting_goes_to_the_sheets_that_have_it():
    first, second = load_sheets(["gaussian-classifiers", "decision-theory"], ["mu_A=7", "odds=3"])
    assert (first.values["mu_A"], second.values["mu_A"], second.values["odds"]) == (7, 7, 3)
    with pytest.raises(InputError, match="no parameter `odds`"):
        load_sheets(["gaussian-classifiers"], ["odds=3"])


@pytest.mark.parametrize(
    ("front", "body", "complaint"),
    [
        ("paramters: {}\n", "", "4: .*Did you mean `parameters`"),
        ("title: Again\n", "", "4: .*given twice"),
        ('given: ["\\beta > 0"]\n', "", "4: Double quotes"),
        ("values: {a: b, b: a}\n", "<<a>>", "4: .*a → b → a"),
        ("parameters: {a: 1}\nvalues: {a: 2}\n", "", "5: `a` is already named"),
        ("", "::: solution\nText\n# Question 2", "5: Close this `::: solution`"),
        ("", "Text\n::: soluton\n:::", "6: .*Did you mean `solution`"),
        ("", "Text\n:::", "6: .*closes no block"),
        ("", "<!-- a\nb -->\n$x = 1 @modle$", "7: .*Did you mean `model`"),
        ("", "So $x = 1$ @model", "5: Move `@model` inside"),
        ("", "Text\nand $x = y.", r"6: Close this `\$`"),
        ("", "::: answer a\nexpect: 1\n:::", "5: Tie the key"),
        ("", "::: answer a\nexpect: [1, 2]\nequals: v\n:::", "6: .*single quotes"),
        ("", "::: answer a\nexpect: (1\nequals: v\n:::", r"6: In `\(1`"),
        ("", "::: answer a\nfree_text: true\n:::\n" * 2, "8: .*taken on line 5"),
        (
            "",
            "::: answer a\nexpect: 1\nequals: v\nfollows: {from: b, as: v}\n:::",
            "8: No earlier answer `b`",
        ),
    ],
)
def test_a_mistake_gets_its_line_and_a_remedy(sheet_of, front, body, complaint):
    with pytest.raises(InputError, match=f"sheet.md:{complaint}"):
        find_steps(sheet_of(body, front))


def test_marking_never_drops_a_given_that_cannot_be_read(sheet_of):
    with pytest.raises(InputError, match=r"sheet.md:6: In `x > \(0`"):
        dict(sheet_of("::: given\nx > (0\n:::").answers)


def test_a_later_format_is_refused_before_its_keys_are(tmp_path):
    (tmp_path / "sheet.md").write_text("---\nformat: 2\nnovelty: 1\n---\n")
    with pytest.raises(InputError, match="reads format 1, not 2"):
        load_sheet(tmp_path)


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    text = "\ufeff---\nformat: 1\ntitle: T\n---\n::: answer 4.10\nexpect: 2\nequals: 1 + 1\n:::\n"
    (tmp_path / "sheet.md").write_bytes(text.replace("\n", "\r\n").encode())
    assert load_sheet(tmp_path).answers["4.10"].expected == "2"


def test_an_error_in_the_authors_python_is_located(sheet_of):
    sheet = sheet_of("", "", "def ratio(sheet):\n    return 1 / 0\n")
    with pytest.raises(InputError, match=r"sheet.py:2: ZeroDivisionError"):
        sheet.values["ratio"]


def test_answers_and_questions_need_no_slow_value(sheet_of):
    body = r"""
        # Question 1
        Take $\sigma > <<low>> @given$ and $y(x) := x / \sigma$.
        ::: solution
        It ran for <<study>>, and $\tau > 0 @given$.
        :::
        ::: answer 1.rule
        prompt: The rule
        marks: 1.5
        expect: x > <<1/2 : 1 places>> \sigma
        solves: 2 y(x) > 1
        variables: x
        boundary: either
        forbid: z
        :::
        # Question 2
        ::: answer 2.why
        free_text: true
        :::
    """
    sheet = sheet_of(body, "parameters: {low: 0}\n", "def study(sheet):\n    raise SystemExit\n")
    rule, why = sheet.answers.values()
    assert (rule.marks, rule.expected) == (1.5, r"x > 0.5 \sigma")
    assert rule.given == (r"\sigma > 0", r"\tau > 0")
    assert [text.split() for text in rule.alternatives] == [["x", r"\geq", "0.5", r"\sigma"]]
    assert set(rule.forbidden) == {"y", "z"}
    assert why.is_free_text and not why.given
    assert "The rule" in repr(questions_page(sheet))
