"""A stranger's lesson: bounded work, no file from outside, no escape codes, and no crash."""

import os
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tutor.course.catalog import Entry, locate
from tutor.course.source import Source
from tutor.course.vocabulary import all_functions
from tutor.engine import work_limit
from tutor.engine.model import fit
from tutor.engine.table import Table
from tutor.errors import TutorError
from tutor.instructor.check import check_course, check_lesson

EXAMPLE = (Path(__file__).parent.parent / "lessons" / "swapping-labels.md").read_text()
DATA = "```data d\ng,h,x,y\na,u,1,1\na,v,2,3\nb,u,4,6\nb,v,3,9\nb,v,5,7\n```\n"
MODEL = DATA + '```let\nm = fit("y ~ g", d)\n```\n'
FUZZ = settings(derandomize=True, deadline=None, database=None, max_examples=int(os.environ.get("FUZZ", 150)))


def messages(path):
    return [one.message for one in check_course(*locate(str(path)), 1).problems]


def check_text(text):
    problems = check_lesson(Entry("", Path("nowhere/f.md")), [0], Source(text, "f.md", 1))[1]
    assert all(one.error.file and one.error.line and one.error.remedy for one in problems)
    return problems


def lets(first, line, times):
    return f"```let\n{first}\n" + f"{line}\n" * times + "```\nText."


@pytest.mark.parametrize(
    "body",
    [
        MODEL + lets("", 'm = fit("y ~ g * x", d)', 500),
        "```simulate s\noutcome:\n  y: noise(1)\nrows: 500\nrequire: False\n```\n{{ table(s) }}",
        MODEL + lets("p = plot(m)", "", 0) + "\n{{ p }}" * 500,
        MODEL + lets("x = intercept(m)", "x = x + intercept(m)", 1000),
        lets(f's = "{"a" * 5000}"', f"l = [{'s, ' * 100}]", 1) + "{{ l }}",
    ],
    ids=["fits", "require", "figures", "sums", "text"],
)
def test_a_lesson_that_asks_for_too_much_work_is_one_problem(write_lesson, monkeypatch, body):
    monkeypatch.setattr(work_limit, "MAX_STEPS", 500_000)
    (message,) = messages(write_lesson(body))
    assert "past its limit of work" in message


def test_huge_data_is_refused_before_it_is_read(write_lesson):
    path = write_lesson("```data d\nfile: huge.csv\n```\n{{ table(d) }}")
    with (path.parent / "huge.csv").open("wb") as file:
        file.truncate(100_000_000)
    ((error, _),) = check_course(*locate(str(path)), 1).problems
    assert (error.line, error.span.marked) == (5, "huge.csv")
    assert "limit of work" in error.message


def test_a_learner_cannot_use_up_the_limit(example, open_walk, monkeypatch):
    monkeypatch.setattr(work_limit, "MAX_STEPS", 400_000)
    walk = open_walk(example, seed=1)
    walk.go_to(len(walk.steps) - 1)
    for _ in range(30):
        walk.again()
    for _ in range(100):
        walk.go_to(0)
        walk.view()
    walk.go_to(len(walk.steps) - 1)
    assert walk.submit("units ~ C(shift, Weighted)").lead == "Correct."


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (MODEL + lets('x = coef(m, "g[b]")', "x = percent_of(x, x)", 60), "too many others in turn"),
        (lets("x = 1", "x = x + 1", 2500), "more than 2,000 names"),
        ("## Page\n" * 1001, "more than 1,000 blocks"),
        ("Text. " * 40_000, "cannot be a lesson file"),
        (f'```data d\ng,y\n{"a" * 300},1\nb,2\n```\n{{{{ plot(fit("y ~ g", d)) }}}}', "over 200 characters"),
        ("```question\na" + " " * 150_000 + "b\n```", "not a `key: value` line"),
        ("```simulate s\noutcome:\nrows: 2\n```", "has no column"),
    ],
    ids=range(7),
)
def test_past_a_limit_the_message_names_it(write_lesson, body, words):
    assert words in messages(write_lesson(body))[0]


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
@pytest.mark.parametrize("name", ["other.md", "glossary.md", "course.txt", "d.csv"])
@pytest.mark.parametrize("is_link", [True, False])
def test_no_link_out_of_the_course_or_pipe_is_read(write_lesson, run_tutor, tmp_path, name, is_link):
    folder = write_lesson(
        "```data d\nfile: d.csv\n```\n{{ table(d) }}" if name == "d.csv" else "Text."
    ).parent
    (tmp_path / "private").write_text("## PRIVATE\n")
    (folder / name).symlink_to(tmp_path / "private") if is_link else os.mkfifo(folder / name)
    done = run_tutor("check", folder)
    assert done.returncode == 1
    assert name in done.stdout + done.stderr
    assert "PRIVATE" not in done.stdout + done.stderr


@pytest.mark.parametrize("command", ["check", "learn", "preview"])
def test_no_escape_code_reaches_the_terminal(tmp_path, run_tutor, command):
    code = "\x1b]0;x\x07\x9b2J\u202e"
    (folder := tmp_path / f"c{code}").mkdir()
    (folder / f"a{code}.md").write_text(
        f"---\ntitle: T{code}\nsummary: {code}\n---\n## P{code}\n{code} &#27; $a{code}$ `{code}`\n"
        f"```data d\ng{code},y\na{code},1\nb,2\n```\n{{{{ table(d) }}}}\n"
        f"```question\nid: q\nask: {code}\nchoices:\n- text: a{code}\n  when: True\n- text: b\n```\n"
        f"## Broken\n{{{{ `{code}` }}}}\n"
    )
    done = run_tutor(command, folder, typed="\nsolution\n")
    assert "\ufffd" in done.stdout
    assert not set(done.stdout + done.stderr) & set("\x1b\x07\x9b\u202e")


SCRAPS = [
    *"`{}()[]$\\:,-~#=\"' \n\0é",
    "```",
    "{{ ",
    " }}",
    "\n```\n",
    "\n  ",
    "\n- ",
    "..",
    "0",
    "1e308",
    "m",
    "d",
]


@FUZZ
@given(
    st.lists(st.tuples(st.integers(0, len(EXAMPLE)), st.integers(0, 30), st.sampled_from(SCRAPS)), max_size=4)
)
def test_a_damaged_lesson_gives_problems_with_places(edits):
    text = EXAMPLE
    for start, length, scrap in edits:
        text = text[:start] + scrap + text[start + length :]
    check_text(text)


ATOMS = st.sampled_from(
    [
        *(
            "m",
            "d",
            "0",
            "1",
            "-1",
            "2.5",
            "1e308",
            "True",
            '""',
            '"g"',
            '"x"',
            '"g[b]"',
            '"HC1"',
            '"y ~ 1"',
            "[]",
        ),
        *(
            'fit("y ~ g * h + x", d)',
            'fit("y ~ 0 + x", d)',
            'coef(m, "g[b]")',
            "r2(m)",
            'g="b"',
            "x=1",
            '["a"]',
        ),
    ]
)


def _compound(inner):
    names, first = st.sampled_from(sorted(dict(all_functions()))), st.sampled_from(["m", "d"]) | inner
    calls = st.builds(
        lambda f, a, rest: f"{f}({', '.join([a, *rest])})", names, first, st.lists(inner, max_size=2)
    )
    return calls | st.builds("({} {} {})".format, inner, st.sampled_from([*"+-*/^<", "==", "and"]), inner)


@FUZZ
@given(_compound(st.recursive(ATOMS, _compound, max_leaves=3)))
@example("residual(m, True)")
def test_any_expression_is_a_value_or_a_problem(text):
    asked = f"```question\nid: q\nask: Hm?\nanswer: {text}\n```"
    check_text(f"---\ntitle: T\n---\n{MODEL}{{{{ {text} }}}}\n{asked}")


@FUZZ
@given(
    st.lists(st.sampled_from([*"gxy01.+-*/:^(),~`", "40", "C(", "I(", "log(", "cut(", "Sum", '"a"', "[1]"]))
)
def test_any_formula_is_a_fit_or_an_error(tokens):
    with suppress(TutorError):
        assert fit(f"y ~ {''.join(tokens)}", Table.of({"g": [*"aab"], "x": [1, 2, 4], "y": [1, 3, 2]})).n == 3


@pytest.mark.parametrize("formula", ["pay ~ job*(age-40)", "pay ~ job + age - 40"])
def test_arithmetic_in_a_formula_is_quoted_whole_in_the_remedy(formula):
    with pytest.raises(TutorError, match=r"I\(age - 40\)"):
        fit(formula, Table.of({"job": [*"aab"], "age": [1, 2, 4], "pay": [1, 3, 2]}))
