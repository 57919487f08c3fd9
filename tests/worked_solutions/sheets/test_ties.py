import pytest

from worked_solutions.sheets import judge_follow_through, verify

MODEL = r"""
$y(x) := (x - 1)(x - 3)$, $w := 5$ and $S := \begin{pmatrix} 2 & 1 \\ 1 & 2 \end{pmatrix}$.
"""
LABELS = "labels: {A: y(x) > 0, B: y(x) <= 0}; variables: x; at: 0, 2"


def answer(fields, name="a"):
    return f"::: answer {name}\n" + fields.replace("; ", "\n") + "\n:::\n"


@pytest.fixture
def tie(sheet_of):
    def judge(key, fields):
        verification = verify(sheet_of(MODEL + answer(f"expect: {key}; {fields}")))
        (outcome,) = (o for step, o in verification.outcomes.items() if step.answer_id == "a")
        return outcome

    return judge


@pytest.mark.parametrize(
    ("fields", "right", "wrong"),
    [
        ("equals: y(x)", "x^2 - 4x + 3", "x^2 + 4x + 3"),
        ("equals: y'(x); up_to: scale; variables: x", "x - 2", "x + 2"),
        ("solves: y(x) < 0; variables: x", "1 < x < 3", "x < 3"),
        ("solves: y(x) = 0; variables: x; order: any", "3, 1", "3"),
        ("satisfies: y'(c) = 0; as: c", "2", "-2"),
        (r"satisfies: \frac{d}{dc} y(c) = 0; as: c", "2", "-2"),
        ("satisfies: S v = 3 v; as: v; up_to: scale", "(2, 2)", "(1, -1)"),
        ("satisfies: S v = 3 v; as: v; up_to: scale", "(1, 1)", "(0, 0)"),
        (LABELS, "A, B", "A, A"),
        (LABELS, "a b", "A"),
    ],
)
def test_a_tie_tells_a_right_key_from_a_wrong_one(tie, fields, right, wrong):
    assert tie(right, fields).is_settled
    assert tie(wrong, fields).status == "refuted"


@pytest.mark.parametrize(
    ("key", "fields", "complaint"),
    [
        ("2x", "equals: 2x", "only repeats"),
        ("5", "equals: w", "only repeats"),
        ("5", "solves: x = w; variables: x", "only repeats"),
        ("5", "satisfies: c = w; as: c", "only repeats"),
        ("y(x)", "equals: x^2 - 4x + 3", "Write it out"),
        ("7", "satisfies: c + c = 2c; as: c", "any value at all"),
        ("7", "satisfies: c > 0; as: c", "twice the key"),
        ("A", "labels: {A: y(x) > 0, B: y(x) > -9}; variables: x; at: 0", "More than one"),
    ],
)
def test_a_tie_that_could_not_fail_is_refused(tie, key, fields, complaint):
    outcome = tie(key, fields)
    assert not outcome.is_settled
    assert complaint in outcome.message


def test_follow_through_starts_from_the_students_own_answer(sheet_of):
    first = answer("expect: x^2 - 4x + 3; equals: y(x)")
    second = answer(f"expect: A, B; {LABELS}; follows: {{from: a, as: y(x)}}", "b")
    classes = sheet_of(MODEL + first + second).answers["b"]
    assert judge_follow_through(classes, "y(x) = x - 1", "b, a").is_settled
    assert judge_follow_through(classes, "x - 1", "A, B").status == "refuted"
    assert judge_follow_through(classes, "ln(2", "A, B").status == "unreadable"


def test_a_wrong_follow_through_rule_stops_the_build(failures_of):
    first = answer("expect: x^2 - 4x + 3; equals: y(x)")
    rule = "follows: {from: a, as: f(x), equals: f(x) - 1}"
    second = answer(f"expect: x^2 - 4x + 4; equals: y(x) + 1; {rule}", "b")
    assert failures_of(MODEL + first + second) == [(13, "refuted")]
