import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.course.passage import Passage, slot
from tutor.errors import TutorError
from tutor.render.maths import display_maths, formulas_in, inline_maths
from tutor.render.tex import MAX_LENGTH, MAX_NESTING, read_tex


def check_maths(passage):
    for tex in formulas_in(passage):
        read_tex(tex, passage)


@pytest.mark.parametrize(
    ("tex", "line"),
    [
        (r"\hat y_i=b_0+b_1D_i", "ŷᵢ = b₀ + b₁Dᵢ"),
        (r"\bar{y}_{\text{cat}}-\bar y_{\text{male}}", "ȳ_(cat) − ȳ_(male)"),
        (r"\sum_g n_g\alpha_g=0", "∑_g n_g α_g = 0"),
        (r"(X'X)^{-1}X^\top y", "(X′X)⁻¹Xᵀy"),
        (r"b_1^*=-b_1", "b₁* = −b₁"),
        (r"\frac{a+b}{c-d}", "(a + b)/(c − d)"),
        (r"\frac{1}{n_0n_1}", "1/(n₀n₁)"),
        (r"\frac{a}{\frac{b}{c}}", "a/(b/c)"),
        (r"\frac12x", "(1/2)x"),
        (r"3\frac12", "3(1/2)"),
        (r"\frac{a}{b}^2", "(a/b)²"),
        (r"\frac{\log x}{n}", "(log x)/n"),
        (r"\frac{\operatorname{Cov}(x,y)}{\text{Var}(x)}", "Cov(x, y)/Var(x)"),
        (r"\left(a+b\right)^2\le\sqrt{n+1}", "(a + b)² ≤ √(n + 1)"),
        (r"E[y|D=1]\approx|-4|", "E[y | D = 1] ≈ |−4|"),
        (r"1{,}000\times 5\%", "1,000 × 5%"),
        (r"\text{the cat’s mean} = 2", "the cat’s mean = 2"),
        (r"\begin{pmatrix}1&0\\1&1\end{pmatrix}", "(1, 0; 1, 1)"),
    ],
)
def test_a_formula_keeps_its_meaning_on_one_line(tex, line):
    assert inline_maths(tex) == line


@pytest.mark.parametrize(
    ("tex", "value", "line"),
    [
        ("b_0 = @", "-4", "b₀ = −4"),
        ("b_0 + @", "-4", "b₀ + (−4)"),
        ("-@", "-4", "−(−4)"),
        (r"2\,@", "-4", "2 (−4)"),
        ("@^2", "-4", "(−4)²"),
        ("@x", "2/3", "(2/3)x"),
        (r"\frac@@", "12", "12/12"),
        (r"\frac{1}{@}", "2/3", "1/(2/3)"),
        ("y_@", "non-smoker", "y_(non-smoker)"),
        (r"\text{mean for @}", "a_b", "mean for a_b"),
        ("x = @", r"\alpha}^$%", r"x = \alpha}^$%"),
    ],
)
def test_a_value_is_one_term_and_never_tex(tex, value, line):
    assert inline_maths(tex.replace("@", slot(0)), Passage("", (value,))) == line


def test_ascii_keeps_names_apart():
    assert inline_maths(r"\hat\beta_1 x_i \times 2", ascii_only=True) == "betahat1 x_i * 2"


def test_a_long_fraction_is_stacked_and_a_short_one_is_not():
    assert display_maths(r"\frac{a+b}{2} = \frac{46}{3}", 80) == ["a + b", "───── = 46/3", "  2"]


def test_matrix_columns_line_up():
    assert display_maths(r"X = \begin{bmatrix} 10 & -2 \\ 3 & 4 \\ 1 & 0 \end{bmatrix}", 80) == [
        "    ⎡ 10  −2 ⎤",
        "X = ⎢  3   4 ⎥",
        "    ⎣  1   0 ⎦",
    ]


def test_a_derivation_lines_up_on_its_equals_signs():
    tex = r"\begin{aligned} b_0 + b_1 &= \bar y_1 \\[4pt] b_1 &= \bar y_1 - \bar y_0 \\ \end{aligned}"
    assert display_maths(tex, 80) == ["b₀ + b₁ = ȳ₁", "     b₁ = ȳ₁ − ȳ₀"]


def test_a_wide_formula_breaks_at_a_relation():
    assert display_maths("a + b + c = d + e + f", 16) == ["a + b + c", "   = d + e + f"]


def test_a_fraction_wider_than_the_screen_falls_back_to_one_line():
    assert display_maths(r"\frac{a + b + c + d}{2}", 10) == ["(a + b + c + d)/2"]


@pytest.mark.parametrize(
    ("tex", "marked", "remedy"),
    [
        (r"b + \betta", r"\betta", r"\beta"),
        (r"\input{notes.tex}", r"\input", ""),
        (r"\def\x{\x}\x", r"\def", ""),
        (r"x_1_2", "_", "braces"),
        (r"x^", "^", "braces"),
        (r"a}", "}", "Close"),
        (r"\sqrt[3]{x}", r"\sqrt", "power"),
        (r"5% + 1", "%", r"\%"),
        (r"\begin{bmatrx}1\end{bmatrx}", r"\begin{bmatrx}1\end{bmatrx}", "bmatrix"),
        (slot(0) + r" + \betta", r"\betta", r"\beta"),
    ],
)
def test_bad_maths_is_reported_by_check_and_shown_as_typed(tex, marked, remedy):
    passage = Passage(f"- See ${tex}$.", ("12345",))
    with pytest.raises(TutorError) as raised:
        check_maths(passage)
    assert raised.value.span.marked == marked
    assert raised.value.remedy and remedy in raised.value.remedy
    assert display_maths(tex, 80, passage) == [passage.fill(tex)]


@pytest.mark.parametrize(
    "tex",
    [
        "x" * (MAX_LENGTH + 1),
        "(" * (MAX_NESTING + 2),
        "{" * 1500 + "}" * 1500,
        r"\text{" * 100 + "}" * 100,
    ],
    ids=["long", "brackets", "braces", "text"],
)
def test_a_formula_past_the_limits_is_refused(tex):
    with pytest.raises(TutorError, match="this formula is"):
        check_maths(Passage(f"$${tex}$$"))


PIECES = r"""x 1 - + = ^ _ ' | ( ) [ ] { } {} {a+b} & \\ \, \quad \frac \bar \text \sqrt \left \right \sum $ \
    \underbrace \mathbf \begin{pmatrix} \end{pmatrix} \begin{array} \end{array} \frac{a+b}{c} \big \verb
    \begin{cases}a&b\\c\end{cases} \begin \( \) é 猫""".split()  # noqa: SIM905


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, slot(0), slot(1)]), max_size=8), st.integers(1, 40))
def test_any_formula_is_drawn_somehow_and_in_ascii_if_asked(pieces, width):
    tex, passage = " ".join(pieces), Passage("", ("-4", ""))
    assert display_maths(tex, width, passage)
    assert "".join(display_maths(tex, width, passage, ascii_only=True)).isascii()
    assert "\n" not in inline_maths(tex, passage)
