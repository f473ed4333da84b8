"""The generated code is run, and the columns and estimates that come of it are held against ours."""

import contextlib
import io
import os
import random
import re
import shutil
import subprocess
import warnings

import numpy as np
import pytest

from tutor.engine.changes import constrain, reverse
from tutor.engine.model import fit
from tutor.engine.table import Table
from tutor.errors import TutorError
from tutor.files.read import read_table
from tutor.lab.code import LANGUAGES, translate
from tutor.lab.code.source import MOST_INLINE

AWKWARD = [
    'say "hi"',
    "back\\slash\\",
    "Évian",
    "it's",
    "two\nlines",
    "None",
    "$x `y` // z",
    "a\x1b[2Jb",
    "体重",
]
NAMES = [
    "body mass (g)",
    'a"b',
    "x\\y",
    "âge",
    "if",
    "class",
    "new\nline",
    "C",
    "np",
    "d",
    "1st",
    "体重",
    "TRUE",
]


def make_table(rows=60):
    draw = random.Random(1)

    def cycle(levels):
        return [*levels, *draw.choices(levels, k=rows - len(levels))]

    def numbers():
        return [round(draw.uniform(1, 9), 2) for _ in range(rows)]

    g = cycle(["b", "Zed", "a"])
    return Table.of(
        {
            **{name: numbers() for name in ("y", "x", "z")},
            "g": g,
            "h": cycle(["u", "V"]),
            "k": cycle(["p", "q", "r", "s"]),
            "twin": [level.upper() for level in g],
            "mixed": cycle(["cat", "Cat", "dog"]),
            "dose": cycle([10, 2, 0.5]),
            "big": cycle([100_000, 250_000, 70_001, 90_000]),
            "on": cycle([0, 1]),
            "gappy": cycle([None, "None", "some", "more"]),
            "holes": [None, None, *numbers()[2:]],
            "odd": cycle(AWKWARD),
            **{name: numbers() if index % 2 else cycle(["m", "n"]) for index, name in enumerate(NAMES)},
        }
    )


def quoted(name):
    return "`" + name.replace("\\", "\\\\") + "`"


CODINGS = [
    *(
        "Treatment",
        'Treatment("b")',
        "Sum",
        'Sum("a")',
        "Weighted",
        'Weighted("b")',
        "Simple",
        'Simple("Zed")',
    ),
    *("Helmert", "Diff", "Staircase", "Poly", "OneHot", "[[1], [2], [4]]", "[[1, 0], [0.5, 2], [-1/3, 1]]"),
    *("Comparisons(first=[-1, 1, 0])", "Comparisons(one=[-1, 1, 0], rest=[-1/2, -1/2, 1])"),
]
SHAPES = ["y ~ {}", "y ~ {} * h + x", "y ~ 0 + {} * x", "y ~ {}/h"]
FORMULAS = [
    *(shape.format(f"C(g, {coding})") for coding in CODINGS for shape in SHAPES),
    *("y ~ 1", "y ~ 0 + g + h", "y ~ g:h", "y ~ 0 + g:h", "y ~ g:x", "y ~ h/x", "y ~ x + g:h:x", "y ~ g*k*h"),
    *("y ~ (g + h + x)^2", "y ~ g*h - h", "y ~ g - 1", "y ~ g + holes - holes", "y ~ k:g + g + z - z"),
    *("y ~ g + twin", 'y ~ C(g, Treatment("b")):h', 'y ~ C(g, Helmert, levels=["Zed", "a", "b"])'),
    *("y ~ C(dose)", "y ~ C(dose, Sum(2)) * x", "y ~ dose + C(dose)", "y ~ C(dose, levels=[10, 0.5, 2])"),
    *("log(y) ~ log2(x) + sqrt(z) + exp(-x)", "y ~ center(holes) * g", "y ~ center(log(x) + 1) + I(x^2)"),
    *("y ~ I(big * big / 1e9) + I(big^-1 * 1e5)", "y ~ I(-(x - z)^2 / (1 + x)) + abs(x - 5)", "y - x ~ g"),
    *("y ~ cut(x, [3, 6])", "y ~ C(cut(x, [-1, 3, 6, 99]), Diff) + x", "y ~ lower(mixed) + on"),
    *("y ~ 0 + I(x > 5)", 'y ~ I(g == "a") * I(x > 3 and not z >= 6 or on)', "I(y > 5) ~ 0 + on:g"),
    *(
        "y ~ I((x > 3) + (z > 3))",
        "y ~ gappy + holes",
        "y ~ odd",
        "y ~ C(odd, Weighted)",
        "y ~ 0 + odd + g:h",
    ),
    'y ~ I(odd == "it\'s")',
    "y ~ " + " + ".join(map(quoted, NAMES)),
    '`if` == "m" ~ C(`body mass (g)`, Sum) * log(`class`)',
    "y ~ C(g, OneHot) where Intercept = 3",
    "y ~ C(g, OneHot) where 0.6*g[a] + g[b]/3 - g[Zed] = 0",
    "y ~ g * x where g[b]:x = g[Zed]:x where x = -1/3",
    "y ~ C(g, Sum) + log(x) where g[a] = 1 where 2*g[a] = 2",
    "y ~ C(g, OneHot) + C(h, OneHot) where Intercept = 2",
    "y ~ h where Intercept = 1 where h[V] = 2",
    "y ~ g * twin where g[b]:twin[ZED] = 1 - 2*Intercept",  # a constraint on an empty cell
]
FILES = {
    "plain": ("y,g,C\n1,b,1\n2,A,1\n4,b,1\n7,A,1\n", "y ~ C(g, Sum)"),
    "gaps": ("y,g,x\n1,None,1\n2,a,N/A\n4,NA,2\n7,a,5\n.,a,3\n3,,1\n5,None,3\n8,a,4\n", "y ~ g + center(x)"),
    "codes": ("y,g,t\n1,01,T\n2,10,F\n4,01,F\n7,002,T\n3,10,T\n", "y ~ g + t"),
    "semicolons": ("y;g\n1,5;a\n2,25;b\n4;a\n7,5;b\n", "y ~ g"),
    "tabs": ("y\tg\n1.5\ta\n2\tb\n4\ta\n", "y ~ g"),
    "padded": ("y, g\n1, a\n2, b\n4, a\n", "y ~ g"),
    "marked": ("\ufeffy,g\r\n1,é\r\n2,b\r\n4,é\r\n", "y ~ g"),
    "windows": ("y,g\n1,é\n2,b\n4,é\n".encode("cp1252"), "y ~ g"),
    "wide": ("y\tg\n1\té\n2\tb\n4\té\n".encode("utf-16"), "y ~ g"),
    'it\'s "odd" $1': ('my y,"a,""b"""\n1,"x\\"\n2,"p,q"\n4,"x\\"\n', '`my y` ~ `a,"b"`'),
    "integers": ("y,a,b\n1,100000,300000\n2,200000,100000\n5,300000,400000\n", "y ~ I(a * b)"),
    "swapped": ("y,d\n1,0\n2,1\n4,0\n7,1\n", "y ~ d"),
    "untidy money": ("y,g\n$1,a\n$2,b \n$4,a\n$9,b\n", "y ~ g"),
    "untidy inches": ('y,g,h\n1,a,5"\n2,b,6\n4,a,7"\n9,b,1\n', "y ~ g"),
}
CASES = [*FORMULAS, *FILES]


def fitted(text, table):
    formula, *equations = text.split(" where ")
    model = fit(formula, table)
    for equation in equations:
        model = constrain(model, equation)
    return model


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    table, folder = make_table(), tmp_path_factory.mktemp("data")
    found = {text: (fitted(text, table), None) for text in FORMULAS}
    for name, (content, formula) in FILES.items():
        path = folder / f"{name}.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        model = fit(formula, read_table(path))
        found[name] = reverse(model, "d") if name == "swapped" else model, str(path)
    return found


def assert_reproduces(model, columns, estimates):
    """Programs order and name columns in their own ways, so each of ours is found by its values."""
    kept = ~model.solution.omitted
    theirs = list(zip(columns.T, estimates, strict=True))
    assert len(theirs) == kept.sum()
    for column, estimate in zip(model.design_rows().T[kept], model.estimates[kept], strict=True):
        matches = [value for other, value in theirs if np.allclose(other, column, rtol=1e-9, atol=1e-11)]
        assert pytest.approx(estimate, rel=1e-6, abs=1e-9 / (np.abs(column).max() or 1)) in matches


def run_in_r(codes, folder):
    report = """
        run <- function(path) tryCatch({
          e <- new.env(); capture.output(source(path, local = e, print.eval = TRUE))
          b <- if (is.null(e$b)) coef(e$fit) else e$b
          X <- if (is.null(e$b)) model.matrix(e$fit) else e$X
          cat(sum(!is.na(b)), format(c(b[!is.na(b)], X[, !is.na(b)]), digits = 17), "\\n")
        }, error = function(error) cat("error", gsub("\\n", " ", conditionMessage(error)), "\\n"))
        for (path in commandArgs(TRUE)) run(path)
    """
    paths = [folder / f"{index}.R" for index in range(len(codes) + 1)]
    for path, code in zip(paths, [report, *codes], strict=True):
        path.write_text(code, encoding="utf-8")
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    done = subprocess.run(["Rscript", *paths], capture_output=True, text=True, check=True, env=environment)
    return done.stdout.splitlines()


def assert_r_reproduces(model, line):
    assert not line.startswith("error"), line
    count, *numbers = map(float, line.split())
    count = int(count)
    assert_reproduces(model, np.reshape(numbers[count:], (count, -1)).T, numbers[:count])


def assert_python_reproduces(model, code):
    names = {}
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")  # statsmodels has much to say about tests on so few rows
        exec(code, names)  # noqa: S102 - running it is the test
    if "fit" in names:
        assert_reproduces(model, names["fit"].model.exog, names["fit"].params.to_numpy())
    else:
        assert names["b"] == pytest.approx(model.estimates)


@pytest.fixture(scope="module")
def from_r(models, tmp_path_factory):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    codes = [translate(model, "r", file) for model, file in models.values()]
    return dict(zip(models, run_in_r(codes, tmp_path_factory.mktemp("r")), strict=True))


@pytest.mark.parametrize("case", CASES)
def test_r_reproduces_our_estimates(case, models, from_r):
    assert_r_reproduces(models[case][0], from_r[case])


@pytest.mark.parametrize("case", CASES)
def test_statsmodels_reproduces_our_estimates(case, models):
    model, file = models[case]
    assert_python_reproduces(model, translate(model, "python", file))


@pytest.mark.parametrize("language", LANGUAGES)
def test_code_reads_a_file_unless_only_our_reader_could(language, models):
    for name in FILES:
        model, file = models[name]
        assert (".csv" in translate(model, language, file)) != name.startswith("untidy"), name


@pytest.mark.parametrize("language", LANGUAGES)
def test_code_is_narrow_and_holds_no_control_character(language, models):
    for case in FORMULAS:
        code = translate(models[case][0], language, None)
        assert code.replace("\n", "").isprintable(), case
        if "odd" not in case and "> 3" not in case:  # one long literal or condition is not broken
            assert max(map(len, code.splitlines())) <= 76, code


def test_an_everyday_model_gets_everyday_code():
    model = fit("y ~ g * x", make_table())
    assert translate(model, "r", "elsewhere.csv").endswith("fit <- lm(y ~ g * x, data = d)\nsummary(fit)\n")
    assert 'fit = smf.ols("y ~ g * x", data=d).fit()' in translate(model, "python", "elsewhere.csv")
    assert translate(model, "stata", "elsewhere.csv").endswith("regress y i.g_n x i.g_n#c.x\n")


def test_stata_numbers_the_baseline_first():
    code = translate(fit('y ~ C(g, Treatment("b"))', make_table()), "stata", None)
    assert 'label define g_n 1 "b" 2 "a" 3 "Zed"\nencode g, generate(g_n) label(g_n)' in code


def test_stata_says_which_coding_it_lacks_and_builds_the_columns():
    salaries = Table.of({"pay": range(10), "sex": ["male"] * 6 + ["female"] * 4})
    code = translate(fit('pay ~ C(sex, Weighted("female"))', salaries), "stata", None)
    assert "* Stata's i. notation has no weighted effect coding" in code
    assert "generate double sex_male = -1.5*(sex_n == 1) + (sex_n == 2)" in code
    assert code.endswith("regress pay sex_male\n")


def test_stata_keeps_every_dummy_under_a_constraint():
    code = translate(fitted("y ~ C(h, OneHot) where 0.6*h[u] + 0.4*h[V] = 0", make_table()), "stata", None)
    assert code.endswith("constraint 1 0.6*h_u + 0.4*h_V = 0\ncnsreg y h_u h_V, constraints(1) collinear\n")


def test_no_macro_or_comment_gets_into_stata_from_the_data(models):
    for model, file in models.values():
        code = translate(model, "stata", file).replace(" ///\n", " ")
        assert not re.search(r"[$`]|//|/\*", code), code
        assert all(line.count('"') % 2 == 0 for line in code.splitlines()), code


def test_a_workbook_is_read_as_one(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in [("my y", "g"), (1.5, "None"), (2, "b"), (4, "None"), ("NA", "b"), (3, None), (7, "b")]:
        book.active.append(row)
    book.save(path := tmp_path / "book.xlsx")
    model = fit("`my y` ~ g", read_table(path))
    code = translate(model, "python", str(path))
    assert "pd.read_excel(" in code
    assert_python_reproduces(model, code)
    assert "readxl::read_excel(" in translate(model, "r", str(path))


def test_a_large_file_that_needs_tidying_is_flagged(tmp_path):
    path = tmp_path / "pay.csv"
    path.write_text("y,g\n" + "$1,a\n$2,b\n" * MOST_INLINE)
    model = fit("y ~ g", read_table(path))
    assert "# This file needs tidying" in translate(model, "r", str(path))
    with pytest.raises(TutorError, match="at most 5,000 rows"):
        translate(model, "r", None)


def test_an_unknown_language_is_refused():
    with pytest.raises(TutorError, match='Did you mean "stata"'):
        translate(fit("y ~ g", make_table()), "stat", None)
