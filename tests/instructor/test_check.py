import json

import pytest

from tutor.course.catalog import locate
from tutor.instructor.check import check_course

# Means 22 and 26, and 23.6 for everyone. A case starts on line 15.
FIXED = '```data d\ng, y\na, 20\na, 22\na, 24\nb, 23\nb, 29\n```\n```let\nm = fit("y ~ g", d)\n```\n'
DRAWN = (
    "```simulate d\nfactors:\n  g: a, b\noutcome:\n  y: 10..40\nrows: 2..4\n\n```\n"
    '```let\nm = fit("y ~ g", d)\n```\n'
)
WIDE = ",".join(f"measure_{i}" for i in range(12)) + "\n" + ",".join("1" * 12)
GAP = 'answer: coef(m, "g[b]")'
GOAL = "goal: intercept(reply) == mean(m)\n"


def question(*lines, id="q", ask="What is it?"):
    return "\n".join(["```question", f"id: {id}", f"ask: {ask}", *lines, "```\n"])


def choices(*conditions):
    return "choices:" + "".join(f"\n- text: No. {i}\n  when: {when}" for i, when in enumerate(conditions))


@pytest.fixture
def problems(write_lesson):
    return lambda body, draws=3: check_course(*locate(str(write_lesson(body))), draws).problems


@pytest.mark.parametrize(
    ("body", "line", "marked", "words"),
    [
        (question('answer: coef(m, "g[c]")'), 18, 'coef(m, "g[c]")', "no coefficient"),
        (question("answer: 1 / (sse(m) - sse(m))"), 18, "1 / (sse(m) - sse(m))", "no finite value"),
        (question('answer: intercept(fit("y ~ C(g, OneHot)", d))'), 18, "intercept(", "not identified"),
        (question(choices("1 > 2", "False")), 19, "- text", "no choice is right"),
        (question(choices("1 < 2", "True")), 19, "- text", "a and b are all right"),
        (question("choices:\n- text: Same\n  when: True\n- text: Same"), 21, "Same", "both read"),
        (question(GOAL + 'start: fit("y ~ 1", d)\nexample: fit("y ~ 1", d)'), 19, "fit(", "start already"),
        (question(GOAL + 'start: m\nexample: recode(m, g="Sum")'), 20, "recode(", "example misses"),
        (
            question(GOAL + 'start: m\nexample: fit("y ~ 1", d)\nrejects: m, recode(m, g="Weighted")'),
            21,
            'recode(m, g="Weighted")',
            "meets the goal",
        ),
        (question(GAP, "decimals: 0", "mistakes:\n- value: 4.2\n  say: No."), 21, "4.2", "cannot tell"),
        (question(GAP, "targets: sign-reverse"), 19, "sign-reverse", "no mistake"),
        (question(GAP, "roles: contrl: x"), 19, "contrl", "no role"),
        (
            question(GAP, 'hints:\n- It is near {{ round(coef(m, "g[b]")) }}.'),
            20,
            "round(",
            "gives the key away",
        ),
        (question(GAP, "hints:\n- Think.\n- You should find 4."), 21, "4", "gives the key away"),
        (question(GAP, ask="See\n  {{ coefficients(m) }}"), 18, "coefficients(m)", "gives the key away"),
        (question(GAP, "given: coefficients(m)"), 19, "coefficients(m)", "give the key away"),
        (question("answer: round(intercept(m))", "given: equation(m)"), 19, "equation(m)", "the key away"),
        (question(GAP, "hints: {{ table(d) }}"), 19, "table(d)", "cannot go inside text"),
        (question(GAP, "explain: {{ residual(m, 9) }}"), 19, "residual(m, 9)", "row"),
        (question(choices("True", "False") + '\n  why: {{ mean(m, g="z") }}'), 23, "mean(", '"z"'),
        (question(GAP) + question(GAP), 21, "q", "already used on line 16"),
        (question("sign: 0.001"), 18, "0.001", "too small to see"),
        ("{{ 1 if True else intercep(m) }}", 15, "intercep", "no function"),
        ("{{ 1 if True else intercept(n) }}", 15, "n", "no name"),
        ("{{ 1 if True else coef(m) }}", 15, "coef(m)", "missing"),
        ('{{ True or mean(m, g="c") > 0 }}', 15, 'mean(m, g="c")', '"c"'),
        ("Fine: $x$.\nNot: $a + \\alhpa$.", 16, "\\alhpa", "alhpa"),
        (
            '```simulate s\nfactors:\n  g: day, night\noutcome:\n  y: 3 * (g == "nigth")\nrows: 2\n```\nA',
            19,
            "nigth",
            "no level",
        ),
        (
            f"```data w\n{WIDE}\n```\n{{{{ table(w) }}}}",
            19,
            "table(w)",
            "too wide",
        ),
    ],
)
def test_a_fault_is_one_problem_with_a_line_a_caret_and_a_remedy(problems, body, line, marked, words):
    (found,) = problems(FIXED + body)
    assert (found.error.line, found.seed) == (line, None)
    assert found.error.span.marked.startswith(marked)
    assert words in found.message
    assert found.error.remedy


@pytest.mark.parametrize(
    "body",
    [
        question('answer: intercept(reverse(m, "g"))', "given: cells(m)"),
        question("answer: intercept(m)", "given: table(d)"),
        question('answer: predict(m, g="a")', "given: coefficients(m)"),
        question('answer: intercept(reverse(m, "g"))', ask='The mean for b is {{ mean(m, g="b") }}. So?'),
        question(GAP, "hints:\n- Start at row 4.\n- Work out $b_4$, or 2 × 4 - 4, but not 4.5 or 14."),
        question('answer: code(m, "g[b]", g="b")', "hints: A dummy is 0 or 1."),
        question(GAP, 'explain: It is {{ coef(m, "g[b]") }}.'),
        question('direction: sse(m), sse(reverse(m, "g"))', ask="It is {{ sse(m) }}. And after a swap?"),
        "<!-- {{ not shown }} --> $\\frac{{a}}{b}$",
        "{{ 1 / (count(m) - 5) if count(m) > 5 else 0 }} It costs $50 or $60.",
    ],
)
def test_a_sound_lesson_raises_no_alarm(problems, body):
    assert problems(FIXED + body) == []


@pytest.mark.parametrize(
    ("habit", "remedy"),
    [
        ("```let\nk = fit(y ~ g, d)\n```\nA", 'Write "y ~ g".'),
        ('{{ lm("y ~ g", d) }}', '"fit"'),
        ("{{ mean(m, g=b) }}", 'in quotes: "b"'),
        ("The model is {{m}}.", "with a space"),
        (question("answer: {{ sse(m) }}"), "Remove the braces"),
        (question("choices:\n- Yes\n- No"), '"- text: ..."'),
        ("```simulate s\noutcome:\n  y: 2-6\nrows: 2\n```\nA", "Write 2..6."),
        ("```simulate s\nfactors:\n  g: [no, yes]\noutcome:\n  y: 3 * g\nrows: 2\n```\nA", '(g == "no")'),
        ("<!-- to do\n" + question(GAP), "-->"),
    ],
)
def test_a_habit_from_another_tool_is_told_what_to_write(problems, habit, remedy):
    (found,) = problems(FIXED + habit)
    assert remedy in found.error.remedy


def test_the_example_lesson_passes(example):
    assert check_course(*locate(str(example)), 20).problems == []


@pytest.mark.parametrize(
    ("sound", "broken"),
    [
        ('"y ~ g"', '"y ~ gg"'),
        ('"y ~ g", d)', '"y ~ g", d'),
        ("m = fit", "m <- fit"),
        ("= fit", "= fitt"),
        ("m = fit", "mm = fit"),
        ("```simulate d", "```simulat d"),
        ("```simulate d", "```simulate"),
        ("10..40", "40..10"),
        ("rows: 2..4\n\n```", "rows: 2..4\n"),
        ("id: first", "id: first\nanser: 1"),
    ],
)
def test_one_slip_does_not_cascade(problems, sound, broken):
    body = DRAWN + "{{ plot(m) }}\n" + question(GAP, id="first") + question(GAP, "after: first")
    assert len(problems(body.replace(sound, broken, 1))) == 1


def test_every_problem_is_found_in_one_run(problems):
    body = "{{ 1 + }} and {{ nope }}\n{{ (2 }}\n" + question("anser: 1", "decimals: two", id="a")
    body += question("answer: sse(n)", "given: tabel(d)")
    assert [found.error.line for found in problems(FIXED + body)] == [15, 15, 16, 20, 21, 26, 27]


def test_an_honest_answer_that_rounding_spoils_is_found(problems):
    data = "```data d\nx, y\n0, 1000.004\n1, 2000.008\n2, 3000.012\n```\n"
    asked = question("given: coefficients(m)", "answer: predict(m, x=1000) - 1001000")
    (found,) = problems(data + '```let\nm = fit("y ~ x", d)\n```\n' + asked)
    assert "rounded numbers on screen give" in found.message


def test_the_seed_that_is_named_shows_the_problem(write_lesson, run_tutor):
    path = write_lesson(DRAWN + "## Page\n{{ 1 / (count(m) - 8) }}")
    done = run_tutor("check", path, "--json", "--draws", 60)
    (found,) = json.loads(done.stdout)["problems"]
    assert (done.returncode, found["line"]) == (1, 16)
    assert f"--seed {found['seed']}" in found["message"]
    for seed, fails in ((found["seed"], True), (found["seed"] - 1, False)):
        shown = run_tutor("learn", path, "--seed", seed)
        assert ("no finite value" in shown.stdout + shown.stderr) == fails


@pytest.fixture
def course(tmp_path):
    def write(**requires):
        for name, required in requires.items():
            front = f"requires: {required}\n" if required else ""
            (tmp_path / f"{name.strip('_')}.md").write_text(f"---\ntitle: T\n{front}---\nText.\n")
        return tmp_path

    return write


def messages(path):
    return [(one.error.line, one.message) for one in check_course(*locate(str(path)), 1).problems]


def test_a_requirement_may_be_a_sibling_or_built_in(course):
    folder = course(a="", b="a, baselines", c="aa")
    assert messages(folder / "b.md") == []
    assert messages(folder) == [(3, 'there is no lesson "aa"')]


def test_a_circle_of_requirements_is_one_problem(course):
    folder = course(a="c", b="a", c="b", d="a")
    assert messages(folder) == [(3, "this is circular: a requires c requires b requires a")]
    assert len(messages(folder / "b.md")) == 1


def test_two_lessons_cannot_share_an_id(course):
    assert messages(course(_1_intro="", _2_intro="")) == [(1, '1_intro.md has the same id, "intro"')]
