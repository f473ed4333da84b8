import pytest

from tutor.course.catalog import locate, open_course
from tutor.course.lesson import load_lesson, read_lesson
from tutor.course.source import Source
from tutor.errors import TutorError
from tutor.quiz.dealer import Dealer

DATA = "```data d\ng, y\na, 1\na, 3\nb, 6\n```\n"  # lines 4 to 9 of a lesson


def load(path):
    return load_lesson(locate(str(path))[1])


def shown(path):
    lesson = load(path)
    scope = Dealer(lesson, 0).scope
    return [part for page in lesson.pages for item in page.items for part in scope.content(item)]


@pytest.mark.parametrize(
    "typed",
    ["Why: because", '"Quoted" at the start', "[a] or {b} # not a comment", r"$\beta_0$: 50%", "- 4 is it?"],
)
def test_a_value_is_the_rest_of_its_line_exactly_as_typed(typed):
    assert Source(f"ask: {typed}\nid: x", "f", 1).fields()["ask"].text == typed


@pytest.mark.parametrize("indent", ["", "  ", "    "])
def test_list_items_may_sit_at_any_indent(indent):
    text = "".join(f"\n{indent}{line}" for line in ["- text: one", "  why: so", "    long", "- text: two"])
    items = Source(f"choices:{text}", "f", 1).fields()["choices"].items()
    assert [{key: (v.text, v.line) for key, v in item.fields().items()} for item in items] == [
        {"text": ("one", 2), "why": ("so\nlong", 3)},
        {"text": ("two", 5)},
    ]


def test_the_id_is_the_file_name_without_its_number(write_lesson):
    for name in ("10-last.md", "2-first.md", "README.md"):
        folder = write_lesson("Text.", name).parent
    assert [entry.id for entry in open_course(folder).entries] == ["first", "last"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "  \n").encode(),
        lambda text: text.replace("\n  - ", "\n\t- ").replace("\n    ", "\n\t  ").encode(),
        lambda text: text.replace('"group"', "“group”").encode(),
    ],
)
def test_a_lesson_reads_the_same_however_it_was_saved(example, tmp_path, save):
    def essence(path):
        lesson = load(path)
        dealer = Dealer(lesson, 0)
        return [(question.id, dealer.problem(question).key) for question in lesson.questions]

    (copy := tmp_path / "copy.md").write_bytes(save(example.read_text()))
    assert essence(copy) == essence(example)


@pytest.mark.parametrize(
    ("body", "line", "marked", "remedy"),
    [
        ('```let\nm = fit("y ~ gg", d)\n```\n{{ intercept(m) }}', 11, "gg", '"g"'),
        ('```let\nm = fit("y ~ g", d)\n```\nOne.\nTwo {{ intercpt(m) }}', 14, "intercpt", '"intercept"'),
        ("{{ table(dd) }}", 10, "dd", '"d"'),
        ("{{ later }}\n```let\nlater = 1\n```", 10, "later", "line 12"),
        ("```question\nid: q\nask: Hm?\nanser: 1\n```", 13, "anser", '"answer"'),
        ("```question\nid: q\nask: Hm?\nask: Eh?\n```", 13, "ask", "Remove"),
        ("```question\nid: q\nask: Hm?\nanswer:\n  1 +\n  (2\n```", 15, "(", '")"'),
        ("```qestion\nid: q\n```", 10, "qestion", '"question"'),
        ("```let\nx = 1", 10, "```let", "```"),
        ("See {{ 1 + 2 and so on", 10, "{{ ", "{{ expression }}"),
        ("```data e\nfile: ../secret.csv\n```\n{{ table(e) }}", 11, "../secret.csv", "Copy"),
        ("```simulate s\noutcome:\n  y: 9..1\nrows: 2\n```", 12, "9..1", "1..9"),
    ],
)
def test_an_error_has_a_line_a_caret_and_a_remedy(write_lesson, body, line, marked, remedy):
    path = write_lesson(DATA + body)
    with pytest.raises(TutorError) as caught:
        shown(path)
    error = caught.value
    assert (error.file, error.line, error.span.marked) == (str(path), line, marked)
    assert remedy in error.remedy


def test_every_broken_block_is_reported_and_the_rest_is_read(write_lesson):
    blocks = ["id: a\nask: A?\nanswer: (", "id: b\nask: B?\nanswer: 1", "id: b\nask: C?\nanswer: 2"]
    path = write_lesson("".join(f"```question\n{block}\n```\n" for block in blocks))
    lesson, problems = read_lesson(locate(str(path))[1])
    assert [question.id for question in lesson.questions] == ["b"]
    assert [problem.line for problem in problems] == [7, 15]


def test_a_link_cannot_lead_out_of_the_course(write_lesson, tmp_path):
    (tmp_path / "secret.csv").write_text("y\n1\n")
    path = write_lesson("```data d\nfile: link.csv\n```\n{{ table(d) }}")
    (path.parent / "link.csv").symlink_to(tmp_path / "secret.csv")
    with pytest.raises(TutorError, match="outside"):
        shown(path)


def test_values_are_found_everywhere_but_in_code(write_lesson):
    body = "A {{ 1 + 1 }} `{{ x }}` $\\frac{{{ 6 / 2 }}}{2}$\n\n````text\n## {{ y }}\n```let\n```\n````"
    (passage,) = shown(write_lesson(body))
    assert passage.values == ("2", "3")
    assert "## {{ y }}" in str(passage)


def test_a_figure_alone_on_its_line_splits_the_text(write_lesson):
    before, figure, after = shown(write_lesson(DATA + "Above.\n\n{{ table(d) }}\n\nBelow {{ 2 }}."))
    assert (str(before).strip(), str(after).strip()) == ("Above.", "Below 2.")
    assert not hasattr(figure, "markdown")


def test_a_name_means_its_latest_definition_above(write_lesson):
    parts = shown(write_lesson("```let\nx = 1\n```\n{{ x }}\n```let\nx = x + 10\n```\n{{ x }}"))
    assert [str(part) for part in parts] == ["1", "11"]


def test_a_long_chain_of_names_needs_no_deep_recursion(write_lesson):
    chain = "\n".join(["x = 0", *["x = x + 1"] * 1500])
    assert str(shown(write_lesson(f"```let\n{chain}\n```\n{{{{ x }}}}"))[0]) == "1500"
