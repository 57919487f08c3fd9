import pytest

from worked_solutions.sheets.source import Place, SheetError, Text

FRONT = """
    parameters:
      a: -3
      half: 1/2
      p: 0.25
      lambda: 2
      xs: [3, -4, 8]
      S: [[1, 2], [2, 5]]
    values:
      root: 1 + sqrt(2)
      both: [a, p]
"""
CODE = """
    import numpy as np
    import sympy as sp

    def line(sheet):
        return sp.Symbol("x") * sp.log(2) - sheet.half

    def fit(sheet):
        return {"score": np.float64(-12345.678), "mean": np.array([0.5, 1 / 3])}
"""


@pytest.fixture
def fill(sheet_of):
    sheet = sheet_of("", FRONT, CODE)
    return lambda text: sheet.markdown(Text(text, Place("sheet.md", 1)))


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("x - <<a>>", "x + 3"),
        ("x + <<a>> y", "x - 3 y"),
        ("y = -<<a>>", "y = -(-3)"),
        ("y = <<a>> x", "y = -3 x"),
        ("<<a>>^2", "(-3)^2"),
        ("x - <<a>>^2", "x - (-3)^2"),
        ("2 <<lambda>>", r"2 \cdot 2"),
        ("x <<a>>", r"x \cdot (-3)"),
        ("2 <<half>>", r"2 \cdot \frac{1}{2}"),
        ("<<lambda>> <<half>>", r"2 \cdot \frac{1}{2}"),
        (r"<<lambda>>\frac{1}{3}", r"2 \cdot \frac{1}{3}"),
        ("<<half>>^2", r"\left(\frac{1}{2}\right)^2"),
        ("x^<<a>>", "x^{-3}"),
        (r"\frac{<<a>>}{<<root>>}", r"\frac{-3}{1 + \sqrt{2}}"),
        ("x - <<root>>", r"x - (1 + \sqrt{2})"),
        ("<<root>> x", r"(1 + \sqrt{2}) x"),
        ("1 / <<half>>", r"1 / \left(\frac{1}{2}\right)"),
        (r"\ln <<root>>", r"\ln (1 + \sqrt{2})"),
        ("<<ln(2)>> x", r"(\ln 2) x"),
        (r"\sum_{n=1}^N <<lambda>> x_n", r"\sum_{n=1}^N 2 x_n"),
        ("y = <<a + 4>> x", "y =  x"),
        (r"a \\ <<a>>", r"a \\ -3"),
        ("x<<<lambda>>", "x<2"),
        (r"\text{day <<lambda>>}", r"\text{day 2}"),
        ("<<p>>", "0.25"),
        ("<<1 - p>>", "0.75"),
        ("<<p / 3>>", r"\frac{1}{12}"),
        ("<<root : 3 digits>>", "2.41"),
        ("<<1/8 : 2 places>>", "0.13"),
        ("<<9.996 : 3 digits>>", "10.0"),
        ("<<exp(-20) : 2 digits>>", r"2.1 \times 10^{-9}"),
        ("<<Phi(1) : 1 places percent>>", r"84.1\%"),
        ("<<xs : tuple>>", "(3, -4, 8)"),
        ("<<xs[2]>>", "-4"),
        ("<<both>>", "-3, 0.25"),
        ("<<mean((xs - mean(xs))^2)>>", r"\frac{218}{9}"),
        ("<<inv(S) : matrix>>", r"\begin{pmatrix} 5 & -2 \\ -2 & 1 \end{pmatrix}"),
        ("<<S @ [1, 1] : column>>", r"\begin{pmatrix} 3 \\ 7 \end{pmatrix}"),
        ("<<fit.score>>", "-12346"),
        ("<<fit.mean : tuple 2 digits>>", "(0.50, 0.33)"),
        ("<<line : 3 digits>>", "0.693 x - 0.500"),
    ],
)
def test_a_value_keeps_its_meaning_in_a_formula(fill, written, printed):
    assert fill(f"${written}$").text == f"${printed}$"


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("at <<xs>>.", "at 3, $-4$, 8."),
        ('<<"up" if a > 0 else "down: a = b">>', "down: a = b"),
        ('<<"A" if xs > 0 else "B">>', "A, B, A"),
        ("<<p : percent>>", "25%"),
        ("`<<a>>`", "`<<a>>`"),
        ("$$x = 1 @why{by <<half>>}$$", r"$$x = 1 @why{by $\frac{1}{2}$}$$"),
    ],
)
def test_values_in_prose(fill, written, printed):
    assert fill(written).text == printed


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ("<<hlaf>>", "Did you mean `half`"),
        ("<<2 a>>", r"\* to multiply"),
        ("<<1 / (a + 3)>>", "not a real number"),
        ("<<sqrt(a)>>", "not a real number"),
        ("<<xs[0]>>", "counted from 1"),
        ("<<xs + both>>", "different lengths"),
        ("<<a : 3 dp>>", "no format"),
        ("<<9^9^9>>", "digits"),
        ("<<a > 0>>", "Choose words"),
        ("<<print(a)>>", "no function"),
        ("<<fit.scor>>", "Did you mean `score`"),
        ("<<a", "Close this"),
    ],
)
def test_a_bad_placeholder_is_located_and_explained(fill, written, complaint):
    with pytest.raises(SheetError, match=f"sheet.md:2: .*{complaint}"):
        fill(f"First line,\nthen {written}")
